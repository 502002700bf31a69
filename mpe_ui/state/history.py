"""The open scenario, with the versions that undo and redo lead to. No Streamlit here."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mpe_core.scenario.document import Scenario

UNDO_STEPS = 200
# Versions share most of their parts, but a history of wholly different large ones must stay small too.
UNDO_WEIGHT = 400_000


def new_name() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Version:
    """A scenario, and the drawing that it is a version of. The browser keeps a record for each drawing."""

    scenario: Scenario
    drawing: str = field(default_factory=new_name)


class History:
    def __init__(self, scenario: Scenario, drawing: str | None = None) -> None:
        self.now = Version(scenario, drawing or new_name())
        # Each earlier or later version, with the memory that it alone holds.
        self.past: list[tuple[Version, int]] = []
        self.future: list[tuple[Version, int]] = []
        # How the drawing before this one stood when the user turned away from it.
        self.left: Version | None = None

    @property
    def scenario(self) -> Scenario:
        return self.now.scenario

    def commit(self, scenario: Scenario) -> None:
        """Make an edit. An example whose MDP or policies are edited is no longer that example."""
        before = self.scenario
        if scenario == before:
            return
        if scenario.example and scenario.subject_digest != before.subject_digest:
            scenario = replace(scenario, example="")
        self._advance(Version(scenario, self.now.drawing))

    def open(self, scenario: Scenario) -> None:
        """Turn to another drawing, which leaves the present one as it is."""
        if scenario != self.scenario:
            self._advance(Version(scenario))

    def adjust(self, changes: Mapping[str, Any]) -> None:
        """Change settings, which is no step to undo."""
        settings = {**self.scenario.settings, **changes}
        if settings != self.scenario.settings:
            self.now = replace(self.now, scenario=self.scenario.with_settings(settings))

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _turn_to(self, version: Version) -> None:
        if version.drawing != self.now.drawing:
            self.left = self.now
        self.now = version

    def _advance(self, version: Version) -> None:
        self.past.append((self.now, _weight(self.scenario, version.scenario)))
        self.future.clear()
        self._turn_to(version)
        del self.past[:-UNDO_STEPS]
        while len(self.past) > 1 and sum(weight for _, weight in self.past) > UNDO_WEIGHT:
            del self.past[0]

    def _travel(self, source: list[tuple[Version, int]], trail: list[tuple[Version, int]]) -> None:
        if not source:
            return
        version, weight = source.pop()
        trail.append((self.now, weight))
        if version.drawing == self.now.drawing and version.scenario.settings != self.scenario.settings:
            version = replace(version, scenario=version.scenario.with_settings(self.scenario.settings))
        self._turn_to(version)


def _weight(old: Scenario, new: Scenario) -> int:
    """Roughly the number of entries in `old` that `new` does not share."""
    shared = {id(actions) for _, _, actions in new.states()} | set(map(id, new.policies.values()))
    weight = len(old.layer_of) + len(old.policies)
    weight += sum(len(policy) for policy in old.policies.values() if id(policy) not in shared)
    for _, _, actions in old.states():
        if id(actions) not in shared:
            weight += sum(1 + len(outcomes) for outcomes in actions.values())
    return weight
