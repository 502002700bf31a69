"""Comparisons and rankings as tables for people."""

from math import ceil, log10

from mpe_core.lab.numerals import confidence, percent, unit_name
from mpe_core.lab.ranking import Ranking
from mpe_core.lab.results import Comparison, Runs
from mpe_core.results import aligned, printable
from mpe_ui.charts.results.budget import widest_first
from mpe_ui.charts.rows import ROWS, equal_groups
from mpe_ui.command.output import paragraphs


def comparison(result: Comparison) -> str:
    heading, summary = result.summary()
    phases = [_phases(key, runs) for key, runs in result.methods.items() if len(runs.phases) > 1]
    return paragraphs(heading, aligned(*summary), "\n".join(phases), _intervals(result))


def ranking(result: Ranking) -> str:
    request, run, names = result.request, result.runs[0], result.truth.drawing.policy_names
    unit = unit_name(request.unit)
    heading = (
        f"{printable(names[run.best])} is within {request.accuracy:g} of the best, with confidence "
        f"{confidence(request.delta)}. It took {run.cost:,} {unit} with {request.entries()[0].key}."
    )
    digits, places = _digits(request.accuracy or 0), result.places
    rows = [
        (
            names[k],
            " to ".join(map(str, dict.fromkeys(places[k].tolist()))),
            f"{run.estimates[k]:.{digits}f}",
            f"{result.truth.values[k]:.{digits}f}",
            "" if k == run.best else _between(run.lead[k, 0], run.lead[k, 1], digits),
            f"{run.rounds[k]:,}",
        )
        for k in run.order
    ]
    repeats = (
        f"Over {len(result.runs):,} runs: {result.mean_cost:,.0f} {unit} on average, "
        f"and the named policy was within {request.accuracy:g} of the best in {percent(result.right)}."
    )
    header = ("policy", "place", "estimate", "true value", "behind the first by", "rounds")
    return paragraphs(heading, aligned(header, rows), repeats * (len(result.runs) > 1))


def _phases(key: str, runs: Runs) -> str:
    return f"{key}: " + " + ".join(f"{phase} {costs.mean():,.0f}" for phase, costs in runs.phases.items())


def _intervals(result: Comparison) -> str:
    """The first run's, with equal policies as one row and the widest rows first."""
    drawing, methods = result.truth.drawing, result.methods
    firsts = widest_first(*methods.values())
    shown = firsts[:ROWS]
    digits = _digits(min(runs.half_width[0].max() for runs in methods.values()))
    rows = [
        (
            drawing.policy_names[k],
            f"{result.truth.values[k]:.{digits}f}",
            *(_between(runs.low[0, k], runs.high[0, k], digits) for runs in methods.values()),
        )
        for k in shown.tolist()
    ]
    header = [key + (not runs.entry.interval.proven) * " (not proven)" for key, runs in methods.items()]
    equal = [f"One row stands for {printable(group)}." for group in equal_groups(drawing, shown)]
    hidden = len(firsts) - len(shown)
    rest = [f"{hidden:,} narrower rows are left out. --json gives them all."] * (hidden > 0)
    return "\n".join([aligned(("policy", "true value", *header), rows), *equal, *rest])


def _digits(half_width: float) -> int:
    return max(ceil(-log10(half_width)) + 1, 0) if half_width > 0 else 4


def _between(low: float, high: float, digits: int) -> str:
    return f"[{low:.{digits}f}, {high:.{digits}f}]"
