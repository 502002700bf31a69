"""Damaged and odd input of each kind is refused in words, or gives a scenario that saves and evaluates."""

import io
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from hypothesis.extra import numpy as some_numpy

import mpe_core
from mpe_core.importers import read_policies
from mpe_core.importers.layouts import LAYOUTS
from mpe_core.importers.sources import Upload
from mpe_core.importers.space import Space
from mpe_core.scenario.reader import parse

TABLE = "s,a,next,p,r\ndry,idle,dry,1,0.5\ndry,water,lush,1,-1\nlush,idle,dry,1,4\nlush,1,out,1,0\n"
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

NUMBERS = some.sampled_from([0, 1, 1, 0.5, -1, 1e-320, 1e100, 1e308, np.inf, -np.inf, np.nan])
LEAVES = NUMBERS | some.sampled_from([None, True, False, "0", "1", "", "a@1", "\ud800", "1/2", 10**400])
JSON = some.recursive(
    LEAVES,
    lambda inner: (
        some.lists(inner, max_size=4)
        | some.dictionaries(
            some.sampled_from(["0", "1", "1.0", "", "P", "R", "Q", "idle"]), inner, max_size=3
        )
    ),
    max_leaves=10,
)
CELLS = some.sampled_from(
    ["dry", "lush", "out", "dry@1", "dry@0", "dry@٢", "idle", "water", "1", "1.0", "", '"', "{", "optimal"]
) | some.builds(json.dumps, some.dictionaries(some.sampled_from(["idle", "water", "1", "1.0"]), JSON))


def refused_or_sound(make):
    try:
        scenario = make()
    except mpe_core.InputError as error:
        assert str(error)
        return
    values = mpe_core.exact(parse(scenario.to_json())).to_dict()["values"]
    assert values["optimal"] == pytest.approx(max(values.values()))


def imported(data):
    return mpe_core.from_table(data, horizon=3, variations=1)


def packed(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


@seeded
@given(some.lists(some.lists(CELLS, min_size=1, max_size=3), max_size=4), some.lists(CELLS, max_size=2))
def test_policy_tables(rows, names):
    text = "".join(";".join(row) + "\n" for row in [["state", *names], *rows])
    refused_or_sound(lambda: mpe_core.from_table(TABLE, horizon=3, policies=text, add=["optimal"]))


@seeded
@given(
    JSON | some.lists(some.lists(some.lists(some.lists(LEAVES, min_size=4, max_size=4), max_size=2))), JSON
)
def test_gymnasium_tables_and_their_starts(table, start):
    refused_or_sound(lambda: imported(json.dumps(table).encode()))
    loop = {"0": {"0": [[1, 1, 1, False]]}, "1": {"0": [[1, 0, 0, False]]}}
    refused_or_sound(lambda: imported(json.dumps({"P": loop, "initial_state_distrib": start}).encode()))


@seeded
@given(
    some.sampled_from("PQ"),
    some_numpy.arrays(float, some_numpy.array_shapes(min_dims=2, max_dims=3, max_side=2), elements=NUMBERS),
    some_numpy.arrays(float, some_numpy.array_shapes(min_dims=0, max_dims=3, max_side=2), elements=NUMBERS),
    some.lists(some.integers(-1, 2), max_size=2),
)
def test_arrays(name, chances, rewards, indices):
    arrays = {name: chances, "R": rewards, "s_indices": np.array(indices), "a_indices": np.array(indices)}
    refused_or_sound(lambda: imported(packed(**arrays)))


@seeded
@given(some.text("drylush=;,.01/% ", max_size=14) | JSON)
def test_starts(start):
    refused_or_sound(lambda: mpe_core.from_table(TABLE, horizon=2, start=start))


NUMBERED = "s,a,next,p,r\n0,0,1,1,1\n0,1,2,1,0\n1,0,0,1,4\n1,1,1,1,2\n"
WORDS = ["0", "1", "2", "0.5", "-1", "", "nan", "1e999", "0@2", "(0, 1)", "{}", "[", "#", " "]
TITLES = ["state", "action", "p", "value", "t", "policy", "name", "note", "0", "1", ""]


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(
    some.builds(
        lambda header, rows: "\n".join(map(",".join, [header, *rows])),
        some.lists(some.sampled_from(TITLES), max_size=4),
        some.lists(
            some.lists(some.sampled_from(WORDS[:4]) | some.sampled_from(WORDS), max_size=4), max_size=4
        ),
    )
    | some.builds(json.dumps, JSON),
    some.sampled_from([None, None, *LAYOUTS]),
)
def test_policy_files(text, layout):
    options = {"policies": Upload("mine", text), "layout": layout, "add": ["optimal"]}
    refused_or_sound(lambda: mpe_core.from_table(NUMBERED, horizon=2, **options))
    for space in (Space(), Space(actions=["0", "1"], axes=2)):
        with suppress(mpe_core.InputError):
            read_policies(options["policies"], space, horizon=2, layout=layout)
