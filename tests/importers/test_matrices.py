import io
import zipfile

import numpy as np
import pytest
from numpy.lib import format as npy
from scipy import sparse

from mpe_core import InputError
from mpe_core.importers import Remark, from_arrays, from_file, read_model

# pymdptoolbox's forest example: wait (a fire has chance 0.1) or cut.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0.0, 0], [0, 1], [4, 2]])
Q = P.transpose(1, 0, 2)
PER_TRANSITION = np.repeat(R.T[:, :, None], 3, axis=2)
PAIRS = {"R": R.ravel(), "s_indices": [0, 0, 1, 1, 2, 2], "a_indices": [0, 1] * 3}
LAYOUTS = {
    "pymdptoolbox": {"P": P, "R": R},
    "nested lists": {"P": P.tolist(), "R": R.tolist()},
    "single precision": {"P": P.astype(np.float32), "R": R.astype(np.int8)},
    "reward per transition": {"P": P, "R": PER_TRANSITION},
    "sparse": {"P": [sparse.csr_matrix(m) for m in P], "R": sparse.csr_matrix(R)},
    "sparse in an object array": {
        "P": np.fromiter(map(sparse.dok_matrix, P), object),
        "R": tuple(map(sparse.coo_array, PER_TRANSITION)),
    },
    "a list of rewards for each action": {"P": list(P), "R": list(R.T)},
    "columns of rewards": {"P": P, "R": [column[:, None] for column in R.T]},
    "the only order of P that fits": {"P": Q, "R": R},
    "the only order of Q that fits": {"Q": P, "R": R.T},
    "QuantEcon": {"Q": Q, "R": R},
    "QuantEcon pairs": {"Q": Q.reshape(6, 3), **PAIRS},
    "QuantEcon sparse pairs": {"Q": sparse.lil_matrix(Q.reshape(6, 3)), **PAIRS},
}


def npz(save=np.savez, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_forest(layout, values):
    found = [
        values(from_arrays(**LAYOUTS[layout], horizon=3, discount=0.9, start=s))["optimal"] for s in range(3)
    ]
    assert found == pytest.approx([2.6973, 5.9373, 9.9373])


def test_npz_with_its_own_start(tmp_path, values):
    np.savez_compressed(tmp_path / "forest.npz", P=P, R=R, initial_state_distrib=[0, 0.5, 0.5], beta=0.5)
    scenario = from_file(tmp_path / "forest.npz", horizon=3, discount=0.9)
    assert values(scenario)["optimal"] == pytest.approx((5.9373 + 9.9373) / 2)


@pytest.mark.parametrize("name", ["beta", "gamma", "discount"])
def test_a_stored_discount_is_applied_unless_one_is_given(name, tmp_path, values):
    np.savez(tmp_path / "forest.npz", P=P, R=R, **{name: 0.9})
    with pytest.warns(Remark, match="discount of 0.9 is applied"):
        assert values(from_file(tmp_path / "forest.npz", horizon=3))["optimal"] == pytest.approx(2.6973)
    plain = from_file(tmp_path / "forest.npz", horizon=3, discount=1)
    assert plain.layers == from_arrays(P, R, horizon=3).layers


def test_costs_and_arrays_in_files_of_their_own(tmp_path, values):
    np.savez(tmp_path / "costs.npz", P=P, C=-R)
    np.save(tmp_path / "P.npy", P)
    np.save(tmp_path / "R.npy", R)
    expected = from_arrays(P, R, horizon=3).layers
    assert from_file(tmp_path / "costs.npz", horizon=3).layers == expected
    assert from_file(tmp_path / "P.npy", rewards=tmp_path / "R.npy", horizon=3).layers == expected
    with pytest.raises(InputError, match="--rewards"):
        from_file(tmp_path / "P.npy", horizon=3)


def test_square_arrays_name_the_order_taken_and_the_other(values):
    # As [s, a, s'], action 0 leads to state 1, where it pays 1. As [a, s, s'], the states alternate.
    square, rewards = np.array([[[0, 1], [1, 0]]] * 2), [[0, 0], [1, 0]]
    with pytest.warns(Remark, match=r"read as P\[a, s, s'\], and R as R\[s, a\].*\[s, a, s'\], name it Q"):
        assert values(from_arrays(square, rewards, horizon=4))["optimal"] == 2
    with pytest.warns(Remark, match="name it P"):
        assert values(from_arrays(Q=square, R=rewards, horizon=4))["optimal"] == 3


def test_a_list_of_arrays_holds_the_rewards_of_each_action(values):
    stay = [np.eye(2), np.eye(2)]
    assert values(from_arrays(stay, [np.array([1, 9]), np.array([2, 0])], horizon=1))["optimal"] == 2
    assert values(from_arrays(stay, [[1, 9], [2, 0]], horizon=1))["optimal"] == 9


@pytest.mark.parametrize("reward", [0, -1e9])
def test_a_row_of_zeros_bars_its_action(reward):
    chances, rewards = Q.copy(), R.copy()
    chances[0, 0], rewards[0, 0] = 0, reward
    with pytest.warns(Remark, match="bars its action: 1 row, such as action 0 in state 0"):
        assert list(from_arrays(Q=chances, R=rewards, horizon=1).actions_of("0@1")) == ["1"]


def test_a_reward_for_each_state(values):
    assert values(from_arrays(P, [1, 2, 3], horizon=2))["optimal"] == pytest.approx(1 + 0.1 + 1.8)


def test_a_barred_action_is_left_out_whatever_its_row_holds():
    chances, rewards = Q.copy(), R.copy()
    chances[0, 0], rewards[0, 0] = np.nan, -np.inf
    assert list(from_arrays(Q=chances, R=rewards, horizon=1).actions_of("0@1")) == ["1"]


def test_an_all_zero_state_ends_the_episode(values):
    scenario = from_arrays([[[0, 1], [0, 0]]], [[3], [0]], horizon=5)
    assert ([*scenario.layer_of], values(scenario)["optimal"]) == (["0@1", "1@2"], 3)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"P": P, "R": R[:2]}, r"R has shape \(2, 2\).*must be \(3, 2\) or .* or \(2, 3, 3\)"),
        ({"P": P.transpose(1, 2, 0), "R": R}, r"P has shape \(3, 3, 2\).*P \(A, S, S\).*transpose"),
        ({"P": P, "R": R, "beta": 2}, "“beta” must be one number from 0 to 1"),
        ({"P": P, "Q": Q, "R": R}, "one of P and Q"),
        ({"P": P}, "Name the arrays"),
        (
            {"P": P * [[[1]], [[0]]], "R": R},
            "“1”, action “1”: the probabilities sum to 0, but the reward is 1",
        ),
        ({"P": P, "R": R * np.nan}, "the reward nan"),
        ({"Q": Q, "R": R - np.inf}, "every action barred"),
        ({"Q": Q.reshape(6, 3), **PAIRS, "s_indices": [0, 0, 1, 1, 2, 3]}, "s_indices.*from 0 to 2"),
        ({"P": P.astype(str), "R": R}, "real numbers"),
        ({"P": P.astype(object), "R": R}, "pickled"),
    ],
)
def test_refusals(arrays, message):
    with pytest.raises(InputError, match=message):
        read_model(npz(**arrays))


def test_sizes_are_checked_before_unpacking():
    with pytest.raises(InputError, match="bytes in the unpacked arrays"):
        read_model(npz(np.savez_compressed, P=np.zeros((1, 2600, 2600)), R=R))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive, archive.open("P.npy", "w") as member:
        npy.write_array_header_1_0(member, {"descr": "<f8", "fortran_order": False, "shape": (10**5,) * 3})
    with pytest.raises(InputError, match="claims the shape"):
        read_model(file.getvalue())


def transitions(mdp):
    return {name: mdp.actions_of(state) for state, name in enumerate(mdp.state_names)}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_npz_is_refused_or_read_right(save):
    whole = npz(save, P=P, R=R)
    expected = transitions(read_model(whole))
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            try:
                mdp = read_model(damaged)
            except InputError:
                continue
            assert transitions(mdp) == expected
