"""What it means that all K intervals hold, and what it costs."""

from mpe_core.intervals.returns import HOEFFDING
from mpe_core.lab.demonstrations.coverage import chance_that_all_hold, repeated_intervals
from mpe_core.lab.demonstrations.running import DELTA
from mpe_core.lab.numerals import numeral, percent, times
from mpe_core.methods.mean_return import planned_rounds
from mpe_ui.charts import Line, lines, mark_level
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, drawn
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.lessons.frame.tally import tally
from mpe_ui.palette import method_look, policy_look

EPISODES, RUNS, ACCURACY = 400, 100, 0.05
# Its first runs are typical ones. The room sees those before the tally has had time to settle.
SEED = 1
WHOLE, SHARED = "δ", "δ / K"
POLICIES = Slider("Policies, K", (1, 2, 4, 8, 16, 32, 64), 1, tour=(16,))
ALLOWANCE = Slider("Each interval may miss with probability", (WHOLE, SHARED), WHOLE, str, tour=(SHARED,))
MANY = Slider("Policies, K", (4, 16, 64, 256, 1024), 16, tour=(1024,))
RISK = Slider("Allowed risk, δ", (0.2, 0.05, 0.01, 0.001), DELTA, percent)


def alpha(K: int, allowance: str) -> float:
    return DELTA / K if allowance == SHARED else DELTA


def all_hold(K: int, allowance: str) -> float:
    return chance_that_all_hold(exact("strangers", K=K), EPISODES, alpha(K, allowance))


def setting() -> Result:
    return drawn(
        example("strangers", K=3),
        "Each policy opens a door of its own, and may find a prize. Circles are states, squares are "
        "actions, and numbers are probabilities.",
    )


def running_tally(K: int, allowance: str) -> Result:
    truth = exact("strangers", K=K)
    _, low, high = repeated_intervals(truth, EPISODES, alpha(K, allowance), RUNS, SEED)
    finding = (
        f"With K = {K}, an interval may miss {percent(alpha(K, allowance))} of the time. "
        f"In the long run, all hold in {percent(all_hold(K, allowance), 2)} of runs."
    )
    return Result(tally(truth, low, high), finding, example("strangers", K=K))


def union_bound() -> Result:
    sizes, most = POLICIES.values, POLICIES.values[-1]
    series = [
        Line(f"each may miss with {allowance}", sizes, [100 * all_hold(K, allowance) for K in sizes], look)
        for allowance, look in ((SHARED, policy_look(0)), (WHOLE, policy_look(4)))
    ]
    figure = lines(series, "policies, K", "runs in which all hold (%)", log_y=False)
    finding = (
        f"With {most} policies, all intervals hold in {percent(all_hold(most, WHOLE), 2)} of runs. "
        f"Sharing out δ brings that back to {percent(all_hold(most, SHARED), 2)}."
    )
    return Result(chart(mark_level(figure, "y", 100 * (1 - DELTA), "1 − δ"), sizes), finding)


def episodes_each(K: int, delta: float) -> int:
    return planned_rounds(exact("strangers", K=1).drawing, HOEFFDING, delta / K, ACCURACY)


def price(K: int, delta: float) -> Result:
    sizes = [1, *MANY.values]
    each = [episodes_each(size, delta) for size in sizes]
    series = [
        Line(
            "all policies",
            sizes,
            [k * n for k, n in zip(sizes, each, strict=True)],
            method_look("monte-carlo"),
        ),
        Line("each policy", sizes, each, policy_look(0)),
    ]
    needed = episodes_each(K, delta)
    finding = (
        f"For ε = {ACCURACY}, each of {K:,} policies needs {times(needed / each[0])} the episodes of a "
        f"lone one. Together they need {times(K * needed / each[0])} as many: {numeral(K * needed)}."
    )
    return Result(chart(mark_level(lines(series, "policies, K", "episodes"), "x", K), sizes), finding)


GUESS = Prediction(
    "How often are 16 independent 95% intervals all right at once?",
    {
        "About 19 times in 20": 0.95,
        "About 3 times in 4": 0.75,
        "About half the time": 0.5,
        "Hardly ever": 0.1,
    },
    lambda: all_hold(16, WHOLE),
)

LESSON = Lesson(
    1,
    "All K intervals at once",
    "One interval seldom misses. Among many, some interval often does. What does it cost to prevent that?",
    (
        Beat(
            "Can you trust the whole table?",
            r"""
            You have $K$ policies, and want each one's **value** $v_k$: the reward that it collects in an
            episode, on average. You run each policy many times, and report a **confidence interval**: a
            range around its mean return. A 95% interval catches the true value 19 times in 20.

            Whoever reads your table will pick its best row, or its most surprising one. So every row must
            be right.
            """,
            setting,
            origins=("addition",),
            prediction=GUESS,
        ),
        Beat(
            "Count the hits and misses",
            rf"""
            Each bar is one policy's interval, from {EPISODES} episodes. One go at the whole table is a
            **run**. It is a hit only if *every* bar touches its true value. We accept a **risk** of
            $\delta = {DELTA}$ that a run misses.

            These bars are made for returns of 0 or 1, and miss almost as often as they may.
            """,
            running_tally,
            (POLICIES, ALLOWANCE),
            ("addition",),
        ),
        Beat(
            "Share out the risk",
            r"""
            Every interval is another chance to miss. However they depend on each other, the chances at most
            add up. If each misses with probability $\alpha$,

            $$
            \mathbb{P}(\text{some miss}) \le K\alpha .
            $$

            This is the **union bound**. With $\alpha = \delta/K$, all $K$ hold with probability $1-\delta$.
            Every method in this lab is held to that promise.
            """,
            union_bound,
            settles=GUESS,
        ),
        Beat(
            "The price of K",
            r"""
            An interval's **half-width** $\varepsilon$ is how far it reaches on either side. If returns lie
            in a range of length $R$, Hoeffding's inequality (see the first primer) proves it after

            $$
            n = \frac{R^2}{2\varepsilon^2}\,\ln\frac{2K}{\delta}
            $$

            episodes of each policy. The $K$ in the logarithm is cheap. The costly one comes from running
            $K$ policies apart, $Kn$ episodes in all. The next lesson goes after that one.
            """,
            price,
            (MANY, RISK),
            ("paper", "reconstruction"),
        ),
    ),
)
