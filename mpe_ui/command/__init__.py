"""The `mpe-lab` command. Results go to standard output, progress and errors to standard error."""

from pkgutil import resolve_name
from typing import Any

import click

from mpe_core import InputError
from mpe_ui.command.output import remark
from mpe_ui.server import serve

# Each is imported when it is asked for, so that none pays for the others.
COMMANDS = {
    "examples": "facts:examples",
    "exact": "facts:exact",
    "compare": "running:compare",
    "rank": "running:rank",
    "evaluate": "evaluating:evaluate",
    "import": "importing:import_command",
    "export": "importing:export_command",
    "grade": "grading:grade",
    "site": "site:site",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"{__name__}.{COMMANDS[cmd_name]}") if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            remark(*f"Error: {error}".splitlines())
            ctx.exit(2)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option("--port", default=serve.PORT, show_default=True)
@click.option("--host", default=serve.LOOPBACK, show_default=True, help="0.0.0.0 lets the network in.")
@click.version_option(package_name="mpe-lab")
@click.pass_context
def main(context: click.Context, port: int, host: str) -> None:
    """MPE Lab: intervals for many policies from few samples. With no command, it starts the app."""
    if context.invoked_subcommand is None:
        serve.serve(host, port)
