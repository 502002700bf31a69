"""The primers' experiments against literal versions, and the order in which terms come."""

import re
from functools import cache

import numpy as np
import pytest

from mpe_core import evaluate, exact
from mpe_core.lab.demonstrations import blackjack, importance
from mpe_core.lab.demonstrations.episode_bounds import preprocessing_quality
from mpe_core.lab.exhibits import rare_roads
from mpe_ui.lessons import lessons

CARDS = [*range(1, 10), 10, 10, 10, 10]


def worth(points, ace):
    return points + 10 * (ace and points <= 11)


@cache
def against_dealer(mine, points, ace):
    if (total := worth(points, ace)) >= 17:
        return 1 if total > 21 else np.sign(mine - total)
    return np.mean([against_dealer(mine, points + card, ace or card == 1) for card in CARDS])


@cache
def threshold_value(threshold, points=0, ace=False):
    if (total := worth(points, ace)) >= threshold:
        return -1 if total > 21 else np.mean([against_dealer(total, card, card == 1) for card in CARDS])
    return np.mean([threshold_value(threshold, points + card, ace or card == 1) for card in CARDS])


def test_the_intervals_for_blackjack_hold_its_enumerated_values():
    policies = {str(total): blackjack.stick_at(total) for total in (12, 17, 20, 21)}
    found = evaluate(
        blackjack.step,
        policies,
        start=blackjack.deal,
        horizon=blackjack.HORIZON,
        returns=(-1, 1),
        accuracy=0.03,
    )
    for name, (low, high) in found.intervals.items():
        assert low < threshold_value(int(name)) < high


@pytest.mark.parametrize("H", [1, 3, 6])
def test_importance_sampling_has_the_errors_of_its_formulas(H):
    log, (target, behaviour) = importance.logged(H, 50, 8_000), exact(importance.road(H)).values
    assert log.returns.mean() == pytest.approx(behaviour, abs=0.005)
    assert log.ordinary.mean() == pytest.approx(target, abs=0.04)
    for estimates, error in (
        (log.ordinary, importance.ordinary_error),
        (log.weighted, importance.weighted_error),
    ):
        assert np.sqrt(np.mean((estimates - target) ** 2)) == pytest.approx(
            error(target, 2**-H, 50), rel=0.05
        )


def test_the_chance_of_leaving_g_is_that_of_the_states_left_out():
    chances, quality = preprocessing_quality(exact(rare_roads()), 0.2)
    # Only the mine stays outside G, and only the way north leads there.
    assert [*chances, quality] == pytest.approx([0.15 * 0.3, 0, 1])


@cache
def words(beat):
    asked = beat.prediction.question if beat.prediction else ""
    said = beat.experiment(*beat.stops()[0]).finding
    return " ".join([beat.heading, beat.text, asked, said, *(slider.label for slider in beat.sliders)])


JARGON = [
    "half-width",
    "interval",
    "risk",
    "Hoeffding",
    "horizon",
    "layer",
    "sample",
    "simulator",
    "coupl",
    "round",
    "disagreement",
]


@pytest.mark.parametrize("term", [*JARGON, "union bound", "active set", "typical error"])
def test_a_beginner_meets_a_term_first_where_it_is_defined(term):
    beats = (beat for name in ("basics", "coverage", "coupling") for beat in lessons()[name].beats)
    first = next(beat for beat in beats if re.search(rf"(?i)\b{term}", words(beat)))
    assert any(term in bold for bold in re.findall(r"\*\*(.+?)\*\*", first.text, re.DOTALL)), first.heading
