"""The exercises that ask for a drawing, each with one drawing that will do.

A question is plain text, since it travels in the student's scenario. Hints and workings are Markdown.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from mpe_core.examples.figures import coin, numbered, straight
from mpe_core.examples.stories import near_twins, strangers
from mpe_core.exercises.assignment import locks
from mpe_core.exercises.conditions import Condition
from mpe_core.exercises.measures import MEASURES
from mpe_core.exercises.question import WORKED, ConstructionGoal, Part, Question, attach
from mpe_core.lab.numerals import numeral
from mpe_core.scenario.document import Layer, Outcome, Scenario, ending
from mpe_core.truth import truth_of

_TWO_DOORS = Scenario(
    (
        {"start": {"a": coin("win", "lose", 0.6), "b": coin("win", "lose", 0.4)}},
        {"win": ending(1), "lose": ending()},
    ),
    numbered([{"start": "a"}, {"start": "b"}]),
)
_NO_COINS = Condition("stochastic-policies", "=", 0)
# These rule out equal policies, sure returns, and differences or risks too slight to matter.
_TELLING = (Condition("value-gap", ">=", 0.02), Condition("return-spread", ">=", 0.1))


@dataclass(frozen=True)
class Construction:
    """`explanation` may name a measure in braces, which stands for its value in the solution."""

    name: str
    title: str
    lesson: str
    question: str
    conditions: tuple[Condition, ...]
    hints: tuple[str, ...]
    solve: Callable[[], Scenario]
    explanation: str
    given: Scenario = _TWO_DOORS
    locked: tuple[Part, ...] = ()

    @cached_property
    def goal(self) -> ConstructionGoal:
        return ConstructionGoal((*self.conditions, *_TELLING), locked=locks(self.given, *self.locked))

    @cached_property
    def start(self) -> Scenario:
        return attach(replace(self.given, title=self.title), Question(self.question, self.goal))

    @cached_property
    def solution(self) -> Scenario:
        return replace(self.solve(), title=f"An answer to “{self.title}”", exercise={WORKED: True})

    @cached_property
    def working(self) -> str:
        truth = truth_of(self.solution)
        return self.explanation.format_map({name: numeral(m.of(truth), 4) for name, m in MEASURES.items()})


def _pays(chance: float) -> tuple[Outcome, ...]:
    return Outcome(None, chance, 1), Outcome(None, round(1 - chance, 12))


def _three_roads(first: str, second: str) -> Scenario:
    """Each policy is given by its actions in the west, the middle and the east."""
    roads = {"west": 0.25, "middle": 0.3, "east": 0.45}
    layers: tuple[Layer, ...] = (
        {"start": {"go": tuple(Outcome(road, chance) for road, chance in roads.items())}},
        {road: {"up": straight("hill"), "down": straight("vale")} for road in roads},
        {"hill": ending(1), "vale": ending()},
    )
    return Scenario(
        layers, numbered([dict(zip(roads, plan.split(), strict=True)) for plan in (first, second)])
    )


def _own_ways_to_one_wheel() -> Scenario:
    names = "abcd"
    layers: tuple[Layer, ...] = (
        {"start": {name: (Outcome("hall", reward=k / 10),) for k, name in enumerate(names)}},
        {"hall": {name: straight("wheel") for name in names}},
        {"wheel": {"spin": _pays(0.5)}},
    )
    return Scenario(layers, numbered([{"start": name, "hall": name} for name in names]))


def _loner_and_crowd() -> Scenario:
    prizes = {name: (Outcome(None, reward=k / 4),) for k, name in enumerate("abcde")}
    layers: tuple[Layer, ...] = (
        {"start": {"alone": straight("odd"), "along": coin("rare", "usual", 0.1)}},
        {"odd": {"toss": _pays(0.6)}, "rare": prizes, "usual": {"toss": _pays(0.5)}},
    )
    return Scenario(layers, numbered([{"start": "alone"}, *({"start": "along", "rare": a} for a in prizes)]))


def _turns_in_a_corridor() -> Scenario:
    gates = {f"gate {k}": chance for k, chance in enumerate((0.22, 0.24, 0.26, 0.28), 1)}
    corridor = [f"c{h}" for h in range(1, 8)]
    layers: tuple[Layer, ...] = (
        {"start": {"go": tuple(Outcome(gate, chance) for gate, chance in gates.items())}},
        {gate: {"on": straight("c1"), "stop": (Outcome(None),)} for gate in gates},
        *({here: {"go": straight(there)}} for here, there in pairwise(corridor)),
        {corridor[-1]: ending(1)},
    )
    return Scenario(
        layers, numbered([{gate: "on" if gate == own else "stop" for gate in gates} for own in gates])
    )


NOTHING_SHARED = Construction(
    "nothing-shared",
    "Nothing to share",
    "coupling",
    "Draw three policies, with episodes of two steps or more, for which coupling saves nothing at all.",
    (
        Condition("disagreement", "=", 1, "separate-steps"),
        Condition("distinct-policies", ">=", 3),
        Condition("episode-length", ">=", 2),
    ),
    (
        "A sample is shared as soon as two policies play one action in one state, even the last.",
        "Give each policy a room.",
    ),
    lambda: strangers(3),
    "Each policy has its own door and its own room, so no two ever play the same pair. Then $D = "
    "{disagreement}$, and separate episodes cost {separate-steps} as well.",
)
FOUR_POLICIES = Construction(
    "four-policies",
    "Four policies with D below 5",
    "coupling",
    "Draw four distinct policies, with episodes of three steps or more, whose disagreement D is below 5.",
    (
        Condition("disagreement", "<", 5),
        Condition("distinct-policies", ">=", 4),
        Condition("episode-length", ">=", 3),
    ),
    (
        "Three layers cost three samples at the least. That leaves under two to spare.",
        "Let the policies differ only in a state that is seldom reached.",
    ),
    lambda: near_twins(4, 0.2),
    "The policies agree on a clear day, and part only in a storm. So $D = {disagreement}$, where separate "
    "episodes cost {separate-steps}. What counts is how often policies differ, not how many there are.",
)
STARVE_THE_MIXTURE = Construction(
    "starve-the-mixture",
    "Starve the mixture",
    "lemma-7",
    "Lemma 7 uses many copies of one policy. Do without copies: make the mixture’s worst squared error at "
    "least twice that of coupling, at equal cost.",
    (Condition("mixture-error", ">=", 2, "coupled-error"),),
    (
        "Keep one loner, with a coin of its own, and a crowd.",
        "Let the crowd differ in a rare state, so that D stays small.",
    ),
    _loner_and_crowd,
    "The loner gets one episode in {policies} from the mixture. The others differ only in a rare state, so a "
    "coupled round, which always serves the loner, costs just $D = {disagreement}$. Samples × squared error "
    "is {mixture-error} for the mixture and {coupled-error} for coupling.",
)
OUT_OF_STEP = Construction(
    "out-of-step",
    "Two policies out of step",
    "lemma-8",
    "Leave the MDP as it is. Choose the two policies so that D is at least 1.2 times Σmax.",
    (Condition("disagreement", ">=", 1.2, "max-occupancy-sum"), Condition("policies", "=", 2), _NO_COINS),
    (
        "D exceeds Σmax where two policies play the same pair, but in different rounds.",
        "Make them end in different states in every round, and yet at the hill about equally often.",
    ),
    lambda: _three_roads("up up down", "down down up"),
    "The two always choose differently, so they always end apart and $D = {disagreement}$. Yet their "
    "values, which are their chances of the hill, are {best-value} and {worst-value}. So nearly every sample "
    "in the last layer could serve both, and $\\Sigma_{{\\max}} = {max-occupancy-sum}$.",
    _three_roads("up up down", "up down down"),
    ("mdp",),
)
ROUND_ROBIN_WINS = Construction(
    "round-robin-wins",
    "Make round-robin beat coupling",
    "lemma-8",
    "With four deterministic policies or fewer, make coupling need at least 1.5 times the samples of "
    "round-robin for the same accuracy.",
    (Condition("coupled-steps", ">=", 1.5, "round-robin-steps"), Condition("policies", "<=", 4), _NO_COINS),
    (
        "Round-robin is at its best if all the luck lies in a state that every policy passes.",
        "Coupling is at its worst if the policies take steps of their own on the way there.",
    ),
    _own_ways_to_one_wheel,
    "All the luck is in the wheel. Round-robin gets a spin for every {layers} samples, and each spin serves "
    "all policies. Coupling gets one for every $D = {disagreement}$. So they need {round-robin-steps} and "
    "{coupled-steps} samples.",
)
TWICE_THE_BOUND = Construction(
    "twice-the-bound",
    "D above twice Σmax",
    "lemma-8",
    "A harder one. With six policies or fewer, make D more than twice Σmax.",
    (Condition("disagreement", ">", 2, "max-occupancy-sum"), Condition("policies", "<=", 6)),
    (
        "Two policies cannot do it. Look for a state that is occupied in every round, but seldom by any one "
        "policy.",
        "Let a die pick the one policy that goes on. Then make the way on long.",
    ),
    _turns_in_a_corridor,
    "The die lets one policy into the corridor in every round, so each state there adds 1 to $D$. No one "
    "policy is there with a probability above {best-value}, and that is all that $\\Sigma_{{\\max}}$ "
    "counts. So $D = {disagreement}$ and $\\Sigma_{{\\max}} = {max-occupancy-sum}$.",
)
