"""Which methods win a comparison."""

from mpe_core.lab.results import Comparison, Runs

# Scores this close count as equal. A budget is rounded to whole rounds, so exact ties are rare.
TIE = 1.02


def score(comparison: Comparison, runs: Runs) -> float:
    """Lower is better: the widest half-width at a budget, and the mean cost at an accuracy."""
    return runs.widest if comparison.request.accuracy is None else float(runs.cost.mean())


def ranked(comparison: Comparison) -> list[Runs]:
    """The methods whose intervals are proven, best first. The others may miss too often, so cannot win."""
    proven = [runs for runs in comparison.methods.values() if runs.entry.interval.proven]
    return sorted(proven, key=lambda runs: score(comparison, runs))


def winners(comparison: Comparison) -> list[Runs]:
    """The best method and those that tie with it. Nobody wins if the samples have narrowed nothing."""
    drawing, order = comparison.truth.drawing, ranked(comparison)
    span = (drawing.high - drawing.low).max()
    if not (order and span):
        return []
    limit = TIE * score(comparison, order[0])
    if comparison.request.accuracy is None and limit >= span / 2:
        return []
    return [runs for runs in order if score(comparison, runs) <= limit]
