"""What the commands and `load` call a SCENARIO: an example with parameters, or a path."""

import os
from collections.abc import Sequence
from dataclasses import replace

from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.examples import EXAMPLES, build_example
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.reader import parse, read_bytes
from mpe_core.truth import Truth, truth_of

Source = Scenario | str | os.PathLike[str]


def load(source: str | os.PathLike[str]) -> Scenario:
    """Build an example, or read a scenario file.

    Parameters
    ----------
    source : str or path
        An example's name with any parameters, as `mpe-lab examples` lists them, or a file's path.

    Returns
    -------
    Scenario
        A finished scenario. An unfinished one raises `InputError`, which says what it lacks.

    Examples
    --------
    >>> list(load("lemma-7:K=3").policies)
    ['π1', 'π2', 'π3']
    """
    name = os.fspath(source)
    stem = name.partition(":")[0].strip().lower()
    looks_like_path = len(stem) == 1 or any(mark in stem for mark in "./\\") or os.path.exists(name)  # noqa: PTH110
    if isinstance(source, str) and (stem in EXAMPLES or not looks_like_path):
        return build_example(name)
    data = read_bytes(name)
    try:
        scenario = parse(data)
        truth_of(scenario)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return scenario


def exact(scenario: Source) -> Truth:
    """Compute the true values, which the estimators never see.

    Parameters
    ----------
    scenario : Scenario, str or path
        A scenario, or what `load` takes.

    Returns
    -------
    Truth
        `values` has each policy's expected return, in the order of `policies`, and `best` names the greatest.
        `disagreement.total` is D, and `max_occupancy_sum` is Σmax.

    Examples
    --------
    >>> truth = exact("lemma-7:K=3")
    >>> truth.best, truth.values.tolist(), truth.disagreement.total
    ('π1', [0.6, 0.5, 0.5], 5.5)
    """
    return truth_of(scenario_from(scenario))


def scenario_from(source: Source, policies: Sequence[str] | str | None = None) -> Scenario:
    """The scenario that a public call was given, with only the named policies if any are."""
    if not isinstance(source, Scenario | str | os.PathLike):
        raise InputError(f"Give a scenario, an example's name or a path, not a {type(source).__name__}.")
    scenario = source if isinstance(source, Scenario) else load(source)
    if policies is None:
        return scenario
    names = [policies] if isinstance(policies, str) else list(policies)
    for name in names:
        if name not in scenario.policies:
            raise InputError(
                f"There is no policy {quoted(name)}.{did_you_mean(str(name), scenario.policies)}"
            )
    return replace(scenario, policies={name: scenario.policies[name] for name in names})
