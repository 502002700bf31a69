"""From importance sampling on a given log to choosing what to sample."""

from functools import cache

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.evaluation import evaluate
from mpe_core.lab.demonstrations import blackjack
from mpe_core.lab.demonstrations.importance import (
    AT_END,
    AT_EXIT,
    FAIR,
    logged,
    ordinary_error,
    road,
    weighted_error,
)
from mpe_core.lab.numerals import counted, numeral, percent
from mpe_ui.charts import Intervals, Line, interval_rows, lines, mark_level
from mpe_ui.charts.results.evaluation import evaluation_chart
from mpe_ui.lessons.frame.parts import Lesson, Prediction, Result, Slider, addition
from mpe_ui.lessons.frame.pictures import chart, curve_and_points, drawn, table
from mpe_ui.palette import REFERENCE, policy_look

EPISODES, RUNS, SHOWN_RUNS, SHOWN_EPISODES, SHORT_ROAD = 1_000, 300, 8, 8, 3
# Its first episodes include some that pass every junction and are paid.
SEED = 1
LOOKS = {"ordinary": policy_look(4), "weighted": policy_look(0)}
SHORT = Slider("Junctions, H", (1, 2, 3, 4), 2, tour=(4,))
JUNCTIONS = Slider("Junctions, H", (2, 4, 6, 8, 10), 2, tour=(6, 10))
ONWARD = Slider("The behaviour policy drives on", (0.1, 0.3, 0.5, 0.7, 0.9, 0.99), FAIR, percent, (0.99,))
WANTED = Slider("Half-width, ε", (0.2, 0.1, 0.05), 0.2, str, (0.05,))


@cache
def estimates(H: int) -> dict[str, Floats]:
    log = logged(H, EPISODES, RUNS)
    return {"ordinary": log.ordinary, "weighted": log.weighted}


def setting() -> Result:
    return drawn(
        road(SHORT_ROAD), f"The end of the road pays 1 with probability {AT_END}, and an exit with {AT_EXIT}."
    )


def the_log(H: int) -> Result:
    passed, returns, ratios = (part[0] for part in logged(H, SHOWN_EPISODES, seed=SEED))
    rows = [
        (", ".join(["on"] * junctions + ["exit"] * int(junctions < H)), numeral(paid), numeral(ratio))
        for junctions, paid, ratio in zip(passed, returns, ratios, strict=True)
    ]
    finding = (
        f"The target would have acted like {np.count_nonzero(ratios)} of these {SHOWN_EPISODES} episodes. In "
        f"the long run it is 1 in {numeral(FAIR**-H)}."
    )
    return Result(table(("actions", "return, G", "ratio, ρ"), rows), finding, road(H))


def two_estimates(H: int) -> Result:
    shown = {name: found[:SHOWN_RUNS] for name, found in estimates(H).items()}
    series = [Intervals(name, found, found, found, LOOKS[name]) for name, found in shown.items()]
    names = [f"log {number}" for number in range(1, SHOWN_RUNS + 1)]
    figure = interval_rows(names, series, "estimate of the target's value", np.full(SHOWN_RUNS, AT_END))
    figure["layout"]["xaxis"]["range"] = [-0.1, 0.1 + max(2, shown["ordinary"].max())]
    ordinary, weighted = (
        f"{numeral(found.min(), 2)} to {numeral(found.max(), 2)}" for found in shown.values()
    )
    finding = (
        f"The true value is {AT_END}. Ordinary estimates run from {ordinary}, and weighted ones from "
        f"{weighted}."
    )
    return Result(chart(figure), finding, road(H))


def growing() -> Result:
    sizes, series = JUNCTIONS.values, []
    for name, error in (("ordinary", ordinary_error), ("weighted", weighted_error)):
        measured = [np.sqrt(np.mean((estimates(H)[name] - AT_END) ** 2)) for H in sizes]
        curve = [error(AT_END, FAIR**H, EPISODES) for H in sizes]
        series += curve_and_points(name, LOOKS[name], sizes, curve, measured)
    own = ordinary_error(AT_END, 1, EPISODES)
    series.append(Line("the target's own episodes", sizes, [own] * len(sizes), REFERENCE, "lines"))
    ordinary, weighted = (numeral(line.y[-1], 2) for line in series[:4:2])
    finding = (
        f"At {sizes[-1]} junctions the typical error is {ordinary} for ordinary and {weighted} for weighted. "
        f"The target's own episodes would give {numeral(own, 2)}."
    )
    return Result(
        chart(lines(series, "junctions, H", "typical error", log_x=False)), finding, road(sizes[-1])
    )


def choosing(onward: float) -> Result:
    def errors(chance: float) -> tuple[float, float]:
        return ordinary_error(AT_END, chance**SHORT_ROAD, EPISODES), ordinary_error(
            AT_EXIT, 1 - chance, EPISODES
        )

    chances = np.linspace(0.1, 0.99, 90)
    curves = zip(("always drives on", "exits at once"), np.array([errors(c) for c in chances]).T, strict=True)
    series = [
        Line(name, 100 * chances, curve, policy_look(k), "lines") for k, (name, curve) in enumerate(curves, 1)
    ]
    figure = lines(series, "the behaviour policy drives on (%)", "typical error", log_x=False)
    stays, leaves = (numeral(error, 2) for error in errors(onward))
    finding = (
        f"The typical error is {stays} for the target that always drives on, and {leaves} for the one "
        "that exits."
    )
    return Result(chart(mark_level(figure, "x", 100 * onward)), finding, road(SHORT_ROAD))


def thresholds(accuracy: float) -> Result:
    policies = {f"stick at {total}": blackjack.stick_at(total) for total in range(12, 22)}
    found = evaluate(
        blackjack.step,
        policies,
        start=blackjack.deal,
        horizon=blackjack.HORIZON,
        returns=(-1, 1),
        accuracy=accuracy,
    )
    finding = (
        f"{counted(len(policies), 'policy', 'policies')} to within ± {accuracy} took {numeral(found.cost)} "
        f"samples. The same episodes, run apart, would take {numeral(found.separate_cost)}."
    )
    figure = evaluation_chart(found).figure
    figure["layout"]["showlegend"] = False
    return Result(chart(figure), finding)


GUESS = Prediction(
    "From 2 junctions to 10, with the same number of logged episodes, how does the estimate's error change?",
    {"It stays the same": 1, "It grows 5 times, like the road": 5, "It grows about 20 times": 20},
    lambda: ordinary_error(AT_END, FAIR**10, EPISODES) / ordinary_error(AT_END, FAIR**2, EPISODES),
)

LESSON = Lesson(
    0.2,
    "From off-policy to here",
    "Importance sampling makes do with a given log. What changes when we may choose what to sample?",
    (
        addition(
            "One policy drives, another is judged",
            """
            At each junction a driver goes on or exits. We want the value of the **target policy**, which
            always goes on.

            But all we have is a **log**: the episodes of a **behaviour policy** that tossed a fair coin at
            every junction. We will use importance sampling, as in chapter 5 of Sutton and Barto.
            """,
            setting,
            prediction=GUESS,
        ),
        addition(
            "Weight each episode",
            r"""
            Ask how much likelier the target $\pi$ is than the behaviour policy $b$ to take an episode's
            actions:

            $$
            \rho = \prod_t \frac{\pi(A_t \mid S_t)}{b(A_t \mid S_t)} .
            $$

            Here one exit makes $\rho = 0$. An episode that passes all $H$ junctions has $\rho = 2^H$.
            """,
            the_log,
            (SHORT,),
        ),
        addition(
            "Two ways to average",
            rf"""
            With the returns, G, of $n = {EPISODES}$ logged episodes,

            $$
            \text{{ordinary}} = \frac{{\sum \rho\,G}}{{n}}, \qquad
            \text{{weighted}} = \frac{{\sum \rho\,G}}{{\sum \rho}} .
            $$

            The ordinary estimate is right on average, but can exceed every possible return. The weighted
            one cannot. It has a bias instead: with no usable episode, it says 0.
            """,
            two_estimates,
            (JUNCTIONS,),
        ),
        addition(
            "Each junction halves the data",
            rf"""
            Only one episode in $2^H$ counts. For the true value $v$, the ordinary estimate has

            $$
            \text{{variance}} = \frac{{2^H v - v^2}}{{n}} ,
            $$

            and its typical error is the root of that. Weighting helps, but cannot replace the missing
            episodes. The lines are exact, and each point is measured on {RUNS} logs.
            """,
            growing,
            settles=GUESS,
        ),
        addition(
            "A new question: what should we sample?",
            f"""
            Suppose that there is no log yet, and the behaviour is ours to choose. For one target that is
            easy: run the target itself.

            Now take two targets on the road with {SHORT_ROAD} junctions. What suits one starves the other.
            **With many targets, which samples serve them all at the least cost?** That is this lab's
            question.
            """,
            choosing,
            (ONWARD,),
        ),
        addition(
            "Ten Blackjack policies at once",
            """
            Each policy hits until its cards add up to a threshold. They often act alike, and then one
            sample can serve them all, with no weights. The lessons show why that is sound.

            It takes one call, given a function that plays one move:

            ```text
            mpe_core.evaluate(step, policies,
                start=deal, horizon=20,
                returns=(-1, 1), accuracy=0.2)
            ```
            """,
            thresholds,
            (WANTED,),
        ),
    ),
)
