"""A class's marks, worked out from the lecturer's assignment and the students' answers alone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from mpe_core.errors import InputError, quoted
from mpe_core.exercises.assignment import Assignment, read_file
from mpe_core.exercises.marking import Key, Mark
from mpe_core.exercises.submission import Submission, student_key, variant_of
from mpe_core.exercises.tasks import Answer, Task, tasks_of
from mpe_core.exercises.uploads import Upload
from mpe_core.scenario.edits.chances import plain
from mpe_core.spreadsheet import to_csv


class Result(NamedTuple):
    """One answer. `slips` are the known mistakes of any try, and `words` is an answer that nothing checks."""

    mark: Mark | None
    points: float
    slips: frozenset[str]
    words: str


class Row(NamedTuple):
    student: str
    file: str
    handed_in: datetime
    results: list[Result]

    @property
    def total(self) -> float:
        return round(sum(result.points for result in self.results), 9)


class Summary(NamedTuple):
    """How a class fared on one question. `slips` counts students, and has the commonest first."""

    title: str
    checked: bool
    right: int
    answered: int
    blank: int
    slips: list[tuple[str, int]]

    @property
    def outcome(self) -> str:
        marked = f"{self.right} right, {self.answered - self.right} wrong"
        return f"{marked if self.checked else f'{self.answered} to mark by hand'}, {self.blank} not answered"


@dataclass(frozen=True)
class Gradebook:
    """A row for each student, and each file that was `left_out` with the cause."""

    assignment: Assignment
    tasks: list[Task]
    rows: list[Row]
    left_out: list[tuple[str, str]]

    @property
    def out_of(self) -> float:
        """The points of the questions that are checked."""
        tasks = zip(self.assignment.questions, self.tasks, strict=True)
        return round(sum(item.points for item, task in tasks if task.check), 9)

    def summaries(self) -> list[Summary]:
        summaries = []
        for index, task in enumerate(self.tasks):
            results = [row.results[index] for row in self.rows]
            marks = [result.mark.right for result in results if result.mark]
            slips = Counter(slip for result in results for slip in sorted(result.slips)).most_common()
            counts = sum(marks), len(marks), len(results) - len(marks)
            summaries.append(Summary(f"{index + 1}. {task.title}", bool(task.check), *counts, slips))
        return summaries

    def table(self) -> tuple[list[str], list[list[str | float]]]:
        """The headings and the rows. A question that nothing checks shows the student's words."""
        tasks, out_of = self.tasks, plain(self.out_of)
        questions = [
            f"Q{number} ({item.points:g}{'' if task.check else ', to mark by hand'})"
            for number, (item, task) in enumerate(zip(self.assignment.questions, tasks, strict=True), 1)
        ]
        rows: list[list[str | float]] = []
        for row in self.rows:
            pairs = zip(row.results, tasks, strict=True)
            cells = [plain(result.points) if task.check else result.words for result, task in pairs]
            when = row.handed_in.isoformat(" ", "seconds")
            rows.append([row.student, plain(row.total), out_of, *cells, when, row.file])
        return ["student", "total", "out of", *questions, "handed in", "file"], rows

    def to_csv(self) -> str:
        return to_csv(*self.table())


def grade(assignment: Assignment, uploads: Iterable[Upload]) -> Gradebook:
    """Mark every submission afresh. Of a student's several files, the one handed in last counts.

    Parameters
    ----------
    assignment
        The lecturer's own copy, which alone gives the questions, goals and points.
    uploads
        The files, as `uploads.unpacked` gives them.

    Returns
    -------
    Gradebook
        Its rows are in the order of the students' names.

    Examples
    --------
    >>> from mpe_core.exercises.assignment import Item
    >>> book = grade(Assignment("Week 9", (Item("value", 2),)), [Upload("notes.txt", b"Sorry!")])
    >>> book.left_out
    [('notes.txt', 'This is no submission of MPE Lab, which is a .json file.')]
    """
    tasks = tasks_of(assignment)
    by_student: dict[str, list[Row]] = {}
    left_out = []
    for upload in uploads:
        try:
            row = _row(assignment, upload)
        except InputError as error:
            left_out.append((upload.name, str(error)))
        else:
            by_student.setdefault(student_key(row.student), []).append(row)
    rows = []
    for key in sorted(by_student):
        last, *others = sorted(by_student[key], key=lambda row: row.handed_in, reverse=True)
        rows.append(last)
        for row in others:
            when = "at the same time" if row.handed_in == last.handed_in else "later"
            cause = f"{quoted(last.student)} also has {last.file}, handed in {when}, which counts."
            cause += f" This one would earn {row.total:g}, and that one {last.total:g}."
            left_out.append((row.file, cause))
    return Gradebook(assignment, tasks, rows, left_out)


def _row(assignment: Assignment, upload: Upload) -> Row:
    if upload.fault:
        raise InputError(upload.fault)
    submission = read_file(upload.data, Submission)
    if submission.assignment.identity != assignment.identity:
        title = submission.assignment.title
        other = f"{quoted(title)}{' with other questions' * (title == assignment.title)}"
        raise InputError(f"{quoted(submission.student)} answered another assignment: {other}.")
    tasks = tasks_of(assignment, variant_of(submission.student))
    results = [
        _result(task, item.points, submission.answers.get(item.name, Answer()))
        for item, task in zip(assignment.questions, tasks, strict=True)
    ]
    return Row(submission.student, upload.name, submission.handed_in, results)


def _result(task: Task, points: float, answer: Answer) -> Result:
    try:
        _ = answer.drawing is None or answer.scenario
    except InputError as error:
        raise InputError(f"The drawing for {quoted(task.title)} is damaged. {error}") from None
    mark = task.mark(answer)
    earlier = answer.tries[:-1] if isinstance(task.check, Key) else ()
    marks = [mark, *(task.mark(Answer((typed,))) for typed in earlier)]
    slips = frozenset(one.comment for one in marks if one and one.slip)
    return Result(mark, points if mark and mark.right else 0, slips, "" if task.check else answer.typed)
