"""What the user is looking at: the picked policy, and the part of a large drawing that is in view."""

from dataclasses import dataclass, field
from typing import Any

from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.scenario.document import Scenario


@dataclass
class Focus:
    policy: str | None = None
    # The first layer and row of the window.
    window: tuple[int, int] = (0, 0)
    # The address that the graph was last asked to select, with a number that tells two requests apart.
    sought: dict[str, Any] | None = None
    # For the latest window, the heights at which its states were drawn.
    heights: dict[tuple[int, int], dict[str, float]] = field(default_factory=dict)

    def picked(self, scenario: Scenario) -> str | None:
        return self.policy if self.policy in scenario.policies else next(iter(scenario.policies), None)

    def seek(self, scenario: Scenario, state: str, action: str | None = None) -> None:
        """Move the window to a state, or to the first whose name holds this text, and select it."""
        state = _named(scenario, state)
        depth = scenario.layer_of[state]
        self.window = max(depth - 1, 0), list(scenario.layers[depth]).index(state)
        number = self.sought["number"] + 1 if self.sought else 1
        self.sought = {"number": number, "state": state} | ({} if action is None else {"action": action})


def _named(scenario: Scenario, typed: str) -> str:
    if typed in scenario.layer_of:
        return typed
    part = typed.casefold()
    # "5" is 5@3 rather than 15@2.
    for fits in (lambda name: name.startswith(f"{part}@"), lambda name: part in name):
        if found := next((state for state in scenario.layer_of if fits(state.casefold())), None):
            return found
    raise InputError(f"No state is named like {quoted(typed)}.{did_you_mean(typed, scenario.layer_of)}")
