"""Progress on standard error, for work that takes more than a moment."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from mpe_core.progress import Progress

QUIET_SECONDS = 1.0
_WIPE = "\r\x1b[K"


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A terminal gets one line that is rewritten. A log gets a line every few seconds."""
    live = sys.stderr.isatty()
    due = time.monotonic() + QUIET_SECONDS

    def show(share: float, text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (0.2 if live else 5)
            click.echo(f"{_WIPE * live}{share:4.0%}  {text}", nl=not live, err=True)

    try:
        yield show
    finally:
        click.echo(_WIPE * live, nl=False, err=True)
