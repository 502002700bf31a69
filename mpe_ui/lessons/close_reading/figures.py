"""The numbers that the paper gives for Figures 2, 3 and 4."""

from math import sqrt

from mpe_core.lab.demonstrations.odd_one_out import episodes_to_tell
from mpe_core.lab.demonstrations.running import DELTA
from mpe_core.lab.exhibits import figure_4_as_printed
from mpe_core.lab.numerals import numeral, percent
from mpe_core.scenario.numbers import chance_value
from mpe_ui.charts import Bar, Line, bars, lines, mark_level
from mpe_ui.lessons.close_reading.readings import CORRECTED, LOOKS, PRINTED, versus
from mpe_ui.lessons.frame.parts import Result, Slider
from mpe_ui.lessons.frame.pictures import chart, drawn
from mpe_ui.lessons.frame.scenarios import exact, example

SMALL_GAP = 0.01
READING = Slider("Reading", (PRINTED, CORRECTED), PRINTED, str, (CORRECTED,))
POLICIES = Slider("Policies, K", (2, 16, 128, 1024), 16)


def lemma_7_disagreement(K: int) -> Result:
    found = exact("lemma-7", K=K).disagreement
    rows = [
        Bar(f"layer {h}: {numeral(d)}", d, LOOKS[CORRECTED], faint=True)
        for h, d in enumerate(found.by_layer, 1)
    ]
    rows.append(Bar(f"in all, D: {numeral(found.total)}", found.total, LOOKS[CORRECTED]))
    finding = (
        f"With {K:,} policies, no layer takes more than {numeral(found.by_layer.max())} samples, and D is "
        f"{numeral(found.total)}."
    )
    return Result(
        chart(mark_level(bars(rows, "samples in a round"), "x", 2, PRINTED)), finding, example("lemma-7", K=K)
    )


def lemma_7_gap() -> Result:
    sizes = (2, 4, 8, 16, 32)
    gaps = {PRINTED: [SMALL_GAP * K for K in sizes], CORRECTED: [SMALL_GAP] * len(sizes)}
    series = [
        Line(
            name,
            sizes,
            [episodes_to_tell(K, gap, 1 - DELTA) for K, gap in zip(sizes, gaps[name], strict=True)],
            LOOKS[name],
        )
        for name in gaps
    ]
    printed, corrected = (numeral(line.y[-1], 2) for line in series)
    finding = (
        f"For ε = {SMALL_GAP} and {sizes[-1]} policies, a gap of εK shows after {printed} episodes. A gap "
        f"of ε takes {corrected}."
    )
    figure = lines(series, "policies, K", "episodes to tell the sign")
    return Result(chart(figure, sizes), finding, example("lemma-7", K=sizes[-1], gap=SMALL_GAP))


def lemma_8_factor() -> Result:
    sizes = (4, 16, 64, 256, 1024)
    truths = [exact("lemma-8", K=K) for K in sizes]
    factors = [truth.disagreement.total / truth.drawing.horizon for truth in truths]
    series = [
        Line("as printed: √K", sizes, [sqrt(K) for K in sizes], LOOKS[PRINTED]),
        Line("corrected: D / H", sizes, factors, LOOKS[CORRECTED]),
    ]
    last = truths[-1]
    finding = (
        f"With {sizes[-1]:,} policies, H is {last.drawing.horizon}, a layer before the last takes up to "
        f"{numeral(last.disagreement.by_layer[:-1].max(), 2)} samples, and the factor is "
        f"{numeral(factors[-1], 2)}, not {sqrt(sizes[-1]):.0f}."
    )
    return Result(
        chart(lines(series, "policies, K", "coupling's samples over round-robin's"), sizes),
        finding,
        example("lemma-8", K=16),
    )


def figure_4_branches(reading: str) -> Result:
    scenario = figure_4_as_printed(4, 0.1) if reading == PRINTED else example("figure-4", K=4)
    total = sum(chance_value(outcome.p) for outcome in scenario.actions_of("s1")["a2"])
    return drawn(scenario, f"With 4 policies, the two branches of a2 add up to {percent(total)}.")


LEMMA_7 = versus(
    "Lemma 7",
    lemma_7_disagreement,
    POLICIES,
    printed=r"$D \le 2$ on Figure 2.",
    found="that is the bound for each layer, and $D$ adds up the layers.",
    remark="The lemma only needs $D$ not to grow with $K$, and it does not.",
)
LEMMA_7_PROOF = versus(
    "The proof of Lemma 7",
    lemma_7_gap,
    printed=r"$\pi_1$'s coin is off by $\varepsilon K$.",
    found=r"it should be off by $\varepsilon$. A gap that grows with $K$ gets *easier* to see, and the "
    r"lower bound $K/\varepsilon^2$ would not follow.",
    remark="The chart shows what the best rule needs of the mixture, to be right 19 times in 20.",
)
LEMMA_8 = versus(
    "Lemma 8",
    lemma_8_factor,
    printed=r"Figure 3 has $\frac12 \log_2 K$ layers with at most 2 samples each, and coupling loses a "
    r"factor $\sqrt K$.",
    found=r"it has $\log_2 K + 1$ layers, with up to 4 samples each before the last. Round-robin pays for "
    r"those layers too, so the factor is of the order $\sqrt K / \log K$.",
    remark="It still grows without bound, which is the lemma's point.",
)
FIGURE_4 = versus(
    "Figure 4",
    figure_4_branches,
    READING,
    printed="action $a_2$ leads to $s_2$ with probability $1 - 1/K$, and to $s_2'$ with $1 - 1/K$ too.",
    found="the second must be $1/K$, which is the value that the paper goes on to use.",
    remark="Open the printed one in the editor, and it will tell you the same.",
)
