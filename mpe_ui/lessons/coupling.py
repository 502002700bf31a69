"""Algorithm 2, and the expected disagreement that it costs."""

from math import ceil

import numpy as np

from mpe_core.lab import theory
from mpe_core.lab.demonstrations.running import DELTA, run_rounds
from mpe_core.lab.numerals import counted, numeral, percent, times
from mpe_core.truth import truth_of
from mpe_ui.charts import Bar, Intervals, Line, bars, interval_rows, lines, mark_level
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, drawn, pseudocode
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import REFERENCE, method_look

SHOP = "recommender"
NAMES = {"coupled": "coupled", "monte-carlo": "separate"}
MEASURED_ROUNDS, RUNS, BINS = 2_000, 200, 200
POLICIES = Slider("Policies, K", (2, 4, 8, 16, 32, 64), 8, tour=(64,))
REDRAWN = Slider(
    "Share of its actions that each policy picks anew", (0.0, 0.05, 0.1, 0.3, 1.0), 0.1, percent, (1.0,)
)
ROUNDS = Slider("Rounds, n", (10, 100, 1_000, 10_000, 100_000), 1_000)
FEW_ROUNDS = Slider("Rounds, n", (1, 10, 100, 1_000), 10, tour=(1_000,))


def setting() -> Result:
    truth = exact(SHOP)
    finding = (
        f"{truth.drawing.n_policies} policies and {truth.drawing.horizon} layers: "
        f"an episode for each policy takes {numeral(truth.independent_cost)} samples."
    )
    return drawn(example(SHOP), finding)


def one_round() -> Result:
    finding = "Each moving token is a policy. Step with the arrow buttons, or press play."
    return Result(pseudocode(example(SHOP)), finding, example(SHOP))


def disagreement(K: int, redraw: float) -> Result:
    scenario = example("random", K=K, H=5, width=4, actions=3, redraw=redraw)
    truth = truth_of(scenario)
    separate, found, horizon = truth.independent_cost, truth.disagreement, truth.drawing.horizon
    measured = run_rounds(truth, "coupled", MEASURED_ROUNDS).cost[0] / MEASURED_ROUNDS
    how = "exact" if found.exact else f"sampled, ± {numeral(found.standard_error, 1)}"
    rows = [
        Bar(f"separate episodes, KH: {numeral(separate)}", separate, method_look("monte-carlo")),
        Bar(
            f"coupled, mean of {MEASURED_ROUNDS:,} rounds: {numeral(measured)}",
            measured,
            method_look("coupled"),
        ),
        Bar(f"D ({how}): {numeral(found.total)}", found.total, method_look("coupled"), faint=True),
        Bar(f"one policy alone, H: {horizon}", horizon, REFERENCE),
    ]
    finding = (
        f"A coupled round of {K} policies is {times(separate / found.total)} cheaper than {K} separate "
        "episodes."
    )
    return Result(chart(bars(rows, "samples in a round")), finding, scenario)


def same_intervals(rounds: int) -> Result:
    truth = exact(SHOP)
    runs = {method: run_rounds(truth, method, rounds) for method in NAMES}
    series = [
        Intervals(NAMES[method], run.estimates[0], run.low[0], run.high[0], method_look(method))
        for method, run in runs.items()
    ]
    finding = (
        f"Intervals of the same kind from {rounds:,} rounds: {runs['coupled'].cost[0]:,} samples when "
        f"coupled, and {runs['monte-carlo'].cost[0]:,} when separate."
    )
    names = [f"policy {name}" for name in truth.drawing.policy_names]
    return Result(chart(interval_rows(names, series, "value", truth.values)), finding, example(SHOP))


def calls(rounds: int) -> Result:
    truth = exact(SHOP)
    costs = run_rounds(truth, "coupled", rounds, RUNS).cost
    bound, mean = theory.calls_bound(truth, rounds, DELTA), rounds * truth.disagreement.total
    counts, edges = np.histogram(costs, np.arange(0.5, 1.05 * bound, ceil(bound / BINS)))
    outline = edges.repeat(2)[1:-1], counts.repeat(2)
    series = [
        Line(f"{RUNS} runs", *outline, method_look("coupled"), "lines"),
        Line("our bound", [bound, bound], [0, counts.max()], method_look("monte-carlo"), "lines"),
    ]
    figure = lines(series, "samples in all", "runs", log_x=False, log_y=False)
    figure["data"][0]["fill"] = "tozeroy"
    finding = (
        f"{counted(rounds, 'round')} took from {costs.min():,} to {costs.max():,} samples, around nD = "
        f"{numeral(mean)}. Our bound is {numeral(bound)}."
    )
    return Result(chart(mark_level(figure, "x", mean, "nD")), finding, example(SHOP))


GUESS = Prediction(
    "With sharing, how many samples give all four policies an episode, on average?",
    {"About 5": 5, "About 8": 8, "About 12": 12, "Still 16": 16},
    lambda: exact(SHOP).disagreement.total,
)

LESSON = Lesson(
    2,
    "Coupling and disagreement",
    "Policies that act alike can share their samples. Step through the algorithm, and count what it saves.",
    (
        Beat(
            "Why pay twice for the same sample?",
            """
            A shop tests four recommenders. They differ in two places only: how they greet a new visitor,
            and what they offer a bored one.

            Suppose that we have a **simulator**: name a state and an action, and it gives one random
            outcome, a **sample**. An episode takes one in each **layer**, that is, at each time step. Two
            policies that play the same action in the same state could share theirs. That is **coupling**.
            """,
            setting,
            origins=("addition",),
            prediction=GUESS,
        ),
        Beat(
            "One round of the paper's Algorithm 2",
            "A **round** gives each policy an episode. Those that act alike in a state are an **active "
            "set**, and get one sample.",
            one_round,
            wide=True,
        ),
        Beat(
            "The more they agree, the less it costs",
            """
            Here is a random MDP with $H$ layers. Its $K$ policies start as copies of one policy, and then
            each picks some of its actions anew.

            A coupled round takes one sample for each distinct state and action in play.
            The **expected disagreement** $D$ is the mean of that count.
            """,
            disagreement,
            (POLICIES, REDRAWN),
            ("paper", "addition"),
        ),
        Beat(
            "No policy can tell",
            r"""
            Follow one policy. In every layer it gets a fresh sample for its own state and action, whoever
            else uses it. So $n$ rounds give it $n$ independent episodes, and the union bound does not
            mind that policies depend on each other. Only the cost changes. If no episode ends early,

            $$
            H \;\le\; D \;\le\; KH .
            $$
            """,
            same_intervals,
            (ROUNDS,),
            settles=GUESS,
        ),
        Beat(
            "The cost is predictable",
            r"""
            A round's cost is random, but rounds are independent and none costs more than $KH$. The
            paper's Theorem 5 bounds the total and leaves its constants open. With ours, $n$ rounds take, with
            probability $1-\delta/3$, at most

            $$
            \tfrac32\, nD + \tfrac53\, KH \ln\tfrac{3}{\delta} \quad\text{samples.}
            $$

            Only the first term grows with $n$, and it has $D$ where separate episodes have $KH$.
            """,
            calls,
            (FEW_ROUNDS,),
            ("paper", "reconstruction"),
        ),
    ),
)
