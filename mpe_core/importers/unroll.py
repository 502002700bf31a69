"""From an MDP without layers to a scenario: a copy of each state for each step at which it can occur."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core import policies as generators
from mpe_core.errors import InputError, check_known, quoted
from mpe_core.importers.maps import with_map
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.policy_sources import OwnPolicies
from mpe_core.importers.returns import first_reward, return_range
from mpe_core.importers.size import HorizonTooLong, fitting, reachable, sizes
from mpe_core.importers.sources import BUILT_IN
from mpe_core.importers.start import Start, start_distribution, start_in_words
from mpe_core.scenario import checks
from mpe_core.scenario.document import Layer, Outcome, Policy, Scenario, ending
from mpe_core.scenario.edits.chances import plain

OPENING = "start"
DEFAULT_SHARE = 0.1
BASELINES = ("optimal", "uniform")
SUGGESTED_SAMPLES = 1_000_000


class Unrolling:
    """An import whose options are checked and whose `size` is known, but which is not built yet.

    Its `remarks` are about the policies and the options. Those about the model are the model's `notes`.
    """

    def __init__(
        self,
        mdp: Mdp,
        own: OwnPolicies,
        *,
        horizon: int,
        start: Start | None = None,
        discount: float | None = None,
        add: Sequence[str] | str = (),
        variations: int = 0,
        share: float = DEFAULT_SHARE,
        seed: int = 0,
        title: str | None = None,
    ) -> None:
        self.title, self.remarks = title or mdp.title or "Imported MDP", list(own.remarks)
        if discount is None:
            discount = 1 if mdp.discount is None else mdp.discount
            told = f"The file's discount of {discount:g} is applied. For none, set the discount to 1."
            self.remarks += [told] if discount != 1 else []
        wholes = (("horizon", horizon, 1), ("number of variations", variations, 0), ("seed", seed, 0))
        for name, count, least in wholes:
            if not isinstance(count, int | np.integer) or count < least:
                raise InputError(f"The {name} must be a whole number from {least} up, not {quoted(count)}.")
        for name, fraction in (("discount", discount), ("share of changed states", share)):
            if not isinstance(fraction, int | float | np.floating) or not 0 <= fraction <= 1:
                raise InputError(f"The {name} must be a number from 0 to 1, not {quoted(fraction)}.")
        asked = [add] if isinstance(add, str) else list(add or ())
        for name in asked:
            check_known("policy to add named", str(name), BASELINES)
        self.mdp, self.horizon, self.discount, self.own = mdp, int(horizon), float(discount), own.tables
        self.variations, self.share, self.seed = int(variations), share, seed
        self.added = [name for name in BASELINES if name in asked or not self.own]
        limits.check_size(policies=len(self.own) + len(self.added) + self.variations)
        self.added += [f"variation {number + 1}" for number in range(self.variations)]
        self.start = start_distribution(mdp, start)
        try:
            self.size = fitting(sizes(mdp, self.start, self.own, self.added, self.discount), self.horizon)
        except HorizonTooLong as error:
            error.command = self._command([*own.arguments, *["--start", start] * isinstance(start, str)])
            error.args = (f"{error}\nTo evaluate your policies without unrolling:\n{error.command}",)
            raise
        self.remarks += self._nothing_earned()

    def _command(self, options: list[Any]) -> str:
        low, high = return_range(self.mdp, self.start, self.horizon, self.discount)
        bounds = f"{_rounded(low, ROUND_FLOOR)},{_rounded(high, ROUND_CEILING)}"
        discount = ["--discount", str(self.discount)] * (self.discount != 1)
        # An environment's budget is in episodes, and one with a table shows its whole state.
        environment = self.mdp.arguments[0].startswith(BUILT_IN)
        budget = max(SUGGESTED_SAMPLES // self.horizon, 100) if environment else SUGGESTED_SAMPLES
        options += [*discount, "--horizon", str(self.horizon), f"--returns={bounds}", "--budget", str(budget)]
        return shlex.join(["mpe-lab", "evaluate", *self.mdp.arguments, *options, *["--markov"] * environment])

    def _nothing_earned(self) -> Iterator[str]:
        firsts = []
        for policy in [None] if self.added else self.own.values():
            if (first := first_reward(self.mdp, self.start, policy)) and first <= self.horizon:
                return
            firsts.append(first)
        advice = "A longer horizon does not help."
        if soonest := min(filter(None, firsts), default=None):
            advice = f"The first reward needs a horizon of {soonest}."
        yield f"No policy gets a reward within the horizon of {self.horizon}, so every value is 0. {advice}"

    def build(self) -> Scenario:
        states = list(islice(reachable(self.mdp, self.start), min(self.horizon, limits.LAYERS) + 1))
        # After the last step, only terminal states are kept.
        states[self.horizon :] = [own[~self.mdp.has_rows[own]] for own in states[self.horizon :]]
        names = [
            {state: f"{self.mdp.state_names[state]}@{layer}" for state in own.tolist()}
            for layer, own in enumerate(states, 1)
            if len(own)
        ]
        discounted = f", with rewards discounted by {self.discount:g} a step" if self.discount != 1 else ""
        start = start_in_words(self.mdp, self.start)
        scenario = Scenario(
            layers=self._layers(names),
            title=self.title[:200].encode(errors="replace").decode(),
            description=f"Unrolled to horizon {self.horizon} from {start}{discounted}. "
            + " ".join(["The number after @ in a state's name is the step.", *self.mdp.notes, *self.remarks]),
        )
        scenario = with_map(scenario, self.mdp, self.horizon, self.discount)
        return replace(scenario, policies=self._policies(scenario, names))

    def _layers(self, names: list[dict[int, str]]) -> tuple[Layer, ...]:
        actions_of = cache(self.mdp.actions_of)
        layers: list[Layer] = []
        if len(starts := np.flatnonzero(self.start).tolist()) > 1:
            draw = tuple(Outcome(names[0].get(state), float(self.start[state])) for state in starts)
            layers.append({OPENING: {"begin": draw}})
        for step, (own, onward) in enumerate(zip(names, [*names[1:], {}], strict=True)):
            layer, weight = {}, self.discount**step
            for state, name in own.items():
                layer[name] = {
                    action: tuple(Outcome(onward.get(to), plain(p), plain(weight * r)) for to, p, r in rows)
                    for action, rows in actions_of(state).items()
                } or ending()
            layers.append(layer)
        return tuple(layers)

    def _policies(self, scenario: Scenario, names: list[dict[int, str]]) -> dict[str, Policy]:
        best = generators.optimal(scenario) if self.added else {}
        rng = np.random.default_rng(self.seed)
        varied = generators.variations(scenario, best, self.variations, self.share, rng)
        made = {"optimal": best} if "optimal" in self.added else {}
        made |= {"uniform": generators.uniform(scenario)} if "uniform" in self.added else {}
        made |= dict(zip(self.added[len(made) :], varied, strict=True))
        decisions = [
            (name, self.mdp.state_names[state], layer)
            for layer, own in enumerate(names, 1)
            for state, name in own.items()
            if len(scenario.actions_of(name)) > 1
        ]
        own: dict[str, Policy] = {}
        for title, table in self.own.items():
            free = title
            while free in made or (free != title and free in self.own):
                free += " (yours)"
            own[free] = {name: choice for name, state, step in decisions if (choice := table.at(state, step))}
        if any(len(policy) < len(decisions) for policy in own.values()):
            # A gap is told once, though it recurs in every layer.
            checks.refuse(islice(checks.problems(replace(scenario, policies=own)), 1))
        return own | made


def _rounded(bound: float, direction: str) -> str:
    return f"{float(Context(prec=4, rounding=direction).create_decimal(bound)):g}"
