"""Which method to take, and what it owes its saving to."""

from itertools import accumulate, pairwise

from mpe_core.lab.ablation import Ablation
from mpe_core.lab.numerals import numeral, times
from mpe_core.lab.winners import TIE
from mpe_ui.compare.sentences.verdict import Verdict


def advice(result: Ablation) -> Verdict:
    """The simplest method that is as cheap as any, and the change that it owes most to."""
    least = min(stage.steps for stage in result.stages)
    index, taken = next((i, stage) for i, stage in enumerate(result.stages) if stage.steps <= TIE * least)
    if not taken.steps:
        claim = f"No samples are needed for ±{numeral(result.accuracy)}"
        return Verdict(claim, "the drawing alone is enough", (taken.change.method,))
    claim = f"Take {taken.change.method}, and expect about {numeral(taken.steps, 2)} steps"
    claim += f" for ±{numeral(result.accuracy)}"
    # A change gets no credit for winning back what the one before it lost.
    cheapest = accumulate((stage.steps for stage in result.stages[1 : index + 1]), min)
    plain, gains = result.stages[1], [before / after for before, after in pairwise(cheapest)]
    if not gains:
        return Verdict(claim, "nothing here improves on plain Monte Carlo", (taken.change.method,))
    most = result.stages[2 + gains.index(max(gains))].change.cause
    reason = (
        f"that is {times(plain.steps / taken.steps)} fewer than Monte Carlo with sharp constants, "
        f"and the largest part of that gain comes from {most}"
    )
    return Verdict(claim, reason, (taken.change.method,))
