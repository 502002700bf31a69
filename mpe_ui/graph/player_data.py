"""A recording as the rollout player takes it. `web/player/types.js` describes the result."""

import math
import re
from collections.abc import Hashable, Sequence
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from mpe_core.arrays import Bools
from mpe_core.recording.rounds import Intervals, Recording, Round, Statistics
from mpe_core.sampling.oracle import CUT
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.numbers import chance_value
from mpe_ui.graph.map_data import map_data
from mpe_ui.graph.scene import Budget, Marks, Scene, ends, scene_of
from mpe_ui.palette import policy_colour

# Idle marks are faded and never repainted, so the player can hold more than the editor can.
PLAYED_AT_ONCE = Budget(states=1_000, arrows=3_000, layers=24)
SLIVER = 0.05
Window = tuple[int, int]


class PlayerData:
    def __init__(self, scenario: Scenario, recording: Recording, marks: Marks | None = None) -> None:
        self._marks = marks
        self._scenario = scenario
        self._recording = recording
        self._drawing = recording.truth.drawing
        self._distinct = np.unique(self._drawing.twin)
        self._range = axis_range(recording)
        self._outcomes: dict[tuple[int, int], int] = {}

    def data(
        self, name: str, window: Window, extra: Round | None = None, budget: Budget = PLAYED_AT_ONCE
    ) -> tuple[dict[str, Any], Any]:
        """The player's data, and an extra round in the same terms."""
        truth, drawing = self._recording.truth, self._drawing
        kept = [
            {
                "number": one.number,
                "coupled": self._round(one.coupled),
                "separate": self._round(one.separate),
                "before": one.before and self._statistics(one.before),
                "after": self._statistics(one.after),
            }
            for one in self._recording.kept
        ]
        extra_round = extra and self._round(extra)
        episodes = self._recording.unit == "episode"
        policies = zip(
            drawing.policy_names, tags(drawing.policy_names), drawing.twin, truth.values, strict=True
        )
        data = {
            "id": name,
            "title": self._scenario.title,
            "seed": self._recording.seed,
            "scene": _scene(self._scenario, window, self._shown(), self._marks or {}, budget),
            "map": map_data(self._scenario),
            "policies": [
                {
                    "name": name,
                    "tag": tag,
                    "colour": policy_colour(k),
                    "twin": int(twin),
                    "value": float(value),
                }
                for k, (name, tag, twin, value) in enumerate(policies)
            ],
            "distinct": self._distinct.tolist(),
            "horizon": drawing.horizon,
            "unit": self._recording.unit,
            "disagreement": {"value": truth.disagreement.total, "exact": truth.disagreement.exact},
            "separateCost": drawing.n_policies if episodes else truth.independent_cost,
            "delta": self._recording.delta,
            "range": self._range,
            "outcomes": [self._outcome(pair, outcome) for pair, outcome in self._outcomes],
            "kept": kept,
        }
        return data, extra_round

    def _round(self, layers: Round) -> list[list[tuple[int, list[int], int]]]:
        outcomes = self._outcomes
        return [
            [
                (outcomes.setdefault((move.pair, move.outcome), len(outcomes)), move.members, move.cost)
                for move in moves
            ]
            for moves in layers
        ]

    def _statistics(self, statistics: Statistics) -> dict[str, Any]:
        rounds, mean_cost, intervals, separate = statistics
        return {
            "rounds": rounds,
            "meanCost": mean_cost,
            "intervals": self._intervals(intervals),
            "separateIntervals": separate and self._intervals(separate),
        }

    def _intervals(self, intervals: Intervals) -> list[list[float]]:
        digits = 4 - math.floor(math.log10(max(self._range[1] - self._range[0], 1e-200)))
        return np.array(intervals)[:, self._distinct].round(digits).tolist()

    def _outcome(self, pair: int, outcome: int) -> dict[str, Any]:
        drawing = self._drawing
        state = drawing.state_names[drawing.pair_state[pair]]
        successor, reward = (effect[outcome] for effect in drawing.effects)
        return {
            "state": state,
            "action": drawing.action_names[pair],
            "index": -1 if outcome == CUT else int(self._recording.truth.model.position[outcome]),
            "to": None if successor == drawing.end else drawing.state_names[successor],
            "reward": float(reward),
            "ends": ends(self._scenario.actions_of(state)),
            "cut": outcome == CUT,
        }

    def _shown(self) -> Bools:
        """The pairs that some policy plays. If those are too many, the ones that the recording plays."""
        played = self._recording.truth.played.copy()
        states = len(np.unique(self._drawing.pair_state[played]))
        if states > PLAYED_AT_ONCE.states or self._drawing.degree[played].sum() > PLAYED_AT_ONCE.arrows:
            played[:] = False
        played[[pair for pair, _ in self._outcomes]] = True
        return played


def _scene_key(scenario: Scenario, window: Window, shown: Bools, marks: Marks, budget: Budget) -> Hashable:
    return scenario.subject_digest, repr(scenario.view), window, shown.tobytes(), tuple(marks.items()), budget


@cached(LRUCache(16), _scene_key, Lock())
def _scene(scenario: Scenario, window: Window, shown: Bools, marks: Marks, budget: Budget) -> Scene:
    """It serves every seed. Nobody is offered an arrow that cannot be taken."""
    scene = scene_of(scenario, window, shown=shown, marks=marks, budget=budget)
    for state in scene["states"]:
        for action in state["actions"]:
            for outcome in action["outcomes"]:
                if chance_value(outcome["p"]) == 0:
                    outcome["tone"] = "never"
    return scene


def axis_range(recording: Recording) -> tuple[float, float]:
    """All possible returns, unless a rare prize would leave the last intervals in a sliver of the axis."""
    truth, last = recording.truth, recording.kept[-1].after.intervals
    least, greatest = float(truth.drawing.low.min()), float(truth.drawing.high.max())
    low, high = min(last.low.min(), truth.values.min()), max(last.high.max(), truth.values.max())
    if not 0 < high - low < SLIVER * (greatest - least):
        return least, greatest
    unit = 10.0 ** math.floor(math.log10(high - low))
    start, end = math.floor((2 * low - high) / unit), math.ceil((2 * high - low) / unit)
    return max(start * unit, least), min(end * unit, greatest)


def tags(names: Sequence[str]) -> list[str]:
    """What is written on each policy's token: its number or its initial if these tell it apart."""
    numbers = [match[0] if (match := re.search(r"(?<!\d)\d{1,4}$", name)) else "" for name in names]
    initials = [name.strip()[:1].upper() for name in names]
    for found in (
        numbers,
        initials,
        [number or initial for number, initial in zip(numbers, initials, strict=True)],
    ):
        if all(map(str.isalnum, found)) and len(set(found)) == len(names):
            return found
    return [str(k) for k in range(1, len(names) + 1)]
