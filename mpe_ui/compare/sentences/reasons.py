"""Why a method won.

A reason is given only if the numbers bear it out, so there may be none. No rule knows a method by name: each
reads prices, phases, intervals and the method's own description.
"""

from dataclasses import dataclass
from math import inf

from mpe_core.lab.budget import round_cost
from mpe_core.lab.numerals import listed, numeral, percent, unit_name
from mpe_core.lab.results import CLEAR_GAIN, TIE, Comparison, Runs
from mpe_core.lab.sufficient_budget import sufficient_budget
from mpe_core.truth import Truth
from mpe_ui.charts.results.exact import disagreement

# The `variance_excess` from which returns are said to vary far less than their range.
FAR_LESS = 10


def variance_excess(truth: Truth) -> float:
    """The variance that the range of returns allows for, over the greatest that any policy has."""
    allowed_for, variance = truth.drawing.return_range**2 / 4, float(truth.return_variance.max())
    return allowed_for / variance if variance else inf if allowed_for else 1


def reason(result: Comparison) -> str:
    """A clause for a comparison that has winners. It is about the nearest rival for which one is found."""
    winners = result.winners
    if len(winners) > 1 and (why := _tie(result)):
        return why
    for place, rival in enumerate(result.ranked[len(winners) :]):
        match, name = _Match(result, winners[0], rival), rival.entry.label
        if why := next(filter(None, (rule(match) for rule in _RULES)), None):
            # The claim names the nearest rival, so a reason about another must say so.
            also = "they also beat" if len(winners) > 1 else "it also beats"
            return f"{also} {name}, because {why}" if place else why
    return ""


@dataclass(frozen=True)
class _Match:
    """The winner against one method that it beat."""

    result: Comparison
    winner: Runs
    rival: Runs

    def is_mostly_due_to(self, factor: float) -> bool:
        """Whether saving `factor` in cost is the larger part of the lead. A width goes as 1/√cost."""
        own, other = self.result.score(self.winner), self.result.score(self.rival)
        power = 1 if self.result.request.accuracy else 2
        return factor > TIE and own > 0 and factor >= (other / own) ** (power / 2)

    @property
    def unit(self) -> str:
        return unit_name(self.result.request.unit)


def _tie(result: Comparison) -> str | None:
    truth, winners = result.truth, result.winners
    means = [runs for runs in winners if _averages_returns(runs)]
    alike = [runs for runs in means if runs.entry.interval.name == winners[0].entry.interval.name]
    if len({runs.entry.method.name for runs in alike}) > 1 and not _has_overlap(truth, TIE):
        if truth.drawing.n_policies == 1:
            return "with one policy there is nobody to share samples with"
        return (
            f"the policies have next to nothing to share, so a coupled round costs {disagreement(truth)} "
            f"samples and an episode for each costs {numeral(truth.independent_cost)}"
        )
    model = next((runs for runs in winners if runs.entry.interval.from_model), None)
    if model and means and (gain := _model_gain(result, model, means[0])):
        return f"{gain}, but the model's interval uses up that saving"
    return None


def _own_interval(match: _Match) -> str | None:
    same_method = match.winner.entry.method is match.rival.entry.method
    return f"both sample alike, so {_intervals(match)}" if same_method else None


def _pilot(match: _Match) -> str | None:
    result, rival = match.result, match.rival
    if "pilot" not in rival.phases or "pilot" in match.winner.phases:
        return None
    enough = sufficient_budget(result.truth, result.request, rival.entry)
    if enough and TIE * enough < match.winner.cost.mean():
        return (
            f"{rival.entry.label} pays for a pilot and a safety margin, although about {numeral(enough, 2)} "
            f"{match.unit} would have sufficed"
        )
    return None


def _overhead(match: _Match) -> str | None:
    own, other = _share_in_rounds(match.winner), _share_in_rounds(match.rival)
    if not (other and match.is_mostly_due_to(own / other)):
        return None
    phases = listed(
        [phase for phase, costs in match.rival.phases.items() if phase != "rounds" and costs.any()]
    )
    share = f"{percent(1 - other, 2)} of its {match.unit}"
    return f"{match.rival.entry.label} spends {share} before its rounds ({phases})"


def _weights(match: _Match) -> str | None:
    policies = match.result.truth.drawing.n_policies
    if match.rival.entry.method.weighted > match.winner.entry.method.weighted and match.is_mostly_due_to(
        policies**2
    ):
        return f"{match.rival.entry.label} must allow for importance weights of up to {policies:,}"
    return None


def _cheaper_rounds(match: _Match) -> str | None:
    result, winner, rival = match.result, match.winner, match.rival
    if not _averages_returns(winner):
        return None
    own, other = _round_cost(result, winner), _round_cost(result, rival if _averages_returns(rival) else None)
    if not (own and match.is_mostly_due_to(other / own)):
        return None
    whose = f"for {rival.entry.label}" if _averages_returns(rival) else "with no sharing"
    costs = f"{_price(result, winner)}, against {numeral(other)} {whose}"
    return f"{winner.entry.method.reason}, so a round costs {costs}"


def _one_model(match: _Match) -> str | None:
    result, winner, rival = match.result, match.winner, match.rival
    if winner.entry.interval.from_model and _averages_returns(rival):
        enough = match.is_mostly_due_to(_round_cost(result, rival) / _episode_cost(result))
        return _model_gain(result, winner, rival) if enough else None
    return None


def _shared_episodes(match: _Match) -> str | None:
    """For a method whose rounds have no price, the most that sharing can save is that of pooling."""
    truth, method = match.result.truth, match.winner.entry.method
    most = truth.independent_cost / truth.max_occupancy_sum
    if _averages_returns(match.winner) or match.winner.entry.interval.from_model:
        return None
    if not (_averages_returns(match.rival) and _has_overlap(truth) and match.is_mostly_due_to(most)):
        return None
    return f"{method.reason}, and the policies have {percent(1 - 1 / most, 2)} of their samples in common"


def _low_variance(match: _Match) -> str | None:
    own, other = match.winner.entry.interval, match.rival.entry.interval
    excess = variance_excess(match.result.truth)
    if own.reads == "returns" != other.reads and excess > FAR_LESS and match.is_mostly_due_to(excess):
        return f"the returns vary far less than their range, and its interval, {own.name}, adapts to that"
    return None


def _other_interval(match: _Match) -> str | None:
    """Reached when no difference in how they sample accounts for the lead."""
    own, other = match.winner.entry, match.rival.entry
    if own.interval.name == other.interval.name or not (own.method.price and other.method.price):
        return None
    if other.interval.from_model > own.interval.from_model and _has_overlap(match.result.truth):
        return (
            f"{other.label} shares its episodes among the policies, but its interval, {other.interval.name}, "
            f"is wider here than {own.interval.name}"
        )
    return _intervals(match)


_RULES = (
    _own_interval,
    _pilot,
    _overhead,
    _weights,
    _cheaper_rounds,
    _one_model,
    _shared_episodes,
    _low_variance,
    _other_interval,
)


def _intervals(match: _Match) -> str:
    own, other = match.winner.entry.interval, match.rival.entry.interval
    return f"the gain lies in the interval, as {own.name} is narrower here than {other.name}"


def _model_gain(result: Comparison, model: Runs, rival: Runs) -> str | None:
    if not (_has_overlap(result.truth) and _round_cost(result, rival) > CLEAR_GAIN * _episode_cost(result)):
        return None
    length = f" of {numeral(_episode_cost(result))} samples" * (result.request.access == "simulator")
    return (
        f"each episode{length} feeds {model.entry.label}'s one model, which all the policies share, "
        f"whereas a round of {rival.entry.label} costs {_price(result, rival)}"
    )


def _averages_returns(runs: Runs) -> bool:
    """Whether each round has a known price, and gives each policy one plain return."""
    method = runs.entry.method
    return bool(method.price) and not (method.weighted or runs.entry.interval.from_model)


def _has_overlap(truth: Truth, least: float = CLEAR_GAIN) -> bool:
    return truth.independent_cost > least * truth.max_occupancy_sum


def _share_in_rounds(runs: Runs) -> float:
    return (
        float(runs.phases["rounds"].sum() / runs.cost.sum())
        if "rounds" in runs.phases and runs.cost.any()
        else 1
    )


def _episode_cost(result: Comparison) -> float:
    truth = result.truth
    return truth.independent_cost / truth.drawing.n_policies if result.request.access == "simulator" else 1


def _round_cost(result: Comparison, runs: Runs | None) -> float:
    """With no runs, that of an episode for each policy."""
    if runs is None:
        return _episode_cost(result) * result.truth.drawing.n_policies
    return round_cost(result.truth, runs.entry.method, result.request.unit)


def _price(result: Comparison, runs: Runs) -> str:
    """A round's cost, under the paper's name for it if it has one."""
    truth, cost = result.truth, _round_cost(result, runs)
    named = {
        truth.max_occupancy_sum: f"Σmax = {numeral(cost)}",
        truth.disagreement.total: disagreement(truth),
    }
    shared = result.request.access == "simulator" and TIE * cost < truth.independent_cost
    return f"{named[cost] if shared and cost in named else numeral(cost)} {unit_name(result.request.unit)}"
