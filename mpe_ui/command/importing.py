"""`mpe-lab import` and `mpe-lab export`. The result goes to standard output, remarks to standard error."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from mpe_core import importers, load
from mpe_core.importers.layouts import LAYOUTS
from mpe_core.importers.start import start_in_words
from mpe_core.importers.unroll import BASELINES, DEFAULT_SHARE, Unrolling
from mpe_ui.command.output import deliver, output_option, remark


def _columns(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in entry for entry in given):
        raise click.BadParameter("write it as ROLE=HEADING, such as next=dest.")
    return {role: title for role, _, title in (entry.partition("=") for entry in given)}


_policies = click.option(
    "--policies",
    metavar="FILE",
    multiple=True,
    help="Your own policies: a table, a Q-table, JSON or an .npy. Repeat it for several files.",
)
_layout = click.option(
    "--layout",
    type=click.Choice(list(LAYOUTS)),
    help="What the policies' columns are: a policy each, an action each (probabilities or values), "
    "or a step each. [default: what the headings and cells show]",
)
_column = click.option(
    "--column",
    metavar="ROLE=HEADING",
    multiple=True,
    callback=_columns,
    help="Names a heading that is not recognised, such as next=dest. The roles are state, action, "
    "next, probability, reward, cost and done. A log has episode too.",
)
_rewards = click.option("--rewards", metavar="FILE", help="Rewards that are in a file of their own.")


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how to read a model and its policies."""
    return _policies(_layout(_column(_rewards(command))))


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
    file: str, policies: Sequence[str], layout: str | None, output: Path | None, **options: Any
) -> None:
    """Unroll your own MDP and print it as a scenario file.

    FILE is a transition table (CSV with the columns state, action, next state, probability, reward and
    optionally done), Gymnasium's table as JSON, arrays in an .npz, or a built-in environment such as
    gymnasium:FrozenLake-v1.
    """
    column, rewards = options.pop("column"), options.pop("rewards")
    mdp = importers.read_model(file, column, rewards)
    remark(f"Read {mdp.summary()}.", *mdp.notes)
    paths = list(map(Path, policies))
    own = importers.read_policies(paths, mdp.space, horizon=options["horizon"], layout=layout)
    unrolling = Unrolling(mdp, own, **options)
    remark(*unrolling.remarks, f"Unrolling from {start_in_words(mdp, unrolling.start)}: {unrolling.size}.")
    deliver(unrolling.build().to_json(), output, [file, *policies, rewards or file])


@click.command("export")
@click.argument("scenario")
@click.option("--policies", is_flag=True, help="Print the policy table instead.")
@output_option
def export_command(scenario: str, policies: bool, output: Path | None) -> None:
    """Print a scenario as a transition table (CSV).

    SCENARIO is a scenario file or an example such as lemma-7:K=16.
    """
    loaded = load(scenario)
    table = importers.to_policy_table if policies else importers.to_table
    deliver(table(loaded), output, [scenario])
    remark(f"To import it again, use --horizon {len(loaded.layers)}.")
