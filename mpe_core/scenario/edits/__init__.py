"""Typed edits, and `apply`, through which every change to a drawing or a policy goes."""

from typing import Any, cast

import msgspec

from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario, ending
from mpe_core.scenario.edits import actions, grid, layers, policies, rows, states
from mpe_core.scenario.edits.base import Change, Edit

AnyEdit = (
    states.AddState
    | states.MoveState
    | states.SetLayer
    | states.RenameState
    | states.SetEndingReward
    | states.DeleteState
    | states.Tidy
    | actions.AddAction
    | actions.RenameAction
    | actions.DeleteAction
    | actions.AddOutcome
    | actions.SetChance
    | actions.SetReward
    | actions.Redirect
    | actions.DeleteOutcome
    | actions.Rescale
    | rows.AddRows
    | layers.InsertLayer
    | layers.CopyLayer
    | layers.RemoveLayer
    | policies.AddPolicy
    | policies.RenamePolicy
    | policies.RemovePolicy
    | policies.Choose
    | policies.SetMix
    | policies.RepairChoice
    | policies.CompletePolicies
    | grid.Paint
    | grid.SetGrid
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
