"""Lemma 8: where coupling loses, how much of that is up to the rewards, and how pooling repairs it."""

from functools import cache

import numpy as np

from mpe_core.lab import theory
from mpe_core.lab.budget import mean_cost
from mpe_core.lab.demonstrations.running import run_rounds
from mpe_core.lab.exhibits import lemma_8_with_coins
from mpe_core.lab.numerals import counted, numeral, times
from mpe_core.methods import METHODS
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui.charts import Line, lines, mark_level
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, curve_and_points, drawn, playing
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import REFERENCE, method_look

FEWEST_RUNS, MOST_RUNS, ROUNDS = 30, 120, 60
RIVALS = ("coupled", "round-robin")
GRADED, COINS = "both rails and s̄", "only s̄, by a coin"
POLICIES = Slider("Policies, K", (4, 16, 64, 256, 1024), 16, tour=(1024,))
MANY_POLICIES = Slider("Policies, K", POLICIES.values, 64, tour=(1024,))
REWARDS = Slider("Who pays", (GRADED, COINS), GRADED, str, (COINS,))


@cache
def lemma(K: int, rewards: str = GRADED) -> Scenario:
    return example("lemma-8", K=K) if rewards == GRADED else lemma_8_with_coins(K)


def rate(method: str, K: int, rewards: str = GRADED) -> float:
    return float(theory.squared_error_rate(truth_of(lemma(K, rewards)), method).mean())


@cache
def measured_rate(method: str, K: int, rewards: str) -> tuple[float, float]:
    """Samples × squared error, averaged over the policies, and its standard error."""
    truth = truth_of(lemma(K, rewards))
    runs = run_rounds(truth, method, ROUNDS, MOST_RUNS if K <= 16 else FEWEST_RUNS, seed=K)
    rates = runs.cost.mean() * ((runs.estimates - truth.values) ** 2).mean(axis=1)
    return float(rates.mean()), float(rates.std(ddof=1) / np.sqrt(len(rates)))


def setting() -> Result:
    return drawn(
        lemma(4), "With 4 policies, one coin picks the 2 that reach s̄. There each plays its own action."
    )


def crowd() -> Result:
    finding = (
        "Now with 16 policies. Each token is one, or a set of them. A round takes "
        f"{numeral(truth_of(lemma(16)).disagreement.total)} samples on average."
    )
    return Result(playing(lemma(16)), finding, lemma(16))


def race(K: int, rewards: str = GRADED) -> Result:
    sizes, tried = POLICIES.values, POLICIES.up_to(K)
    series = []
    for method in RIVALS:
        points, errors = np.array([measured_rate(method, k, rewards) for k in tried]).T
        curve = [rate(method, k, rewards) for k in sizes]
        series += curve_and_points(method, method_look(method), sizes, curve, points, errors)
    (least, winner), (most, loser) = sorted((rate(method, K, rewards), method) for method in RIVALS)
    finding = (
        f"With {K:,} policies {winner} wins: for the same error, {loser} needs {times(most / least)} the "
        "samples."
    )
    return Result(
        chart(lines(series, "policies, K", "samples × squared error"), sizes), finding, lemma(K, rewards)
    )


def gap(K: int) -> Result:
    sizes = POLICIES.values
    truths = [exact("lemma-8", K=k) for k in sizes]
    series = [
        Line(
            "D, a coupled round",
            sizes,
            [truth.disagreement.total for truth in truths],
            method_look("coupled"),
        ),
        Line("√K", sizes, np.sqrt(sizes), REFERENCE.but(dash="dash"), "lines"),
        Line("Σmax", sizes, [truth.max_occupancy_sum for truth in truths], method_look("pooled")),
        Line("H, one episode", sizes, [truth.drawing.horizon for truth in truths], REFERENCE),
    ]
    chosen = exact("lemma-8", K=K)
    finding = (
        f"With {K:,} policies, a round takes D = {numeral(chosen.disagreement.total)} samples, "
        f"where Σmax = {numeral(chosen.max_occupancy_sum)} would give each policy its share."
    )
    figure = mark_level(lines(series, "policies, K", "samples in a round"), "x", K)
    return Result(chart(figure, sizes), finding, lemma(K))


def pooling(K: int) -> Result:
    truth, rounds = exact("lemma-8", K=K), (1, 10, 100, 1_000, 10_000)
    pooled = [mean_cost(truth, METHODS["pooled"], "steps", n) / n for n in rounds]
    series = [
        Line("coupled, D", rounds, [truth.disagreement.total] * len(rounds), method_look("coupled"), "lines"),
        Line("pooled, measured", rounds, pooled, method_look("pooled")),
    ]
    figure = lines(series, "rounds, n", "samples in a round", log_y=False)
    figure["layout"]["yaxis"]["rangemode"] = "tozero"
    finding = (
        f"After {counted(rounds[-1], 'round')}, pooling pays {numeral(pooled[-1])} samples a round, not "
        f"{numeral(truth.disagreement.total)}. Round-robin's lead falls from "
        f"{times(rate('coupled', K) / rate('round-robin', K))} to "
        f"{times(rate('pooled', K) / rate('round-robin', K))}."
    )
    return Result(chart(mark_level(figure, "y", truth.max_occupancy_sum, "Σmax")), finding, lemma(K))


GUESS = Prediction(
    "With 1,024 policies, which needs fewer samples for the same error?",
    {"Coupling, by far": 1 / 5, "They are about even": 1, "Round-robin, several times fewer": 5},
    lambda: rate("coupled", 1024) / rate("round-robin", 1024),
)

LESSON = Lesson(
    5,
    "Lemma 8: where coupling loses",
    "Coupling forgets each round's samples. Figure 3 makes it pay for that, and a tape repairs it.",
    (
        Beat(
            "Does coupling always win?",
            r"""
            In Figure 3, each coin sends half of the remaining policies off to a rail. The $\sqrt{K}$ that
            are left reach the last state $\bar s$ together, and there all disagree.

            The rival is **round-robin**: the policies take turns, and one model is fitted to all their
            episodes.
            """,
            setting,
            origins=("paper", "reconstruction"),
            prediction=GUESS,
        ),
        Beat(
            "Watch the last state",
            r"Some crowd always gets to $\bar s$, but seldom the same one twice running. And there, "
            r"nothing can be shared.",
            crowd,
            origins=("paper", "reconstruction"),
            wide=True,
        ),
        Beat(
            "A race at equal cost",
            f"""
            Squared error falls as one over the samples, so their product compares the methods at any large
            budget. Lower is better. The curves are the theory. Each point is measured over {FEWEST_RUNS}
            runs or more.

            The paper gives no rewards. We let the top rail pay 1, the bottom rail 0, and the actions at
            $\\bar s$ something in between.
            """,
            race,
            (POLICIES,),
            ("paper", "reconstruction"),
        ),
        Beat(
            "Coupling has no memory",
            r"""
            Every round pays for $\sqrt{K}$ actions at $\bar s$, though each policy seldom gets there. Let
            $d_k(s,a)$ be how often policy $k$ plays a pair. If samples were kept, those of the policy that
            plays it most would serve all:

            $$
            \Sigma_{\max} = \sum_{s,a} \max_k d_k(s,a) \;\le\; D .
            $$

            Here $\Sigma_{\max}$ grows as $\log K$, and $D$ as $\sqrt{K}$ plus a logarithm.
            """,
            gap,
            (MANY_POLICIES,),
            settles=GUESS,
        ),
        Beat(
            "The verdict depends on the rewards",
            r"""
            $D$ counts samples, not what they teach. With our rewards, the luck is in the coins that all
            policies share, and round-robin sees those in every episode.

            Now move the luck into each policy's own action at $\bar s$. The paths and $D$ stay as they
            were, but round-robin must learn each action from few visits.
            """,
            race,
            (Slider("Policies, K", POLICIES.values, 256), REWARDS),
            ("addition",),
        ),
        Beat(
            "Keep the samples on a tape",
            r"""
            **Pooling** writes the samples of each state and action on a tape. A policy's $j$-th visit reads
            entry $j$, in whichever round that comes. Each policy still gets independent episodes, so the
            intervals stay as they are.

            A tape is as long as its most frequent reader needs, so the cost of a round falls from $D$ to
            $\Sigma_{\max}$.
            """,
            pooling,
            (MANY_POLICIES,),
            ("addition",),
        ),
    ),
)
