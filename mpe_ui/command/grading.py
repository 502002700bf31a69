"""`mpe-lab grade`. The marks go to standard output or a file, and the summary to standard error."""

from pathlib import Path

import click

from mpe_core import InputError
from mpe_core.exercises import grading, uploads
from mpe_core.exercises.assignment import Assignment, read_file
from mpe_core.exercises.tasks import tasks_of
from mpe_core.lab.numerals import counted
from mpe_core.results import printable
from mpe_core.scenario.reader import read_bytes
from mpe_ui.command.output import write


@click.command()
@click.argument("assignment", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("submissions", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the marks to this CSV file."
)
def grade(assignment: Path, submissions: tuple[Path, ...], output: Path | None) -> None:
    """Mark homework, and print a CSV with a row per student.

    ASSIGNMENT is the file that was handed out. SUBMISSIONS are the students' files, folders of them, or the
    zip that a course system exports. A file that cannot be marked is listed with the cause.
    """
    try:
        handed_out = read_file(read_bytes(assignment), Assignment)
        tasks_of(handed_out)
    except InputError as error:
        raise InputError(f"{assignment}: {error}") from None
    # The assignment and earlier marks may well lie in the same folder as the submissions.
    own = {path.resolve() for path in (assignment, output) if path}
    if output and output.suffix.lower() in (".json", ".zip"):
        raise InputError(f"The marks are a CSV file, so {output} cannot be meant. Name one like marks.csv.")
    files = [file for file in uploads.files_at(submissions) if Path(file[0]).resolve() not in own]
    book = grading.grade(handed_out, uploads.unpacked(files))
    for line in _summary(book):
        click.echo(printable(line), err=True)
    if not book.rows:
        raise InputError("There is no submission to mark.")
    if output is None:
        write(book.to_csv())
        return
    try:
        output.write_bytes(book.to_csv().encode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from None


def _summary(book: grading.Gradebook) -> list[str]:
    lines = [f"Marked {counted(len(book.rows), 'student')} on “{book.assignment.title}”."]
    for question in book.summaries() if book.rows else ():
        lines.append(f"{question.title}: {question.outcome}")
        lines += [f"    {count} × {slip}" for slip, count in question.slips]
    return lines + [f"Left out {file}: {cause}" for file, cause in book.left_out]
