"""What the commands share: JSON and printing."""

import json
from collections.abc import Callable
from typing import Any

import click

SCENARIO = "SCENARIO is a scenario file, or an example with parameters such as lemma-7:K=16."

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")


def report(result: Any, for_people: Callable[[Any], str], as_json: bool) -> None:
    write((json.dumps(result.to_dict(), ensure_ascii=False) if as_json else for_people(result)) + "\n")


def write(text: str) -> None:
    """As bytes, so that it is UTF-8 whatever the terminal's encoding."""
    click.echo(text.encode(), nl=False)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
