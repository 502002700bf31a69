"""The experiments for those results of the paper that no lesson tries."""

import numpy as np

from mpe_core.lab.comparison import compare
from mpe_core.lab.demonstrations.episode_bounds import bound_factors, preprocessing_quality
from mpe_core.lab.exhibits import rare_roads
from mpe_core.lab.numerals import numeral, percent
from mpe_core.truth import truth_of
from mpe_ui.charts import Bar, Intervals, Line, bars, interval_rows, lines, mark_level
from mpe_ui.lessons.coupling import SHOP
from mpe_ui.lessons.frame.episode_costs import episode_cost
from mpe_ui.lessons.frame.parts import Result, Slider
from mpe_ui.lessons.frame.pictures import chart
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import REFERENCE, method_look, policy_look

RUNS = 40
METHODS = {11: "reach", 12: "reach-explore"}
ACCURACIES = (0.1, 0.05, 0.02, 0.01)
WANTED = Slider("Half-width, ε", (0.2, 0.1, 0.05), 0.1, str)
ESCAPE = Slider("Allowed chance of leaving G, ε", (0.6, 0.2, 0.05), 0.2, str)
POLICIES = Slider("Policies, K", (4, 16, 64), 16)


def algorithm_1(accuracy: float) -> Result:
    (runs,) = compare(example(SHOP), accuracy=accuracy, methods="coupled:paper", runs=RUNS).methods.values()
    series = [
        Intervals("the first run", runs.estimates[0], runs.low[0], runs.high[0], method_look("coupled"))
    ]
    names = [f"policy {name}" for name in runs.truth.drawing.policy_names]
    finding = (
        f"All intervals held in {runs.coverage * RUNS:.0f} of {RUNS} runs, at ± {numeral(runs.widest, 2)}. "
        f"A run took {numeral(runs.cost.mean())} samples on average."
    )
    return Result(chart(interval_rows(names, series, "value", runs.truth.values)), finding, example(SHOP))


def escapes(accuracy: float) -> Result:
    scenario = rare_roads()
    chances, quality = preprocessing_quality(truth_of(scenario), accuracy)
    rows = [
        Bar(f"policy {name}: {numeral(chance)}", chance, policy_look(k))
        for k, (name, chance) in enumerate(zip(scenario.policies, chances, strict=True))
    ]
    figure = mark_level(bars(rows, "exact chance of leaving G"), "x", accuracy, "ε")
    figure["layout"]["xaxis"]["range"] = [0, 1.1 * accuracy]
    finding = (
        f"A policy leaves G with probability at most {numeral(chances.max())}. Each state's policy gets "
        f"there at least {percent(quality)} as often as the best given one."
    )
    return Result(chart(figure), finding, scenario)


def episode_bound(theorem: int, K: int) -> Result:
    scenario, method = example("figure-4", K=K), METHODS[theorem]
    leading, lower_order = bound_factors(exact("figure-4", K=K), theorem)
    crossing = leading / lower_order
    span = np.geomspace(min(crossing, ACCURACIES[-1]) / 3, 1.5 * max(crossing, ACCURACIES[0]), 20)
    measured = [episode_cost(scenario, method, accuracy) for accuracy in ACCURACIES]
    series = [
        Line("leading term", span, leading / span**2, method_look(method), "lines"),
        Line("lower-order term", span, lower_order / span, REFERENCE, "lines"),
        Line("measured", ACCURACIES, measured, method_look(method), "markers"),
    ]
    finding = (
        f"With {K} policies the terms are {numeral(leading)}/ε² and {numeral(lower_order)}/ε. The first is "
        f"the larger only below ε = {numeral(crossing, 2)}."
    )
    return Result(chart(lines(series, "half-width, ε", "episodes")), finding, scenario)
