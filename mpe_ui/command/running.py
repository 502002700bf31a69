"""`mpe-lab compare` and `mpe-lab rank`."""

from typing import Any

import click

import mpe_core
from mpe_core.lab.request import UNITS
from mpe_core.methods import INTERVALS, METHODS
from mpe_core.scenario.numbers import parse_number
from mpe_ui.command import reports
from mpe_ui.command.output import SCENARIO, json_option, report
from mpe_ui.command.progress import shown_progress


def typed_number(text: str) -> float:
    """As numbers are typed everywhere else: 1e5, 1/20, 5%."""
    return parse_number(str(text))


delta_option = click.option(
    "--delta",
    type=typed_number,
    default="0.05",
    metavar="D",
    help="The allowed chance of a miss. [default: 0.05]",
)
_runs = click.option("--runs", default=1, show_default=True, help="How often to repeat.")
seed_option = click.option(
    "--seed", default=0, show_default=True, help="The same seed gives the same result."
)


@click.command(epilog=SCENARIO)
@click.argument("scenario")
@click.option("--budget", type=typed_number, metavar="N", help="What each method may spend, on average.")
@click.option(
    "--accuracy", type=typed_number, metavar="E", help="The half-width that every interval must reach."
)
@delta_option
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="M",
    help=f"Repeatable; METHOD or METHOD:INTERVAL. One of {', '.join(METHODS)}.",
)
@click.option("--interval", metavar="I", help=f"For the methods that it fits. One of {', '.join(INTERVALS)}.")
@click.option(
    "--access",
    type=click.Choice(list(UNITS), case_sensitive=False),
    default="simulator",
    show_default=True,
    help="A simulator draws from any state and counts steps. Episodes all begin at the start.",
)
@_runs
@seed_option
@json_option
def compare(scenario: str, as_json: bool, **request: Any) -> None:
    """Run methods side by side, at a fixed budget or a fixed accuracy."""
    with shown_progress() as progress:
        comparison = mpe_core.compare(scenario, progress=progress, **request)
    report(comparison, reports.comparison, as_json)


@click.command(epilog=SCENARIO)
@click.argument("scenario")
@click.option(
    "--accuracy", type=typed_number, required=True, metavar="E", help="How far below the best is allowed."
)
@delta_option
@click.option(
    "--method", metavar="coupled|replay|monte-carlo", help="[default: coupled, or replay with episodes]"
)
@click.option("--access", type=click.Choice(list(UNITS), case_sensitive=False), help="[default: simulator]")
@_runs
@seed_option
@json_option
def rank(scenario: str, as_json: bool, **request: Any) -> None:
    """Name a policy that is within an accuracy of the best."""
    with shown_progress() as progress:
        ranking = mpe_core.rank(scenario, progress=progress, **request)
    report(ranking, reports.ranking, as_json)
