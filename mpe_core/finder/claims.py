"""What the finder tries to refute. Each claim says that one side never exceeds the other."""

from dataclasses import dataclass

from mpe_core.exercises.conditions import Condition, Sides
from mpe_core.finder.compact import Compact, scenario_of
from mpe_core.model.build import build_model
from mpe_core.truth import Truth


@dataclass(frozen=True)
class Claim:
    """`moral` is told once the search is over: why the claim fails, or the proof of a `true` one.

    The search never reads either. Shrinking keeps the left side above `margin` × the right, if it can.
    A claim about two `methods` is borne out by running them, and its margin is what a run needs to show it.
    """

    name: str
    statement: str
    condition: Condition
    moral: str
    true: bool = False
    methods: tuple[str, ...] = ()
    margin: float = 1.01

    def sides(self, mdp: Compact) -> Sides:
        # Not through `truth_of`, whose cache a search would flush.
        return self.condition.sides(Truth(build_model(scenario_of(mdp))))


def ratio(sides: Sides) -> float:
    """Left over right, which is above 1 for a violation. It is 0 where that is undefined or not exact."""
    if sides.standard_error or sides.right <= 0:
        return 0.0
    return 1.0 if sides.level else sides.left / sides.right


CLAIMS = {
    claim.name: claim
    for claim in (
        Claim(
            "coupled-beats-round-robin",
            "At a fixed budget, coupled beats round-robin",
            Condition("coupled-steps", "<=", 1, "round-robin-steps"),
            "A coupled round pays for every action that is played, and gives each policy one return. "
            "Round-robin pays more for a round, but wherever policies meet, each learns from the samples "
            "of all. At a fixed accuracy round-robin also pays for a pilot run, which can undo its lead.",
            methods=("coupled", "round-robin"),
            margin=1.2,
        ),
        Claim(
            "d-within-twice-max",
            "D is at most 2·Σmax",
            Condition("disagreement", "<=", 2, "max-occupancy-sum"),
            "Policies can visit the same states equally often, and never in the same round. Σmax then "
            "counts their visits once and D counts them all. Lemma 8 rests on the same effect. With two "
            "policies the claim is true, since D is at most the sum of their occupancies.",
        ),
        Claim(
            "d-is-max",
            "D never exceeds Σmax",
            Condition("disagreement", "<=", 1, "max-occupancy-sum"),
            "Coupling shares a sample only inside one round. If two policies play a pair in different "
            "rounds, it samples twice where pooling would sample once.",
        ),
        Claim(
            "coupled-error-least",
            "At equal cost, coupled errs no more than round-robin",
            Condition("coupled-error", "<=", 1, "round-robin-error"),
            "Where the luck lies in a state that all policies pass, round-robin gets a useful sample for "
            "every H that it spends, and coupling one for every D. This is the point of Lemma 8.",
            methods=("coupled", "round-robin"),
            margin=1.4,
        ),
        Claim(
            "mixture-within-twice",
            "At equal cost, the mixture’s squared error is at most twice coupled’s",
            Condition("mixture-error", "<=", 2, "coupled-error"),
            "A policy that goes its own way gets one episode in K from the mixture, and one return in every "
            "round from coupling. This is the point of Lemma 7.",
            methods=("coupled", "mixture"),
            margin=1.3,
        ),
        Claim(
            "max-within-d",
            "Σmax is at most D",
            Condition("max-occupancy-sum", "<=", 1, "disagreement"),
            "A pair is sampled in a round whenever some policy plays it. That is at least as likely as that "
            "any one policy does, so pair by pair D’s term is at least Σmax’s.",
            true=True,
        ),
        Claim(
            "d-within-separate",
            "A coupled round costs no more than an episode for each policy",
            Condition("disagreement", "<=", 1, "separate-steps"),
            "Every sample of a coupled round moves at least one policy, and each policy’s path has its own "
            "law.",
            true=True,
        ),
        Claim(
            "round-robin-beats-monte-carlo",
            "At equal cost, round-robin errs no more than Monte Carlo",
            Condition("round-robin-error", "<=", 1, "monte-carlo-error"),
            "Both run the same episodes. At every pair the fitted model has a policy’s own samples and "
            "perhaps those of others, so no term of the error’s leading order is larger.",
            true=True,
        ),
    )
}
