"""The edit that adds rows of a transition table, as they are typed or pasted."""

from typing import Annotated, NamedTuple

import msgspec

from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.scenario.document import Outcome, Scenario, ending
from mpe_core.scenario.edits.actions import with_new_action, with_target
from mpe_core.scenario.edits.base import Change, Edit
from mpe_core.scenario.edits.chances import arrows_of, typed_chance, typed_reward, with_arrows
from mpe_core.scenario.edits.states import typed_layer, with_state

# Each row copies a part of the document. Longer tables are for the importer.
MOST_ROWS = 500


class Row(NamedTuple):
    """An outcome as typed. Layers count from 1, an empty `to` ends the episode and an empty `p` shares."""

    layer: str = ""
    state: str = ""
    action: str = ""
    to: str = ""
    p: str = ""
    reward: str = ""


class AddRows(Edit, frozen=True):
    """Add outcomes, and any states and actions that they name. One bad row refuses them all."""

    rows: Annotated[list[list[str]], msgspec.Meta(min_length=1)]

    def on(self, scenario: Scenario) -> Change:
        if len(self.rows) > MOST_ROWS:
            raise InputError(f"Paste at most {MOST_ROWS} rows at a time, or use Import under Start from….")
        result = scenario
        for row in self.rows:
            try:
                if len(row) > len(Row._fields):
                    raise InputError(f"It has {len(row)} cells, for {len(Row._fields)} columns.")
                result = _with_row(result, Row(*row))
            except InputError as error:
                cells = " | ".join(filter(None, row))
                raise InputError(f"In the row {quoted(cells)}: {error}") from None
        new = [quoted(state) for state in result.layer_of if state not in scenario.layer_of]
        note = "Added the row." if len(self.rows) == 1 else f"Added {len(self.rows)} rows."
        named = ", ".join(new) if len(new) <= 3 else str(len(new))
        return Change(result, f"{note} New states: {named}." if new else note)


def _with_row(scenario: Scenario, row: Row) -> Scenario:
    scenario = _with_source(scenario, row)
    if not (row.action or row.to or row.p or row.reward):
        return scenario
    state, to = row.state, row.to or None
    scenario, actions = with_target(scenario, state, to), scenario.actions_of(state)
    action = row.action or ("go" if to else "end")
    if actions == ending() or action not in actions:
        scenario = with_new_action(scenario, state, action, alone=actions == ending())
    arrows = arrows_of(scenario, state, action)
    chance = typed_chance(row.p)
    arrows.append((Outcome(to, 1 if chance is None else chance, typed_reward(row.reward)), chance is None))
    return with_arrows(scenario, state, action, arrows)


def _with_source(scenario: Scenario, row: Row) -> Scenario:
    """The scenario with the row's state in it."""
    known = scenario.layer_of.get(row.state)
    if known is None and not row.state:
        raise InputError("Name the state that it starts from.")
    if known is None and not row.layer:
        hint = did_you_mean(row.state, scenario.layer_of)
        raise InputError(f"There is no state {quoted(row.state)}. Give its layer to add it.{hint}")
    if known is None:
        return with_state(scenario, typed_layer(row.layer), row.state)
    if row.layer and typed_layer(row.layer) != known:
        raise InputError(f"State {quoted(row.state)} is in layer {known + 1}.")
    return scenario
