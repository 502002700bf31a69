"""Scenarios that are built for one lesson, or to test one statement of the paper."""

from dataclasses import replace

from mpe_core.examples.figures import coin, figure_4, lemma_8, numbered, straight
from mpe_core.scenario.document import Layer, Outcome, Scenario, ending


def courier() -> Scenario:
    """One policy, whose return is 1 with probability 0.68 and otherwise 0."""
    layers: tuple[Layer, ...] = (
        {"depot": {"leave": coin("dry", "rain", 0.7)}},
        {"dry": {"ride": coin("on time", "late", 0.8)}, "rain": {"ride": coin("on time", "late", 0.4)}},
        {"on time": ending(1), "late": ending()},
    )
    return Scenario(layers, {"courier": {}}, "A courier")


def machine(H: int) -> Scenario:
    """Two states that can recur, unrolled into H layers. A day on which the machine runs through pays 1."""
    layers: list[Layer] = []
    for h in range(1, H + 1):
        good, broken = (None, None) if h == H else (f"good {h + 1}", f"broken {h + 1}")
        layer = {f"good {h}": {"run": (Outcome(good, 0.8, 1), Outcome(broken, 0.2))}}
        layers.append(layer | ({f"broken {h}": {"mend": (Outcome(good),)}} if h > 1 else {}))
    return Scenario(tuple(layers), {"owner": {}}, "A machine")


def private_doors(K: int, H: int) -> Scenario:
    """The counterexample to the printed round-robin bound. N × squared error is K(H − 1)²/4.

    All the luck is in a policy's own first action, and none is in the H − 1 layers that all policies share.
    """
    doors = [f"door {k}" for k in range(1, K + 1)]
    layers: list[Layer] = [{"start": {door: coin("rich 2", "poor 2") for door in doors}}]
    for h in range(2, H + 1):
        rich, poor = (None, None) if h == H else (f"rich {h + 1}", f"poor {h + 1}")
        layers.append(
            {f"rich {h}": {"go": (Outcome(rich, reward=1),)}, f"poor {h}": {"go": (Outcome(poor),)}}
        )
    return Scenario(
        tuple(layers),
        numbered([{"start": door} for door in doors]),
        "Private doors",
        "Each policy's own first action is a coin into a shared paying chain or a shared empty one.",
    )


def rare_roads() -> Scenario:
    """States of very different occupancy, which Algorithm 4 finds one phase after another."""
    layers: tuple[Layer, ...] = (
        {"home": {"north": coin("cave", "hill", 0.15), "south": coin("hill", "lake", 0.4)}},
        {
            "cave": {"go": coin("mine", "peak", 0.3)},
            "hill": {"go": coin("peak", "inn", 0.3)},
            "lake": {"go": straight("inn")},
        },
        {"mine": ending(1), "peak": ending(1), "inn": ending()},
    )
    return Scenario(layers, {"north": {"home": "north"}, "south": {"home": "south"}}, "Rare roads")


def lemma_8_with_coins(K: int) -> Scenario:
    """Figure 3 with other rewards: the rails pay nothing, and each action at s̄ pays its mean as a coin."""
    graded = lemma_8(K)
    *before, last = graded.layers
    unpaid: Layer = {state: ending() for state in last}
    coins = {
        action: (Outcome(None, paid.reward, 1), Outcome(None, 1 - paid.reward))
        for action, (paid,) in last["s̄"].items()
    }
    return replace(graded, layers=(*before, {**unpaid, "s̄": coins}), title="Lemma 8, where only s̄ pays")


def figure_4_as_printed(K: int, gap: float) -> Scenario:
    """Figure 4 with 1 − 1/K on both branches of a2. Unless K = 2, it is an unfinished drawing."""
    corrected = figure_4(K, gap)
    often = corrected.actions_of("s1")["a2"][0].p
    start = {"s1": {"a1": straight("s2′"), "a2": (Outcome("s2", often), Outcome("s2′", often))}}
    return replace(corrected, layers=(start, *corrected.layers[1:]), title="Figure 4 as printed")
