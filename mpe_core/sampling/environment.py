"""Access by episodes only: an environment that can reset and step, and nothing else."""

import numpy as np

from mpe_core.arrays import Floats, Ints
from mpe_core.model.build import Model
from mpe_core.model.drawing import LayerArrays
from mpe_core.model.passes import pair_occupancy
from mpe_core.sampling.oracle import CUT, Meter


class Environment:
    """Runs many episodes side by side, as counts. It keeps the probabilities to itself."""

    def __init__(self, model: Model, rng: np.random.Generator, meter: Meter | None = None) -> None:
        self.meter = meter or Meter(model.drawing.n_pairs)
        self.__model = model
        self.__rng = rng
        self.__at_states = np.zeros(model.drawing.end + 1, dtype=np.int64)

    def reset(self, episodes: int) -> None:
        """Abandon the running episodes and start new ones."""
        self.meter.charge_episodes(episodes)
        self.__at_states[:] = 0
        self.__at_states[0] = episodes

    def step(self, pairs: Ints, counts: Ints) -> tuple[Ints, Ints, Ints]:
        """counts[i] episodes that stand in the state of pairs[i] play it. Rows of (i, outcome, times)."""
        self._depart(pairs, counts)
        rows, outcomes, times = self.__model.transitions.sample_counts(self.__rng, pairs, counts)
        np.add.at(self.__at_states, self.__model.drawing.successor[outcomes], times)
        return rows, outcomes, times

    def step_layer(self, layer: LayerArrays, counts: Ints) -> Ints:
        """The same for a layer, from (pairs, columns) counts to (outcomes, columns) counts."""
        self._depart(np.arange(layer.pairs.start, layer.pairs.stop), counts.sum(axis=1))
        table = self.__model.transitions.sample_table(self.__rng, layer.pairs, counts)
        np.add.at(self.__at_states, layer.successor, table.sum(axis=1))
        return table

    def _depart(self, pairs: Ints, counts: Ints) -> None:
        states = self.__model.drawing.pair_state[pairs]
        np.subtract.at(self.__at_states, states, counts)
        if (self.__at_states[states] < 0).any():
            raise RuntimeError("An episode can only step from the state where it stands.")
        self.meter.charge_steps(pairs, counts)

    def seeker(self, policies: Floats, guide: Ints) -> "Seeker":
        """The loop "reset, and step with policies[:, guide[s]] until state s is reached", in bulk."""
        return Seeker(self.__model, self.__rng, self.meter, policies, guide)


class Seeker:
    """Equal in law to resetting and stepping one episode at a time: the number of tries is geometric."""

    def __init__(
        self, model: Model, rng: np.random.Generator, meter: Meter, policies: Floats, guide: Ints
    ) -> None:
        drawing = model.drawing.with_table(policies)
        reached = drawing.per_state(pair_occupancy(drawing, model.probability))
        self.__chance = reached[np.arange(drawing.end), guide].clip(1e-15, 1)[drawing.pair_state]
        self.__transitions = model.transitions
        self.__rng = rng
        self.__meter = meter

    def seek(self, pairs: Ints, most_tries: Ints) -> tuple[Ints, Ints]:
        """Up to `most_tries` episodes to each pair's state, then its action: (outcome or CUT, episodes)."""
        tries = self.__rng.geometric(self.__chance[pairs])
        reached = tries <= most_tries
        tries = np.minimum(tries, most_tries)
        self.__meter.charge_episodes(int(tries.sum()))
        self.__meter.charge_steps(pairs[reached])
        return np.where(reached, self.__transitions.sample(pairs, self.__rng.random(len(pairs))), CUT), tries
