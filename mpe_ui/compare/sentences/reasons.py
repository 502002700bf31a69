"""Why a method won: a clause chosen from the facts of the scenario and of the runner-up."""

from mpe_core.lab.budget import round_cost
from mpe_core.lab.numerals import numeral, percent
from mpe_core.lab.results import Comparison, Runs
from mpe_core.lab.sufficient_budget import sufficient_budget
from mpe_core.lab.winners import TIE
from mpe_core.methods.model_based import INTERVALS as MODEL_INTERVALS
from mpe_core.truth import Truth

_LOOSE = {
    "paper": "the printed constants are far from sharp",
    "bonus": "a bonus for each state and action adds up to a wide interval",
}
_LOOSE_MODEL = "a fitted model's interval is wider, since it adds up the doubt about every step"
_PLAIN = {
    "monte-carlo": "each policy runs its own episodes and averages its own returns",
    "mixture-is": "each episode counts for every policy that might have played it",
    "lean": "it shares every draw, skips those that the drawing already settles, "
    "and narrows its intervals where returns vary little",
    "reach": "policies share the draws that its episodes walk to",
    "reach-explore": "policies share the draws that its episodes walk to, by routes that it has learnt",
}


def disagreement(truth: Truth) -> str:
    return f"D {'=' if truth.disagreement.exact else '≈'} {numeral(truth.disagreement.total)}"


def reason(comparison: Comparison, winners: list[Runs], rival: Runs | None) -> str:
    """`rival` is the best of those that did not win."""
    truth, winner = comparison.truth, winners[0]
    names = {runs.entry.method.name for runs in winners}
    if "monte-carlo" in names and (
        names & {"coupled", "pooled"} or (truth.drawing.n_policies == 1 < len(names))
    ):
        return _little_to_share(truth)
    if "monte-carlo" in names and len(names) > 1:
        return "here, using an episode for several policies saves no more than its wider interval costs"
    if "coupled" in names and any(map(_fits_model, winners)):
        return _sharing_against_a_model(comparison)
    return (rival and _handicap(comparison, winner, rival)) or _strength(comparison, winner, rival)


def _handicap(comparison: Comparison, winner: Runs, rival: Runs) -> str | None:
    """What held the rival back, if that decided it."""
    truth, name = comparison.truth, rival.entry.method.name
    own, other = winner.entry.interval, rival.entry.interval
    if other.name in _LOOSE and other.name != own.name:
        return _LOOSE[other.name]
    if "pilot" in rival.phases and "pilot" not in winner.phases:
        enough = sufficient_budget(truth, comparison.request, rival.entry)
        if enough and TIE * enough < winner.cost.mean():
            return (
                f"{name} pays for a pilot and a safety margin, although {numeral(enough)} would have sufficed"
            )
    if "hold-out" in rival.phases and "hold-out" not in winner.phases:
        before = 1 - rival.phases["rounds"].sum() / rival.cost.sum()
        return (
            f"{name} spends {percent(before, 2)} of its episodes before its first round, "
            "and then at least one on every draw"
        )
    if name == "mixture-is" != winner.entry.method.name and truth.drawing.n_policies > 1:
        return f"importance weights of up to {truth.drawing.n_policies:,} widen an interval"
    if _interval_decides(comparison, winner, rival):
        return f"the gain lies in its interval, {own.name} ({_clause(own.summary)})"
    return None


def _interval_decides(comparison: Comparison, winner: Runs, rival: Runs) -> bool:
    """Whether the winner has another interval, and no cheaper returns to explain its lead."""
    own, other = winner.entry, rival.entry
    if own.interval.name == other.interval.name or not (own.method.price and other.method.price):
        return False
    if _fits_model(winner) or _fits_model(rival):
        adapts = own.interval.reads == "returns" and own.method.name == "monte-carlo"
        return adapts or _fits_model(winner) == _fits_model(rival)
    costs = [round_cost(comparison.truth, entry.method, comparison.request.unit) for entry in (own, other)]
    return TIE * costs[0] >= costs[1] and own.method.name != "lean"


def _strength(comparison: Comparison, winner: Runs, rival: Runs | None) -> str:
    truth, method = comparison.truth, winner.entry.method
    if _fits_model(winner):
        return _why_a_model(comparison, rival)
    if method.name == "coupled":
        return _why_coupling(truth, rival)
    if method.name == "pooled":
        return (
            f"draws are shared across rounds too, so a round costs about Σmax = "
            f"{numeral(truth.max_occupancy_sum)} steps, against {disagreement(truth)} with coupling and "
            f"{numeral(truth.independent_cost)} with no sharing"
        )
    if method.name == "monte-carlo" and rival:
        if _fits_model(rival):
            return _LOOSE_MODEL
        if truth.drawing.n_policies == 1:
            return _little_to_share(truth)
        return "the policies have too little in common to pay for reusing each other's samples"
    return _PLAIN.get(method.name) or _clause(method.summary)


def _little_to_share(truth: Truth) -> str:
    if truth.drawing.n_policies == 1:
        return "with one policy there is nobody to share draws with"
    return (
        f"the policies have next to nothing to share, so a coupled round costs {disagreement(truth)} steps "
        f"and an episode for each costs {numeral(truth.independent_cost)}"
    )


def _sharing_against_a_model(comparison: Comparison) -> str:
    truth = comparison.truth
    length = truth.independent_cost / truth.drawing.n_policies
    price = "wider interval" if comparison.request.accuracy is None else "wider interval and its pilot"
    return (
        f"a fitted model learns from episodes of {numeral(length)} steps, where a coupled round costs "
        f"{disagreement(truth)}, but it pays for that with its {price}"
    )


def _why_coupling(truth: Truth, rival: Runs | None) -> str:
    if TIE * truth.disagreement.total >= truth.independent_cost:
        return f"{_little_to_share(truth)}{'; ' + _LOOSE_MODEL if rival and _fits_model(rival) else ''}"
    everyone = "both" if truth.drawing.n_policies == 2 else f"all {truth.drawing.n_policies:,}"
    return (
        f"policies that act alike share their draws, so a round of {everyone} policies "
        f"costs {disagreement(truth)} steps in place of {numeral(truth.independent_cost)}"
    )


def _why_a_model(comparison: Comparison, rival: Runs | None) -> str:
    """Coupling is the paper's method, so its loss is explained first."""
    truth, unit = comparison.truth, comparison.request.unit
    length = truth.independent_cost / truth.drawing.n_policies
    beaten = {runs.entry.method.name: runs.entry.method for runs in comparison.methods.values()}
    rounds = {"coupled": "a coupled round", "pooled": "a pooled round", "monte-carlo": "an episode for each"}
    name = next((name for name in rounds if name in beaten), None)
    if name is None and rival and _fits_model(rival):
        return "both fit one model to the same mix of episodes, so the gap is mostly this run's luck"
    if truth.drawing.n_policies > 1 and (name is None or unit == "episodes"):
        return "every episode informs all the policies at once, through one fitted model"
    if name and unit == "steps" and (cost := round_cost(truth, beaten[name], unit)) > 1.2 * length:
        steps = disagreement(truth) if name == "coupled" else numeral(cost)
        return (
            f"an episode of {numeral(length)} steps informs every policy through one fitted model, "
            f"whereas {rounds[name]} costs {steps} steps"
        )
    return "its interval weighs each draw by how far it can move a value, and a range alone ignores that"


def _fits_model(runs: Runs) -> bool:
    return runs.entry.interval in MODEL_INTERVALS


def _clause(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:].removesuffix(".")
