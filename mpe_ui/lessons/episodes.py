"""Section 5: coupling without a simulator, its bias, and what it really costs."""

from functools import cache

import numpy as np

from mpe_core.lab.demonstrations.giving_up import limited_reach
from mpe_core.lab.demonstrations.running import DELTA
from mpe_core.lab.exhibits import rare_roads
from mpe_core.lab.numerals import counted, numeral, percent, times
from mpe_core.lab.reach_cost import break_even, over_monte_carlo
from mpe_core.recording.episodes import EpisodesRun, run_episodes
from mpe_core.truth import truth_of
from mpe_ui.charts import Line, lines, mark_level
from mpe_ui.lessons.frame.episode_costs import cost_bars, episode_cost
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, drawn, found_states, run_rows
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import method_look
from mpe_ui.rollouts.episodes import stages_of

ACCURACY, STATES, RUNS = 0.1, 64, 6
LABELS = {"reach": "the paper's pipeline", "monte-carlo": "Monte Carlo", "replay": "replay (ours)"}
PHASE = Slider("Episodes of each policy", (32, 64, 128, 256, 512), 32, tour=(64, 256, 512))
TRIES = Slider("The oracle gives up after", (16, 64, 256, 1024), 1024, "{:,} tries".format, (64,))
POLICIES = Slider("Policies, K", (4, 16, 64, 256), 16)
WANTED = Slider("Half-width, ε", (0.2, 0.1, 0.05, 0.02, 0.01, 0.005), ACCURACY, str, (0.01,))
MANY_POLICIES = Slider("Policies, K", POLICIES.values, 16, tour=(256,))


def overhead(K: int, accuracy: float, method: str = "reach") -> float:
    scenario = example("lemma-7", K=K)
    return episode_cost(scenario, method, accuracy) / episode_cost(scenario, "monte-carlo", accuracy)


def against(ratio: float) -> str:
    return f"{times(ratio)} as many" if ratio >= 1 else f"{percent(ratio, 2)} as many"


def setting() -> Result:
    return drawn(
        example("lemma-7", K=16), "Figure 2 again, with 16 policies. This time every run starts at s1."
    )


@cache
def search() -> EpisodesRun:
    return run_episodes(truth_of(rare_roads()), ACCURACY)


def finding_states(episodes: int) -> Result:
    scenario, run, stages = rare_roads(), search(), stages_of(search())
    phases = run.found.phases
    number = min(episodes.bit_length(), len(phases))
    phase, allowed = phases[number - 1], int(run.found.allowed_escapes)
    verdict = "so this G will do" if number == len(phases) else "so double the episodes"
    finding = (
        f"G has {(phase.guide >= 0).sum()} of {len(phase.guide)} states. Of a policy's "
        f"{run.found.held_out:,} held-out episodes, {phase.escapes:,} leave it. "
        f"The limit is {allowed}, {verdict}."
    )
    return Result(found_states(scenario, run, stages[f"phase {number}"]), finding, scenario)


def giving_up(tries: int) -> Result:
    truth = exact("figure-1", S=STATES)
    printed, ours = (limited_reach(truth, ACCURACY, tries, RUNS, printed=flag) for flag in (True, False))
    figure = run_rows(
        [
            ("as printed (not proven)", printed, method_look("monte-carlo:paper")),
            ("scored twice", ours, method_look("reach")),
        ]
    )
    finding = (
        f"As printed, the mean estimate is {numeral(printed.estimates.mean(), 2)}, and "
        f"{printed.coverage * RUNS:.0f} of {RUNS} intervals hold. Scored twice, {ours.coverage * RUNS:.0f} "
        f"of {RUNS} hold, at ± {numeral(ours.widest, 2)}."
    )
    return Result(chart(figure), finding, example("figure-1", S=STATES))


def real_cost(K: int, accuracy: float) -> Result:
    scenario = example("lemma-7", K=K)
    finding = (
        f"The paper's pipeline takes {against(overhead(K, accuracy))} episodes as Monte Carlo here. "
        f"Replay takes {against(overhead(K, accuracy, 'replay'))}."
    )
    return Result(chart(cost_bars(scenario, LABELS, accuracy)), finding, scenario)


def paying_off(K: int) -> Result:
    truth, accuracies = exact("lemma-7", K=K), np.geomspace(2e-4, 0.2, 30).tolist()
    look = method_look("reach")
    series = [
        Line(
            "hold-out and rounds",
            accuracies,
            [over_monte_carlo(truth, e, DELTA) for e in accuracies],
            look,
            "lines",
        ),
        Line("measured in all", WANTED.values, [overhead(K, e) for e in WANTED.values], look, "markers"),
    ]
    figure = lines(series, "half-width, ε", "episodes, over Monte Carlo's")
    even = break_even(truth, DELTA)
    verdict = f"breaks even at ε = {numeral(even, 2)}" if even else "never breaks even"
    finding = f"With {counted(K, 'policy', 'policies')}, the pipeline {verdict}."
    return Result(chart(mark_level(figure, "y", 1, "break-even")), finding, example("lemma-7", K=K))


GUESS = Prediction(
    f"For ε = {ACCURACY}, does this take fewer episodes than plain Monte Carlo?",
    {"Far fewer": 1 / 8, "About as many": 1, "Far more": 8},
    lambda: overhead(16, ACCURACY),
)

LESSON = Lesson(
    6,
    "Without a simulator",
    "Real systems only run whole episodes. The paper builds a simulator out of them. What does that cost?",
    (
        Beat(
            "What if you cannot jump to a state?",
            """
            A real shop cannot summon a bored visitor. It can only start an episode and see where it goes.

            The paper builds an **oracle** from episodes. To get a sample in state $s$, it runs a policy
            that often gets there, and starts again until it does. Then coupling goes on as before.
            """,
            setting,
            prediction=GUESS,
        ),
        Beat(
            "First, find the way to each state",
            """
            Algorithm 4 runs every policy, and keeps the states that it has seen often. They form the set
            $G$, and each remembers the policy that came most, and how often. Dashed states are still
            outside.

            Some episodes were **held out** at the start, to test $G$. While too many of them leave it, the
            search doubles.
            """,
            finding_states,
            (PHASE,),
            ("paper", "reconstruction"),
        ),
        Beat(
            "Giving up biases the estimate",
            rf"""
            The oracle gives up outside $G$, or after $c_{{\max}}$ tries. That path then earns nothing more.
            This is Figure 1 with {STATES} states, each hard to hit.

            We score such a path twice: $L$ with the worst that could follow, and $U$ with the best. With
            the sampling error $t$, the interval $[\bar L - t,\; \bar U + t]$ holds however often the oracle
            gives up.
            """,
            giving_up,
            (TRIES,),
            ("paper", "addition"),
        ),
        Beat(
            "The real cost",
            """
            Back to Figure 2, where coupling is at its best. All three methods prove the same half-width,
            with constants that we chose to make the proof go through.

            In **replay**, each policy has unfinished episodes that wait at a state and action. Real
            episodes are steered there, and each sample moves one on for every policy at once. Here most of
            its gain comes from counting equal policies once.
            """,
            real_cost,
            (POLICIES, WANTED),
            ("reconstruction", "addition"),
        ),
        Beat(
            "It pays when ε is small",
            r"""
            The hold-out is paid for each policy, but it grows more slowly as $\varepsilon$ shrinks. On
            Figure 2, up to constants and logarithms,

            $$
            \text{pipeline: } \frac{K}{\varepsilon} + \frac{1}{\varepsilon^2}, \qquad
            \text{Monte Carlo: } \frac{K}{\varepsilon^2} .
            $$

            So Theorem 11 does win in the end, given enough policies. The constants decide when.
            """,
            paying_off,
            (MANY_POLICIES,),
            ("paper", "reconstruction"),
            settles=GUESS,
        ),
    ),
)
