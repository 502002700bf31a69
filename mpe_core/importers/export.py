"""A scenario as tables that import again to the same values."""

import json
from collections.abc import Callable, Iterable

from mpe_core.importers.headings import REQUIRED
from mpe_core.importers.names import skeleton, tidy, whole
from mpe_core.importers.sheet import is_number
from mpe_core.scenario import checks
from mpe_core.scenario.document import Choice, Scenario
from mpe_core.scenario.numbers import chance_value
from mpe_core.spreadsheet import to_csv


def to_table(scenario: Scenario) -> str:
    """Write a scenario's MDP as a transition table.

    Parameters
    ----------
    scenario : Scenario
        Its MDP must be finished.

    Returns
    -------
    str
        CSV that imports to the same values, given a horizon of at least the number of layers.

    Examples
    --------
    >>> import mpe_core
    >>> print(to_table(mpe_core.from_table("s,a,to,p,r\\nhome,rest,home,1,2", horizon=1)), end="")
    "state","action","next state","probability","reward","done"
    "home@1","rest","",1,2,1
    """
    checks.refuse(checks.mdp_problems(scenario))
    states, actions = _spellings(scenario)
    rows = []
    for _, state, offered in scenario.states():
        for action, outcomes in offered.items():
            for one in outcomes:
                to, done = ("", 1) if one.to is None else (states[one.to], 0)
                rows.append((states[state], actions[action], to, chance_value(one.p), one.reward, done))
    return to_csv([*REQUIRED, "done"], rows)


def to_policy_table(scenario: Scenario) -> str:
    """Write a scenario's policies as a table, to go with `to_table`.

    Parameters
    ----------
    scenario : Scenario
        A finished scenario.

    Returns
    -------
    str
        CSV with a row for each state and a column for each policy.

    Examples
    --------
    >>> import mpe_core
    >>> to_policy_table(mpe_core.load("lemma-7:K=4")).startswith('"state",')
    True
    """
    checks.refuse(checks.problems(scenario))
    states, actions = _spellings(scenario)

    # A number in each of as many columns as there are actions could be taken for a Q-table.
    confusable = 1 < len(scenario.policies) == len(actions) and any(map(is_number, actions.values()))

    def cell(choice: Choice | None) -> str:
        if choice is None or (isinstance(choice, str) and not confusable):
            return "" if choice is None else actions[choice]
        chances = {choice: 1} if isinstance(choice, str) else choice
        return json.dumps({actions[action]: chance for action, chance in chances.items()}, ensure_ascii=False)

    # A header is one line.
    titles = _distinct(scenario.policies, lambda name: " ".join(name.split())).values()
    policies = scenario.policies.values()
    rows = ([name, *(cell(policy.get(state)) for policy in policies)] for state, name in states.items())
    return to_csv(["state", *titles], rows)


def _spellings(scenario: Scenario) -> tuple[dict[str, str], dict[str, str]]:
    actions = dict.fromkeys(action for _, _, offered in scenario.states() for action in offered)
    return _distinct(scenario.layer_of, key=lambda name: skeleton(whole(name))), _distinct(actions)


def _distinct(
    names: Iterable[str], spell: Callable[[str], str] = str, key: Callable[[str], str] = whole
) -> dict[str, str]:
    """How to write each name. Those that a reader could confuse, such as "a" and "a ", get a number."""
    written: dict[str, tuple[str, str]] = {}
    for name in names:
        spelling = tidy(spell(name)) or "unnamed"
        while key(spelling) in written:
            spelling += f" ({len(written) + 1})"
        written[key(spelling)] = name, spelling
    return dict(written.values())
