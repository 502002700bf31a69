"""What a path or a name stands for: an environment, a log or a model."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.evaluation.logs import is_log, log_sheet, read_log
from mpe_core.importers import read_model, warn
from mpe_core.importers.formats import unpacked
from mpe_core.importers.sources import BUILT_IN, contents


def opened(
    source: str | os.PathLike[str],
    as_model: bool,
    column: Mapping[str, str] | None = None,
    rewards: str | None = None,
) -> Any:
    """A Gymnasium name gives the environment, or its `Mdp` if `as_model`. A file gives a `Log` or `Mdp`."""
    if isinstance(source, str) and source.startswith(BUILT_IN):
        if not (as_model or column or rewards):
            return _environment(source.removeprefix(BUILT_IN))
    elif not rewards:
        with contents(source) as data:
            if isinstance(text := unpacked(data, ()), str) and is_log(
                sheet := log_sheet(text, column), column
            ):
                return read_log(sheet, column)
    mdp = read_model(source, column, rewards)
    warn(mdp.notes, depth=3)
    return mdp


def _environment(name: str) -> Any:
    if find_spec("gymnasium") is None:
        raise InputError("Gymnasium is not installed. Install it with: python -m pip install gymnasium")
    import gymnasium

    # Only registered names: `gymnasium.make` imports whatever module a name mentions.
    if name not in gymnasium.registry:
        raise InputError(f"There is no environment {quoted(name)}.{did_you_mean(name, gymnasium.registry)}")
    try:
        return gymnasium.make(name)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"Gymnasium cannot make {quoted(name)}: {error}") from None
