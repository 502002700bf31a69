"""`mpe-lab evaluate`."""

import warnings
from typing import Any

import click

from mpe_core import InputError
from mpe_core.evaluation import Evaluation, open_run
from mpe_core.results import aligned, printable
from mpe_core.scenario.numbers import parse_number
from mpe_ui.command.importing import reading_options
from mpe_ui.command.output import json_option, paragraphs, remark, report
from mpe_ui.command.progress import shown_progress
from mpe_ui.command.running import delta_option, seed_option, typed_number

INTERRUPTED = 130  # what shells expect after Ctrl+C


def _bounds(text: str) -> tuple[float, float]:
    if text.count(",") != 1:
        raise ValueError("write it as LOW,HIGH, such as -1,1 or 0,2.5.")
    low, high = map(parse_number, text.split(","))
    return low, high


@click.command()
@click.argument("source")
@reading_options
@click.option("--horizon", type=int, required=True, metavar="H", help="The most steps in an episode.")
@click.option("--returns", type=_bounds, required=True, metavar="LOW,HIGH", help="Bounds on every return.")
@click.option("--accuracy", type=typed_number, metavar="E", help="The half-width at which to stop.")
@click.option("--budget", type=typed_number, metavar="N", help="The most samples or episodes to spend.")
@click.option("--markov", is_flag=True, help="Promise that the observation is the whole state.")
@click.option("--start", metavar="STATE", help="For a model: a state, 'a=0.3,b=0.7' or 'uniform'.")
@click.option("--discount", type=typed_number, metavar="G", help="[default: the file's own, else 1]")
@delta_option
@click.option("--method", metavar="M", help="pooled, coupled, replay or monte-carlo. [default: by SOURCE]")
@seed_option
@json_option
def evaluate(source: str, policies: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Put intervals around your policies on an environment, a log or a large model.

    SOURCE is gymnasium:NAME, a CSV of logged episodes (episode, state, action, reward and optionally done),
    or any model that import reads, which is sampled and not unrolled. Ctrl+C prints the intervals so far.
    """
    if not policies:
        raise click.UsageError("Missing option '--policies'.")
    try:
        with shown_progress() as progress, warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: remark(str(message))
            result = open_run(source, list(policies), progress=progress, **options).evaluate()
    except InputError as error:
        if (so_far := getattr(error, "result", None)) and so_far.episodes.any() and so_far.stopped != "range":
            report(so_far, _for_people, as_json)
        raise
    report(result, _for_people, as_json)
    if result.stopped == "interrupt":
        raise SystemExit(INTERRUPTED)


def _for_people(result: Evaluation) -> str:
    heading, (header, rows) = result.summary()
    cells = ([name, *(f"{number:.6g}" for number in numbers), f"{count:,}"] for name, *numbers, count in rows)
    return paragraphs("\n".join(map(printable, heading.splitlines())), aligned(header, cells))
