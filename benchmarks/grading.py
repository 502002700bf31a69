"""How long `mpe-lab grade` takes on a class's zip, from the start of its process."""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from benchmarks.timing import print_table
from mpe_core.exercises.assignment import Assignment, Item
from mpe_core.exercises.marking import Key
from mpe_core.exercises.sheet import SHEET
from mpe_core.exercises.submission import Submission, variant_of
from mpe_core.exercises.tasks import Answer, Task, tasks_of

STUDENTS = 300
SETS = {
    "five questions": ("value", "rounds", "crowd", "four-policies", "round-robin-wins"),
    "the whole sheet": SHEET,
}


def answer(task: Task, rng: Random) -> Answer:
    """A right answer. No two drawings are equal, so no cache serves them."""
    if isinstance(task.check, Key):
        return Answer(("1", str(task.check.value)))
    assert task.solution
    names = {name: f"{name} {rng.random()}" for name in task.solution.policies}
    return Answer.drawn(
        replace(task.solution, policies={names[k]: v for k, v in task.solution.policies.items()})
    )


def measure(label: str, folder: Path) -> tuple[object, ...]:
    assignment, rng = Assignment(label, tuple(Item(name, 1) for name in SETS[label])), Random(0)
    (folder / "assignment.json").write_text(assignment.to_json(), "utf-8")
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student in (f"s{1000 + number}" for number in range(STUDENTS)):
            answers = {task.name: answer(task, rng) for task in tasks_of(assignment, variant_of(student))}
            archive.writestr(
                f"{student}.json", Submission(student, datetime.now(UTC), answers, assignment).to_json()
            )
    command = [sys.executable, "-c", "from mpe_ui.command import main; main()", "grade"]
    began, used = time.monotonic(), sum(os.times()[2:4])
    marks = subprocess.run(
        [*command, folder / "assignment.json", folder / "class.zip"], capture_output=True, check=True
    )
    seconds, used = time.monotonic() - began, sum(os.times()[2:4]) - used
    assert marks.stdout.count(b",%d,%d," % ((len(assignment.questions),) * 2)) == STUDENTS
    return label, STUDENTS, f"{seconds:.1f}", f"{used:.1f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = "assignment", "submissions", "seconds", "processor seconds"
        print_table(header, (measure(label, Path(scratch)) for label in SETS))
