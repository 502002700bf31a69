"""`mpe-lab import` and `mpe-lab export`. The result goes to standard output, remarks to standard error."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from mpe_core import InputError, importers, load
from mpe_core.errors import quoted
from mpe_core.importers.layouts import LAYOUTS
from mpe_core.importers.sources import title_of
from mpe_core.importers.start import start_in_words
from mpe_core.importers.unroll import BASELINES, DEFAULT_SHARE, Unrolling, evaluate_arguments
from mpe_core.results import printable
from mpe_ui.command.output import write

Command = TypeVar("Command", bound=Callable[..., Any])

output_option = click.option("--output", metavar="FILE", help="Write UTF-8 to FILE, and print nothing.")


def _columns(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in entry for entry in given):
        raise click.BadParameter("write it as ROLE=HEADING, such as next=dest.")
    return {role: title for role, _, title in (entry.partition("=") for entry in given)}


def reading_options(command: Command) -> Command:
    """The options that say how to read a model and its policies."""
    options = (
        click.option(
            "--policies",
            metavar="FILE",
            multiple=True,
            help="Your own policies: a table, a Q-table, JSON or an .npy. Repeat it for several files.",
        ),
        click.option(
            "--layout",
            type=click.Choice(list(LAYOUTS)),
            help="What the policies' columns are: a policy each, an action each (probabilities or values), "
            "or a step each. [default: what the headings and cells show]",
        ),
        click.option(
            "--column",
            metavar="ROLE=HEADING",
            multiple=True,
            callback=_columns,
            help="Names a heading that is not recognised, such as next=dest. The roles are state, action, "
            "next, probability, reward, cost and done.",
        ),
        click.option("--rewards", metavar="FILE", help="Rewards that are kept in a file of their own."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def remark(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


@click.command("import")
@click.argument("file")
@click.option(
    "--horizon", type=int, required=True, metavar="H", help="The number of decisions in an episode."
)
@click.option(
    "--start",
    metavar="STATE",
    help="A state, a distribution such as 'a=0.3,b=0.7', or 'uniform'. "
    "[default: the source's own, else the first state listed]",
)
@click.option(
    "--discount",
    type=float,
    metavar="G",
    help="Step t's reward counts G^(t-1). [default: the file's own, else 1]",
)
@reading_options
@click.option(
    "--add",
    type=click.Choice(BASELINES),
    multiple=True,
    help="Add this policy to your own. If you have none, both are added.",
)
@click.option("--variations", default=0, metavar="N", help="Add N variations of the optimal policy.")
@click.option(
    "--share", default=DEFAULT_SHARE, show_default=True, help="The share of states that each changes."
)
@click.option("--seed", default=0, show_default=True, help="Seeds the variations.")
@click.option("--title", help="The scenario's title. [default: the file's name]")
@output_option
def import_command(
    file: str,
    policies: Sequence[str],
    layout: str | None,
    column: Mapping[str, str],
    rewards: str | None,
    title: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Unroll your own MDP and print it as a scenario file.

    FILE is a transition table (CSV with the columns state, action, next state, probability, reward and
    optionally done), Gymnasium's table as JSON, arrays in an .npz, or a built-in environment such as
    gymnasium:FrozenLake-v1.
    """
    mdp = importers.read_model(file, column, rewards)
    remark(f"Read {mdp.summary()}.", *mdp.notes)
    paths = list(map(Path, policies))
    own, remarks = importers.read_policies(paths, mdp.space, horizon=options["horizon"], layout=layout)
    remark(*remarks)
    files = evaluate_arguments(file, policies, layout, column, rewards)
    unrolling = Unrolling(mdp, policies=own, remarks=remarks, files=files, **options)
    remark(*unrolling.notes[len(mdp.notes) + len(remarks) :])
    remark(f"Unrolling from {start_in_words(mdp, unrolling.start)}: {unrolling.size}.")
    _deliver(unrolling.build(title or title_of(file)).to_json(), output, [file, *policies, rewards or file])


@click.command("export")
@click.argument("scenario")
@click.option("--policies", is_flag=True, help="Print the policy table instead.")
@output_option
def export_command(scenario: str, policies: bool, output: str | None) -> None:
    """Print a scenario as a transition table (CSV).

    SCENARIO is a scenario file or an example such as lemma-7:K=16.
    """
    loaded = load(scenario)
    _deliver(
        importers.to_policy_table(loaded) if policies else importers.to_table(loaded), output, [scenario]
    )
    remark(f"To import it again, use --horizon {len(loaded.layers)}.")


def _deliver(text: str, output: str | None, inputs: Iterable[str]) -> None:
    if output is None:
        write(text)
        return
    path = Path(output)
    try:
        if path.resolve() in (Path(name).resolve() for name in inputs):
            raise InputError(f"{quoted(output)} is an input, and would be lost. Choose another --output.")
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {quoted(output)}: {error.strerror}.") from None
