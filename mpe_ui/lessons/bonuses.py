"""Figure 1: a bonus for each state pays √S for an estimate that does not."""

from functools import cache

import numpy as np

from mpe_core.lab.demonstrations.bonuses import parts_of_the_error
from mpe_core.lab.demonstrations.running import run_rounds
from mpe_core.lab.numerals import counted, numeral, times
from mpe_ui.charts import Line, lines
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, drawn, run_rows
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import REFERENCE, method_look

BONUS, MARTINGALE, HOEFFDING = "round-robin:bonus", "round-robin", "monte-carlo"
NAMES = {BONUS: "model with bonuses", MARTINGALE: "model, one bound", HOEFFDING: "plain mean"}
SHOWN_RUNS, RUNS = 5, 40
STATES = Slider("Middle states, S", (1, 4, 16, 64, 256, 1024), 4, tour=(64, 256))
EPISODES = Slider("Episodes, n", (1_024, 4_096, 16_384, 65_536), 16_384)
SUMMED = Slider("Middle states, S", STATES.values[1:], 16, tour=(256,))


@cache
def half_width(method: str, S: int, episodes: int) -> float:
    return run_rounds(exact("figure-1", S=S), method, episodes).widest


def setting() -> Result:
    return drawn(
        example("figure-1", S=4), "However many middle states there are, an episode is one fair coin."
    )


def intervals(S: int, episodes: int) -> Result:
    truth = exact("figure-1", S=S)
    runs = {method: run_rounds(truth, method, episodes, SHOWN_RUNS) for method in (BONUS, HOEFFDING)}
    figure = run_rows(
        [(NAMES[method], run, method_look(run.entry.method.name)) for method, run in runs.items()]
    )
    finding = (
        f"With {counted(S, 'state')}, the model's estimate is off by about "
        f"{numeral(runs[BONUS].error[0], 2)}, but its bonuses say ± {numeral(runs[BONUS].widest, 2)}. The "
        f"plain mean says ± {numeral(runs[HOEFFDING].widest, 2)}."
    )
    return Result(chart(figure), finding, example("figure-1", S=S))


def cancelling(S: int) -> Result:
    errors, bonuses = parts_of_the_error(exact("figure-1", S=S), EPISODES.start)
    # The pairs of the middle states come right after the start's, whose bonus counts too.
    error, aligned, bonus = (np.cumsum(parts)[: S + 1] for parts in (errors, np.abs(errors), bonuses))
    states, look = np.arange(S + 1), method_look(BONUS).but(dash="dash")
    series = [
        Line("bonuses", states, bonus, look, "lines"),
        Line("", states, -bonus, look, "lines"),
        Line("errors, signs ignored", states, aligned, REFERENCE, "lines"),
        Line("errors", states, error, method_look("coupled"), "lines"),
    ]
    finding = (
        f"Over {S:,} states the bonuses add up to {numeral(bonus[-1], 2)}. "
        f"The errors mostly cancel, and add up to {numeral(error[-1], 2)}."
    )
    figure = lines(series, "middle states counted", "sum so far", log_x=False, log_y=False)
    return Result(chart(figure), finding, example("figure-1", S=S))


def one_bound(episodes: int) -> Result:
    sizes = STATES.values
    series = [
        Line(name, sizes, [half_width(method, S, episodes) for S in sizes], method_look(method))
        for method, name in NAMES.items()
    ]
    errors = [run_rounds(exact("figure-1", S=S), MARTINGALE, episodes, RUNS).error[0] for S in sizes]
    series.append(Line("the model's typical error", sizes, errors, REFERENCE, "lines"))
    ratio = half_width(BONUS, sizes[-1], episodes) / half_width(MARTINGALE, sizes[-1], episodes)
    finding = (
        f"Same data, same estimate: at {sizes[-1]:,} states, one bound is {times(ratio)} narrower than the "
        "bonuses."
    )
    return Result(chart(lines(series, "middle states, S", "half-width"), sizes), finding, example("figure-1"))


GUESS = Prediction(
    "From 4 middle states to 256, with the same episodes, how does the interval change?",
    {"It stays as it is": 1, "It gets several times wider": 8, "It gets 64 times wider": 64},
    lambda: half_width(BONUS, 256, EPISODES.start) / half_width(BONUS, 4, EPISODES.start),
)

LESSON = Lesson(
    3,
    "The price of bonuses",
    "Why not fit one model for all policies? Figure 1 shows how a good estimate gets a poor interval.",
    (
        Beat(
            "Why not just fit a model?",
            """
            One model of the MDP could serve every policy. The usual interval around it gives each state and
            action a **bonus** for its own uncertainty, and adds up the bonuses along the policy's way.

            Figure 1 tries this with a single policy. The start leads to one of $S$ states, and each tosses
            a fair coin.
            """,
            setting,
            origins=("paper", "reconstruction"),
            prediction=GUESS,
        ),
        Beat(
            "Add states, and watch the dots",
            """
            Each dot is an estimate from $n$ episodes, and each line is its interval. One kind comes from
            the model and its bonuses. The other is Hoeffding's, around the plain mean of the returns.

            Intervals are cut off at 0 and 1, since no return lies outside.
            """,
            intervals,
            (STATES, EPISODES),
            ("paper", "reconstruction"),
        ),
        Beat(
            "Errors cancel. Bonuses do not.",
            r"""
            Each state gets about $n/S$ episodes, so it is off by about $\sqrt{S/n}$. Bonuses assume that
            all $S$ errors point the same way. In fact they are independent, and their mean is $\sqrt{S}$
            times smaller:

            $$
            \text{bonus} \approx \sqrt{\frac{S}{n}}, \qquad \text{error} \approx \sqrt{\frac{1}{n}} .
            $$
            """,
            cancelling,
            (SUMMED,),
            settles=GUESS,
        ),
        Beat(
            "Blame the bonuses, not the model",
            r"""
            A bound on the *sum* of the errors lets them cancel. Our `martingale` interval is proven, and
            its width goes with

            $$
            \sqrt{\textstyle\sum_{s,a} \hat d(s,a)^2 / n(s,a)}\,,
            $$

            where $\hat d$ is how often the policy plays a pair in the model, and $n(s,a)$ counts its samples.
            The lab gives it to the model-based methods, so that they compete at their best.
            """,
            one_bound,
            (EPISODES,),
            ("addition",),
        ),
    ),
)
