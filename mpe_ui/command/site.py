"""`mpe-lab site`."""

import shlex
from functools import partial
from pathlib import Path

import click

from mpe_ui.static_site.build import build_site


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def site(folder: Path) -> None:
    """Write the whole lab as static files, to run in the visitor's browser.

    FOLDER is new, empty, or from an earlier build. Building needs pip, Node.js with npm, and the first time a
    network. The result needs only a host that serves files.
    """
    tell = partial(click.echo, err=True)
    build_site(folder, tell)
    tell("The site is written. To try it, run this and open http://127.0.0.1:8000")
    tell(f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}")
