"""Lemma 7: the uniform mixture starves the odd policy out."""

from functools import cache
from math import sqrt

import numpy as np

from mpe_core.lab.budget import rounds_for
from mpe_core.lab.demonstrations.odd_one_out import best_chance, exact_error, sample_counts
from mpe_core.lab.demonstrations.running import run_rounds
from mpe_core.lab.numerals import numeral, percent, times
from mpe_core.methods import METHODS
from mpe_core.truth import Truth
from mpe_ui.charts import Bar, Line, bars, lines, mark_level
from mpe_ui.lessons.frame.game import game
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, curve_and_points, drawn
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import method_look

GAP, RUNS, SURE = 0.1, 40, 0.999
RIVALS = ("mixture", "coupled")
POLICIES = Slider("Policies, K", (2, 4, 16, 64, 256, 1024), 4, tour=(64, 1024))
BUDGET = Slider("Budget, in samples", (12_288, 122_880, 1_228_800), 122_880)
GAME_POLICIES = Slider("Policies, K", POLICIES.values, 64)
GAME_BUDGET = Slider("Budget, in samples", (192, 768, 3_072, 12_288, 49_152), 768)
MANY_POLICIES = Slider("Policies, K", POLICIES.values, 64, tour=(1024,))


def lemma(K: int) -> Truth:
    return exact("lemma-7", K=K, gap=GAP)


def error(method: str, K: int, budget: int) -> float:
    return exact_error(sample_counts(lemma(K), method, budget), GAP)


@cache
def measured_error(method: str, K: int, budget: int) -> float:
    rounds = rounds_for(lemma(K), METHODS[method], "steps", budget)
    return float(run_rounds(lemma(K), method, rounds, RUNS, seed=K).error[0])


def chance(method: str, K: int, budget: int) -> float:
    return best_chance(sample_counts(lemma(K), method, budget), GAP)


def setting() -> Result:
    finding = (
        "π1 goes to s2′, and all the others to s2. Thick arrows are where the mixture spends its samples."
    )
    return drawn(example("lemma-7", K=16, gap=GAP), finding, heat=lemma(16).occupancy.mean(axis=1))


def errors(K: int, budget: int) -> Result:
    sizes, tried = POLICIES.values, POLICIES.up_to(K)
    series = []
    for method in RIVALS:
        points = np.array([measured_error(method, k, budget) for k in tried])
        curve = [error(method, k, budget) for k in sizes]
        series += curve_and_points(method, method_look(method), sizes, curve, points, points / sqrt(2 * RUNS))
    mixture, coupled = (measured_error(method, K, budget) for method in RIVALS)
    finding = (
        f"With {K:,} policies, π1's estimate is off by about {numeral(mixture, 2)} under the mixture, "
        f"and by {numeral(coupled, 2)} under coupling."
    )
    figure = lines(series, "policies, K", "π1's root mean squared error")
    return Result(chart(figure, sizes), finding, example("lemma-7", K=K, gap=GAP))


def guessing(K: int, budget: int) -> Result:
    wins = [chance(method, K, budget) for method in RIVALS]
    mixture, coupled = (percent(share, 2) if share < SURE else f"over {percent(SURE)}" for share in wins)
    finding = (
        f"The best possible rule wins {mixture} of these games. With coupled data of the same cost, it "
        f"wins {coupled}."
    )
    return Result(game(K, GAP, budget), finding, example("lemma-7", K=K, gap=GAP))


def lower_bound(K: int) -> Result:
    budgets = np.geomspace(30, 1e6, 60).astype(int).tolist()
    series = [
        Line(
            method,
            budgets,
            [100 * chance(method, K, budget) for budget in budgets],
            method_look(method),
            "lines",
        )
        for method in RIVALS
    ]
    mixture, coupled = (np.interp(95, line.y, budgets) for line in series)
    finding = (
        f"To win 19 games in 20 with {K:,} policies takes about {numeral(mixture, 2)} samples of the "
        f"mixture, or {numeral(coupled, 2)} coupled ones."
    )
    figure = lines(series, "budget, in samples", "games won by the best rule (%)", log_y=False)
    return Result(chart(mark_level(figure, "y", 95)), finding, example("lemma-7", K=K, gap=GAP))


def copies_once(K: int) -> Result:
    costs = {
        ("Monte Carlo, all K policies", "monte-carlo"): lemma(K).independent_cost,
        ("Monte Carlo, equal policies counted once", "monte-carlo"): lemma(2).independent_cost,
        ("coupled, D", "coupled"): lemma(K).disagreement.total,
    }
    rows = [
        Bar(f"{label}: {numeral(cost, 4)}", cost, method_look(key)) for (label, key), cost in costs.items()
    ]
    everyone, distinct, coupled = costs.values()
    finding = (
        f"Coupling is {times(everyone / coupled)} cheaper than Monte Carlo. With equal policies counted "
        f"once, it is {times(distinct / coupled)} cheaper."
    )
    return Result(chart(bars(rows, "samples in a round")), finding, example("lemma-7", K=K, gap=GAP))


GUESS = Prediction(
    "From 4 policies to 1,024, at the same budget, what happens to π1's error under the mixture?",
    {"It stays the same": 1, "It doubles": 2, "It grows about 16 times": 16, "It grows about 256 times": 256},
    lambda: error("mixture", 1024, BUDGET.start) / error("mixture", 4, BUDGET.start),
)

LESSON = Lesson(
    4,
    "Lemma 7: the odd one out",
    "Running a random policy in each episode seems fair. One policy starves, and no estimator can save it.",
    (
        Beat(
            "Is a fair mix good enough?",
            """
            There is a simpler way to share. In each episode follow a policy picked at random, the **uniform
            mixture**, and evaluate all policies on all the data.

            In Figure 2, one policy goes its own way. Its value hangs on a coin that nobody else ever
            tosses.
            """,
            setting,
            origins=("paper", "reconstruction"),
            prediction=GUESS,
        ),
        Beat(
            "Let the crowd grow",
            f"""
            Both methods get the same budget. The curves are exact. Each point is measured over {RUNS} runs,
            and shown with its standard error.

            The newcomers all join the crowd at $s_2$. They bring nothing new to learn.
            """,
            errors,
            (POLICIES, BUDGET),
            ("paper", "reconstruction"),
        ),
        Beat(
            "Could a cleverer estimator do it?",
            rf"""
            Be that estimator. The coin at $s_2'$ pays with probability $\frac12 + {GAP}$ or
            $\frac12 - {GAP}$, and you see all that the mixture saw of it. Which is it?

            Any interval with a half-width below ${GAP}$ would answer this. So whatever makes the game hard
            makes such an interval impossible.
            """,
            guessing,
            (GAME_POLICIES, GAME_BUDGET),
            ("addition",),
        ),
        Beat(
            "The data are not there",
            r"""
            Telling $\frac12+\varepsilon$ from $\frac12-\varepsilon$ takes about $1/\varepsilon^2$ tosses,
            and no rule beats following the majority. The mixture tosses this coin once in $K$ episodes.
            Coupling tosses it in every round. So the samples that they need grow as

            $$
            \text{mixture: } \frac{K}{\varepsilon^2}, \qquad \text{coupled: } \frac{D}{\varepsilon^2} .
            $$
            """,
            lower_bound,
            (MANY_POLICIES,),
            settles=GUESS,
        ),
        Beat(
            "An admission",
            r"""
            The policies $\pi_2$ to $\pi_K$ are all the same policy. Anyone who noticed would evaluate just
            two, and plain Monte Carlo would then be almost as cheap as coupling.

            The lemma stands: it shows that the mixture can waste a factor $K$. The merit of coupling is
            that nobody has to notice. It also works when policies are merely *alike*, as in the shop of the
            coupling lesson.
            """,
            copies_once,
            (Slider("Policies, K", POLICIES.values, 16),),
            ("addition",),
        ),
    ),
)
