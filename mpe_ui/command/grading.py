"""`mpe-lab grade`. The marks go to standard output or a file, and the summary to standard error."""

from pathlib import Path

import click

from mpe_core.errors import InputError, located
from mpe_core.exercises import grading, uploads
from mpe_core.exercises.tasks import read_assignment
from mpe_core.lab.numerals import counted
from mpe_core.scenario.reader import read_bytes
from mpe_ui.command.output import deliver, output_option, remark


@click.command()
@click.argument("assignment", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("submissions", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@output_option
def grade(assignment: Path, submissions: tuple[Path, ...], output: Path | None) -> None:
    """Mark homework, and print a CSV with a row per student.

    ASSIGNMENT is the file that was handed out. SUBMISSIONS are the students' files, folders of them, or the
    zip that a course system exports. A file that cannot be marked is listed with the cause.
    """
    with located(str(assignment)):
        handed_out = read_assignment(read_bytes(assignment))
    # The assignment and earlier marks may well lie in the same folder as the submissions.
    own = {path.resolve() for path in (assignment, output) if path}
    if output and output.suffix.lower() in (".json", ".zip"):
        raise InputError(f"The marks are a CSV file, so {output} cannot be meant. Name one like marks.csv.")
    files = [file for file in uploads.files_at(submissions) if Path(file[0]).resolve() not in own]
    book = grading.grade(handed_out, uploads.unpacked(files))
    remark(*_summary(book))
    if not book.rows:
        raise InputError("There is no submission to mark.")
    deliver(book.to_csv(), output, [assignment], "utf-8-sig")


def _summary(book: grading.Gradebook) -> list[str]:
    lines = [f"Marked {counted(len(book.rows), 'student')} on “{book.assignment.title}”."]
    for question in book.summaries() if book.rows else ():
        lines.append(f"{question.title}: {question.outcome}")
        lines += [f"    {count} × {slip}" for slip, count in question.slips]
    return lines + [f"Left out {file}: {cause}" for file, cause in book.left_out]
