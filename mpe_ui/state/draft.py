"""Text from the JSON view. What cannot be read is kept in the browser until it is mended or discarded."""

from json import JSONDecodeError

import msgspec

from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.reader import parse
from mpe_ui.state import origin, stored
from mpe_ui.state.history import History

NAME = "json-draft"


class Draft(msgspec.Struct):
    text: str
    fault: str
    line: int | None
    # The `subject_digest` of the scenario whose text it began as.
    base: str


def current() -> Draft | None:
    return stored.get(NAME, Draft)


def discard() -> None:
    stored.put(NAME, None)


def apply(history: History, typed: str) -> str:
    """Make the text the open scenario, and return a note for the user. Or keep it as the draft, and raise."""
    try:
        scenario = origin.verified(parse(typed))
    except InputError as error:
        line = error.__cause__.lineno if isinstance(error.__cause__, JSONDecodeError) else None
        base = before.base if (before := current()) else history.scenario.subject_digest
        stored.put(NAME, Draft(typed.encode(errors="replace").decode(), str(error), line, base))
        raise InputError(f"The JSON text is not applied yet. {error}") from None
    discard()
    if _is_another(scenario, history.scenario):
        history.open(scenario)
        return "Opened as another scenario. The one before is listed under Open."
    history.commit(scenario)
    return "The text is applied."


def _is_another(new: Scenario, old: Scenario) -> bool:
    """Whether the text was pasted over the old one. A wrong yes only costs an entry under Open."""
    same = sum(state in new.layer_of and new.actions_of(state) == own for _, state, own in old.states())
    kept = sum(new.policies.get(name) == policy for name, policy in old.policies.items())
    retitled = new.title != old.title and new.subject_digest != old.subject_digest
    return retitled or 2 * same < len(old.layer_of) or 2 * kept < len(old.policies) - 1
