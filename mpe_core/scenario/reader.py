"""Reads a scenario file, format 1. An unfinished drawing is read; `checks` says what it lacks."""

import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, TypedDict

import msgspec

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.scenario.document import FORMAT, Actions, Chance, Layer, Outcome, Policy, Scenario, ending
from mpe_core.scenario.mistakes import shape_mistake, syntax_mistake
from mpe_core.scenario.numbers import chance_value

NESTING_LIMIT = 32
# Reading takes up to 30 times a file's size in memory, so a server reads large ones in turn.
LARGE = 5_000_000
_one_at_a_time = Lock()
_ACTIONS = dict[str, tuple[Outcome, ...]]
_POLICY = dict[str, str | dict[str, Chance]]


class HomeworkFileError(InputError):
    """The file is an assignment or a submission. The app opens `data` as homework."""

    def __init__(self, data: bytes) -> None:
        super().__init__("This is homework, and not a scenario. Open it in the app, or use mpe-lab grade.")
        self.data = data


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: float
    layers: list[dict[str, Any]]
    policies: dict[str, Any] = {}
    title: str = ""
    description: str = ""
    view: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    exercise: dict[str, Any] = {}


class _Saved(TypedDict, total=False):
    """A file as `Scenario.to_json` writes it."""

    format: int
    title: str
    description: str
    layers: list[dict[str, _ACTIONS]]
    policies: dict[str, _POLICY]
    view: Any
    settings: Any
    exercise: Any


def read_bytes(path: str | Path) -> bytes:
    """A user's file, up to the size limit."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {quoted(path)}: {getattr(error, 'strerror', error)}.") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"Too large: {quoted(path)} is over the limit of {limits.FILE_BYTES:,} bytes.")
    return data


def parse_json(data: bytes | str) -> Any:
    """JSON in which a repeated key is an error."""
    _check_bulk(data)
    try:
        raw = json.loads(
            data.removeprefix("\ufeff") if isinstance(data, str) else data, object_pairs_hook=_once
        )
        msgspec.json.encode(raw)  # Half of a surrogate pair is read, but could never be saved or shown.
    except json.JSONDecodeError as error:
        raise InputError(syntax_mistake(error)) from error
    except UnicodeError:
        raise InputError("The file is not valid Unicode text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError("The file is nested too deeply to be a scenario.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("The file holds a number with too many digits.") from None
    return raw


def parse(data: bytes | str) -> Scenario:
    """Read a scenario file's contents.

    Parameters
    ----------
    data : bytes or str
        JSON in format 1.

    Returns
    -------
    Scenario
        The document, finished or not. Text that is no document raises `InputError` with the place and cause.

    Examples
    --------
    >>> parse('{"format": 1, "layers": [{"start": {}}]}')
    <Scenario '': 1 layers, 1 states, 0 policies>
    """
    with _one_at_a_time if len(data) > LARGE else nullcontext():
        saved = _as_saved(data)
        return _document(saved or parse_json(data), bool(saved))


def _as_saved(data: bytes | str) -> _Saved | None:
    """A file that MPE Lab wrote, read three times as fast as by `parse_json`. None for any other.

    msgspec passes over a repeated or unknown key in silence. There was none if all the colons come out again.
    """
    _check_bulk(data)
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        text = data.encode() if isinstance(data, str) else data
        saved = msgspec.json.decode(text, type=_Saved)
        if msgspec.json.encode(saved).count(b":") == text.count(b":") and b"\\u003" not in text:
            return saved
    return None


def _check_bulk(data: bytes | str) -> None:
    """Refuse what would fill the memory, before any of it is built."""
    limits.require("bytes in the file", len(data), limits.FILE_BYTES)
    if len(data) > 2 * limits.CONTAINERS:
        text = data.encode(errors="replace") if isinstance(data, str) else data
        if text.count(b"[") + text.count(b"{") > limits.CONTAINERS:
            text = re.sub(rb'"(?:[^"\\]++|\\.)*+"?', b"", text)  # Brackets in a name do not count.
            limits.require(
                "lists and objects in the file", text.count(b"[") + text.count(b"{"), limits.CONTAINERS
            )


def _document(raw: Any, typed: bool) -> Scenario:
    _check_format(raw)
    given = {
        key: value for key, value in raw.items() if value is not None or key not in _File.__struct_fields__
    }
    file = _convert(given, _File, "The file", _File.__struct_fields__, "layer")
    limits.check_size(policies=len(file.policies), layers=len(file.layers), states=sum(map(len, file.layers)))
    for name in ("view", "settings", "exercise"):
        _check_free_form(name, getattr(file, name))
    names = Counter(state for layer in file.layers for state in layer)
    if repeated := [state for state, count in names.items() if count > 1]:
        raise InputError(f"State {quoted(repeated[0])} is in two layers. Each state needs its own name.")
    # The probabilities that were found to be numbers. Most files repeat a few.
    sound: set[Chance] = set()
    layers: list[Layer] = [
        {state: _actions(state, raw if typed else _typed(state, raw), sound) for state, raw in layer.items()}
        for layer in file.layers
    ]
    policies = {
        name: _policy(name, raw if typed else _typed_policy(name, raw), sound)
        for name, raw in file.policies.items()
    }
    example = file.settings.get("example")
    example = file.settings.pop("example") if example and isinstance(example, str) else ""
    extras = file.view, file.settings, file.exercise
    scenario = Scenario(tuple(layers), policies, file.title, file.description, *extras, example)
    scenario.check_size()
    return scenario


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        beside = ", ".join(quoted(other) for other in list(result)[:4] if other != key)
        place = f" (beside {beside})" if beside else ""
        raise InputError(f"{quoted(key)} is written twice in one object{place}. Rename or remove one.")
    return result


def _check_format(raw: Any) -> None:
    if not isinstance(raw, dict):
        raise InputError('A scenario file is one JSON object, with "format", "layers" and "policies".')
    if raw.get("kind") in ("assignment", "submission"):
        raise HomeworkFileError(msgspec.json.encode(raw))
    if "format" not in raw:
        raise InputError(f'This is not a scenario file, or it lacks the line "format": {FORMAT}.')
    version = raw["format"]
    is_number = type(version) in (int, float)
    if is_number and FORMAT < version < 1e9:
        raise InputError(
            f"This file has format {version:g}, and this MPE Lab reads format {FORMAT}. "
            "A newer MPE Lab is needed to open it."
        )
    if not is_number or version != FORMAT:
        hint = " Write it without quotes." if isinstance(version, str) else ""
        raise InputError(f'"format" must be the number {FORMAT}, not {quoted(json.dumps(version))}.{hint}')


def _check_free_form(name: str, value: Any) -> None:
    level, entries = [value], 0
    for _ in range(NESTING_LIMIT):
        parts = [
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        ]
        entries += sum(map(len, parts))
        limits.require(f"entries in {quoted(name)}", entries, limits.FREE_FORM_ENTRIES)
        level = [child for part in parts for child in part]
    if level:
        raise InputError(f"{quoted(name)} is nested more than {NESTING_LIMIT} levels deep.")


def _convert(raw: Any, shape: Any, place: str, fields: tuple[str, ...] = (), item: str = "") -> Any:
    try:
        return msgspec.convert(raw, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {shape_mistake(error, fields, item)}") from None


def _typed(state: str, raw: Any) -> Actions:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(raw, _ACTIONS)
    # One action at a time, to name the one at fault.
    return {
        action: _convert(
            arrows, tuple[Outcome, ...], _place(state, action), Outcome.__struct_fields__, "outcome"
        )
        for action, arrows in _convert(raw, dict[str, Any], f"State {quoted(state)}").items()
    }


def _place(state: str, action: str) -> str:
    return f"State {quoted(state)}, action {quoted(action)}"


def _actions(state: str, actions: Actions, sound: set[Chance]) -> Actions:
    for action, outcomes in actions.items():
        for outcome in outcomes:
            if outcome.p not in sound:
                sound.add(_checked_chance(outcome.p, partial(_place, state, action)))
            if not abs(outcome.reward) <= limits.REWARD:
                raise InputError(
                    f"{_place(state, action)}: the reward {quoted(outcome.reward)} is not a finite number "
                    f"within ±{limits.REWARD:g}."
                )
    return actions or ending()


def _typed_policy(name: str, raw: Any) -> Policy:
    policy = _convert(raw, dict[str, Any], f"Policy {quoted(name)}")
    for state, choice in policy.items():
        if not isinstance(choice, str | dict):
            cause = "write an action's name in quotes, or actions with probabilities."
            raise InputError(f"{_choice_place(name, state)}: {cause}")
        for action, chance in choice.items() if isinstance(choice, dict) else ():
            if type(chance) not in (int, float, str):
                cause = f"the probability of {quoted(action)} must be a number."
                raise InputError(f"{_choice_place(name, state)}: {cause}")
    return policy


def _choice_place(name: str, state: str) -> str:
    return f"Policy {quoted(name)} at state {quoted(state)}"


def _policy(name: str, policy: Policy, sound: set[Chance]) -> Policy:
    for state, choice in policy.items():
        if not isinstance(choice, str) and not sound.issuperset(choice.values()):
            sound.update(_checked_chance(p, partial(_choice_place, name, state)) for p in choice.values())
    return policy


def _checked_chance(chance: Chance, place: Callable[[], str]) -> Chance:
    try:
        if not abs(chance_value(chance)) <= limits.REWARD:
            raise InputError(f"{quoted(chance)} is not a number from 0 to 1.")
    except InputError as error:
        raise InputError(f"{place()}: the probability {error}") from None
    return chance
