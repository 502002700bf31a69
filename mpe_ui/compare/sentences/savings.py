"""Which method to take, and what it owes its saving to."""

from mpe_core.lab.ablation import Ablation
from mpe_core.lab.numerals import numeral, times
from mpe_core.lab.results import TIE
from mpe_ui.compare.sentences.verdict import Verdict


def advice(result: Ablation) -> Verdict:
    """The simplest method that is as cheap as any, and the change that it owes most to."""
    least, accuracy = min(stage.steps for stage in result.stages), numeral(result.accuracy, 6)
    index, taken = next((i, stage) for i, stage in enumerate(result.stages) if stage.steps <= TIE * least)
    if not taken.steps:
        detail = f"{taken.change.method} finds that the drawing alone is enough"
        return Verdict(f"No samples are needed for ±{accuracy}", detail)
    claim = f"Take {taken.change.method}, and expect about {numeral(taken.steps, 2)} samples for ±{accuracy}"
    # The first gain is only that of sharp constants over the printed ones.
    plain, gains = result.stages[1], result.gains[1:index]
    if not gains:
        return Verdict(claim, "nothing here improves on plain Monte Carlo")
    most = result.stages[2 + gains.index(max(gains))].change.cause
    detail = (
        f"that is {times(plain.steps / taken.steps)} fewer than Monte Carlo with sharp constants, "
        f"and the largest part of that gain, {times(max(gains))}, comes from {most}"
    )
    return Verdict(claim, detail)
