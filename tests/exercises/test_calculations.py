"""Every number on the sheet, against enumeration or a closed form in the numbers that the student sees."""

import re
from collections import Counter
from math import ceil, log, sqrt

import pytest

from mpe_core import InputError
from mpe_core.exercises.calculations import Calculation
from mpe_core.exercises.marking import Key
from mpe_core.exercises.sheet import SHEET
from mpe_core.lab.numerals import numeral
from tests.reference.enumeration import coupled_round_law, episodes, return_law, start_of

CALCULATIONS = [name for name, exercise in SHEET.items() if isinstance(exercise, Calculation)]
SEEDS = range(30)


def enumerated_d(scenario):
    return float(sum(chance * sum(draws) for (_, draws), chance in coupled_round_law(scenario).items()))


def enumerated_max(scenario):
    greatest = Counter()
    for policy in scenario.policies.values():
        occupancy = Counter()
        for chance, pairs, _ in episodes(scenario, policy, start_of(scenario)):
            occupancy.update(dict.fromkeys(pairs, chance))
        greatest |= occupancy
    return float(greatest.total())


def right_answer(name, variant):
    scenario = variant.scenario
    given = {symbol: float(value) for symbol, value in re.findall(r"(\w+) = ([\d.]+)\$", variant.question)}
    first = return_law(scenario, scenario.policies["π1"])
    k, s = given.get("K"), given.get("S")
    match name:
        case "value":
            return float(sum(earned * chance for earned, chance in first.items()))
        case "rounds":
            return ceil(
                (max(first) - min(first)) ** 2 * log(6 / given["delta"]) / (2 * given["varepsilon"] ** 2)
            )
        case "disagreement" | "shared-coin":
            return enumerated_d(scenario)
        case "max-occupancy":
            return enumerated_max(scenario)
        case "bonuses":
            return sqrt(log(2 * (s + 3) / given["delta"]) / (2 * given["N"])) * (1 + sqrt(s))
        case "starved":
            return 3 * k / 5.5
        case "crowd":
            blocks = 2 ** (int(k).bit_length() - 1 >> 1)
            return given["n"] * k / blocks * (1 - 1 / blocks)
        case "giving-up":
            return (1 - (1 - 1 / s) ** given["c"]) * (1 - 0.5 ** given["c"]) / 2
        case "hard-to-reach":
            return int(re.search(r"(\d+) coupled rounds", variant.question)[1]) * (k - 1)
        case "printed-bound":
            return k * (given["H"] - 1) ** 2 / 4


@pytest.mark.parametrize("name", CALCULATIONS)
def test_right_answers_pass_and_near_misses_fail(name):
    for seed in SEEDS:
        variant = SHEET[name].variant(seed)
        right, key = right_answer(name, variant), variant.key
        assert key.value == pytest.approx(right, rel=1e-9)
        assert key.mark(str(right) if key.whole else f"{right:.3g}").right
        for miss in (right - 1, right + 1) if key.whole else (0.99 * right, 1.01 * right):
            assert not key.mark(str(miss)).right


@pytest.mark.parametrize("name", CALCULATIONS)
def test_a_known_slip_is_named_and_never_passes(name):
    for seed in SEEDS:
        key = SHEET[name].variant(seed).key
        for slip in key.slips.values():
            mark = key.mark(str(float(slip)))
            assert not mark.right, (seed, slip)
            assert key.slips[mark.comment] == pytest.approx(slip, rel=0.006)


@pytest.mark.parametrize("name", CALCULATIONS)
def test_variants_differ_repeat_and_work_out_their_own_answer(name):
    variants = [SHEET[name].variant(seed) for seed in SEEDS]
    assert len({round(variant.key.value, 6) for variant in variants}) >= 6
    assert SHEET[name].variant(3) == variants[3]
    for variant in variants:
        assert len(variant.hints) == 2
        printed = str(variant.key.value) if variant.key.whole else numeral(variant.key.value, 4)
        assert printed in variant.working
        assert variant.key.mark(printed).right


@pytest.mark.parametrize("typed", ["0.25", "1/4", "0,25", "25%", " .25 ", "2.5e-1"])
def test_numbers_are_read_as_people_type_them(typed):
    assert Key(0.25).mark(typed).right


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("15,000", 15_000),
        ("15 000", 15_000),
        ("1,375", 1.375),
        ("−1,234,567.5", -1_234_567.5),
        ("-2,500", -2.5),
    ],
)
def test_a_comma_groups_digits_or_marks_decimals_as_the_answer_needs(typed, value):
    assert Key(value).mark(typed).right
    assert not Key(1.1 * value).mark(typed).right


def test_a_whole_number_is_told_which_way_it_is_off():
    key = Key(720, whole=True)
    assert "Round up" in key.mark("719.3").comment
    assert "fewer will do" in key.mark("721").comment
    assert "ound up" not in key.mark("721").comment


def test_too_few_digits_are_called_close():
    assert Key(1 / 3).mark("1/3").right
    assert Key(1 / 3).mark("0.333").right
    assert Key(1 / 3).mark("0.33").comment.startswith("Close. Give three significant digits")
    assert Key(1 / 3).mark("0.5").comment.startswith("Not yet")


@pytest.mark.parametrize("typed", ["nan", "inf", "1/0", "two", "__import__('os')"])
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(InputError, match="not a number"):
        Key(2).mark(typed)
