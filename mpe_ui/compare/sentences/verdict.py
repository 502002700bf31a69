"""Who wins a comparison and why, and whether the intervals kept their promise."""

from dataclasses import dataclass

from mpe_core.lab.numerals import confidence, listed, numeral, percent, times, unit_name
from mpe_core.lab.results import Comparison
from mpe_ui.compare.sentences.reasons import FAR_LESS, reason, variance_excess


@dataclass(frozen=True)
class Verdict:
    """A sentence in plain text. The claim is shown in bold, and the detail follows it, if there is one."""

    claim: str
    detail: str = ""
    joint: str = ":"

    def __str__(self) -> str:
        return f"{self.claim}{self.joint} {self.detail}." if self.detail else f"{self.claim}."


def verdict(result: Comparison) -> Verdict:
    if not result.truth.drawing.return_range:
        return Verdict("There is nothing to estimate", "the drawing alone fixes every policy's return")
    if not result.ranked:
        return Verdict("Nobody wins", "none of these intervals is proven, so any of them may miss too often")
    if not result.winners:
        detail = "at this budget, every proven method has an interval as wide as all possible returns"
        return Verdict("Nobody wins yet", detail)
    return Verdict(_claim(result), reason(result))


def _claim(result: Comparison) -> str:
    winners, at_budget = result.winners, result.request.accuracy is None
    best, rival = result.score(winners[0]), next(iter(result.ranked[len(winners) :]), None)
    score = f"±{numeral(best, 2)}" if at_budget else f"{numeral(best)} {unit_name(result.request.unit)}"
    verb = "tie at" if len(winners) > 1 else "wins with" if rival else "reaches" if at_budget else "needs"
    claim = f"{listed([runs.entry.label for runs in winners])} {verb} {score}"
    if any(result.score(runs) < best for runs in result.methods.values()):
        claim = f"Of the proven methods, {claim}"
    if rival is None:
        return claim
    if not best:
        return f"{claim}, ahead of {rival.entry.label}"
    ratio = times(result.score(rival) / best)
    return f"{claim}, {ratio} {'narrower' if at_budget else 'fewer'} than {rival.entry.label}"


def variance_is_overlooked(result: Comparison) -> bool:
    """Whether the returns vary far less than their range allows, and no proven interval adapts to that."""
    adapts = any(runs.entry.interval.reads == "returns" for runs in result.ranked)
    return not adapts and variance_excess(result.truth) > FAR_LESS


def repeat_verdict(result: Comparison) -> Verdict:
    """Whether the intervals kept their promise over the runs, and whose estimates were closest."""
    request, promise = result.request, confidence(result.request.delta)
    if short := [runs for runs in result.methods.values() if runs.coverage_bounds[1] < 1 - request.delta]:
        claim = listed([f"{runs.entry.label} held in only {percent(runs.coverage)}" for runs in short])
        claim += f" of {request.runs:,} runs, against a promise of {promise}"
    else:
        claim = f"In {request.runs:,} runs, no method fell clearly below the promised {promise}"
    return Verdict(claim, _least_error(result), joint=";")


def _least_error(result: Comparison) -> str:
    closest = min(result.methods.values(), key=lambda runs: runs.error.max())
    name, error, drawing = closest.entry.label, float(closest.error.max()), result.truth.drawing
    if error <= 1e-12 * max(abs(drawing.low).max(), abs(drawing.high).max()):
        return f"the estimates of {name} were exact"
    told = (
        f"{name} had {'the least error,' if len(result.methods) > 1 else 'an error of'} {numeral(error, 2)}"
    )
    winners = result.winners if result.request.accuracy is None else []
    if winners and all(runs is not closest for runs in winners):
        return f"{told}, although {winners[0].entry.label} had the narrowest proven intervals"
    if closest.widest > error:
        verb = "proved" if closest.entry.interval.proven else "claimed"
        return f"{told}, and the half-width that it {verb} is {times(closest.widest / error)} that"
    return told
