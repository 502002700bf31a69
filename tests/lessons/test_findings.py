"""Every number in every finding, at every slider value, against its own picture or a closed form."""

import inspect
import re
from decimal import Decimal
from itertools import product
from math import ceil, comb, log, log2, sqrt
from types import SimpleNamespace

import numpy as np
import pytest

from mpe_core import exact
from mpe_ui.lessons import lessons
from mpe_ui.lessons.paper import ENTRIES

OURS = [
    "basics",
    "off-policy",
    "coverage",
    "coupling",
    "bonuses",
    "lemma-7",
    "lemma-8",
    "episodes",
    "figure-4",
]
OURS += ["close-reading", "fewer-samples"]
NAMES = re.compile(r"(Figure|Theorem) \d+|π\d+|\bs\d+|\ba2")
NUMBER = re.compile(r"(−?\d[\d,]*(?:\.\d+)?(?:e−\d+)?)( million| billion|%)?")
SCALES = {"": 1, " million": 1e6, " billion": 1e9, "%": 0.01}


def says(printed, scale, true):
    """Whether `true` rounds to this, which has at least two significant digits. Only the whole is 100%."""
    number = Decimal(printed.replace(",", "").replace("−", "-")).normalize()
    unit = 10.0 ** min(number.as_tuple().exponent, number.adjusted() - 1)
    slack = 1e-9 if not number or printed + scale == "100%" else 0.5001 * unit
    return abs(float(number) - true / SCALES[scale]) <= slack


class Shown:
    """What a result's picture is made of."""

    def __init__(self, result):
        self.parts = SimpleNamespace(**inspect.getclosurevars(result.picture).nonlocals)
        self.result, self.words = result, result.finding

    @property
    def truth(self):
        return exact(self.result.scenario)

    def trace(self, name):
        traces = self.parts.figure["data"]
        traces = [trace for trace in traces if "error_x" in trace] or traces
        return traces[name] if isinstance(name, int) else next(t for t in traces if name in t.get("name", ""))

    def x(self, name):
        return np.array(self.trace(name)["x"], dtype=float)

    def y(self, name, at=None):
        trace = self.trace(name)
        return trace["y"][-1 if at is None else trace["x"].index(at)]

    def ends(self, name):
        whiskers = self.trace(name)["error_x"]
        return self.x(name) - whiskers["arrayminus"], self.x(name) + whiskers["array"]

    def half_width(self, name):
        low, high = self.ends(name)
        return np.mean(high - low) / 2

    def held(self, name, values):
        low, high = self.ends(name)
        return np.sum((low <= values) & (values <= high))

    @property
    def bars(self):
        ends = {t["y"][0]: t["base"][0] + t["x"][0] for t in self.parts.figure["data"] if "base" in t}
        return list(ends.values())


def provided(condition, *numbers):
    """The numbers of a sentence whose words make this claim too."""
    assert condition
    return numbers


def missing(n, half_width, v=0.68):
    return sum(
        np.exp(log(comb(n, k)) + k * log(v) + (n - k) * log(1 - v))
        for k in range(n + 1)
        if abs(k / n - v) > half_width
    )


def catching(s, half_width):
    *_, share = NUMBER.findall(s.words)[3]
    measured = float(NUMBER.findall(s.words)[3][0]) / 100
    assert (share, measured) == ("%", pytest.approx(1 - missing(100, half_width), abs=0.04))
    assert not s.held("misses", 0.68)
    return half_width, s.held("catches", 0.68), 12, measured, 1000


def tally(s, K, allowance):
    chance = lessons()["coverage"].beats[2].experiment()
    share = Shown(chance).y(int(allowance == "δ"), K) / 100
    assert np.mean([not missed for missed in s.parts.data["missed"]]) == pytest.approx(share, abs=0.15)
    return K, 0.05 / (1 if allowance == "δ" else K), share


def price(s, K, delta):
    one, each = (ceil(log(2 * k / delta) / (2 * 0.05**2)) for k in (1, K))
    return 0.05, K, each / one, K * each / one, s.y("all policies", K)


def same_intervals(s, n):
    coupled = int(NUMBER.findall(s.words)[1][0].replace(",", ""))
    assert abs(coupled - n * s.truth.disagreement.total) < 5 * sqrt(n)
    return n, coupled, 16 * n


def calls(s, n):
    least, most = (int(found.replace(",", "")) for found, _ in NUMBER.findall(s.words)[1:3])
    filled = s.x(0)[np.array(s.trace(0)["y"]) > 0]
    mean = n * s.truth.disagreement.total
    bound = 1.5 * mean + 5 / 3 * 16 * log(60)
    assert filled.min() < least < mean < most < filled.max() < bound == s.x("our bound")[0]
    return n, least, most, mean, bound


def guessing(s, K, budget):
    def wins(tosses):
        heads = np.random.default_rng(0).binomial(tosses, 0.6, 400_000)
        return np.mean(np.sign(2 * heads - tosses) + 1) / 2

    mixed = np.random.default_rng(1).binomial(budget // 3, 1 / K, 400_000)
    said = [float(found) / 100 for found, _ in NUMBER.findall(s.words)]
    assert said == pytest.approx([wins(mixed), wins(int(budget / 5.5))], abs=0.009)
    return provided(max(said) < 1, *said)


def race(s, K, rewards="both rails and s̄"):
    ratio = s.y(0, K) / s.y(2, K)
    return provided(
        ("round-robin wins" if ratio > 1 else "coupled wins") in s.words, K, max(ratio, 1 / ratio)
    )


def pooling(s, K):
    D, H = s.y("coupled"), log2(K) + 1
    return provided(s.y("pooled") < D, 10_000, s.y("pooled"), D, D / H, (2 * log2(K) + 1) / H)


def finding_states(s, episodes):
    run = s.parts.run.found
    (phase,) = (phase for phase in run.phases if phase.episodes == episodes)
    enough = phase.escapes <= run.allowed_escapes
    kept = (s.parts.stage.guide >= 0).sum()
    return provided(
        enough == ("will do" in s.words), kept, 7, run.held_out, phase.escapes, int(run.allowed_escapes)
    )


def paying_off(s, K):
    if "never" in s.words:
        return provided(min(s.trace(0)["y"]) > 1, K)
    even = float(NUMBER.findall(s.words)[1][0])
    return provided(
        np.interp(log(even), np.log(s.x(0)), s.trace(0)["y"]) == pytest.approx(1, abs=0.05), K, even
    )


def union_size(s, K):
    printed, needed = s.y("printed"), s.y("events")
    return 10_000, K, log(10_000 * K / 0.005) ** 2, needed, log(needed / 0.05) / log(printed / 0.05)


def one_at_a_time(s, name, accuracy):
    first, _, coupled, *_, last = s.x(-1)
    return provided(last < coupled, first, last, last / coupled)


def where_samples_go(s, method):
    heat = s.parts.options["heat"]
    return heat.sum(), 0.01, heat[2:4].sum() / heat.sum()


def differences(s, tolerance):
    cost = float(NUMBER.findall(s.words)[0][0].replace(",", ""))
    named = s.truth.values[int(re.search(r"π(\d)", s.words)[1]) - 1]
    return provided(
        s.truth.values.max() - named <= tolerance, cost, *[tolerance] * ("within" in s.words), 0.95
    )


def blackjack(s, accuracy):
    shared, apart = (float(found.replace(",", "")) for found, _ in NUMBER.findall(s.words)[2:])
    low, high = s.ends(0)
    return provided(max(high - low) <= 2 * accuracy and shared < apart, len(low), accuracy, shared, apart)


def algorithm_1(s, accuracy):
    mean = float(NUMBER.findall(s.words)[3][0].replace(",", "")) * SCALES[NUMBER.findall(s.words)[3][1]]
    rounds = 4 * 4**2 * log(6 * 4 / 0.05) / accuracy**2
    return provided(
        mean == pytest.approx(rounds * s.truth.disagreement.total, rel=0.01), 40, 40, accuracy, mean
    )


def episode_bound(s, K):
    leading, lower = s.y("leading") * s.x("leading")[-1] ** 2, s.y("lower") * s.x("lower")[-1]
    assert round(lower) in (8 * 4**2 * K, K * 4**4 * 8**4)
    assert s.x("leading")[0] < leading / lower < s.x("leading")[-1]
    return K, leading, lower, leading / lower


def machine_value(H):
    return sum(0.8 * (5 + (-0.2) ** day) / 6 for day in range(H))


# By the experiment's module and name: the numbers that its finding must have, in their order.
EXPECTED = {
    "basics.setting": lambda s: [1],
    "basics.scatter": lambda s, n: [n, s.x("mean").min(), s.x("mean").max(), 0.68],
    "basics.shrinking": lambda s: [40, 160, s.y(1, 40), s.y(1, 160)],
    "basics.catching": catching,
    "basics.hoeffding": lambda s, n: [n, (width := sqrt(log(40) / (2 * n))), 0.05, missing(n, width)],
    "basics.unrolled": lambda s, H: [H, 2 * H - 1, H],
    "basics.last_layer": lambda s, H: provided(
        s.held(0, [machine_value(H), machine_value(H - 1)]) == 2, machine_value(H), H, *s.x(0)
    ),
    "off_policy.setting": lambda s: [1, s.truth.values[0], 0.3],
    "off_policy.the_log": lambda s, H: [sum("exit" not in row[0] for row in s.parts.rows), 8, 1, 2**H],
    "off_policy.two_estimates": lambda s, H: [
        s.truth.values[0],
        *(end(s.x(name)) for name in ("ordinary", "weighted") for end in (min, max)),
    ],
    "off_policy.growing": lambda s: [10, sqrt((1024 * 0.8 - 0.64) / 1000), s.y(2), sqrt(0.16 / 1000)],
    "off_policy.choosing": lambda s, p: [np.interp(100 * p, s.x(k), s.trace(k)["y"]) for k in (0, 1)],
    "off_policy.thresholds": blackjack,
    "coverage.running_tally": tally,
    "coverage.union_bound": lambda s: [64, s.y(1) / 100, s.y(0) / 100],
    "coverage.price": price,
    "coupling.setting": lambda s: [4, 4, 16],
    "coupling.disagreement": lambda s, K, share: provided(s.bars[2] < 5 * K, K, 5 * K / s.bars[2], K),
    "coupling.same_intervals": same_intervals,
    "coupling.calls": calls,
    "bonuses.intervals": lambda s, S, n: [
        S,
        np.sqrt(np.mean((s.x("bonuses") - 0.5) ** 2)),
        s.half_width("bonuses"),
        sqrt(log(40) / (2 * n)),
    ],
    "bonuses.cancelling": lambda s, S: provided(abs(s.y(3)) < s.y(2) / 2, S, s.y(0), s.y(3)),
    "bonuses.one_bound": lambda s, n: provided(s.y(0) > s.y(1), 1024, s.y(0) / s.y(1)),
    "lemma_7.errors": lambda s, K, budget: [K, s.y("mixture", K), s.y("coupled", K)],
    "lemma_7.guessing": guessing,
    "lemma_7.lower_bound": lambda s, K: [
        19,
        20,
        K,
        *(np.interp(95, s.trace(k)["y"], s.x(k)) for k in (0, 1)),
    ],
    "lemma_7.copies_once": lambda s, K: [3 * K / 5.5, 6 / 5.5],
    "lemma_8.setting": lambda s: [s.truth.drawing.n_policies, 2],
    "lemma_8.crowd": lambda s: [16, 13.5],
    "lemma_8.race": race,
    "lemma_8.gap": lambda s, K: provided(s.y("√K", K) == sqrt(K), K, s.y("D,", K), 2 * log2(K) + 1),
    "lemma_8.pooling": pooling,
    "episodes.setting": lambda s: [s.truth.drawing.n_policies],
    "episodes.finding_states": finding_states,
    "episodes.giving_up": lambda s, tries: [
        *(s.x("printed").mean(), s.held("printed", 0.5), 6),
        *(s.held("twice", 0.5), 6, s.half_width("twice")),
    ],
    "episodes.real_cost": lambda s, K, accuracy: [s.bars[0] / s.bars[1], s.bars[2] / s.bars[1]],
    "episodes.paying_off": paying_off,
    "figure_4.setting": lambda s: [s.truth.drawing.n_policies],
    "figure_4.rounds": lambda s, K: [K, s.truth.disagreement.total, s.y(1, K), s.y(3, K)],
    "figure_4.the_way": lambda s, method: [1 / 4 if method == "reach" else 1],
    "figure_4.whole_cost": lambda s, K, accuracy: provided(
        s.bars[2] < min(s.bars[:2]), s.bars[1], s.bars[0], s.bars[2]
    ),
    "round_robin.round_robin_bound": lambda s, K: provided(
        ("fails" in s.words) == (s.y("measured") > K * (2 * K - 1)),
        *(K, K * (2 * K - 1), K * (K - 1) ** 2 / 4, s.y("measured", K)),
    ),
    "round_robin.missing_variance": lambda s: [63**2 / 4 / 127, 64],
    "guarantees.rounds_needed": lambda s, H: [H, s.held(0, (H - 1) / 2), 8, 0.5, s.held(1, (H - 1) / 2)],
    "guarantees.oracle_bias": lambda s, S: [S, 64, s.y(0, 64), 0.5],
    "guarantees.union_size": union_size,
    "guarantees.hoeffding_constants": lambda s, H: [0, 1, s.bars[0] / s.bars[1], s.bars[2] / s.bars[3]],
    "guarantees.units": lambda s, H: [0.1, max(s.bars) / min(s.bars)],
    "figures.lemma_7_disagreement": lambda s, K: [K, max(s.bars[:3]), 5.5],
    "figures.lemma_7_gap": lambda s: [0.01, 32, s.y("printed"), s.y("corrected")],
    "figures.lemma_8_factor": lambda s: [1024, 11, 4 - 1 / 8, s.y("corrected"), s.y("printed")],
    "figures.figure_4_branches": lambda s, reading: [4, 1.5 if reading == "as printed" else 1],
    "fewer_samples.so_far": lambda s: [s.truth.drawing.n_policies, 0.01, s.bars[0] / s.bars[1]],
    "fewer_samples.one_at_a_time": one_at_a_time,
    "fewer_samples.betting": lambda s, p: [49, p, -1, 100_000, s.y(0, 100_000), s.y(1, 100_000)],
    "fewer_samples.where_samples_go": where_samples_go,
    "fewer_samples.twins": lambda s: [0.96 * 0.55 + 0.04 * 0.2, 0.96 * 0.55 + 0.04 * 0.7],
    "fewer_samples.differences": differences,
    "fewer_samples.pairing": lambda s, storm: [s.bars[1] / s.bars[0]],
    "experiments.algorithm_1": algorithm_1,
    "experiments.escapes": lambda s, allowed: provided(max(s.bars) <= allowed, max(s.bars), 1),
    "experiments.episode_bound": episode_bound,
}


def name_of(beat):
    function = getattr(beat.experiment, "func", beat.experiment)
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


BEATS = [beat for name in OURS for beat in lessons()[name].beats]
BEATS += [beat for entry in ENTRIES for beat in entry.beats.values()]


def check(beat, values):
    result = beat.experiment(*values)
    said = NUMBER.findall(NAMES.sub("", result.finding))
    expected = EXPECTED.get(name_of(beat), lambda *_: [])(Shown(result), *values)
    assert len(said) == len(expected), (values, result.finding, expected)
    for (printed, scale), true in zip(said, expected, strict=True):
        assert says(printed, scale, true), (values, result.finding, true)


@pytest.mark.parametrize("beat", {name_of(beat): beat for beat in BEATS}.values(), ids=name_of)
def test_a_finding_is_true_where_its_screen_opens(beat):
    check(beat, beat.stops()[0])


@pytest.mark.slow
@pytest.mark.parametrize("beat", {beat.experiment: beat for beat in BEATS}.values(), ids=name_of)
def test_a_finding_is_true_at_every_value_of_its_sliders(beat):
    for values in product(*(slider.values for slider in beat.sliders)):
        check(beat, values)


@pytest.mark.parametrize(
    ("printed", "scale", "true", "fits"),
    [
        ("100", "%", 9_280 / 9_000, False),
        ("2", "", 2.3, False),
        ("1.9", " million", 1_886_000, True),
        ("6", "", 4, False),
    ],
)
def test_the_judge_sees_faults(printed, scale, true, fits):
    assert says(printed, scale, true) == fits
