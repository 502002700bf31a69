"""Typed edits, and `apply`, through which every change to a drawing or a policy goes."""

from functools import reduce
from operator import or_
from typing import Any, cast

import msgspec

from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario, ending
from mpe_core.scenario.edits import actions, grid, layers, policies, rows, states
from mpe_core.scenario.edits.base import Change, Edit

# What a browser may send: every public edit of these modules.
AnyEdit: Any = reduce(
    or_,
    (
        kind
        for module in (states, actions, rows, layers, policies, grid)
        for name, kind in vars(module).items()
        if isinstance(kind, type) and issubclass(kind, Edit) and kind is not Edit and name[0] != "_"
    ),
)


def blank() -> Scenario:
    """A start state and one policy: the smallest finished scenario."""
    return Scenario(({"s1": ending()},), {"π1": {}}, title="My drawing")


def read_edit(raw: Any) -> Edit:
    """The edit that a browser sent, as JSON data."""
    try:
        msgspec.json.encode(raw)  # Half of a surrogate pair could never be saved.
        return cast(Edit, msgspec.convert(raw, AnyEdit))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"This edit cannot be read: {error}.") from None


def apply(scenario: Scenario, edit: Edit) -> Change:
    """Make one edit. The scenario that is given stays as it is.

    Parameters
    ----------
    scenario : Scenario
        Any document, finished or not.
    edit : Edit
        One of the classes in this package, or `mpe_core.policies.Generate`.

    Returns
    -------
    Change
        The new document, and a note on any side effect. A refused edit raises `InputError` with the reason.

    Examples
    --------
    >>> list(apply(blank(), states.RenameState("s1", "home")).scenario.layer_of)
    ['home']
    """
    change = edit.on(scenario)
    change.scenario.check_size()
    return change
