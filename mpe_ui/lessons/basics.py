"""From a mean of returns to a confidence interval, and what layers and samples are."""

from math import log, sqrt

import numpy as np

from mpe_core.arrays import Floats
from mpe_core.lab.demonstrations.binomial import law
from mpe_core.lab.demonstrations.running import DELTA, run_rounds
from mpe_core.lab.exhibits import courier, machine
from mpe_core.lab.numerals import counted, numeral, percent
from mpe_core.truth import truth_of
from mpe_ui.charts import Intervals, Line, interval_rows, lines, mark_level
from mpe_ui.lessons.frame.parts import Lesson, Prediction, Result, Slider, addition
from mpe_ui.lessons.frame.pictures import chart, curve_and_points, drawn
from mpe_ui.palette import method_look, policy_look

RUNS, SHOWN_RUNS, FEW_EPISODES, MANY_EPISODES = 1_000, 12, 100, 10_000
LOOK = method_look("monte-carlo")
EPISODES = Slider("Episodes in a run, n", (10, 40, 160, 640, 2_560), 10, tour=(160, 2_560))
REACH = Slider("Half-width, ε", (0.025, 0.045, 0.095, 0.135), 0.045, str, (0.135,))
PROVEN = Slider("Episodes in a run, n", (100, 400, 1_600), FEW_EPISODES, tour=(400,))
DAYS = Slider("Days, H", (1, 2, 3, 4), 2, tour=(3,))


def value() -> float:
    return float(truth_of(courier()).values[0])


def means(episodes: int) -> Floats:
    """A return is 1 or 0, so a run's total is binomial."""
    return np.random.default_rng(episodes).binomial(episodes, value(), RUNS) / episodes


def typical_error(episodes: int) -> float:
    return float(np.sqrt(np.mean((means(episodes) - value()) ** 2)))


def run_names() -> list[str]:
    return [f"run {run}" for run in range(1, SHOWN_RUNS + 1)]


def setting() -> Result:
    return drawn(
        courier(),
        "Circles are states, squares are actions, and the numbers on arrows are probabilities. Arriving on "
        "time pays 1.",
    )


def scatter(episodes: int) -> Result:
    shown = means(episodes)[:SHOWN_RUNS]
    series = [Intervals("mean return", shown, shown, shown, LOOK)]
    figure = interval_rows(run_names(), series, "value", np.full(SHOWN_RUNS, value()))
    figure["layout"]["xaxis"]["range"] = [0.2, 1.02]
    finding = (
        f"With {episodes:,} episodes each, these runs give from {numeral(shown.min())} to "
        f"{numeral(shown.max())}. The true value is {numeral(value())}."
    )
    return Result(chart(figure), finding, courier())


def shrinking() -> Result:
    sizes, deviation = EPISODES.values, sqrt(value() * (1 - value()))
    errors = [typical_error(n) for n in sizes]
    series = curve_and_points(f"{RUNS:,} runs", LOOK, sizes, deviation / np.sqrt(sizes), errors)
    finding = (
        f"From {sizes[1]} episodes to {sizes[2]}, the typical error falls from {numeral(errors[1], 2)} to "
        f"{numeral(errors[2], 2)}. The line is σ/√n."
    )
    return Result(chart(lines(series, "episodes, n", "typical error"), sizes), finding, courier())


def catching(half_width: float) -> Result:
    found = means(FEW_EPISODES)
    caught = np.abs(found - value()) <= half_width
    series = []
    for name, rows, look in (("catches", caught, policy_look(0)), ("misses", ~caught, policy_look(4))):
        middle = np.where(rows, found, np.nan)[:SHOWN_RUNS]
        series.append(Intervals(name, middle, middle - half_width, middle + half_width, look))
    figure = interval_rows(run_names(), series, "value", np.full(SHOWN_RUNS, value()), one_lane=True)
    figure["layout"]["xaxis"]["range"] = [0.4, 0.96]
    finding = (
        f"The mean ± {half_width} catches the true value in {caught[:SHOWN_RUNS].sum()} of these "
        f"{SHOWN_RUNS} runs, and in {percent(caught.mean())} of {RUNS:,}."
    )
    return Result(chart(figure), finding, courier())


def hoeffding(episodes: int) -> Result:
    wins, mass = law(episodes, value())
    proven = sqrt(log(2 / DELTA) / (2 * episodes))
    widths = proven * np.linspace(0.01, 1.5, 150)
    *misses, at_proven = (np.abs(wins / episodes - value()) > np.append(widths, proven)[:, None]) @ mass
    bound = np.minimum(2 * np.exp(-2 * episodes * widths**2), 1)
    series = [
        Line("Hoeffding's bound", widths, 100 * bound, policy_look(0), "lines"),
        Line("the courier", widths, 100 * np.array(misses), LOOK, "lines"),
    ]
    figure = lines(series, "half-width, ε", "runs that miss (%)", log_x=False, log_y=False)
    figure["layout"]["xaxis"]["range"] = [0, 0.2]
    finding = (
        f"With {episodes:,} episodes, ± {numeral(proven)} is proven to miss at most {percent(DELTA)} of the "
        f"time. For the courier it misses {percent(at_proven, 2)}."
    )
    return Result(chart(mark_level(figure, "y", 100 * DELTA, f"δ = {DELTA}")), finding, courier())


def unrolled(H: int) -> Result:
    states = counted(len(machine(H).layer_of), "state")
    return drawn(machine(H), f"For {counted(H, 'day')}, the machine has {states} in {counted(H, 'layer')}.")


def last_layer(H: int) -> Result:
    truth = truth_of(machine(H))
    whole = run_rounds(truth, "monte-carlo", MANY_EPISODES)
    cut = run_rounds(truth_of(machine(H - 1)), "monte-carlo", MANY_EPISODES)
    names = [f"{counted(layers, 'sample')} an episode" for layers in (H, H - 1)]
    middle, low, high = np.array([[run.estimates, run.low, run.high] for run in (whole, cut)]).reshape(2, 3).T
    figure = interval_rows(
        names, [Intervals("", middle, low, high, LOOK)], "value", truth.values.repeat(2), longest=30
    )
    finding = (
        f"The true value is {numeral(truth.values[0])}. Sampling all {H} layers gives {numeral(middle[0])}, "
        f"and leaving out the last gives {numeral(middle[1])}."
    )
    return Result(chart(figure), finding, machine(H))


GUESS = Prediction(
    "To get an estimate that is twice as precise, how many episodes do you need?",
    {"Twice as many": 2, "Four times as many": 4, "Ten times as many": 10},
    lambda: 2 ** (log(2_560 / 10) / log(typical_error(10) / typical_error(2_560))),
)

LESSON = Lesson(
    0.1,
    "From a mean to an interval",
    "Ten minutes on how far to trust an average of returns, and on what we count as its cost.",
    (
        addition(
            "How good is this policy?",
            """
            A courier rides out, and arrives on time or late. The policy's **value** is the return of an
            episode, on average: here, the share of days on time.

            You can read the probabilities in the picture, but suppose that you could not. Then you would
            do Monte Carlo prediction: run some episodes, and take the mean of their returns.
            """,
            setting,
            prediction=GUESS,
        ),
        addition(
            "Do it again, and get another answer",
            """
            Call the whole experiment a **run**: $n$ episodes, and their mean return. Each dot is one run,
            and the ticks mark the true value.

            In practice you get one dot and no tick. How far off might that dot be?
            """,
            scatter,
            (EPISODES,),
        ),
        addition(
            "Errors shrink slowly",
            r"""
            Square each run's distance from the true value, average over the runs, and take the root. That
            is the **typical error**. If single returns have the standard deviation $\sigma$,

            $$
            \text{typical error} = \frac{\sigma}{\sqrt{n}} .
            $$

            Both axes are logarithmic, so this is a straight line.
            """,
            shrinking,
            settles=GUESS,
        ),
        addition(
            "Report a range, not a point",
            rf"""
            Go a distance $\varepsilon$, the **half-width**, to each side of the mean. Each run here has
            {FEW_EPISODES} episodes.

            The true value stays put, and the range jumps from run to run. If it catches the value in at
            least 95% of all runs, it is a 95% **confidence interval**. The 5% that may miss are the
            **risk** $\delta$.
            """,
            catching,
            (REACH,),
        ),
        addition(
            "How wide is wide enough?",
            r"""
            We just found out by peeking at the true value. **Hoeffding's inequality** needs no peek. If
            episodes are independent and returns lie in a range of length $R$ (here 1), then for any MDP

            $$
            \mathbb{P}(\text{miss}) \le 2\,e^{-2n\varepsilon^2/R^2} .
            $$

            Set this to $\delta$, and $\varepsilon = R\sqrt{\ln(2/\delta)/(2n)}$. It is cautious, but proven.
            """,
            hoeffding,
            (PROVEN,),
        ),
        addition(
            "Layers: put the clock into the state",
            """
            A machine is good or broken, and can go back and forth. Its owner plans for $H$ days, the
            **horizon**.

            Make a copy of each state for each day. One day's states are a **layer**, and every arrow leads
            to the next layer or ends the episode. Any MDP with a time limit can be drawn like this, and
            every MDP in this lab is.
            """,
            unrolled,
            (DAYS,),
        ),
        addition(
            "The cost is counted in samples",
            """
            A **sample** is one outcome of one action in one state: a reward, and what comes next. An
            episode takes one in each layer.

            That includes the last layer. No state follows it, but its reward is still to be seen: the
            machine may break on its last day too. The lab counts that sample even where the reward is
            certain, so a full episode always costs $H$.
            """,
            last_layer,
            (Slider("Days, H", DAYS.values[1:], 3),),
        ),
    ),
)
