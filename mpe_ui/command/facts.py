"""`mpe-lab examples` and `mpe-lab exact`."""

import click

import mpe_core
from mpe_core.examples import EXAMPLES
from mpe_core.results import aligned
from mpe_core.truth import Truth
from mpe_ui.command.output import SCENARIO, json_option, paragraphs, report, write


@click.command()
def examples() -> None:
    """List the examples and their parameters."""
    lines = []
    for example in EXAMPLES.values():
        lines += [example.spec(), f"    {example.title}. {example.summary}"]
        lines += [
            f"    {p.name}: {p.meaning}, from {p.least:,} to {p.greatest:,}" for p in example.parameters
        ]
    write("\n".join(lines) + "\n")


@click.command(epilog=SCENARIO)
@click.argument("scenario")
@json_option
def exact(scenario: str, as_json: bool) -> None:
    """Print the true values, and what a round costs with and without sharing."""
    report(mpe_core.exact(scenario), _in_words, as_json)


def _in_words(truth: Truth) -> str:
    disagreement = truth.disagreement
    header, values = truth.table()
    how = "exact" if disagreement.exact else f"sampled, standard error {disagreement.standard_error:.2g}"
    costs = [
        ("an episode for each policy", f"{truth.independent_cost:.6g}", "KH, if none ends early"),
        ("coupled", f"{disagreement.total:.6g}", f"D, the expected disagreement: {how}"),
        (
            "pooled, in the long run",
            f"{truth.max_occupancy_sum:.6g}",
            "Σmax, the sum of greatest occupancies",
        ),
    ]
    return paragraphs(
        aligned(header, ((name, *(f"{x:.10g}" for x in numbers)) for name, *numbers in values)),
        aligned(("one round", "mean samples", ""), costs),
    )
