"""Reads a scenario file, format 1. An unfinished drawing is read; `checks` says what it lacks."""

import json
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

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
    limits.require("bytes in the file", len(data), limits.FILE_BYTES)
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
    """The document in a scenario file's contents."""
    with _one_at_a_time if len(data) > LARGE else nullcontext():
        return _document(parse_json(data))


def _document(raw: Any) -> Scenario:
    _check_format(raw)
    given = {
        key: value for key, value in raw.items() if value is not None or key not in _File.__struct_fields__
    }
    file = _convert(given, _File, "The file", _File.__struct_fields__, "layer")
    limits.check_size(policies=len(file.policies), layers=len(file.layers), states=sum(map(len, file.layers)))
    for name in ("view", "settings", "exercise"):
        _check_nesting(name, getattr(file, name))
    names = Counter(state for layer in file.layers for state in layer)
    if repeated := [state for state, count in names.items() if count > 1]:
        raise InputError(f"State {quoted(repeated[0])} is in two layers. Each state needs its own name.")
    layers: list[Layer] = [
        {state: _actions(state, raw) for state, raw in layer.items()} for layer in file.layers
    ]
    policies = {name: _policy(name, raw) for name, raw in file.policies.items()}
    scenario = Scenario(
        tuple(layers), policies, file.title, file.description, file.view, file.settings, file.exercise
    )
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


def _check_nesting(name: str, value: Any) -> None:
    level = [value]
    for _ in range(NESTING_LIMIT):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
    if level:
        raise InputError(f"{quoted(name)} is nested more than {NESTING_LIMIT} levels deep.")


def _convert(raw: Any, shape: Any, place: str, fields: tuple[str, ...] = (), item: str = "") -> Any:
    try:
        return msgspec.convert(raw, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {shape_mistake(error, fields, item)}") from None


def _actions(state: str, raw: Any) -> Actions:
    actions = {}
    for action, arrows in _convert(raw, dict[str, Any], f"State {quoted(state)}").items():
        place = f"State {quoted(state)}, action {quoted(action)}"
        actions[action] = _convert(arrows, tuple[Outcome, ...], place, Outcome.__struct_fields__, "outcome")
        for outcome in actions[action]:
            _check_chance(outcome.p, place)
            if not abs(outcome.reward) <= limits.REWARD:
                raise InputError(
                    f"{place}: the reward {quoted(outcome.reward)} is not a finite number "
                    f"within ±{limits.REWARD:g}."
                )
    return actions or ending()


def _policy(name: str, raw: Any) -> Policy:
    policy = _convert(raw, dict[str, Any], f"Policy {quoted(name)}")
    for state, choice in policy.items():
        if not isinstance(choice, str):
            place = f"Policy {quoted(name)} at state {quoted(state)}"
            if not isinstance(choice, dict):
                raise InputError(f"{place}: write an action's name in quotes, or actions with probabilities.")
            for action, chance in choice.items():
                if type(chance) not in (int, float, str):
                    raise InputError(f"{place}: the probability of {quoted(action)} must be a number.")
                _check_chance(chance, place)
    return policy


def _check_chance(chance: Chance, place: str) -> None:
    try:
        if not abs(chance_value(chance)) <= limits.REWARD:
            raise InputError(f"{quoted(chance)} is not a number from 0 to 1.")
    except InputError as error:
        raise InputError(f"{place}: the probability {error}") from None
