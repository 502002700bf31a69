"""Maps: painted ones against a backward induction of their own, and when a map may be shown."""

import json
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import gymnasium
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

from mpe_core import InputError, exact, from_gymnasium, load
from mpe_core.examples.grids import blank_grid
from mpe_core.scenario.edits import actions, apply, layers, states
from mpe_core.scenario.edits.grid import Paint, SetGrid
from mpe_core.scenario.edits.policies import Choose
from mpe_core.scenario.grid import placed
from mpe_core.scenario.reader import parse

AHEAD = {"left": -1, "right": 1, "up": -1j, "down": 1j}


def edited(scenario, *edits):
    for edit in edits:
        scenario = apply(scenario, edit).scenario
    return scenario


def induction(tiles, arrows, horizon, slip, step, goal, fall):
    """The value from the start. Places are complex numbers, so a slip is a multiplication by ±i."""
    start = next(place for place, tile in tiles.items() if tile == "S")

    @cache
    def value(place, left):
        if not left:
            return 0
        total = 0
        for turn, p in ((1, 1 - slip), (1j, slip / 2), (-1j, slip / 2)):
            to = place + AHEAD[arrows[place]] * turn if p else None
            match tiles.get(to, "#") if p else "":
                case "G":
                    total += p * goal
                case "H":
                    total += p * fall
                case "C":
                    total += p * (fall + value(start, left - 1))
                case "#":
                    total += p * (step + value(place, left - 1))
                case "F" | "S":
                    total += p * (step + value(to, left - 1))
        return total

    return value(start, horizon)


@pytest.mark.parametrize("seed", range(25))
def test_a_painted_grid_has_the_values_of_a_separate_backward_induction(seed):
    rng = random.Random(seed)
    height, width = rng.randint(1, 6), rng.randint(2, 7)
    rules = {"horizon": rng.randint(1, 12), "slip": rng.choice([0, 0.1, 2 / 3, 1, rng.random()])}
    rules |= {name: rng.choice([0, -1, 2.5, 10]) for name in ("step", "goal", "fall")}
    typed = {"height": height, "width": width, **rules}
    scenario = edited(blank_grid(), *(SetGrid(name, str(value)) for name, value in typed.items()))
    cells = [(row, column) for row in range(height) for column in range(width)]
    painted = {cell: rng.choice("FFFFFF#HCG") for cell in cells} | {(start := rng.choice(cells)): "S"}
    scenario = edited(scenario, Paint([start], "S"), *(Paint([cell], tile) for cell, tile in painted.items()))
    arrows = {}
    for state in scenario.layer_of:
        row, column = divmod(int(state.partition("@")[0]), width)
        if (place := complex(column, row)) not in arrows:
            arrows[place] = rng.choice(list(AHEAD))
            scenario = edited(scenario, Choose("top", state, arrows[place], every_step=True))
    tiles = {complex(column, row): tile for (row, column), tile in painted.items()}
    assert exact(scenario).values[0] == pytest.approx(induction(tiles, arrows, **rules), abs=1e-7)
    assert parse(scenario.to_json()) == scenario
    assert placed(parse(scenario.to_json())).grid.tiles == "".join(painted.values())


def test_arrows_stay_in_their_cells_when_the_map_changes():
    before = edited(blank_grid(), Choose("top", "6@4", "left"))
    after = edited(before, SetGrid("width", "7"), SetGrid("horizon", "15"), Paint([(3, 0)], "#"))
    assert [after.policies["top"][f"8@{step}"] for step in (3, 4, 5, 15)] == ["up", "left", "up", "up"]
    assert after.policies["bottom"]["7@2"] == "down"
    assert edited(before, Paint([(0, 1)], "F")) is before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Paint([(0, 0)], "H"), "Move the start first"),
        (Paint([(4, 0)], "H"), "no cell in row 5, column 1"),
        (SetGrid("width", "33"), "from 1 to 32"),
        (SetGrid("horizon", "2.5"), "whole number from 1 to 500"),
        (SetGrid("slip", "2"), "between 0 and 1"),
        (SetGrid("goal", "much"), "not a number"),
    ],
)
def test_a_wrong_edit_of_a_map_is_explained(edit, message):
    with pytest.raises(InputError, match=message):
        apply(blank_grid(), edit)


def test_a_map_past_the_limits_is_refused_and_a_stroke_spares_the_start():
    large = edited(blank_grid(), SetGrid("width", "32"), SetGrid("height", "32"))
    with pytest.raises(InputError, match=r"Too large: .* states"):
        apply(large, SetGrid("horizon", "500"))
    assert placed(edited(blank_grid(), Paint([(0, 0), (0, 1)], "#"))).grid.rows[0] == "S#FFF"


@pytest.mark.parametrize(
    "edit",
    [
        actions.SetChance("1@2", "down", 1, "6@3", "0.5"),
        actions.SetReward("1@12", "down", 0, None, "1"),
        actions.Redirect("1@2", "down", 1, "6@3", "5@3"),
        actions.Redirect("1@2", "down", 1, "6@3", None),
        actions.DeleteAction("1@2", "down"),
        actions.RenameAction("1@2", "down", "south"),
        actions.AddAction("1@2", "jump", None),
        states.RenameState("1@2", "7@2"),
        states.DeleteState("6@3"),
        states.AddState(3, "island"),
        layers.RemoveLayer(11),
        layers.CopyLayer(5),
    ],
    ids=repr,
)
def test_a_map_is_withheld_after_any_edit_that_makes_it_untrue(edit):
    changed = edited(blank_grid(), edit)
    assert placed(changed) is None
    with pytest.raises(InputError, match="no map that fits"):
        apply(changed, Paint([(0, 1)], "H"))


def test_a_map_outlasts_edits_that_leave_the_mdp_alone():
    assert placed(edited(blank_grid(), states.MoveState("1@2", 40), Choose("top", "0@1", "up")))


def test_a_stored_map_is_withheld_if_it_is_junk_or_tells_of_another_mdp():
    scenario = blank_grid()
    own = scenario.view["grid"]
    junk = [None, 7, "x", [], ["SG", "F"], [""], {"a": 1}, -1, 10**400, "1/0", ["a"] * 4]
    changes = [{key: value} for key in [*own, "goal", "actions", "discount"] for value in junk]
    changes += [{"horizon": 11}, {"horizon": 13}, {"slip": 0.3}, {"step": -1}, {"discount": 0.9}]
    changes += [{"rows": ["SFFFF", f"FF{tile}FF", "FFFHF", "FFFFG"]} for tile in "FHCG"]
    for stored in [*junk, *(own | change for change in changes)]:
        assert placed(replace(scenario, view={"grid": stored})) is None, stored


def test_a_stored_map_and_the_manual_s_still_fit():
    root = Path(__file__).parents[2]
    assert placed(load(root / "tests/frozen/grid-1.json")).grid.rows == ("SF#", "CHG")
    defined = {}
    exec((root / "docs/grids.md").read_text("utf-8").split("```")[1].removeprefix("python"), defined)
    assert placed(defined["scenario"]).grid == defined["grid"]


def test_the_seeded_lake_is_the_released_one():
    specs = ("frozen-lake", "frozen-lake:K=64,H=7,seed=3", "frozen-lake:K=16,H=50,seed=11")
    assert [load(spec).subject_digest[:16] for spec in specs] == [
        "af6a0857d5314eb9",
        "3e33602d00d83f70",
        "c723ce8991c5ffcd",
    ]


@pytest.mark.parametrize(
    ("name", "made", "options"),
    [
        ("FrozenLake-v1", {}, {}),
        ("FrozenLake-v1", {"is_slippery": False}, {"discount": 0.9}),
        ("FrozenLake-v1", {"success_rate": 0.8}, {"start": "9"}),
        ("FrozenLake-v1", {"desc": generate_random_map(6, seed=1)}, {}),
        ("FrozenLake8x8-v1", {}, {}),
        ("CliffWalking-v1", {}, {}),
        ("CliffWalkingSlippery-v1", {}, {}),
    ],
)
def test_an_imported_grid_has_a_map_whose_moves_are_gymnasium_s(name, made, options):
    env = gymnasium.make(name, **made)
    scenario = from_gymnasium(env, horizon=16, **options)
    grid, moves = placed(scenario)
    for (cell, action), groups in moves.items():
        listed = env.unwrapped.P[cell][int(grid.actions[action])]
        ours = sorted((move.to, move.reward, round(float(move.p), 9)) for own in groups for move in own)
        assert ours == sorted((to, reward, round(p, 9)) for p, to, reward, _ in listed)
    there_and_back = edited(scenario, SetGrid("horizon", "17"), SetGrid("horizon", "16"))
    assert exact(there_and_back).values == pytest.approx(exact(scenario).values)


def test_a_lake_saved_as_a_table_has_a_map_and_another_mdp_of_its_size_has_none():
    table = json.loads(json.dumps(gymnasium.make("FrozenLake-v1").unwrapped.P))
    assert placed(from_gymnasium(table, horizon=8, start="0")).grid.rows[1] == "FHFH"
    table["1"]["0"] = [[1, 2, 0, False]]
    assert not from_gymnasium(table, horizon=8, start="0").view
