"""The finder's results, checked by enumeration and by real runs. Searches count tries, not seconds."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from random import Random

import pytest

import mpe_core
from mpe_core.finder.claims import CLAIMS, ratio
from mpe_core.finder.compact import Arrow, Node, policy_count, scenario_of, tidy
from mpe_core.finder.moves import fresh, neighbour
from mpe_core.finder.search import BOUNDS, Search, conclusions, find
from mpe_core.finder.shrink import size, smaller
from mpe_ui.homework.findings import compare_settings, shows_in_compare
from tests.reference.enumeration import coupled_round_law, episodes, outcome_law, return_law, start_of
from tests.reference.pages import page_with, without_glosses

FALSE = [name for name, claim in CLAIMS.items() if not claim.true]
TRUE = [name for name, claim in CLAIMS.items() if claim.true]


@cache
def found(name, bounds="large", seed=0, most=3_000):
    claim = CLAIMS[name]
    search = Search(claim, BOUNDS[bounds], seed)
    while search.worst.ratio <= claim.margin and search.tried < most:
        search.step()
    *_, finding = conclusions(claim, search.worst)
    return finding


def moments(law):
    mean = sum(chance * value for value, chance in law)
    return mean, sum(chance * (value - mean) ** 2 for value, chance in law)


def by_enumeration(scenario):
    """The measures in fractions, from lists of all episodes and all coupled rounds."""
    policies, start = list(scenario.policies.values()), start_of(scenario)
    occupancies = [Counter() for _ in policies]
    for occupancy, policy in zip(occupancies, policies, strict=True):
        for chance, pairs, _ in episodes(scenario, policy, start):
            occupancy.update(dict.fromkeys(pairs, chance))
    visits = sum(occupancies, Counter())

    def model_error(policy, occupancy):
        def onward(outcome):
            return outcome.reward + sum(c * earned for c, _, earned in episodes(scenario, policy, outcome.to))

        variance = {
            pair: moments([(onward(o), c) for o, c in outcome_law(scenario, *pair)])[1] for pair in occupancy
        }
        return visits.total() * sum(d**2 * variance[pair] / visits[pair] for pair, d in occupancy.items())

    d = sum(chance * sum(draws) for (_, draws), chance in coupled_round_law(scenario).items())
    variance = max(moments(return_law(scenario, policy).items())[1] for policy in policies)
    model = max(map(model_error, policies, occupancies))
    return {
        "disagreement": d,
        "max-occupancy-sum": sum(max(occupancy[pair] for occupancy in occupancies) for pair in visits),
        "separate-steps": visits.total(),
        "coupled-error": d * variance,
        "monte-carlo-error": visits.total() * variance,
        "round-robin-error": model,
        "mixture-error": model,
    }


def enumerated_ratio(claim, mdp):
    measures, condition = by_enumeration(scenario_of(mdp)), claim.condition
    right = Fraction(condition.number) * measures[condition.times]
    return measures[condition.measure] / right if right else 0


@pytest.mark.parametrize("name", [name for name in FALSE if name != "coupled-beats-round-robin"])
def test_a_counterexample_is_one_by_enumeration(name):
    finding = found(name)
    assert enumerated_ratio(finding.claim, finding.shrunk.mdp) == pytest.approx(finding.shrunk.ratio)
    assert finding.worst.ratio >= finding.margin < finding.shrunk.ratio
    assert finding.margin > 1


def in_compare(finding):
    """What the Compare page says of the shrunk counterexample."""
    assert shows_in_compare(finding.claim, finding.shrunk)
    settings = compare_settings(finding.claim, finding.shrunk)
    app = page_with(replace(finding.scenario(finding.shrunk), settings=settings), "compare")
    assert not app.warning
    return without_glosses(" ".join(part.value for part in app.markdown).replace("\\", ""))


@pytest.mark.parametrize(
    ("bounds", "seed"),
    [
        ("large", 0),
        *(pytest.param(*case, marks=pytest.mark.slow) for case in [("tiny", 0), ("tiny", 2), ("small", 1)]),
    ],
)
def test_compare_agrees_that_round_robin_wins(bounds, seed):
    finding = found("coupled-beats-round-robin", bounds, seed)
    assert "round-robin wins with" in in_compare(finding)
    scenario, sides = finding.scenario(finding.shrunk), finding.shrunk.sides
    for method, budget in (("coupled", sides.left), ("round-robin", sides.right)):
        runs = mpe_core.compare(scenario, budget=round(budget), methods=[method]).methods[method]
        assert runs.widest == pytest.approx(0.01 * mpe_core.exact(scenario).drawing.return_range, rel=0.03)


@pytest.mark.slow
def test_compare_agrees_that_round_robin_errs_less():
    assert "round-robin had the least error" in in_compare(found("coupled-error-least", "tiny"))


@pytest.mark.slow
def test_a_run_at_the_settings_for_compare_shows_the_mixture_s_error():
    finding = found("mixture-within-twice", "small")
    settings = compare_settings(finding.claim, finding.shrunk)
    coupled, mixture = mpe_core.compare(
        finding.scenario(finding.shrunk),
        budget=settings["budget_steps"],
        methods=settings["methods_simulator"],
        runs=settings["runs"],
    ).methods.values()
    assert mixture.error.max() ** 2 > 2 * coupled.error.max() ** 2


@pytest.mark.parametrize("name", FALSE)
def test_no_smaller_neighbour_is_a_counterexample(name):
    finding = found(name)
    assert size(finding.shrunk.mdp) <= size(finding.worst.mdp)
    ratios = [ratio(finding.claim.sides(mdp)) for mdp in smaller(finding.shrunk.mdp)]
    assert ratios
    assert max(ratios) <= finding.margin


@pytest.mark.parametrize("name", ["d-within-twice-max", "d-is-max", "coupled-error-least"])
def test_every_policy_of_a_shrunk_counterexample_is_needed(name):
    finding = found(name)
    scenario, condition = finding.scenario(finding.shrunk), finding.claim.condition
    for dropped in scenario.policies:
        rest = {key: policy for key, policy in scenario.policies.items() if key != dropped}
        measures = by_enumeration(mpe_core.Scenario(scenario.layers, rest))
        assert measures[condition.measure] <= finding.margin * condition.number * measures[condition.times]


def test_shrinking_offers_every_kind_of_step():
    coin, stop, pay = (Arrow(0), Arrow(1, 0, 2)), (Arrow(0),), (Arrow(0, 1),)
    mdp = (
        (Node((stop,), (0, 0, 0)),),
        (Node((coin, stop), (0, 0, 1)),),
        (Node((stop, pay), (0, 1, 1)), Node((pay,), (0, 0, 0))),
    )
    assert tidy(mdp) == mdp
    first_changes = {
        next(i for i, (a, b) in enumerate(zip(size(s), size(mdp), strict=True)) if a != b)
        for s in smaller(mdp)
    }
    assert first_changes >= {0, 1, 2, 5, 6}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_twice_the_bound_falls_from_other_seeds_too(seed):
    search = Search(CLAIMS["d-within-twice-max"], BOUNDS["large"], seed)
    while search.worst.ratio <= 1 and search.tried < 1_000:
        search.step()
    assert search.worst.ratio > 1


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_has_no_counterexample(name):
    finding = found(name, "small", most=200)
    assert finding.shrunk is None
    assert enumerated_ratio(finding.claim, finding.worst.mdp) == pytest.approx(finding.worst.ratio)


def test_the_tiny_bounds_are_too_small_for_twice_the_bound():
    finding = found("d-within-twice-max", "tiny", most=400)
    assert finding.shrunk is None
    assert 0.5 < finding.worst.ratio < 1


def test_a_seed_repeats():
    searches = [Search(CLAIMS["d-is-max"], BOUNDS["small"], seed) for seed in (5, 5, 6)]
    for search in searches * 40:
        search.step()
    assert searches[0].worst == searches[1].worst != searches[2].worst


def test_find_returns_when_its_time_is_up():
    assert find(CLAIMS["max-within-d"], 0.05).shrunk is None


@pytest.mark.parametrize("bounds", BOUNDS.values())
def test_moves_keep_a_scenario_finished_tidy_and_within_its_bounds(bounds):
    rng = Random(0)
    mdp = fresh(bounds, rng)
    for _ in range(150):
        mdp = neighbour(mdp, bounds, rng)
        truth = mpe_core.exact(scenario_of(mdp))
        assert bounds.holds(mdp)
        assert tidy(mdp) == mdp
        assert truth.occupancy.any(axis=1).all()
        assert len(set(truth.drawing.twin)) == policy_count(mdp) > 1
        assert truth.occupancy.sum(axis=0) == pytest.approx(len(mdp))
