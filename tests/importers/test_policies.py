"""One policy, kept in every way that people keep it, has one value."""

import io
import json
import re
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

from mpe_core import InputError
from mpe_core.importers import Remark, from_arrays, from_gymnasium, from_table, read_policies
from mpe_core.importers.sources import Upload
from mpe_core.importers.space import Space

# Action a leads to state a. Staying pays 1, 2, 5 or nothing in states 0 to 3.
RING = "s,a,to,p,r\n" + "".join(
    f"{s},{a},{a},1,{(1, 2, 5)[s] if s == a else 0}\n" for s in range(4) for a in range(3)
)
# Over five steps, this moves to state 2 and stays.
BEST, BEST_VALUE = [2, 1, 2, 0], 20
Q = np.array([[0.4, 0.1, 0.9], [0.2, 0.7, 0.3], [-1, 0.2, 0.8], [3, 0, 0]])
ONE_HOT = np.eye(3)[BEST]
# Tossing between staying and moving in state 0: v(t) = (1 + v(t − 1)) / 2 + 5 (t − 1) / 2.
MIXED, MIXED_VALUE = np.array([[0.5, 0, 0.5], *ONE_HOT[1:]]), 16.28125
# Stays for two steps, and then moves.
BY_STEP, BY_STEP_VALUE = np.array([[0, 0, 2, 2, 2], [1] * 5, [2] * 5, [0] * 5]), 12


def saved(save, array, **options):
    file = io.BytesIO()
    save(file, array, **options)
    return Upload("mine.dat", file.getvalue())


def file(text):
    return Upload("mine.txt", text if isinstance(text, str) else json.dumps(text))


def frame(array, *names, index=True, **options):
    return file(pd.DataFrame(array, columns=names or None).to_csv(index=index, **options))


def long(array, header):
    return file(header + "".join(f"\n{s},{a},{x}" for (s, a), x in np.ndenumerate(array)))


KEPT_AS = {
    "a list": BEST,
    "an array": np.array(BEST, dtype=float),
    "a Series": pd.Series(BEST),
    "a dictionary": dict(enumerate(np.array(BEST))),
    "a function": lambda state: Q[state].argmax(),
    "a function of probabilities": lambda state: ONE_HOT[state],
    "a function that knows only the states reached": {0: 2, 2: 2}.__getitem__,
    "a Q array": Q,
    "a Q frame": pd.DataFrame(Q),
    "a dictionary of Q rows": defaultdict(list, enumerate(Q)),
    "Q by state and action": dict(np.ndenumerate(Q)),
    "Q by state, then action": {s: dict(enumerate(row)) for s, row in enumerate(Q)},
    "Q with barred actions": np.where(Q == 0.1, -np.inf, np.where(Q == 0.2, np.nan, Q)),
    "Q in an .npy": saved(np.save, Q),
    "Q in an .npz": saved(np.savez, Q),
    "Q by savetxt": saved(np.savetxt, Q),
    "Q by savetxt, headed": saved(np.savetxt, Q, delimiter=",", header="stay,shift,jump"),
    "Q by pandas": frame(Q),
    "Q by pandas, no index": frame(Q, index=False),
    "Q by pandas, no header": frame(Q, header=False),
    "Q with other headings": frame(Q, "hold", "shift", "jump", index_label="State"),
    "Q under an unknown index": frame(Q, "hold", "shift", "jump", index_label="shelf"),
    "Q with columns out of order": frame(Q[:, ::-1], "Q(2)", "Q(1)", "Q(0)"),
    "Q with decimal commas": frame(
        Q * 1.001, sep=";", decimal=",", index=False, header=False, float_format="%.3f"
    ),
    "Q and its maximum": frame(np.c_[Q, Q.max(axis=1)], "0", "1", "2", "max"),
    "Q, a row for each action": long(Q, "state,action,q"),
    "Q as JSON": file(Q.tolist()),
    "one-hot": frame(ONE_HOT),
    "one-hot, a row for each action": long(ONE_HOT, "idstate,idaction,probability"),
    "a column by savetxt": saved(np.savetxt, BEST),
    "a column with exponents": file("2E+00\n1E+00\n2E+00\n0E+00"),
    "a line of actions": file("2, 1, 2, 0"),
    "a column with a heading": frame(BEST, "action", index=False),
    "a Series as CSV": file(pd.Series(BEST).to_csv()),
    "no header": frame(BEST, header=False),
    "a solver's output": frame(
        np.c_[BEST, [20, 8, 25, 3.5], [1, 1, 9, 40]], "best_action", "value", "visits"
    ),
    "a solver's output with small values": frame(np.c_[BEST, [2, 1, 2, 1]], "action", "V"),
    "JSON": file(dict(enumerate(BEST))),
    "a JSON list": file(BEST),
    "JSON records": file([{"state": s, "action": a} for s, a in enumerate(BEST)]),
    "a solver's JSON": file({"policy": BEST, "V": [20, 8, 25, 3.5], "iterations": 7}),
    "UTF-16": Upload("mine.csv", frame(Q).data.encode("utf-16")),
}


@pytest.mark.parametrize("form", KEPT_AS)
def test_one_policy_in_every_form(form, values):
    assert values(from_table(RING, horizon=5, policies={"mine": KEPT_AS[form]})) == {"mine": BEST_VALUE}


@pytest.mark.parametrize(
    "kept",
    [
        MIXED,
        MIXED.astype(np.float32),
        np.array([MIXED[0], [0, 0, 0], MIXED[2], [0, 0, 0]]),
        frame(MIXED, "hold", "shift", "jump"),
        long(MIXED, "state,action,probability"),
        file("state,action,prob\n0,0,50%\n0,2,1/2\n2,2,1"),
        file({"0": {"0": 0.5, "2": 0.5}, "2": 2}),
        lambda state: {0: 0.5, 2: 0.5} if state == 0 else 2,
    ],
)
def test_a_stochastic_policy(kept, values):
    assert values(from_table(RING, horizon=5, policies={"mine": kept})) == {"mine": MIXED_VALUE}


def test_rounded_probabilities_are_not_taken_for_values(values):
    found = values(from_table(RING, horizon=5, policies=np.full((4, 3), 0.33), add=["uniform"]))
    assert found["policy"] == pytest.approx(found["uniform"])


@pytest.mark.parametrize(
    ("kept", "layout"),
    [
        (BY_STEP, None),
        (saved(np.savetxt, BY_STEP), None),
        (frame(BY_STEP), "steps"),
        (long(BY_STEP, "state,t,action"), None),
        (file("state,step,action\n0,1,0\n0,2,0\n0,3,2\n2,4,2\n2,5,2"), None),
    ],
)
def test_a_policy_by_step(kept, layout, values):
    found = values(from_table(RING, horizon=5, policies={"mine": kept}, layout=layout))
    assert found == {"mine": BY_STEP_VALUE}


def test_files_give_their_names_to_policies_that_have_none(tmp_path, values):
    texts = {
        "early.csv": "state,action\n0,0",
        "late.csv": "state,action\n0,2\n2,2",
        "q.csv": frame(Q).data,
        "pair.json": json.dumps({"stay": {"0": 0}, "go": BEST}),
        "tidy.csv": "policy,state,action\nx,0,0\ny,0,2\ny,2,2",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    found = values(from_table(RING, horizon=5, policies=[tmp_path / name for name in texts]))
    assert found == {"early": 5, "late": 20, "q": 20, "stay": 5, "go": 20, "x": 5, "y": 20}


@pytest.mark.parametrize("kept", [frame(ONE_HOT, "hold", "shift", "jump"), ONE_HOT, ONE_HOT.astype(bool)])
def test_what_can_be_read_two_ways_is_refused_until_the_layout_is_given(kept, values):
    with pytest.raises(InputError, match=r"two ways.*--layout columns.*--layout probabilities"):
        from_table(RING, horizon=5, policies=kept)
    assert [*values(from_table(RING, horizon=5, policies=kept, layout="probabilities")).values()] == [20]
    assert [*values(from_table(RING, horizon=5, policies=kept, layout="columns")).values()] == [5, 5, 0]


@pytest.mark.parametrize(
    ("kept", "remark"),
    [
        (Q, "greedy"),
        (np.r_[Q[:3], [[1.5, 1.5, 0]]], r"first of those tied \(1 state\)"),
        (np.r_[MIXED[:3], [[0.5, 0.4, 0]]], "most rows hold probabilities, but state “3” does not"),
        (KEPT_AS["a solver's output"], "skipped: “value”"),
        (frame(BY_STEP), "--layout steps"),
        (np.zeros((4, 3)), "--layout values"),
    ],
)
def test_what_is_taken_for_granted_is_remarked(kept, remark):
    with pytest.warns(Remark) as caught:
        from_table(RING, horizon=5, policies=kept)
    assert any(re.search(remark, str(warning.message)) for warning in caught)


@pytest.mark.parametrize(
    ("kept", "message"),
    [
        (Q.T, "has 3 rows, and the model has 4 states.*transpose"),
        (np.r_[Q, Q], "has 8 rows"),
        (Q[:, :2], "has 2 columns, and the model has 3 actions"),
        (np.zeros((4, 5, 3)), "too many axes"),
        (frame(np.c_[Q, np.zeros(4)], "w", "x", "y", "z"), "no action “0.4”"),
        (file("state,action,probability\n0,0,0.5\n0,2,0.4"), r"line 2\): the probabilities sum to 0.9"),
        (file("state,action,probability\n0,0,0.5\n0,0,0.5"), r"line 3\): “0” is listed twice"),
        ({"mine": {0: {0: 0.5, 2: 0.4}, 2: {2: 1}}}, "sum to 0.9.*--layout values"),
        (file("state,0,1,2\n0,,0,0.5\n2,0,0,1"), r"line 2\): the probabilities sum to 0.5"),
        (file("#DIV/0!,0,0.5\n0,1,0\n0,0,1\n1,0,0"), r"line 1\): “#DIV/0!” is not a number"),
        (file("state,step\n0,1\n0,2"), "no column of actions"),
        (file("state,0,1,2\n9,0.1,0.2,0.3"), "no such state"),
        ({"mine": lambda state: 7}, "no action “7”"),
        ({"mine": 3}, "must map states to actions"),
        (saved(np.save, {0: 2}), "pickled"),
    ],
)
def test_refusals(kept, message):
    with pytest.raises(InputError, match=message):
        from_table(RING, horizon=5, policies=kept)


@pytest.mark.parametrize(
    "kept",
    [
        "state,water,idle\ndry,3,1\nlush,99,4\n",
        "state,q_idle,q_Water\ndry,1,3\nlush,4,\n",
        "plot,Idle,Water\nlush,4,0\ndry,1,3\n",
        "dry,water\nlush,idle\n",
        np.array([[1.5, 3], [4, 0]]),
        ["water", "idle"],
        lambda state: "water" if state == "dry" else "idle",
    ],
)
def test_named_states_and_actions(kept, garden, values):
    assert values(from_table(garden, horizon=2, policies={"keen": kept})) == {"keen": 1.75}


def test_values_of_a_model_with_costs_may_be_costs(values):
    table = "s,a,to,p,cost\nx,0,x,1,4\nx,1,x,1,2\n"
    found = values(from_table(table, horizon=1, policies={"costs": [[4, 2]], "rewards": [[-4, -2]]}))
    assert found == {"costs": -2, "rewards": -2}


def test_states_that_are_coordinates(values):
    cells = [(row, column) for row in range(2) for column in range(3)]
    table = {cell: {a: [(1, cell, a * sum(cell), False)] for a in range(2)} for cell in cells}
    policies = {
        "function": lambda cell: int(cell[1] == 2),
        "actions": np.array([[0, 0, 0], [0, 0, 1]]),
        "values": np.tile([0.5, 2.5], (2, 3, 1)),
        "flat": [0, 0, 0, 0, 0, 1],
        "text": 'state,p\n"(1,2)",1\n',
        "columns": "row,column,move\n0,0,0\n1,2,1\n",
    }
    assert values(from_gymnasium(table, horizon=1, start=(1, 2), policies=policies)) == dict.fromkeys(
        policies, 3
    )


def test_states_and_actions_that_count_from_one(values):
    table = "s,a,to,p,r\n2,2,2,1,7\n2,1,2,1,0\n1,1,1,1,0\n1,2,2,1,1\n"
    assert values(from_table(table, horizon=2, start=1, policies=[[0.5, 4], [0.1, 3]])) == {"policy": 8}


def test_without_a_model():
    q = np.zeros((5, 4, 2, 2)) + 0.5
    q[3, 2, 1, 1] = 9
    space = Space(actions=["0", "1"], axes=3)
    policies, _, _ = read_policies({"q": q, "file": 'state,p\n"(3,2,True)",1\n'}, space, horizon=4)
    assert [policy.at(space.state("(3, 2, 1)"), 1) for policy in policies.values()] == ["1", "1"]
    policies, _, _ = read_policies({"q": Q, "steps": BY_STEP, "mixed": MIXED}, Space(), horizon=5)
    assert [policy.at("0", 2) for policy in policies.values()] == ["2", "0", {"0": 0.5, "2": 0.5}]


@pytest.mark.parametrize("seed", range(10))
def test_random_q_tables_and_probabilities_against_backward_induction(seed, values):
    rng = np.random.default_rng(seed)
    states, actions, horizon = rng.integers(2, 7, 3)
    P, R = rng.dirichlet(np.ones(states), (actions, states)), rng.normal(size=(states, actions))
    q, mixed = rng.normal(size=R.shape), rng.dirichlet(np.ones(actions), states)
    for array, chances in ((q, np.eye(actions)[q.argmax(axis=1)]), (mixed, mixed)):
        value = np.zeros(states)
        for _ in range(horizon):
            value = (chances * (R + (P @ value).T)).sum(axis=1)
        forms = [
            array,
            frame(array),
            frame(array, index=False),
            saved(np.savetxt, array),
            file(array.tolist()),
        ]
        found = values(from_arrays(P, R, horizon=horizon, policies=dict(enumerate(forms))))
        assert list(found.values()) == pytest.approx([value[0]] * len(forms))
