"""Reads the arrays of pymdptoolbox (P, R) and of QuantEcon (Q, R), dense or sparse."""

from typing import Any

import numpy as np

from mpe_core import limits
from mpe_core.arrays import Floats, Ints
from mpe_core.errors import InputError
from mpe_core.importers.mdp import Mdp
from mpe_core.importers.names import counts
from mpe_core.importers.transitions import TRANSITIONS, Transitions, checked

LAYOUTS = (
    "Expected P (A, S, S) with R (S, A), (S,) or (A, S, S), as in pymdptoolbox; "
    "or Q (S, A, S) with R (S, A), or Q (L, S) with R, s_indices and a_indices (L,), as in QuantEcon."
)
ORDERS = {True: "a, s, s'", False: "s, a, s'"}


def read_arrays(
    P: Any, R: Any, Q: Any = None, s_indices: Any = None, a_indices: Any = None, costs: bool = False
) -> Mdp:
    """Every layout is first brought to one: a matrix with a row for each state-action pair."""
    if R is None or (P is None) == (Q is None):
        raise InputError(f"The arrays need R, and one of P and Q. {LAYOUTS}")
    rewards, shape_of_r = _matrix("R", R)
    rewards = 0 - rewards.astype(float) if costs else rewards
    name = "P" if Q is None else "Q"
    chances, shape = _matrix(name, P if Q is None else Q)
    size, notes = shape[-1], []
    if len(shape) == 3 and size in shape[:2]:
        # The name decides the order of the axes only if the shape does not.
        action_first = name == "P" if shape[0] == shape[1] else shape[1] == size
        outer, inner = np.divmod(np.arange(shape[0] * shape[1]), shape[1])
        state, action = (inner, outer) if action_first else (outer, inner)
        actions = len(state) // size
        fitting = [(size, actions), (actions, size), (size,), shape]
        # pymdptoolbox takes a list of arrays to hold one for each action.
        listed = name == "P" and isinstance(R, list | tuple) and all(hasattr(part, "shape") for part in R)
        if listed and shape_of_r != shape and shape_of_r in [(actions, size, 1), (actions, 1, size)]:
            rewards, shape_of_r = rewards.reshape(actions, size), (actions, size)
        by_action = shape_of_r == (actions, size) and (listed or size != actions)
        if by_action:
            rewards = rewards.T
        if size == actions > 1:
            notes.append(_square(name, len(shape_of_r) == 2, by_action))
        elif shape[0] != shape[1] and action_first != (name == "P"):
            notes.append(f"{name} is read as {name}[{ORDERS[action_first]}], the only order that fits.")
    elif len(shape) == 2 and s_indices is not None and a_indices is not None:
        state, action = _pairs(s_indices, a_indices, shape)
        fitting = [shape[:1]]
    else:
        action_last = len(shape) == 3 and shape[0] == shape[1]
        move = " If it is [s, s', a], pass its transpose(2, 0, 1)." if action_last else ""
        raise InputError(f"{name} has shape {shape}, and R {shape_of_r}. {LAYOUTS}{move}")
    if shape_of_r not in fitting:
        raise InputError(
            f"R has shape {shape_of_r}. With {name} of shape {shape}, "
            f"it must be {' or '.join(map(str, dict.fromkeys(fitting)))}. {LAYOUTS}"
        )

    pair, successor, probability = _entries(chances)
    if len(shape_of_r) == 3:
        reward = _at(rewards, pair, successor)
        of_pair = np.zeros(len(state))
    else:
        dense = (rewards.toarray() if _sparse(rewards) else rewards).astype(float)
        of_pair = (
            dense[state, action] if len(shape_of_r) == 2 else dense[0, state if len(shape) == 3 else ...]
        )
        reward = of_pair[pair]

    offered = of_pair != -np.inf
    if len(stuck := np.setdiff1d(state, state[offered])):
        raise InputError(f"State “{stuck[0]}” has every action barred: its rewards are all −inf.")
    # A row of zeros bars its action, and a state with nothing else ends the episode. But a row that would
    # lose a reward by this may mean "collect it and stop".
    filled = np.bincount(pair, minlength=len(state)) > 0
    zeros, goes_on = offered & ~filled, np.isin(state, state[offered & filled])
    by_state = shape_of_r == (size,) and len(shape) == 3
    if len(paid := np.flatnonzero(zeros & np.where(goes_on, (of_pair > 0) & (not by_state), of_pair != 0))):
        raise InputError(
            f"State “{state[paid[0]]}”, action “{action[paid[0]]}”: the probabilities sum to 0, but the "
            f"reward is {of_pair[paid[0]]:g}. To bar the action, make its reward 0. To pay it and stop, "
            "lead to a state whose rows and rewards are all zero."
        )
    if len(barred := np.flatnonzero(zeros & goes_on)):
        notes.append(
            f"A row of zeros bars its action: {counts(row=len(barred))}, "
            f"such as action {action[barred[0]]} in state {state[barred[0]]}."
        )
    kept = offered[pair]
    labels, played = np.unique(action[pair[kept]], return_inverse=True)
    states, actions_played = list(map(str, range(size))), list(map(str, labels.tolist()))
    outcomes = successor[kept], probability[kept], reward[kept]
    return checked(Transitions(states, actions_played, state[pair[kept]], played, *outcomes), notes, costs)


def _square(name: str, paired: bool, by_action: bool) -> str:
    other = "Q" if name == "P" else "P"
    rewards = f", and R as R[{'a, s' if by_action else 's, a'}]" if paired else ""
    return (
        f"There are as many states as actions, so the shape does not show the order of the axes. "
        f"{name} is read as {name}[{ORDERS[name == 'P']}]{rewards}. "
        f"If yours is [{ORDERS[name != 'P']}], name it {other}."
    )


def _sparse(value: Any) -> bool:
    return hasattr(value, "tocsr")


def _matrix(name: str, value: Any) -> tuple[Any, tuple[int, ...]]:
    """The array with all axes but the last joined into rows, and the shape that it had."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if isinstance(value, list | tuple) and any(map(_sparse, value)):
        from scipy import sparse

        blocks = [sparse.csr_array(block) for block in value]
        if len(shapes := {block.shape for block in blocks}) > 1:
            raise InputError(f"The matrices in {name} differ in shape: {sorted(shapes)}. {LAYOUTS}")
        value, shape = sparse.vstack(blocks), (len(blocks), *blocks[0].shape)
    else:
        try:
            value = value if _sparse(value) else np.asarray(value)
        except ValueError:
            raise InputError(f"The rows of {name} differ in length. {LAYOUTS}") from None
        shape = value.shape
    if value.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {value.dtype}.")
    if not shape or 0 in shape:
        raise InputError(f"{name} has shape {shape}. {LAYOUTS}")
    matrix = value.reshape(-1, shape[-1])
    limits.require(f"rows or columns in {name}", max(matrix.shape), TRANSITIONS)
    return matrix.tocsr() if _sparse(matrix) else matrix, shape


def _entries(matrix: Any) -> tuple[Ints, Ints, Floats]:
    count = matrix.nnz if _sparse(matrix) else int(np.count_nonzero(matrix))
    limits.require("transitions", count, TRANSITIONS)
    rows, columns = (index.astype(np.int64) for index in matrix.nonzero())
    # A sparse matrix may store one entry in several parts, and looking it up adds them.
    rows, columns = np.divmod(np.unique(rows * matrix.shape[1] + columns), matrix.shape[1])
    return rows, columns, _at(matrix, rows, columns)


def _at(matrix: Any, rows: Ints, columns: Ints) -> Floats:
    return np.asarray(matrix[rows, columns], dtype=float).ravel() if len(rows) else np.zeros(0)


def _pairs(s_indices: Any, a_indices: Any, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    indices = []
    for name, value, bound in (("s_indices", s_indices, shape[1]), ("a_indices", a_indices, TRANSITIONS)):
        matrix, own = _matrix(name, value)
        if own != shape[:1] or matrix.dtype.kind not in "iu" or matrix.min() < 0 or matrix.max() >= bound:
            raise InputError(
                f"With Q of shape {shape}, {name} must have shape {shape[:1]} "
                f"and hold integers from 0 to {bound - 1:,}."
            )
        indices.append(matrix.ravel().astype(np.int64))
    return indices[0], indices[1]
