"""Who wins a comparison, and why, in one sentence."""

from dataclasses import dataclass

import numpy as np

from mpe_core.lab.numerals import listed, numeral, percent, times
from mpe_core.lab.results import Comparison, Runs
from mpe_core.lab.winners import ranked, score, winners
from mpe_ui.compare.sentences.reasons import reason

# How many times too large a variance Hoeffding's bound must allow for, before another interval is suggested.
WASTE = 10


@dataclass(frozen=True)
class Verdict:
    """`claim` and `reason` make one sentence. The winners are keys of the comparison."""

    claim: str
    reason: str
    winners: tuple[str, ...] = ()
    joint: str = ":"

    def __str__(self) -> str:
        return f"{self.claim}{self.joint} {self.reason}."


def verdict(comparison: Comparison) -> Verdict:
    drawing, order, best = comparison.truth.drawing, ranked(comparison), winners(comparison)
    if (drawing.low == drawing.high).all():
        return Verdict("There is nothing to estimate", "the drawing alone fixes every policy's return")
    if not order:
        return Verdict("Nobody wins", "none of these intervals is proven, so any of them may miss too often")
    if not best:
        return Verdict(
            "Nobody wins yet",
            "at this budget, every method still has an interval as wide as all possible returns",
        )
    rival = order[len(best)] if len(best) < len(order) else None
    keys = tuple(runs.entry.key for runs in best)
    return Verdict(_claim(comparison, best, rival), reason(comparison, best, rival), keys)


def _claim(comparison: Comparison, winners: list[Runs], rival: Runs | None) -> str:
    best, unit = score(comparison, winners[0]), comparison.request.unit
    at_budget = comparison.request.accuracy is None
    result = f"±{numeral(best, 2)}" if at_budget else f"{numeral(best)} {unit}"
    names = listed([runs.entry.label for runs in winners])
    if len(winners) > 1:
        claim = f"{names} tie at {result}"
    else:
        claim = f"{names} {'wins with' if rival else 'reaches' if at_budget else 'needs'} {result}"
    if rival is None:
        return claim
    if not best:
        return f"{claim}, ahead of {rival.entry.label}"
    ratio = times(score(comparison, rival) / best)
    return f"{claim}, {ratio} {'narrower' if at_budget else 'fewer'} than {rival.entry.label}"


def overlooked(comparison: Comparison) -> str | None:
    """A method that adapts to the returns, if these vary far less than their range and none compared does."""
    truth, entries = comparison.truth, comparison.request.entries()
    allowed_for = float((truth.drawing.high - truth.drawing.low).max()) ** 2 / 4
    adapts = any(entry.interval.proven and entry.interval.reads == "returns" for entry in entries)
    if adapts or allowed_for <= WASTE * truth.return_variance.max():
        return None
    return "lean" if comparison.request.access == "simulator" else "monte-carlo:betting"


def coverage_bounds(share: float, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval for a probability of which `share` of `runs` was seen."""
    z2 = 1.959964**2 / runs
    half = float(np.sqrt(z2 * share * (1 - share) + z2 * z2 / 4))
    return max((share + z2 / 2 - half) / (1 + z2), 0), min((share + z2 / 2 + half) / (1 + z2), 1)


def repeat_verdict(comparison: Comparison) -> Verdict:
    """Whether the intervals kept their promise over the runs, and whose estimates were closest."""
    request, methods = comparison.request, list(comparison.methods.values())
    promise = percent(1 - request.delta, 6)
    short = [runs for runs in methods if coverage_bounds(runs.coverage, request.runs)[1] < 1 - request.delta]
    if short:
        claim = listed([f"{runs.entry.label} held in only {percent(runs.coverage)}" for runs in short])
        claim += f" of {request.runs:,} runs, against a promise of {promise}"
    else:
        claim = f"In {request.runs:,} runs, no method fell clearly below the promised {promise}"
    closest = min(methods, key=lambda runs: runs.error.max())
    error = float(closest.error.max())
    if not error:
        return Verdict(claim, f"the estimates of {closest.entry.label} were exact", joint=";")
    errors = f"{closest.entry.label} had the least error, {numeral(error, 2)}"
    best = winners(comparison)
    if request.accuracy is None and best and all(runs is not closest for runs in best):
        errors += f", although {best[0].entry.label} had the narrowest proven intervals"
    elif closest.widest > error:
        errors += f", and the half-width that it proved is {times(closest.widest / error)} that"
    return Verdict(claim, errors, joint=";")
