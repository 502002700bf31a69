"""States get places with few crossings, in any document, and the user's places win."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from mpe_core.examples import EXAMPLES, build_example
from mpe_core.scenario import layout
from mpe_core.scenario.document import Outcome, Scenario, ending


def crossings(scenario, y):
    count = 0
    for layer in scenario.layers:
        arrows = {(y[s], y[o.to]) for s, acts in layer.items() for os in acts.values() for o in os if o.to}
        count += sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(arrows, 2))
    return count


@pytest.mark.parametrize("seed", range(8))
def test_a_shuffled_tree_is_drawn_without_crossings(seed):
    rng = np.random.default_rng(seed)
    names, layers = ["r"], []
    for _ in range(3):
        layers.append({s: {"go": (Outcome(s + "0", 0.5), Outcome(s + "1", 0.5))} for s in names})
        names = rng.permutation([s + bit for s in names for bit in "01"]).tolist()
    scenario = Scenario((*layers, {s: ending() for s in names}))
    in_file_order = {s: row for layer in scenario.layers for row, s in enumerate(layer)}
    assert crossings(scenario, in_file_order) > 0
    assert crossings(scenario, layout.tidy(scenario)) == 0


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_two_states_or_actions_overlap(name):
    scenario = build_example(name)
    places = layout.places(scenario.layers, {})
    assert places == layout.places(build_example(name).layers, {})
    for layer in scenario.layers:
        for above, below in pairwise(sorted(layer, key=lambda state: places[state])):
            arrows = sum(len(outcomes) for state in (above, below) for outcomes in layer[state].values())
            assert places[below] - places[above] >= max(20 * arrows / 2, 60)


def test_the_users_heights_win_and_others_keep_clear():
    scenario = build_example("lemma-7")
    tidy = layout.tidy(scenario)
    moved = replace(scenario, view={"positions": {"s2": tidy["s2′"], "s1": -300}})
    heights = layout.heights(moved)
    assert (heights["s2"], heights["s1"]) == (tidy["s2′"], -300)
    assert abs(heights["s2′"] - heights["s2"]) > 60
    assert layout.tidy(moved) == tidy


@pytest.mark.parametrize("given", [7, [1], {"s1": "up"}, {"s1": True}, {"s1": 1e300}, {"gone": 3}])
def test_what_is_no_height_is_ignored(given):
    scenario = build_example("lemma-7")
    assert layout.heights(replace(scenario, view={"positions": given})) == layout.tidy(scenario)


def test_a_draft_has_places():
    draft = Scenario(({"a": {"x": (), "y": (Outcome("nowhere"), Outcome("a"))}}, {}, {"b": {}}))
    assert layout.heights(draft) == {"a": 0, "b": 0}
    assert layout.heights(Scenario(())) == {}
