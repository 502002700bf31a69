"""What the commands share: JSON, printing and writing files."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from mpe_core.errors import InputError, quoted
from mpe_core.results import printable

SCENARIO = "SCENARIO is a scenario file, or an example with parameters such as lemma-7:K=16."

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
output_option = click.option("--output", type=Path, metavar="FILE", help="Write UTF-8 to FILE instead.")


def report(result: Any, for_people: Callable[[Any], str], as_json: bool) -> None:
    write((json.dumps(result.to_dict(), ensure_ascii=False) if as_json else for_people(result)) + "\n")


def write(text: str) -> None:
    """As bytes, so that it is UTF-8 whatever the terminal's encoding."""
    click.echo(text.encode(), nl=False)


def remark(*lines: str) -> None:
    """On standard error, apart from the result."""
    for line in lines:
        click.echo(printable(line), err=True)


def deliver(text: str, output: Path | None, inputs: Iterable[str | Path], encoding: str = "utf-8") -> None:
    """To the file, unless that is one of the inputs, or else to standard output."""
    if output is None:
        write(text)
        return
    try:
        if output.resolve() in (Path(name).resolve() for name in inputs):
            raise InputError(f"{quoted(output)} is an input, and would be lost. Choose another --output.")
        output.write_bytes(text.encode(encoding))
    except OSError as error:
        raise InputError(f"Cannot write {quoted(output)}: {error.strerror}.") from None


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
