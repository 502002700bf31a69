"""The exercises that ask for a number. Each function poses one variant. Texts are Markdown with formulas."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from math import log
from random import Random

from mpe_core.examples import EXAMPLES
from mpe_core.examples.figures import coin, numbered, straight
from mpe_core.exercises.marking import Key
from mpe_core.intervals.empirical import EmpiricalModel, bonus
from mpe_core.intervals.returns import HOEFFDING
from mpe_core.lab import theory
from mpe_core.lab.exhibits import private_doors
from mpe_core.lab.numerals import listed, numeral
from mpe_core.lab.reach_cost import best_reach, given_reach
from mpe_core.methods.mean_return import planned_rounds
from mpe_core.model import passes
from mpe_core.scenario.document import Layer, Scenario, ending
from mpe_core.truth import Truth, truth_of

show = partial(numeral, digits=4)


@dataclass(frozen=True)
class Variant:
    scenario: Scenario
    question: str
    key: Key
    hints: tuple[str, ...]
    working: str


@dataclass(frozen=True)
class Calculation:
    """`lesson` is the address of the lesson that prepares for it."""

    name: str
    title: str
    lesson: str
    pose: Callable[[Random], Variant]

    def variant(self, seed: int) -> Variant:
        return self.pose(Random(f"{self.name} {seed}"))


def _fork(rng: Random) -> tuple[Scenario, float, float, int]:
    """Three policies on three layers, with the chances of north and of a win in the south, and the prize."""
    north, lucky = rng.choice((0.3, 0.4, 0.6, 0.7)), rng.choice((0.2, 0.3, 0.4, 0.6))
    prize = rng.randint(3, 9)
    layers: tuple[Layer, ...] = (
        {"start": {"go": coin("north", "south", north)}},
        {
            "north": {"a": straight("tin"), "b": coin("tin", "gold"), "c": straight("gold")},
            "south": {"a": coin("gold", "tin", lucky), "b": straight("gold")},
        },
        {"tin": ending(1), "gold": ending(prize)},
    )
    policies = numbered([{"north": there, "south": here} for there, here in ("ca", "aa", "bb")])
    return Scenario(layers, policies, "North or south"), north, lucky, prize


def _reach(truth: Truth, state: str) -> list[float]:
    """How often each policy gets to a state."""
    here = truth.drawing.pair_state == truth.drawing.state_names.index(state)
    return truth.occupancy[here].sum(axis=0).tolist()


def _listed(numbers: list[float]) -> str:
    return listed([show(number) for number in numbers])


def pose_value(rng: Random) -> Variant:
    scenario, north, lucky, prize = _fork(rng)
    truth = truth_of(scenario)
    gold, value = _reach(truth, "gold")[0], float(truth.values[0])
    return Variant(
        scenario,
        "A policy's *value* is its expected return. What is the value of π1?",
        Key(
            value,
            {"You have left out the reward at tin.": gold * prize, "That is π2’s value.": truth.values[1]},
        ),
        ("Find the probability that π1 ends at gold.", "Two paths lead π1 there. Add their probabilities."),
        f"π1 reaches gold with probability ${north} + {show(1 - north)} \\times {lucky} = {show(gold)}$, "
        f"and tin otherwise. So $v_1 = {show(gold)} \\times {prize} + {show(1 - gold)} \\times 1 = "
        f"{show(value)}$.",
    )


def pose_rounds(rng: Random) -> Variant:
    scenario, _, _, prize = _fork(rng)
    drawing, span = truth_of(scenario).drawing, prize - 1
    accuracy, delta = rng.choice((0.2, 0.25, 0.4, 0.5)), rng.choice((0.01, 0.05, 0.1))
    rounds, for_one = (planned_rounds(drawing, HOEFFDING, miss, accuracy) for miss in (delta, 3 * delta))
    slips = {
        "That serves one policy. All three intervals must hold at once.": for_one,
        "R is the greatest return minus the least, and the least is not 0.": rounds * (prize / span) ** 2,
        "ε is the half-width, not the width.": 4 * rounds,
    }
    return Variant(
        scenario,
        f"All three values are wanted to within $\\pm\\varepsilon = {accuracy}$, and the probability that "
        f"any interval misses may be $\\delta = {delta}$. By Hoeffding's inequality, the mean of $n$ "
        "returns with range $R$ is within $R\\sqrt{\\ln(2/\\alpha)/2n}$ of the value, except with "
        "probability $\\alpha$. What is the least $n$ that will do?",
        Key(rounds, slips, whole=True),
        ("Share δ equally among the policies.", "Read R off the rewards, solve for n, and round up."),
        f"Returns lie between 1 and {prize}, so $R = {span}$. The union bound gives each policy "
        f"$\\alpha = \\delta/3$. Then $n \\ge R^2 \\ln(6/\\delta)/2\\varepsilon^2 = {span}^2 \\times "
        f"{show(log(6 / delta))} / {show(2 * accuracy**2)}$, which rounds up to {rounds}. The number of "
        "policies enters only through the logarithm.",
    )


def pose_disagreement(rng: Random) -> Variant:
    scenario, north, lucky, _ = _fork(rng)
    truth = truth_of(scenario)
    _, second, third = truth.disagreement.by_layer.tolist()
    slips = {
        "That is K × H, the cost with no sharing.": truth.independent_cost,
        "That is Σmax. D counts a pair whenever anybody plays it in the round.": truth.max_occupancy_sum,
        "The last layer costs samples too.": 1 + second,
    }
    return Variant(
        scenario,
        "In a coupled round all policies start together, and those that play the same action in the same "
        "state share one sample. The *disagreement* $D$ is the mean number of samples in a round, the last "
        "layer included. What is $D$ here?",
        Key(truth.disagreement.total, slips),
        (
            "Go layer by layer. After the first sample, all three are in the north or all are in the south.",
            "In the south, π1 and π2 share a coin. When is only one state of the last layer occupied?",
        ),
        f"Layer 1 takes one sample. Layer 2 takes three in the north and two in the south: ${north} \\times "
        f"3 + {show(1 - north)} \\times 2 = {show(second)}$. In layer 3 both states are occupied, unless the "
        f"round went south and the shared coin said gold: $2 - {show(1 - north)} \\times {lucky} = "
        f"{show(third)}$. So $D = {show(truth.disagreement.total)}$, against $KH = "
        f"{show(truth.independent_cost)}$.",
    )


def pose_shared_coin(rng: Random) -> Variant:
    bold, shy = rng.choice((0.6, 0.7, 0.8, 0.9)), rng.choice((0.1, 0.2, 0.3, 0.4))
    layers: tuple[Layer, ...] = (
        {"start": {"left": straight("hill"), "right": straight("vale")}},
        {"hill": ending(1), "vale": ending()},
    )
    policies = numbered([{"start": {"left": p, "right": round(1 - p, 1)}} for p in (bold, shy)])
    scenario = Scenario(layers, policies, "One number for two policies")
    total = truth_of(scenario).disagreement.total
    independent = 2 * (1 + bold * (1 - shy) + shy * (1 - bold))
    return Variant(
        scenario,
        "These two policies choose at random. In a coupled round they share one uniform number $u$ from 0 to "
        "1, and each goes left if $u$ is below its own probability of left. What is $D$, the mean number of "
        "samples in a round?",
        Key(
            total,
            {
                "That holds if each tosses its own coin. They share u.": independent,
                "The last layer costs samples too.": total / 2,
            },
        ),
        ("For which u do the two part?", "Together they take one sample in each layer, and apart two."),
        f"They part if ${shy} \\le u < {bold}$, which has probability {show(bold - shy)}. So $D = 2 \\times "
        f"(1 + {show(bold - shy)}) = {show(total)}$. With a coin each it would be {show(independent)}.",
    )


def pose_max_occupancy(rng: Random) -> Variant:
    scenario, north, _, _ = _fork(rng)
    truth = truth_of(scenario)
    gold, tin = _reach(truth, "gold"), _reach(truth, "tin")
    total, coupled = truth.max_occupancy_sum, truth.disagreement.total
    second = total - 1 - max(gold) - max(tin)
    slips = {
        "That is D. Take each pair’s greatest single probability.": coupled,
        "Take the greatest over the policies, not their sum.": truth.independent_cost,
    }
    return Variant(
        scenario,
        "Let $d_k(s,a)$ be the probability that policy $k$ plays action $a$ in state $s$. If samples are "
        "kept from round to round, a round costs $\\Sigma_{\\max} = \\sum_{s,a} \\max_k d_k(s,a)$ in the "
        "long run. What is $\\Sigma_{\\max}$ here?",
        Key(total, slips),
        (
            "An action in layer 2 counts with the probability of its state, however many play it.",
            "For gold and for tin, find each policy's probability of getting there and take the greatest.",
        ),
        f"Layer 1 gives 1, and layer 2 gives $3 \\times {north} + 2 \\times {show(1 - north)} = "
        f"{show(second)}$. The policies reach gold with probabilities {_listed(gold)}, and tin with "
        f"{_listed(tin)}. So $\\Sigma_{{\\max}} = 1 + {show(second)} + {show(max(gold))} + {show(max(tin))} "
        f"= {show(total)}$, a little below $D = {show(coupled)}$.",
    )


def pose_bonuses(rng: Random) -> Variant:
    states, episodes = rng.choice((4, 5, 6, 8)), rng.choice((1000, 2000, 4000, 5000))
    delta = rng.choice((0.05, 0.1))
    scenario = EXAMPLES["figure-1"].build(S=states)
    truth = truth_of(scenario)
    counts = episodes * truth.occupancy[truth.drawing.outcome_pair, 0] * truth.model.probability
    total = float(bonus(EmpiricalModel(truth.drawing, counts[None], episodes), delta).half_width[0])
    pairs, first = truth.drawing.n_pairs, total / (1 + states**0.5)
    slips = {
        "The start state gets a bonus too.": total - first,
        "A middle state has only its share of the samples.": 2 * first,
        "Weigh each bonus by the probability of its state.": first * (1 + states**1.5),
    }
    return Variant(
        scenario,
        f"Figure 1 with $S = {states}$ middle states has $Z = {pairs}$ state-action pairs. Suppose that $N "
        f"= {episodes}$ episodes fell evenly on the middle states. Each pair with a random outcome gets the "
        f"bonus $\\sqrt{{\\ln(2Z/\\delta)/2n}}$, where $n$ counts its samples and $\\delta = {delta}$. The "
        "half-width is the sum of the bonuses, each weighted by the probability of playing its pair. What "
        "is it?",
        Key(total, slips),
        (
            "The start and the middle states have random outcomes.",
            "A middle state has weight 1/S and N/S samples.",
        ),
        f"The start has weight 1 and bonus $b = \\sqrt{{\\ln({2 * pairs}/{delta})/{2 * episodes}}} = "
        f"{show(first)}$. A middle state has $N/S$ samples, so its bonus is $b\\sqrt{{S}}$, and their "
        f"weights add up to 1. The sum is $b\\,(1 + \\sqrt{{{states}}}) = {show(total)}$. It grows with "
        "$\\sqrt{S}$, while the return is a fair coin whatever $S$ is.",
    )


def pose_starved(rng: Random) -> Variant:
    count = rng.randrange(6, 41)
    scenario = EXAMPLES["lemma-7"].build(K=count)
    truth = truth_of(scenario)
    mixture, coupled = (float(theory.squared_error_rate(truth, name)[0]) for name in ("mixture", "coupled"))
    total, variance = truth.disagreement.total, float(truth.return_variance[0])
    slips = {
        "That compares an episode with a round. They cost different numbers of samples.": count,
        "That is the ratio of the errors. Square it.": (mixture / coupled) ** 0.5,
        "That is coupled over mixture. Turn it round.": coupled / mixture,
    }
    return Variant(
        scenario,
        f"In Lemma 7's example with $K = {count}$, π1 goes one way and all others go the other. The "
        "*mixture* runs whole episodes, each of a policy picked at random. Give it and coupling the same "
        "large number of samples. How many times greater is π1's mean squared error under the mixture?",
        Key(mixture / coupled, slips),
        (
            "Either way the error is a coin's variance over the number of samples at s2′.",
            "How many samples does each method spend in all for one at s2′? For coupling that is D.",
        ),
        "The mixture needs $K$ episodes of 3 steps for one sample at s2′, so samples × squared error is "
        f"${3 * count} \\times {show(variance)} = {show(mixture)}$. Coupling gets one in every round, at $D "
        f"= {' + '.join(map(show, truth.disagreement.by_layer))} = {show(total)}$ samples, which gives "
        f"{show(coupled)}. The ratio is $3K/D = {show(mixture / coupled)}$. Note that π2 to π{count} are "
        "equal, and dropping the copies would cure the mixture too.",
    )


def pose_crowd(rng: Random) -> Variant:
    count = rng.choice((16, 32))
    rounds = rng.choice((1000, 2000, 3000, 5000))
    scenario = EXAMPLES["lemma-8"].build(K=count)
    truth = truth_of(scenario)
    block, forks = len(scenario.actions_of("s̄")), (truth.drawing.horizon - 1) // 2
    last = truth.drawing.pair_state == truth.drawing.state_names.index("s̄")
    # Those who arrive together play different actions, so coupling shares nothing there.
    coupled, pooled = truth.occupancy[last].sum(), truth.occupancy[last].max(axis=1).sum()
    slips = {
        "That is what coupling samples there. How many of them are spared?": rounds * coupled,
        "That is what pooling samples there. How many does it spare?": rounds * pooled,
    }
    return Variant(
        scenario,
        f"In Lemma 8's example with $K = {count}$, the coins let exactly one block of {block} policies "
        "through to s̄ in each round, and each member plays another action there. Every block is as likely "
        "as any other. *Pooling* keeps each sample, so that a policy can use it in a later round. Over $n = "
        f"{rounds}$ rounds, how many of coupling's samples at s̄ does pooling spare? Take every count at its "
        "mean.",
        Key(float(rounds * (coupled - pooled)), slips),
        (
            "How often does one given policy reach s̄?",
            "Pooling samples an action only as often as the one policy that needs it most.",
        ),
        f"Coupling samples all {block} actions in every round: {show(rounds * coupled)} samples. One policy "
        f"gets through in 1 round of {2**forks}, so pooling samples each action $n/{2**forks}$ times: "
        f"{show(rounds * pooled)} samples. It spares {show(rounds * (coupled - pooled))}. Over all layers a "
        f"round costs $D = {show(truth.disagreement.total)}$ coupled and $\\Sigma_{{\\max}} = "
        f"{show(truth.max_occupancy_sum)}$ pooled.",
    )


def pose_giving_up(rng: Random) -> Variant:
    states, tries = rng.choice((8, 10, 12)), rng.randrange(12, 21)
    scenario = EXAMPLES["figure-1"].build(S=states)
    truth = truth_of(scenario)
    drawing = truth.drawing
    found = 1 - (1 - given_reach(truth)) ** tries
    surviving = truth.model.probability * found[drawing.pair_state[drawing.outcome_pair]]
    mean = float(passes.state_values(drawing, surviving)[0, 0])
    slips = {
        "That is the true value. Paths that give up score 0.": truth.values[0],
        "That is the probability of going on. Half of those paths win.": found[1],
    }
    return Variant(
        scenario,
        "Without a simulator, a sample in some state needs a fresh episode that happens to get there. In "
        f"Figure 1 with $S = {states}$, try at most $c = {tries}$ episodes for each sample. If all fail, "
        "give up and score the path 0. The middle states toss fair coins. What is the mean score?",
        Key(mean, slips),
        (
            "One episode reaches a given middle state with probability 1/S.",
            "How likely is it that all c miss?",
        ),
        f"A middle state is found with probability $1 - (1 - 1/{states})^{{{tries}}} = {show(found[1])}$, "
        f"and the state win is missed only once in {2**tries:,} times. The mean score is {show(mean)}, and "
        f"the value is {show(truth.values[0])}. More rounds do not shrink this bias, so a valid interval "
        "must allow for it.",
    )


def pose_hard_to_reach(rng: Random) -> Variant:
    count = rng.randint(3, 8)
    rounds = rng.choice((100, 200, 300, 500))
    scenario = EXAMPLES["figure-4"].build(K=count)
    truth = truth_of(scenario)
    state = truth.drawing.state_names.index("s32")
    samples = rounds * sum(_reach(truth, "s32"))
    given, best = (float(samples / reach(truth)[state]) for reach in (given_reach, best_reach))
    slips = {
        "That is the number of samples. Each takes several episodes.": samples,
        "The policies arrive together, and each wants its own sample.": given / (count - 1),
    }
    return Variant(
        scenario,
        f"Take Figure 4 with $K = {count}$ and no simulator. For each sample at s32, Theorem 11 runs the "
        "given policy that gets there most often, until it does. How many episodes do the samples at s32 "
        f"take in {rounds} coupled rounds, on average?",
        Key(given, slips),
        (
            "How often does a round get to s32, and how many samples does it then need there?",
            "Something that happens with probability p takes 1/p tries on average.",
        ),
        f"One round in {count} brings {count - 1} policies to s32, each with its own action: {show(samples)} "
        f"samples in all. No given policy gets there more than once in {count} episodes, so they take "
        f"{show(given)}. Theorem 12 learns to play a1 twice, which always arrives, and takes {show(best)}.",
    )


@cache
def _doors(count: int, horizon: int) -> tuple[float, float]:
    """The true leading term on the private doors, and the printed one."""
    truth = truth_of(private_doors(count, horizon))
    return float(theory.leading_term(truth)[0]), float(theory.printed_term(truth.drawing, truth.occupancy)[0])


def pose_printed_bound(rng: Random) -> Variant:
    count, horizon = rng.randint(3, 6), rng.randint(4, 7)
    scenario = private_doors(count, horizon)
    (term, printed), (large, large_printed) = _doors(count, horizon), _doors(64, 64)
    slips = {
        "That is the printed expression. Work from the variance of the door’s coin.": printed,
        "Only one episode in K goes through π1’s door.": term / count,
    }
    return Variant(
        scenario,
        f"Each of $K = {count}$ policies has its own door, and there are $H = {horizon}$ layers. Each door "
        "tosses a fair coin between the rich row, which pays 1 in every later layer, and the poor row, which "
        "pays nothing. "
        "*Round-robin* splits $N$ episodes equally among the policies, fits one model to them all, and "
        "evaluates π1 in it. What is $N$ times the mean squared error?",
        Key(term, slips),
        ("Only one of π1's steps is random. What rides on it?", "That step is sampled N/K times."),
        f"The door's coin decides between 0 and {horizon - 1}, so its variance is $(H-1)^2/4 = "
        f"{show(term / count)}$. It is sampled $N/K$ times, which gives $K(H-1)^2/4 = "
        f"{show(term)}$. The leading term printed in Theorem 19 comes to $H(K+H-1) = {show(printed)}$. It "
        f"grows more slowly: at $K = H = 64$ the two are {large:,.0f} and "
        f"{large_printed:,.0f}. So by our own derivation, no constant factor makes it an upper bound.",
    )
