"""Every computed sentence is held against the numbers, on scenarios that it was not written for.

A claim that predicts is checked by running what it predicts. A sentence that no check can read fails.
"""

import random
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import mpe_core
from mpe_core.importers.gym import built_in_environments
from mpe_core.lab.ablation import ablation
from mpe_core.lab.curves import cost_curves, return_range, width_curves
from mpe_core.lab.request import Request
from mpe_core.lab.sweep import Probability, Reward, sweep
from mpe_core.methods import METHODS
from mpe_ui.charts.results import chart_of
from mpe_ui.charts.results.accuracy import costs_chart, overtaking_chart
from mpe_ui.charts.results.budget import widths_chart
from mpe_ui.charts.results.savings import ablation_chart
from mpe_ui.compare.sentences.overtaking import against_monte_carlo
from mpe_ui.compare.sentences.ranking import ranking_verdict
from mpe_ui.compare.sentences.savings import advice
from mpe_ui.compare.sentences.sweep import sweep_verdict
from mpe_ui.compare.sentences.verdict import repeat_verdict, verdict
from tests.reference.scenarios import small_random

NUMBER = r"(−?[\d,]*\.?\d+(?:e[−+]\d+)?(?: [mbtr]+illion)?)"
KEY = r"([\w:-]+)"
NAME = "“([^”]*)”"
SOURCES = [*range(6), "CliffWalking", "Taxi"]
MANY = [*SOURCES[:-1], *(pytest.param(source, marks=pytest.mark.slow) for source in ("Taxi", *range(6, 30)))]


@cache
def scenario_for(source):
    if source == "Taxi":
        name = next(name for name in built_in_environments() if source in name)
        return mpe_core.from_gymnasium(name, horizon=10, variations=2)
    if source == "CliffWalking":
        return mpe_core.from_gymnasium("CliffWalking-v1", horizon=15, variations=4)
    if source % 2:
        return small_random(source, stochastic=source % 4 == 1, policies=1 + source % 5)
    return mpe_core.load(
        f"random:K={2 + source % 9},H={2 + source % 5},redraw={source % 6 / 6 + 0.1},seed={source}"
    )


def number(written):
    digits, _, word = written.replace(",", "").replace("−", "-").partition(" ")
    return float(digits) * {"": 1, "million": 1e6, "billion": 1e9, "trillion": 1e12}[word]


def near(written, value):
    """Equal to two significant digits."""
    return number(written) == pytest.approx(value, rel=0.051)


def read(pattern, sentence):
    found = re.fullmatch(pattern, sentence)
    assert found, f"No check reads: {sentence}"
    return found.groups()


def score(result, key):
    runs = result.methods[key]
    spent = sum(costs.mean() for costs in runs.phases.values())
    return spent if result.request.accuracy else ((runs.high - runs.low) / 2).max(axis=1).mean()


def again(scenario, result, methods, **changes):
    request = replace(result.request, methods=methods, **changes)
    return mpe_core.compare(scenario, **vars(request))


def comparisons(source):
    """The page's methods, and some pairs and triples at random, at each goal and access."""
    scenario, rng = scenario_for(source), random.Random(str(source))
    truth, small = mpe_core.exact(scenario), isinstance(source, int)
    for access in ("simulator", "episodes"):
        size = truth.independent_cost if access == "simulator" else len(scenario.policies)
        accuracy = return_range(truth) * rng.choice((0.1, 0.05, 0.03) if small else (0.1,))
        for goal in ({"budget": round(size * rng.choice((100, 1000)))}, {"accuracy": accuracy}):
            offered = [
                name + f":{interval.name}" * (interval is not method.intervals[0])
                for name, method in METHODS.items()
                if method.fits(access) and (method.price or ("accuracy" in goal and small))
                for interval in method.intervals
                if "budget" in goal or (interval.name not in ("paper", "bonus") and not method.weighted)
            ]
            usual = [entry.key for entry in Request(access=access, **goal).entries() if entry.key in offered]
            for methods in (usual, *(rng.sample(offered, n) for n in ((2, 2, 3) if small else (2,)))):
                yield mpe_core.compare(
                    scenario, methods=methods, access=access, seed=rng.randrange(99), **goal
                )


def check_claim(result, claim):
    scores = {key: score(result, key) for key, runs in result.methods.items() if runs.entry.interval.proven}
    if claim.startswith("Nobody"):
        assert all(1.02 * width >= result.truth.drawing.return_range / 2 for width in scores.values())
        return
    hedge, names, best, ratio, rival = read(
        rf"(Of the proven methods, )?(.+?) (?:tie at|wins with|reaches|needs) ±?{NUMBER}"
        rf"(?: samples| episodes)?(?:, (?:{NUMBER}× \w+ than|ahead of) {KEY})?",
        claim,
    )
    least, named = min(scores.values()), set(re.split(", | and ", names))
    assert near(best, least) and named == {key for key in scores if scores[key] <= 1.02 * least}
    assert bool(hedge) == any(score(result, key) < least for key in result.methods)
    assert scores.get(rival) == min((scores[key] for key in scores.keys() - named), default=None)
    assert ratio is None or near(ratio, scores[rival] / least)


def round_cost(scenario, result, key):
    """Measured, over so many rounds that a price which falls with them has settled."""
    method = key.partition(":")[0]
    size = result.truth.independent_cost if result.request.access == "simulator" else len(scenario.policies)
    runs = again(scenario, result, [method], budget=round(5000 * size), accuracy=None).methods[method]
    return runs.cost[0] / runs.rounds


def nothing_shared(scenario, result):
    assert mpe_core.exact(scenario).occupancy.sum() <= 1.02 * result.truth.occupancy.max(axis=1).sum()


def sufficed(scenario, result, key, budget):
    runs = again(scenario, result, [key], budget=round(number(budget)), accuracy=None, runs=7).methods[key]
    assert np.median(runs.half_width.max(axis=1)) <= 1.1 * result.request.accuracy


def overhead(scenario, result, key, share):
    runs = result.methods[key]
    assert near(share, 100 - 100 * runs.phases["rounds"][0] / runs.cost[0])


def weights(scenario, result, key, most):
    assert result.methods[key].entry.method.weighted and number(most) == len(scenario.policies)


def cheaper_rounds(scenario, result, own, other, rival):
    winner = result.winners[0].entry.key
    assert number(own) == pytest.approx(round_cost(scenario, result, winner), rel=0.2, abs=0.06)
    assert number(other) == pytest.approx(round_cost(scenario, result, rival or "monte-carlo"), rel=0.2)
    assert number(own) < number(other)


def one_model(scenario, result, model, rival, cost):
    assert result.methods[model].entry.interval.from_model
    assert number(cost) == pytest.approx(round_cost(scenario, result, rival), rel=0.2)
    assert number(cost) > round_cost(scenario, result, "mixture")


def in_common(scenario, result, share):
    occupancy = result.truth.occupancy
    assert near(share, 100 - 100 * occupancy.max(axis=1).sum() / occupancy.sum())


def narrower_interval(scenario, result, own, other):
    """On the same kind of samples, the one interval must beat the other."""

    def takes(method, name):
        return name in (interval.name for interval in METHODS[method].intervals)

    involved = [runs.entry.method.name for runs in result.ranked]
    both = [method for method in (*involved, "monte-carlo") if takes(method, own) and takes(method, other)]
    # These two run the same episodes, and one of them takes each interval.
    methods = both[:1] or ["monte-carlo", "round-robin"]
    keys = [next(f"{method}:{name}" for method in methods if takes(method, name)) for name in (own, other)]
    trial = again(scenario, result, keys, runs=1 if both else 3)
    assert score(trial, keys[0]) < score(trial, keys[1])


def wider_interval(scenario, result, other, own):
    narrower_interval(scenario, result, own, other)


def low_variance(scenario, result, own):
    """Sampled returns must spread over far less than the range allows."""
    one_round = {"budget": len(scenario.policies), "accuracy": None, "access": "episodes", "interval": None}
    returns = again(scenario, result, ["monte-carlo"], runs=200, **one_round).methods["monte-carlo"].estimates
    assert returns.std(axis=0).max() < result.truth.drawing.return_range / 4
    assert result.winners[0].entry.interval.name == own


PRICE = rf"(?:D [=≈] |Σmax = )?{NUMBER} (?:samples|episodes)"
REASONS = {
    "with one policy there is nobody.*|the policies have next to nothing to share.*": nothing_shared,
    rf"{KEY} pays for a pilot .* about {NUMBER} \w+ would have sufficed": sufficed,
    rf"{KEY} spends {NUMBER}% of its \w+ before its rounds .*": overhead,
    rf"{KEY} must allow for importance weights of up to {NUMBER}": weights,
    rf".*, so a round costs {PRICE}, against {NUMBER} (?:for {KEY}|with no sharing)": cheaper_rounds,
    rf"each episode.* feeds {KEY}'s one model, .*, whereas a round of {KEY} costs {PRICE}.*": one_model,
    rf".*, and the policies have {NUMBER}% of their samples in common": in_common,
    rf".*the gain lies in the interval, as {KEY} is narrower here than {KEY}": narrower_interval,
    rf".* but its interval, {KEY}, is wider here than {KEY}": wider_interval,
    rf"the returns vary far less than their range, and its interval, {KEY}, adapts to that": low_variance,
}


@pytest.mark.parametrize("source", MANY)
def test_who_wins_and_why(source):
    scenario = scenario_for(source)
    for result in comparisons(source):
        told = verdict(result)
        check_claim(result, told.claim)
        if told.detail and result.winners:
            rival, why = read(rf"(?:(?:it|they) also beats? {KEY}, because )?(.*)", told.detail)
            assert rival is None or score(result, rival) > result.score(result.winners[0])
            pattern = next((pattern for pattern in REASONS if re.fullmatch(pattern, why)), "")
            arguments = read(pattern, why)
            REASONS[pattern](scenario, result, *arguments)
        (check_costs if result.request.accuracy else check_widths)(scenario, result)


def check_costs(scenario, result):
    for runs, row in zip(
        result.methods.values(), costs_chart(result).figure["layout"]["annotations"], strict=True
    ):
        cost, predicted, kind = read(rf".*: {NUMBER}(?: \({NUMBER} (would do|predicted)\))?", row["text"])
        assert near(cost, runs.cost[0]) and runs.half_width.max() <= 1.000001 * result.request.accuracy
        if kind == "would do":
            sufficed(scenario, result, runs.entry.key, predicted)
        elif kind:
            assert number(predicted) == pytest.approx(runs.cost[0], rel=0.25)


def check_widths(scenario, result):
    values, slack = result.truth.values, 1e-9
    held = all(
        ((r.low - slack <= values) & (values <= r.high + slack)).all() for r in result.methods.values()
    )
    assert held == ("every interval holds" in chart_of(result).title)
    title = widths_chart(result, width_curves(scenario, **vars(result.request))).title
    if found := re.match(rf"{KEY} is {NUMBER}× narrower", title):
        key, quarter = found[1], result.request.budget // 4
        assert near(found[2], score(again(scenario, result, [key], budget=quarter), key) / score(result, key))


@pytest.mark.parametrize("source", SOURCES)
def test_repeat(source):
    scenario, methods = scenario_for(source), ["coupled", "mixture:normal", "round-robin"]
    budget = round(30 * mpe_core.exact(scenario).independent_cost)
    result = mpe_core.compare(scenario, budget=budget, methods=methods, runs=20)
    told = repeat_verdict(result)
    for key, share in re.findall(rf"{KEY}(?: \(not proven\))? held in only {NUMBER}%", told.claim):
        assert near(share, 100 * result.methods[key].coverage) and number(share) < 95
    errors = {
        key: np.sqrt(((runs.estimates - result.truth.values) ** 2).mean(axis=0)).max()
        for key, runs in result.methods.items()
    }
    key, error, rest = read(rf"{KEY}(?: \(not proven\))? had the least error, {NUMBER}(.*)", told.detail)
    assert errors[key] == min(errors.values()) and near(error, errors[key])
    assert "proved" not in rest or result.methods[key].entry.interval.proven


@pytest.mark.parametrize(("share", "access"), [(0.2, "simulator"), (0.02, "simulator"), (0.2, "episodes")])
@pytest.mark.parametrize("source", SOURCES)
def test_which_is_best(source, share, access):
    truth = mpe_core.exact(scenario_for(source))
    result = mpe_core.rank(
        scenario_for(source), accuracy=share * return_range(truth), delta=1e-4, access=access
    )
    told = ranking_verdict(result)
    name, tolerance = read(
        rf"{NAME} is (?:best|within {NUMBER} of the best)(?:, with 99.99% confidence)?", told.claim
    )
    behind = truth.values - truth.values[truth.policies.index(name)]
    assert behind.max() <= (number(tolerance) if tolerance else 1e-9)
    if close := re.search(rf"too close to tell from (?:the )?(?:{NUMBER}|other one)", told.detail):
        assert number(close[1] or "1") < np.count_nonzero(abs(behind) <= number(tolerance))
    if beaten := re.search(rf"shown to beat (?:all )?{NUMBER}", told.detail):
        assert number(beaten[1]) <= np.count_nonzero(behind < 0)


@pytest.mark.parametrize("source", SOURCES)
def test_savings(source):
    scenario = scenario_for(source)
    result = ablation(scenario, accuracy=0.05 * return_range(mpe_core.exact(scenario)))
    told, costs = advice(result), {stage.change.method: stage.steps for stage in result.stages}
    labels = [row["text"] for row in ablation_chart(result).figure["layout"]["annotations"]]
    assert not any(re.search(": 0, .*×", label) for label in labels)
    if told.claim.startswith("No samples"):
        assert costs[told.detail.split()[0]] == 0
        return
    key, cost = read(rf"Take {KEY}, and expect about {NUMBER} samples .*", told.claim)
    assert near(cost, costs[key]) and costs[key] <= 1.02 * min(costs.values())
    if "nothing here improves" not in told.detail:
        total, part, cause = read(rf"that is {NUMBER}× .* gain, {NUMBER}×, comes from (.*)", told.detail)
        drawn = dict(
            found for label in labels[2:] for found in re.findall(rf"(.*): .*, {NUMBER}× fewer", label)
        )
        assert near(total, costs["monte-carlo"] / costs[key])
        assert drawn[cause] == part and number(part) == max(map(number, drawn.values()))


@pytest.mark.parametrize("source", SOURCES)
def test_what_if(source):
    scenario, rng = scenario_for(source), random.Random(str(source))
    truth = mpe_core.exact(scenario)
    # Where the policies differ most, so that the best of them has a chance to change.
    pair = int(np.ptp(truth.occupancy, axis=1).argmax())
    state, action = (
        truth.drawing.state_names[truth.drawing.pair_state[pair]],
        truth.drawing.action_names[pair],
    )
    outcomes, span = scenario.actions_of(state)[action], return_range(truth)
    kinds = [(Reward, [-span, 0, span])] + [(Probability, [0, 0.5, 1])] * (len(outcomes) > 1)
    for kind, values in kinds:
        swept = kind(state, action, rng.randrange(len(outcomes)))
        result = sweep(scenario, knob=swept, values=values, budget=round(200 * truth.independent_cost))
        told = sweep_verdict(result)
        assert f"“{state}”" in told.claim and f"“{action}”" in told.claim
        about = told.claim.partition(" varies from ")[2]
        places = [values[0], *map(number, re.findall(rf"” at {NUMBER}", about)), values[-1]]
        for name, low, high in zip(re.findall(NAME, about), places, places[1:], strict=False):
            for value in (low + 0.05 * (high - low), high - 0.05 * (high - low)):
                there = mpe_core.exact(swept.set(scenario, value))
                assert there.values[there.policies.index(name)] == pytest.approx(there.values.max())
        if found := re.search(r", (.*) (?:tie|wins|wins or ties) at every value tried$", told.detail):
            for key in re.split(", | and ", found[1]):
                assert all(point.scores[key] <= 1.02 * min(point.scores.values()) for point in result.points)


@pytest.mark.parametrize("source", SOURCES)
def test_against_monte_carlo(source):
    scenario, asked = (
        scenario_for(source),
        {"access": "episodes", "methods": ["mixture", "monte-carlo:betting"]},
    )
    result = mpe_core.compare(scenario, accuracy=0.1 * return_range(mpe_core.exact(scenario)), **asked)
    curves = cost_curves(scenario, most_operations=5e5, **asked).including(result)
    told, title = against_monte_carlo(curves), overtaking_chart(curves, result.request.accuracy).title
    for entry, curve in curves:
        ahead = {}
        for point in curve:
            costs = again(scenario, result, [entry.key, "monte-carlo"], accuracy=point.accuracy)
            ahead[point.accuracy] = score(costs, entry.key) < score(costs, "monte-carlo")
        name = rf"(?<![\w:-]){entry.key}(?![\w:-])"
        if re.search(f"(Ahead at every accuracy tried:|Monte Carlo is behind)[^.]*{name}", told + title):
            assert all(ahead.values())
        if re.search(f"Behind at every accuracy tried:[^.]*{name}", told):
            assert not any(ahead.values())
        if found := re.search(f"{name} overtakes it at ε ≈ {NUMBER}", told):
            assert all(is_ahead for accuracy, is_ahead in ahead.items() if accuracy < 0.95 * number(found[1]))
        assert re.search(name, told)
