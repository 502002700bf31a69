"""The constants, units and missing terms in the paper's guarantees."""

from math import ceil, exp, log

from mpe_core.lab.demonstrations.giving_up import limited_reach
from mpe_core.lab.demonstrations.running import DELTA, run_rounds
from mpe_core.lab.exhibits import private_doors
from mpe_core.lab.forecast import expected_cost
from mpe_core.lab.numerals import numeral, times
from mpe_core.sampling.preprocessing import constants
from mpe_core.truth import truth_of
from mpe_ui.charts import Bar, Intervals, Line, bars, interval_rows, lines, mark_level
from mpe_ui.lessons.close_reading.readings import CORRECTED, LOOKS, PRINTED, SHARP, versus
from mpe_ui.lessons.frame.parts import Result, Slider
from mpe_ui.lessons.frame.pictures import chart
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import REFERENCE

ACCURACY, TOLERANCE = 0.1, 0.5
LAYERS = Slider("Layers, H", (2, 4, 8, 16, 32), 2, tour=(32,))
STATES = Slider("Middle states, S", (4, 16, 64), 64)
POLICIES = Slider("Policies, K", (2, 16, 128, 1024), 16)
HORIZON = Slider("Layers of the lake, H", (7, 10, 20, 50), 20)


def rounds_needed(H: int) -> Result:
    scenario = private_doors(8, H)
    truth, few = truth_of(scenario), ceil(log(8 / DELTA) / TOLERANCE**2)
    runs = {PRINTED: run_rounds(truth, "coupled", few), CORRECTED: run_rounds(truth, "coupled", few * H**2)}
    series, held = [], {}
    for name, run in runs.items():
        middle = run.estimates[0]
        label = f"{name}: {run.rounds:,} rounds" + " (not proven)" * (name == PRINTED)
        series.append(Intervals(label, middle, middle - TOLERANCE, middle + TOLERANCE, LOOKS[name]))
        held[name] = truth.covered(middle - TOLERANCE, middle + TOLERANCE).sum()
    finding = (
        f"With {H} layers and no H² in the rounds, {held[PRINTED]} of {len(truth.values)} estimates are "
        f"within ε = {TOLERANCE}. With it, {held[CORRECTED]} are."
    )
    return Result(
        chart(interval_rows(truth.drawing.policy_names, series, "value", truth.values)), finding, scenario
    )


def oracle_bias(S: int) -> Result:
    truth, tries, runs = exact("figure-1", S=S), (2, 8, 32, 64, 128, 512), 4
    means = [limited_reach(truth, ACCURACY, c, runs, printed=True).estimates.mean() for c in tries]
    series = [Line("as printed (not proven)", tries, means, LOOKS[PRINTED])]
    figure = lines(series, "tries before giving up", "mean estimate", log_y=False)
    figure["layout"]["yaxis"]["range"] = [0, 0.6]
    finding = (
        f"On Figure 1 with {S} states and {tries[3]} tries, the mean estimate is {numeral(means[3], 2)}. "
        f"The value is {numeral(truth.values[0])}."
    )
    return Result(
        chart(mark_level(figure, "y", truth.values[0], "true value"), tries),
        finding,
        example("figure-1", S=S),
    )


def union_size(K: int) -> Result:
    sizes = (10, 100, 1_000, 10_000)
    printed = [log(S * K / (ACCURACY * DELTA)) ** 2 for S in sizes]
    needed = [DELTA * exp(constants(S, K, ACCURACY, DELTA)[0]) for S in sizes]
    series = [
        Line("printed c", sizes, printed, LOOKS[PRINTED]),
        Line("events to cover", sizes, needed, LOOKS[CORRECTED]),
    ]
    finding = (
        f"With {sizes[-1]:,} states and {K:,} policies, c is {numeral(printed[-1], 2)} for "
        f"{numeral(needed[-1], 2)} events. Only its logarithm is paid: "
        f"{times(log(needed[-1] / DELTA) / log(printed[-1] / DELTA))} more."
    )
    return Result(chart(lines(series, "states, S", "size of the union bound"), sizes), finding)


def hoeffding_constants(H: int) -> Result:
    truth = exact("frozen-lake", K=4, H=H)
    costs = {
        (method, name): expected_cost(truth, f"{method}:{interval}", ACCURACY)
        for method in ("monte-carlo", "coupled")
        for name, interval in ((PRINTED, "paper"), (SHARP, "hoeffding"))
    }
    rows = [
        Bar(f"{method}, {name}: {numeral(cost)}", cost, LOOKS[name], start=100)
        for (method, name), cost in costs.items()
    ]
    plain, coupled = (
        times(costs[method, PRINTED] / costs[method, SHARP]) for method in ("monte-carlo", "coupled")
    )
    finding = (
        f"On FrozenLake a return is 0 or 1. The printed constants ask for {plain} and {coupled} the samples."
    )
    return Result(
        chart(bars(rows, f"samples for ε = {ACCURACY}", log=True)), finding, example("frozen-lake", K=4, H=H)
    )


def units(H: int) -> Result:
    truth = exact("frozen-lake", K=4, H=H)
    costs = {
        f"{unit}, for a {kind} of ε": expected_cost(truth, "monte-carlo", accuracy, access=access)
        for unit, access in (("episodes", "episodes"), ("samples", "simulator"))
        for kind, accuracy in (("half-width", ACCURACY), ("whole width", ACCURACY / 2))
    }
    rows = [Bar(f"{label}: {numeral(cost)}", cost, REFERENCE) for label, cost in costs.items()]
    spread = max(costs.values()) / min(costs.values())
    finding = (
        f"“Samples for accuracy ε = {ACCURACY}” has four readings for Monte Carlo on FrozenLake. They "
        f"differ by up to {times(spread)}."
    )
    return Result(chart(bars(rows, "cost, in its own unit")), finding, example("frozen-lake", K=4, H=H))


THEOREM_5 = versus(
    "Theorem 5 and Corollary 6",
    rounds_needed,
    LAYERS,
    printed=r"the samples number about $D \ln(K/\delta)/\varepsilon^2$, with no $H^2$.",
    found=r"they number about $nD$, and Algorithm 1 rightly sets $n$ to $H^2 \ln(K/\delta)/\varepsilon^2$.",
    remark="We try both numbers of rounds behind the private doors, where a return is $0$ or $H-1$.",
)
LEMMA_10 = versus(
    "Lemma 10",
    oracle_bias,
    STATES,
    printed="the oracle's bias is small, once paths seldom leave $G$.",
    found=r"giving up after $c_{\max}$ tries adds a bias of its own, which the lemma does not count.",
    remark=r"A generous $c_{\max}$ makes it small. The lab also scores such paths at their worst and at "
    "their best, so that its intervals hold for any choice.",
)
ALGORITHM_4 = versus(
    "Algorithm 4",
    union_size,
    POLICIES,
    printed=r"the thresholds use $\ln(c/\delta)$, where $c$ is of the order $\ln^2 (SK/\varepsilon\delta)$.",
    found="they must hold for every state, policy and phase. With $I$ phases we need $c = 4(S+1)KI$.",
    remark="Only logarithmic factors change, since $c$ enters through a logarithm.",
)
CONSTANTS = versus(
    "Section 3.1 and Theorem 3",
    hoeffding_constants,
    HORIZON,
    printed=r"$n = 2H^2\ln(2K/\delta)/\varepsilon^2$ for Monte Carlo, and "
    r"$4H^2\ln(6K/\delta)/\varepsilon^2$ for coupling.",
    found=r"both are valid, but $R^2 \ln(2K/\delta)/(2\varepsilon^2)$ is enough, where $R$ is the range of "
    "the returns.",
    remark="That is 4 and over 8 times less, and then $(H/R)^2$ times less again. Rates do not depend on "
    "this, but costs do.",
)
UNITS = versus(
    "What is ε, and what is a sample?",
    units,
    HORIZON,
    printed=r"an interval has size $\varepsilon$ in Section 3 and Theorem 11, and width $2\varepsilon$ in "
    "Corollary 6. Section 3 counts our samples in one place, and episodes in the next.",
    found="no rate in $K$ changes, but every number does.",
    remark=r"In this lab $\varepsilon$ is always the half-width, and every cost names its unit.",
)
