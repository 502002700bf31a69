"""What a ranking has shown, and what it has left open."""

import numpy as np

from mpe_core.errors import quoted
from mpe_core.lab.numerals import confidence, numeral, unit_name
from mpe_core.lab.ranking import Ranking
from mpe_ui.charts.rows import shortened
from mpe_ui.compare.sentences.verdict import Verdict


def ranking_verdict(result: Ranking) -> Verdict:
    """A comparison that is not settled need not be close: the race asks only how far ahead a rival may be."""
    run, drawing, request = result.runs[0], result.truth.drawing, result.request
    name = quoted(shortened(drawing.policy_names[run.best], 40))
    rivals = drawing.twin[drawing.twin != drawing.twin[run.best]]
    if not len(rivals):
        only = drawing.n_policies == 1
        return Verdict(f"{name} is best", "it is the only policy" if only else "all the policies are equal")
    beaten, others = np.count_nonzero(result.beats[run.best, rivals]), len(rivals)
    sure = f"with {confidence(request.delta)} confidence"
    when = f"after {numeral(run.cost)} {unit_name(request.unit)}" if run.cost else "from the drawing alone"
    differ = " that it is not equal to" * (others < drawing.n_policies - 1)
    if beaten == others:
        rest = f"the other one{differ}" if others == 1 else f"all {others:,} others{differ}"
        return Verdict(f"{name} is best, {sure}", f"{when}, it is shown to beat {rest}")
    claim = f"{name} is within {numeral(request.accuracy or 0, 6)} of the best, {sure}"
    close = np.count_nonzero(result.too_close[run.best, rivals])
    ahead = np.count_nonzero(result.beats[rivals, run.best])
    counts = {
        "it is shown to beat {}": beaten,
        "it is a little behind {}": ahead,
        "it is too close to tell from {}": close,
        "its order with {} is not settled": others - beaten - ahead - close,
    }
    findings = [(finding, count) for finding, count in counts.items() if count]
    whole = f"the {others:,} others{differ}" if others > 1 else f"the other one{differ}"
    told = [
        finding.format(whole if count == others else f"{count:,} more" if place else f"{count:,} of {whole}")
        for place, (finding, count) in enumerate(findings)
    ]
    return Verdict(claim, f"{when}, {', and '.join(told)}")
