"""Beyond the paper: the same guarantee from fewer samples, and which policy is best."""

from functools import cache

import numpy as np

from mpe_core.lab.ablation import Ablation, ablation
from mpe_core.lab.comparison import compare
from mpe_core.lab.demonstrations.running import run_rounds
from mpe_core.lab.numerals import numeral, percent, times
from mpe_core.lab.ranking import Ranking, rank
from mpe_core.scenario.document import Scenario
from mpe_core.truth import truth_of
from mpe_ui.charts import Bar, Line, bars, lines
from mpe_ui.charts.results.ranking import differences_chart, pairing_chart
from mpe_ui.charts.results.savings import ablation_chart
from mpe_ui.compare.sentences.ranking import ranking_verdict
from mpe_ui.lessons.frame.parts import Lesson, Prediction, Result, Slider, addition
from mpe_ui.lessons.frame.pictures import chart, drawn
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import method_look

LAKE = "FrozenLake"
SCENARIOS = {LAKE: "frozen-lake", "Lemma 7": "lemma-7", "strangers": "strangers"}
ACCURACY, TOLERANCE, RACES = 0.01, 0.004, 3
SCENARIO = Slider("Scenario", tuple(SCENARIOS), LAKE, str, ("strangers",))
WANTED = Slider("Half-width, ε", (0.1, 0.05, 0.02, ACCURACY), ACCURACY, str)
JACKPOT = Slider("Chance of the jackpot", (0.5, 0.1, 0.01, 0.001), 0.01, percent, (0.5,))
METHOD = Slider("Method", ("pooled", "lean"), "pooled", str, ("lean",))
CLOSENESS = Slider("Good enough if within, ε", (0.05, 0.02, 0.01, TOLERANCE, 0.002), 0.02, str, (TOLERANCE,))
STORMS = Slider("Chance of a storm", (0.01, 0.04, 0.2, 0.5, 1.0), 0.04, percent, (1.0,))


@cache
def savings(name: str, accuracy: float) -> Ablation:
    return ablation(example(SCENARIOS[name]), accuracy=accuracy)


def gain_over_coupling(name: str, accuracy: float) -> float:
    steps = {stage.change.method: stage.steps for stage in savings(name, accuracy).stages}
    return steps["coupled"] / steps["lean"]


def so_far() -> Result:
    scenario, stages = example(SCENARIOS[LAKE]), savings(LAKE, ACCURACY).stages[1:3]
    rows = [
        Bar(f"{stage.change.method}: {numeral(stage.steps)}", stage.steps, method_look(stage.change.method))
        for stage in stages
    ]
    finding = (
        f"{len(scenario.policies)} policies on FrozenLake, each to within ± {ACCURACY}. "
        f"Coupling is {times(stages[0].steps / stages[1].steps)} cheaper than Monte Carlo."
    )
    return Result(chart(bars(rows, "samples")), finding, scenario)


def one_at_a_time(name: str, accuracy: float) -> Result:
    figure, told, _ = ablation_chart(savings(name, accuracy))
    finding = f"{told} That is {percent(1 / gain_over_coupling(name, accuracy), 2)} of what coupling needs."
    return Result(chart(figure), finding, example(SCENARIOS[name]))


def betting(chance: float) -> Result:
    truth, rounds = exact("lottery", chance=chance), (100, 1_000, 10_000, 100_000, 1_000_000)
    series = [
        Line(name, rounds, [run_rounds(truth, key, n).half_width[0, 0] for n in rounds], method_look(key))
        for name, key in (("Hoeffding", "monte-carlo"), ("betting", "monte-carlo:betting"))
    ]
    low, high = truth.drawing.low[0], truth.drawing.high[0]
    finding = (
        f"A ticket returns {numeral(high)} with chance {percent(chance)}, and else {numeral(low)}. After "
        f"{rounds[-2]:,} tickets, "
        f"Hoeffding says ± {numeral(series[0].y[-2], 2)} and betting says ± {numeral(series[1].y[-2], 2)}."
    )
    return Result(
        chart(lines(series, "episodes", "half-width, scaled back to returns")),
        finding,
        example("lottery", chance=chance),
    )


def where_samples_go(method: str) -> Result:
    scenario = example("lemma-7", K=4)
    runs = compare(scenario, accuracy=ACCURACY, methods=method).methods[method]
    at_coins = runs.draws[np.diff(runs.truth.drawing.first_outcome) > 1].sum() / runs.cost[0]
    finding = (
        f"On Figure 2, {method} takes {numeral(runs.cost[0])} samples for ± {ACCURACY}, and "
        f"{percent(at_coins, 2)} of them go to the two coins. Thick arrows get more."
    )
    return drawn(scenario, finding, heat=runs.draws, colour=method_look(method).colour)


def couriers(storm: float = STORMS.start) -> Scenario:
    return example("near-twins", K=3, rare=storm)


@cache
def races(method: str, storm: float, tolerance: float = TOLERANCE) -> Ranking:
    return rank(couriers(storm), accuracy=tolerance, method=method, runs=RACES)


def twins() -> Result:
    values = truth_of(couriers()).values
    finding = (
        f"The worst courier is on time on {percent(values.min())} of days, and the best on "
        f"{percent(values.max())}."
    )
    return drawn(couriers(), finding)


def differences(tolerance: float) -> Result:
    result = races("coupled", STORMS.start, tolerance)
    finding = f"After {numeral(result.runs[0].cost)} samples: {ranking_verdict(result).claim}."
    return Result(chart(differences_chart(result).figure), finding, couriers())


def pairing(storm: float) -> Result:
    figure, finding, _ = pairing_chart(races("coupled", storm), races("monte-carlo", storm))
    return Result(chart(figure), finding, couriers(storm))


FEWER = Prediction(
    "With the same guarantee, what share of coupling's samples is really needed here?",
    {"Nearly all": 1, "About half": 1 / 2, "A third or less": 1 / 4},
    lambda: 1 / gain_over_coupling(LAKE, ACCURACY),
)
BEST = Prediction(
    "To name the best courier, how much cheaper are coupled rounds than separate episodes?",
    {"No cheaper": 1, "3 times, as there are 3 couriers": 3, "Over 10 times": 30},
    lambda: races("monte-carlo", STORMS.start).mean_cost / races("coupled", STORMS.start).mean_cost,
)

LESSON = Lesson(
    9,
    "Fewer samples, and which is best",
    "Beyond the paper: how far the cost can fall, and why naming the best policy is easier than measuring "
    "all.",
    (
        addition(
            "Is coupling the end of the road?",
            """
            The paper measures success in samples, and coupling saves those that policies would repeat
            within a round. But it still forgets old samples, plans for the worst variance, and pays for
            samples that can tell it nothing.

            Everything in this lesson is our addition, and every interval in it is proven.
            """,
            so_far,
            prediction=FEWER,
        ),
        addition(
            "Where the savings come from",
            """
            Every row gives the same guarantee, and changes one thing from the row above. The last row is
            the method `lean`, which has all the savings.

            Try the strangers too. They share nothing and their returns are like fair coins, so most of the
            changes gain nothing there.
            """,
            one_at_a_time,
            (SCENARIO, WANTED),
        ),
        addition(
            "Bet against a wrong mean",
            r"""
            Rescale each return to $x_i \in [0,1]$. To test a mean $m$, stake a share $\lambda$ of your
            wealth:

            $$
            W_n = \prod_{i \le n} \Bigl(1 + \lambda\,\frac{x_i - m}{m}\Bigr).
            $$

            If $m$ is true the game is fair, and $W_n$ *ever* reaches $1/\alpha$ with probability at most
            $\alpha$. So drop each $m$ that made you rich, and stop when you like. Steady returns gain most.
            On a fair coin, betting is a little wider.
            """,
            betting,
            (JACKPOT,),
            settles=FEWER,
        ),
        addition(
            "Sample only where there is something to learn",
            """
            A method knows the arrows and the rewards. Only the probabilities are hidden.

            So an action with one outcome needs no sample, and neither does one after which the return is
            settled. Equal policies need one interval between them. `lean` leaves out all of these. For a
            fine accuracy it also runs a small pilot, and then samples most where the outcome matters most.
            """,
            where_samples_go,
            (METHOD,),
        ),
        addition(
            "Which policy is best?",
            """
            Often that is the real question behind $K$ intervals.

            These couriers all take the motorway on a clear day. They differ only in a rare storm, so their
            values are close, and their own intervals would overlap for a long time.
            """,
            twins,
            prediction=BEST,
        ),
        addition(
            "Put the interval on the difference",
            r"""
            In a coupled round, all couriers meet the same weather and the same traffic. So we bet on their
            *differences*, round by round.

            A policy leaves the race once another is shown to be better. The race ends when one is shown to
            be within $\varepsilon$ of all that are left. A label such as #2–3 gives the places that are
            still open to a policy.
            """,
            differences,
            (CLOSENESS,),
        ),
        addition(
            "Shared luck cancels",
            r"""
            For the returns $X$ and $Y$ of two policies in one round,

            $$
            \mathrm{Var}(X - Y) = \mathrm{Var}\,X + \mathrm{Var}\,Y - 2\,\mathrm{Cov}(X, Y).
            $$

            On a clear day $X = Y$, so only storms add noise. If it always storms, nothing cancels, and only
            some samples are saved. Pooled episodes do not come in independent pairs, so `pooled` and `lean`
            cannot do this.
            """,
            pairing,
            (STORMS,),
            settles=BEST,
        ),
    ),
)
