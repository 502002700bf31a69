"""The shared charts."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest
from plotly.graph_objects import Figure

import mpe_core
from mpe_core.lab.ablation import ablation
from mpe_core.lab.sweep import ExampleParameter, sweep
from mpe_core.methods import METHODS
from mpe_ui.charts import (
    Bar,
    Intervals,
    Line,
    Span,
    axis,
    bars,
    interval_rows,
    lines,
    mark_level,
    mark_rows,
    spans,
)
from mpe_ui.charts.results import chart_of
from mpe_ui.charts.rows import shortened
from mpe_ui.palette import REFERENCE, method_look

COINS = {"fair": lambda _: 0.5, "bent": lambda _: 0.7}
REAL = {"horizon": 1, "returns": (0, 1), "start": 0}


def toss(state, chance, rng):
    return state, float(rng.random() < chance), True


def test_no_two_methods_share_a_colour_or_a_marker():
    looks = [method_look(name) for name in METHODS]
    assert len({look.colour for look in looks}) == len({look.symbol for look in looks}) == len(METHODS)
    assert method_look("coupled:paper").colour == method_look("coupled").colour
    assert method_look("coupled:paper").symbol != method_look("coupled").symbol


def test_a_name_is_never_markup():
    name = "<i>$%{x}"
    figures = [
        mark_level(lines([Line(name, [1], [1], REFERENCE)], name, name), "x", 1, name),
        mark_rows(bars([Bar(name, 3, REFERENCE, [(name, 1), ("rest", 2)])], name), [1], name),
        spans([Span(name, 1, 0, 2, REFERENCE)], name),
        interval_rows([name], [Intervals(name, [1], [0], [2], REFERENCE)], name),
    ]
    for drawn in map(json.dumps, figures):
        assert "&lt;i&gt;" in drawn
        assert "<i>" not in drawn and "$" not in drawn and "%{x}" not in drawn


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0.02, 0.5], ["0.02", "0.05", "0.1", "0.2", "0.5"]),
        ([100, 0, float("nan"), 1e7], ["100", "1,000", "10k", "100k", "1M", "10M"]),
        ([8.1, 8.4], ["8.1", "8.4"]),
    ],
)
def test_a_logarithmic_axis_has_a_few_round_ticks(values, ticks):
    assert axis("", values, log=True)["ticktext"] == ticks


def test_a_long_name_keeps_both_its_ends():
    assert shortened("a very long policy\nnumber 17") == "a very lon…number 17"


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (mpe_core.exact, "values"),
        (partial(mpe_core.compare, budget=5000), "intervals"),
        (
            partial(mpe_core.compare, accuracy=0.1, methods=[replace(METHODS["coupled"], name="mine")]),
            "costs",
        ),
        (partial(mpe_core.compare, budget=5000, runs=3), "coverage"),
        (lambda scenario: mpe_core.compare(scenario, accuracy=0.1).methods["coupled"], "intervals"),
        (lambda _: mpe_core.evaluate(toss, COINS, accuracy=0.2, **REAL), "evaluation"),
        (lambda _: mpe_core.rank(toss, COINS, accuracy=0.2, **REAL), "differences"),
        (partial(mpe_core.rank, accuracy=0.1), "differences"),
        (partial(sweep, knob=ExampleParameter("K"), values=[2, 4], budget=5000), "sweep"),
        (partial(ablation, accuracy=0.1), "savings"),
    ],
)
def test_every_result_has_a_valid_chart_with_its_title(call, name):
    chart = chart_of(call(mpe_core.load("lemma-7")))
    figure = Figure(chart.standalone())
    assert chart.name == name and figure.data
    assert figure.layout.title.text.replace("<br>", " ") == chart.title


def test_what_is_no_result_has_no_chart():
    with pytest.raises(mpe_core.InputError, match="no chart of a Scenario"):
        chart_of(mpe_core.load("lemma-7"))


def test_charts_need_no_streamlit():
    code = "import sys, mpe_ui.charts.results; sys.exit('streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_methods_of_ones_own_take_looks_that_are_free():
    shown = ["coupled", "mine", "monte-carlo", "yours", "theirs"]
    assert len({method_look(key, shown).colour for key in shown}) == len(shown)
