"""The gallery: every example is a generator with parameters, named like `lemma-7:K=16,gap=0.1`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from mpe_core import limits
from mpe_core.errors import InputError, did_you_mean, quoted
from mpe_core.examples import figures, grids, stories
from mpe_core.examples.random_mdp import PARTS, random_mdp
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.numbers import parse_number


@dataclass(frozen=True)
class Parameter:
    """A parameter is a whole number if its default is one."""

    name: str
    default: float
    least: float
    greatest: float
    meaning: str
    choices: tuple[int, ...] = ()
    """The only values between the bounds that are allowed, if not all are."""

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    def checked(self, value: float) -> float:
        if not self.least <= value <= self.greatest or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(
                f"{self.name} must be {kind} from {self.least:,} to {self.greatest:,}, not {value:g}."
            )
        return int(value) if self.whole else value


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    summary: str
    generator: Callable[..., Scenario]
    parameters: tuple[Parameter, ...] = ()
    size: Callable[..., int] | None = None
    """About its policies × outcomes, from its parameters, for an example that can be large."""

    def values(self, given: Mapping[str, float]) -> dict[str, float]:
        """Every parameter's value, checked: the given one, in any letter case, or its default."""
        known = {parameter.name.lower(): parameter for parameter in self.parameters}
        values = {parameter.name: parameter.default for parameter in self.parameters}
        for name, value in given.items():
            if name.lower() not in known:
                offer = f"It takes {', '.join(values)}." if values else "It takes none."
                raise InputError(f"{self.name} has no parameter {quoted(name)}. {offer}")
            values[known[name.lower()].name] = known[name.lower()].checked(value)
        return values

    def spec(self, **given: float) -> str:
        """The name with every parameter, as the commands take it."""
        listed = ",".join(f"{name}={value}" for name, value in self.values(given).items())
        return f"{self.name}:{listed}" if listed else self.name

    def build(self, **given: float) -> Scenario:
        """The scenario. Its `example` records where it came from."""
        scenario = self.generator(**self.values(given))
        return replace(scenario, title=self.title, description=self.summary, example=self.spec(**given))


def _policies(default: int, least: int = 1) -> Parameter:
    return Parameter("K", default, least, limits.POLICIES, "number of policies")


_GAP = Parameter("gap", 0.1, -0.5, 0.5, "how far the biased coins are from fair")
_POWERS_OF_TWO = tuple(2**n for n in range(2, limits.POLICIES.bit_length()))
_SEED = Parameter("seed", 0, 0, 2**32 - 1, "which random variant")

EXAMPLES = {
    example.name: example
    for example in (
        Example(
            "recommender",
            "A/B test of a recommender",
            "Four versions of a shop treat most visitors alike, so most samples can serve all four.",
            stories.recommender,
        ),
        Example(
            "funnel",
            "Five variants of a funnel",
            "Three landing pages and a coupon. Which variant is best depends on who visits: try What if.",
            stories.funnel,
            (
                Parameter("phones", 0.5, 0.0, 1.0, "share of visitors who are on a phone"),
                Parameter("discount", 0.2, 0.0, 1.0, "share of the price that the coupon takes off"),
            ),
        ),
        Example(
            "lemma-7",
            "Lemma 7: the odd one out",
            "One policy goes its own way. The uniform mixture starves it of samples; coupling does not.",
            figures.lemma_7,
            (_policies(16, 2), _GAP),
        ),
        Example(
            "lemma-8",
            "Lemma 8: where coupling loses",
            "Rarely, a crowd of policies reaches the last state together, and each needs its own sample.",
            figures.lemma_8,
            (Parameter("K", 64, 4, limits.POLICIES, "number of policies, a power of two", _POWERS_OF_TWO),),
        ),
        Example(
            "figure-1",
            "Figure 1: the price of bonuses",
            "One policy and many equal states. Per-state bonuses put a wide interval on a good estimate.",
            figures.figure_1,
            (Parameter("S", 64, 1, limits.STATES - 3, "number of middle states"),),
        ),
        Example(
            "figure-4",
            "Figure 4: a state that is hard to reach",
            "No given policy gets to s32 often, although a mix of two of them would get there every time.",
            figures.figure_4,
            (_policies(16, 2), _GAP),
        ),
        Example(
            "frozen-lake",
            "FrozenLake",
            "A careful walk across slippery ice, and variations of it. State 6@3 is cell 6 at step 3.",
            grids.frozen_lake,
            (_policies(8), Parameter("H", 20, 7, limits.LAYERS, "number of steps"), _SEED),
            lambda K, H, **_: (K + 8) * H * 132,
        ),
        Example(
            "frozen-lake-8x8",
            "FrozenLake 8×8",
            "The large lake, where the walk is long and one slip can part two policies for good.",
            grids.large_lake,
            (_policies(4), Parameter("H", 30, 16, limits.LAYERS, "number of steps"), _SEED),
            lambda K, H, **_: (K + 8) * (H - 6) * 636,
        ),
        Example(
            "cliff",
            "The cliff",
            "Sutton and Barto's cliff: a safe path, a daring one along the edge, and three between.",
            grids.cliff,
            (
                Parameter("slip", 0.05, 0.0, 1.0, "probability that a move goes sideways"),
                Parameter("H", 24, 17, limits.LAYERS, "number of steps"),
            ),
            lambda H, **_: 13 * (H - 6) * 444,
        ),
        Example(
            "near-twins",
            "Near twins",
            "Couriers who differ only in a rare storm. Shared luck tells them apart early.",
            stories.near_twins,
            (_policies(4, 2), Parameter("rare", 0.04, 0.0, 1.0, "probability of a storm")),
        ),
        Example(
            "strangers",
            "Nothing in common",
            "Each policy has a door and a room of its own, so there is nothing to share.",
            stories.strangers,
            (_policies(4),),
        ),
        Example(
            "lottery",
            "A lottery ticket",
            "A sure loss, a rare prize and a policy that tosses a coin: a hard case for intervals.",
            stories.lottery,
            (Parameter("chance", 0.01, 0.0, 1.0, "probability of the jackpot"),),
        ),
        Example(
            "random",
            "A random MDP",
            "Random arrows and rewards, with policies that are variations of one another.",
            random_mdp,
            (
                _policies(4),
                Parameter("H", 4, 1, limits.LAYERS, "number of layers"),
                Parameter("width", 3, 1, limits.STATES, "states in a layer"),
                Parameter("actions", 2, 1, 1_000, "actions in a state"),
                Parameter("branching", 2, 1, PARTS, "outcomes of an action"),
                Parameter("redraw", 0.6, 0.0, 1.0, "share of actions that each policy redraws"),
                _SEED,
            ),
            lambda K, H, width, actions, branching, **_: (K + 8) * H * width * actions * branching,
        ),
    )
}


def parse_spec(spec: str) -> tuple[Example, dict[str, float]]:
    """The example and the parameter values that `name:key=value,...` asks for."""
    name, _, listed = (part.strip() for part in spec.partition(":"))
    if name.lower() not in EXAMPLES:
        hint = did_you_mean(name, EXAMPLES) or f" The examples are {', '.join(EXAMPLES)}."
        raise InputError(f"There is no example {quoted(name)}.{hint}")
    example = EXAMPLES[name.lower()]
    given: dict[str, float] = {}
    for item in filter(str.strip, listed.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"{quoted(item)} is not of the form name=value, as in {example.spec()}.")
        if key.lower() in map(str.lower, given):
            raise InputError(f"The parameter {quoted(key)} is given twice.")
        try:
            given[key] = parse_number(value)
        except InputError as error:
            raise InputError(f"Parameter {quoted(key)}: {error}") from None
    return example, example.values(given)


def build_example(spec: str) -> Scenario:
    """The example that `spec` names. It never reads a file, so pages can pass it their address."""
    example, values = parse_spec(spec)
    return example.build(**values)
