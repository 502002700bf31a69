import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_core.importers import from_table, to_policy_table, to_table
from mpe_core.scenario.document import Outcome, Scenario

NAMES = st.sampled_from(
    ["", " ", "a", "A", "a ", "1", "1.0", "=1", "'=1", "-", "state", "note", "{", "a@1"]
) | st.text(max_size=4)


def there_and_back(scenario):
    again = from_table(to_table(scenario), horizon=len(scenario.layers), policies=to_policy_table(scenario))
    return mpe_core.exact(again).values


def named(states, actions, policies):
    (home, hill, vale), (left, right) = states, actions
    layers = (
        {home: {left: (Outcome(hill, "1/3", -1), Outcome(vale, "2/3")), right: (Outcome(None, 1, 0.125),)}},
        {hill: {left: (Outcome(None, 1, 6),)}, vale: {right: (Outcome(None, 1, 1.5),)}},
    )
    return Scenario(layers, {policies[0]: {home: left}, policies[1]: {home: {left: "1/2", right: 0.5}}})


@pytest.mark.parametrize("example", EXAMPLES)
def test_examples_import_again_to_the_same_values(example):
    scenario = mpe_core.load(example)
    assert there_and_back(scenario) == pytest.approx(mpe_core.exact(scenario).values)


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(*(st.lists(NAMES, min_size=size, max_size=size, unique=True) for size in (3, 2, 2)))
def test_any_names_import_again_to_the_same_values(states, actions, policies):
    assert there_and_back(named(states, actions, policies)) == pytest.approx([8 / 3, (8 / 3 + 0.125) / 2])


@pytest.mark.parametrize("names", [["0", "1"], ["a", "b"], ["action", "value"], ["a", "p"]])
def test_policies_of_numbered_actions_are_not_taken_for_a_q_table(names):
    layer = {"s": {"0": (Outcome(None, 1, 2),), "1": (Outcome(None, 1, 5),)}}
    scenario = Scenario((layer,), {names[0]: {"s": "0"}, names[1]: {"s": "1"}})
    assert there_and_back(scenario).tolist() == [2, 5]


def test_names_are_guarded_in_the_table_and_restored_from_it():
    scenario = named(["=A1", "+b", "@c"], ["-x", "y"], ["=p", "q"])
    assert list(csv.reader(io.StringIO(to_table(scenario))))[1][:3] == ["'=A1", "'-x", "'+b"]
    again = from_table(to_table(scenario), horizon=2, policies=to_policy_table(scenario))
    assert again.policies["=p"] == {"=A1@1": "-x"}
