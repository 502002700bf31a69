"""Figure 4: Theorem 11 against Theorem 12."""

import numpy as np

from mpe_core.lab.demonstrations.running import DELTA
from mpe_core.lab.numerals import numeral, percent
from mpe_core.lab.reach_cost import best_reach, episodes_per_round, given_reach
from mpe_core.methods.reach import Plan
from mpe_core.recording.episodes import run_episodes
from mpe_ui.charts import lines
from mpe_ui.lessons.frame.episode_costs import cost_bars, episode_cost, episode_run
from mpe_ui.lessons.frame.parts import Beat, Lesson, Prediction, Result, Slider
from mpe_ui.lessons.frame.pictures import chart, curve_and_points, drawn, found_states
from mpe_ui.lessons.frame.scenarios import exact, example
from mpe_ui.palette import method_look
from mpe_ui.rollouts.episodes import stages_of

FIGURE, HARD_STATE, DRAWN_POLICIES, ACCURACY = "figure-4", "s32", 4, 0.02
THEOREMS = {"reach": "Theorem 11", "reach-explore": "Theorem 12"}
REACH = {"reach": given_reach, "reach-explore": best_reach}
POLICIES = Slider("Policies, K", (2, 4, 8, 16, 32, 64), 4, tour=(16, 64))
GUIDES = Slider("The oracle follows", tuple(THEOREMS), "reach", THEOREMS.__getitem__, ("reach-explore",))
MANY_POLICIES = Slider("Policies, K", POLICIES.values, 64)
WANTED = Slider("Half-width, ε", (0.1, 0.05, 0.02, 0.01), 0.05, str, (0.01,))


def per_round(method: str, K: int) -> float:
    truth = exact(FIGURE, K=K)
    return episodes_per_round(truth, REACH[method](truth))


def measured_per_round(method: str, K: int) -> float:
    spent = episode_run(example(FIGURE, K=K), method, ACCURACY).phases["rounds"][0]
    return float(spent / Plan.of(exact(FIGURE, K=K).drawing, ACCURACY, DELTA).rounds)


def setting() -> Result:
    finding = (
        f"With {DRAWN_POLICIES} policies. Only π1 heads for s2′, and there it turns away from {HARD_STATE}."
    )
    return drawn(example(FIGURE, K=DRAWN_POLICIES), finding)


def rounds(K: int) -> Result:
    sizes, tried = POLICIES.values, POLICIES.up_to(K)
    series = []
    for method, name in THEOREMS.items():
        curve, points = [per_round(method, k) for k in sizes], [measured_per_round(method, k) for k in tried]
        series += curve_and_points(name, method_look(method), sizes, curve, points)
    given, learned = (numeral(measured_per_round(method, K), 2) for method in THEOREMS)
    finding = (
        f"With {K} policies a round has {numeral(exact(FIGURE, K=K).disagreement.total, 2)} samples. They "
        f"took {given} episodes under Theorem 11, and {learned} under Theorem 12."
    )
    return Result(
        chart(lines(series, "policies, K", "episodes in a round"), sizes), finding, example(FIGURE, K=K)
    )


def the_way(method: str) -> Result:
    scenario, truth = example(FIGURE, K=DRAWN_POLICIES), exact(FIGURE, K=DRAWN_POLICIES)
    learning = method == "reach-explore"
    run, target = run_episodes(truth, 0.05, explore=learning), truth.drawing.state_names.index(HARD_STATE)
    *_, stage = stages_of(run).values()
    # The run's own shares come from a few episodes. The slide argues from the exact ones.
    at = truth.drawing.pair_state
    shares = [
        run.route_occupancy(route)[at == state].sum() for state, route in enumerate(stage.guide.tolist())
    ]
    stage, share = stage._replace(share=np.array(shares)), shares[target]
    who = (
        "A learned policy (★) starts like π1, ends like the others,"
        if learning
        else "The best given policy waits for luck,"
    )
    finding = f"{who} and gets to {HARD_STATE} in {percent(share)} of its episodes."
    return Result(found_states(scenario, run, stage, target), finding, scenario)


def whole_cost(K: int, accuracy: float) -> Result:
    scenario, labels = example(FIGURE, K=K), {**THEOREMS, "monte-carlo": "Monte Carlo"}
    given, learned, plain = (episode_cost(scenario, method, accuracy) for method in labels)
    finding = (
        f"In all, Theorem 12 takes {numeral(learned)} episodes, Theorem 11 takes {numeral(given)}, and "
        f"Monte Carlo {numeral(plain)}."
    )
    return Result(chart(cost_bars(scenario, labels, accuracy)), finding, scenario)


GUESS = Prediction(
    "From 16 policies to 64, what happens to the episodes that a round takes?",
    {"They stay the same, like D": 1, "They triple": 3, "They grow 16 times": 16},
    lambda: per_round("reach", 64) / per_round("reach", 16),
)

LESSON = Lesson(
    7,
    "Figure 4: a hard state to reach",
    "Two policies each know half of the way to a state. Theorem 12 puts the halves together.",
    (
        Beat(
            "Is a small D enough?",
            r"""
            In Figure 4 the policies hardly disagree, whatever $K$ is. Only in one round of $K$ do they
            stray to $s_{32}$, where each has an action of its own.

            With a simulator that would be cheap. But we have episodes only, and Theorem 11's oracle must
            *walk* to $s_{32}$ for every sample, with one of the given policies.
            """,
            setting,
            origins=("paper", "reconstruction"),
            prediction=GUESS,
        ),
        Beat(
            "Two oracles",
            """
            Theorem 12's oracle first *learns* a good way to each state, from the actions that the policies
            play. The paper names an algorithm for that, and ours is built in its manner.

            The curves are exact for the best ways. Each point is one run, which had to find its own.
            """,
            rounds,
            (POLICIES,),
            ("paper", "reconstruction"),
        ),
        Beat(
            "Half of one policy, half of another",
            r"""
            If the oracle's policy gets to $s$ with probability $p(s)$, a round takes

            $$
            \mathbb{E}\sum_{\text{samples at } s} \frac{1}{p(s)} \quad\text{episodes.}
            $$

            At $s_{32}$ there is about one sample a round, on average. No given policy has $p$ above $1/K$
            there, so that sample costs $K$ episodes. A learned policy has $p = 1$.
            """,
            the_way,
            (GUIDES,),
            settles=GUESS,
        ),
        Beat(
            "The whole cost",
            r"""
            Learning is paid for in episodes too, but it is a small part of the cost. It removes the factor
            $K$ from the rounds, which grow as $1/\varepsilon^2$.

            It does nothing for the hold-out, which grows as $K/\varepsilon$. So plain Monte Carlo is
            ahead at all these settings, though less so as $\varepsilon$ shrinks.
            """,
            whole_cost,
            (MANY_POLICIES, WANTED),
            ("reconstruction",),
        ),
    ),
)
