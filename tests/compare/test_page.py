"""The Compare page without a browser."""

import csv
import io
import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from plotly.graph_objects import Figure
from streamlit.testing.v1 import AppTest

import mpe_core
from mpe_core.lab.numerals import numeral
from mpe_core.scenario.document import Scenario
from mpe_ui.command import main
from mpe_ui.compare import context, exports, parts
from mpe_ui.compare.views import VIEWS
from mpe_ui.server import scheduler
from mpe_ui.state.history import History
from tests.compare.test_sentences import scenario_for
from tests.reference.pages import page_with, without_glosses
from tests.reference.scenarios import arrow, coins, constant_returns, crossroads, scenario_of

LEMMA_7 = mpe_core.load("lemma-7:K=16")
ODD_NAMES = ["<b>x</b> $x$", "=1+1", 'it\'s "%{x}" \\']
ODD = replace(
    scenario_of(
        [
            {
                ODD_NAMES[2]: {
                    name: [arrow(None, 0.25 * n, 1), arrow(None, 1 - 0.25 * n)]
                    for n, name in enumerate(ODD_NAMES, 1)
                }
            }
        ],
        {name: {ODD_NAMES[2]: name} for name in ODD_NAMES},
    ),
    title="'; import os #",
)
QUICK = {"runs": 10, "accuracy": 0.1, "tolerance": 0.1}


def visit(scenario, menu=None, **settings):
    app = AppTest.from_file(str(Path(__file__).parents[2] / "app.py"), default_timeout=120)
    app.session_state["history"] = History(replace(scenario, settings={**scenario.settings, **settings}))
    if menu:
        app.session_state[f"{menu}-menu"] = True
    return again(app.switch_page("pages/compare.py"))


def again(app):
    app = app.run()
    assert not app.exception
    return app


def charts(app):
    figures = [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]
    for figure in figures:
        Figure(figure)  # The page skips Plotly's checks.
    return figures


def words(app):
    shown = (*app.markdown, *app.caption, *app.warning, *app.info)
    plain = without_glosses(" ".join(element.value for element in shown))
    return plain.replace("\\", "").replace("\u2060", "")


def test_the_first_view_shows_the_numbers_of_the_python_call():
    app = visit(LEMMA_7, budget_steps=122_880, seed=7)
    figure = charts(app)[0]
    result = mpe_core.compare(LEMMA_7, budget=122_880, seed=7)
    drawn = {trace["name"]: trace for trace in figure["data"]}
    assert list(drawn) == ["true value", "coupled", "mixture", "round-robin", "monte-carlo"]
    for key, runs in result.methods.items():
        assert drawn[key]["x"] == runs.estimates[0, :2].tolist()
        assert drawn[key]["error_x"]["array"] == pytest.approx(runs.half_width[0, :2])
    assert figure["layout"]["yaxis"]["ticktext"] == ["π1", "π2 +14 equal"]
    assert "coupled wins" in words(app)


def test_the_eight_widest_rows_come_first():
    actions = {f"a{k}": [arrow(None, 0.5, 1 + 7 * k % 12), arrow(None, 0.5)] for k in range(12)}
    scenario = scenario_of(
        [{"s": actions}], {str(outcomes[0]["reward"]): {"s": a} for a, outcomes in actions.items()}
    )
    app = visit(scenario)
    assert sorted(map(int, charts(app)[0]["layout"]["yaxis"]["ticktext"])) == list(range(5, 13))
    app = again(app.selectbox(key="setting-interval_rows").set_value(8))
    assert sorted(map(int, charts(app)[0]["layout"]["yaxis"]["ticktext"])) == list(range(1, 5))


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "scenario",
    [coins([0.5]), constant_returns(), coins([0.2, 0.6], -1e100), mpe_core.load("lemma-7:K=1024")],
    ids=["one policy", "constant", "huge", "1,024 policies"],
)
def test_every_view_draws_on_extreme_scenarios(scenario, view):
    app = visit(scenario, compare_view=view, **QUICK)
    assert charts(app) and not app.warning


@pytest.mark.parametrize("view", ["budget", "accuracy", "repeat", "map", "what-if"])
def test_with_episodes_only_no_method_needs_a_simulator(view):
    app = visit(crossroads(), compare_view=view, access="episodes", goal="accuracy", runs=10, accuracy=1.0)
    drawn = json.dumps(charts(app)[view == "what-if"])
    assert "round-robin" in drawn and "coupled" not in drawn
    assert ("replay" in drawn) == (view != "budget")


def test_costs_are_split_by_phase_beside_their_predictions():
    figure = charts(visit(LEMMA_7, compare_view="accuracy", access="episodes", accuracy=0.1))[0]
    legend = {trace["name"] for trace in figure["data"] if trace.get("showlegend")}
    assert legend == {"rounds", "pilot", "hold-out", "finding states", "predicted"}
    result = mpe_core.compare(LEMMA_7, accuracy=0.1, access="episodes")
    lengths = [trace["x"][0] for trace in figure["data"] if trace["type"] == "bar" and trace["x"][0]]
    assert sum(lengths) == sum(runs.cost[0] for runs in result.methods.values())


@pytest.mark.parametrize("view", ["budget", "accuracy", "repeat", "map", "what-if"])
def test_an_unproven_interval_is_marked_in_every_view(view):
    drawn = json.dumps(charts(visit(LEMMA_7, compare_view=view, interval="normal", **QUICK))[0])
    assert drawn.count("mixture:normal") == drawn.count("mixture:normal (not proven)") > 0


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("scenario", [mpe_core.load("lemma-7:K=4"), ODD], ids=["example", "file"])
def test_the_python_lines_give_the_results_on_screen(scenario, view, monkeypatch, tmp_path, capsys):
    contexts, show = [], exports.show
    monkeypatch.setattr(exports, "show", lambda used: (contexts.append(used), show(used)))
    app = visit(scenario, "export", compare_view=view, seed=3, delta=0.1, **QUICK)
    monkeypatch.chdir(tmp_path)
    Path(exports.file_name(scenario.title)).write_text(scenario.to_json(), encoding="utf-8")
    capsys.readouterr()
    exec(app.code[-1].value, {})
    assert (
        capsys.readouterr().out
        == "".join(result.to_csv() + "\n" for result in contexts[-1].done.values())
        != ""
    )
    cells = [
        cell
        for result in contexts[-1].done.values()
        for row in csv.reader(io.StringIO(result.to_csv()))
        for cell in row
    ]
    assert not any(cell.startswith("=") for cell in cells)

    if view == "what-if":
        assert len(app.code) == 1, "No command sweeps."
        return
    name, keywords = contexts[-1].command
    answer = CliRunner().invoke(main, [*shlex.split(app.code[0].value)[1:], "--json"])
    assert json.loads(answer.stdout) == getattr(mpe_core, name)(scenario, **keywords).to_dict()


def test_too_much_work_is_refused_beforehand_with_the_command(monkeypatch):
    monkeypatch.setattr(scheduler, "BACKSTOP", 5)
    lake = mpe_core.load("frozen-lake")
    app = visit(lake, compare_view="accuracy", accuracy=0.01, variants_simulator=["mixture-is:paper"])
    assert "would take about" in words(app) and "slowest method is mixture-is:paper" in words(app)
    assert app.code[0].value.startswith("mpe-lab compare frozen-lake:K=8,H=20,seed=0 --accuracy 0.01")
    assert not charts(app)


def test_a_budget_below_one_round_names_the_least_that_would_do():
    assert "The least that would do is 48" in words(visit(LEMMA_7, budget_steps=47))


def test_no_method_and_an_unfinished_drawing_each_get_a_message():
    assert "Choose a method" in words(visit(LEMMA_7, methods_simulator=[]))
    assert "only at a fixed accuracy" in words(visit(LEMMA_7, access="episodes", methods_episodes=["reach"]))
    assert "not ready yet" in words(visit(Scenario(LEMMA_7.layers)))


def test_a_pin_keeps_its_scenario_and_the_budget_stays_put():
    app = again(visit(LEMMA_7).button(key="pin").click())
    history, budget = app.session_state["history"], app.select_slider[0].value
    history.open(
        replace(
            mpe_core.load("lemma-7:K=1024"),
            settings=history.scenario.settings,
        )
    )
    app = again(app)
    assert app.select_slider[0].value == budget
    assert "the pin, which had lemma-7:K=16" in words(app)
    before = mpe_core.compare(LEMMA_7, budget=budget).methods["coupled"]
    assert charts(app)[0]["data"][1]["x"][:2] == [before.low[0, 0], before.high[0, 0]]
    assert "pin" not in words(again(app.button(key="pin").click()))


def test_a_pin_that_is_refused_does_not_hide_the_result():
    app = again(visit(LEMMA_7, budget_steps=47).button(key="pin").click())
    app = again(app.select_slider[0].set_value(1000))
    assert "The pin is hidden" in words(app) and charts(app)


def test_controls_change_the_settings_that_a_link_carries():
    app = visit(LEMMA_7, "more")
    app = again(app.number_input(key="typed-amount").set_value(122_880))
    assert app.select_slider[0].value == 122_880
    app = again(app.segmented_control(key="setting-compare_view").set_value("what-if"))
    app = again(app.number_input(key="sweep-to").set_value(8))
    restored = visit(app.session_state["history"].scenario)
    assert charts(restored) == charts(app)
    assert charts(app)[0]["data"][0]["x"][-1] == 8


SETTINGS = """access goal seed delta interval budget_steps budget_episodes accuracy tolerance runs mapped
    methods_simulator variants_simulator centred thorough interval_rows ranking_rows against sweep sweep_layer
    sweep_range sweep_probability_state sweep_probability_arrow"""
HOSTILE = [None, True, -1, 10**400, 1e308, 5e-324, "<b>", ["coupled", "coupled"], [[]], {"a": 1}]


@pytest.mark.parametrize("view", VIEWS)
def test_hostile_settings_fall_back_on_the_defaults(view):
    scenario = coins([0.4, 0.6])
    app = visit(scenario, "methods", compare_view=view)
    for value in HOSTILE:
        settings = dict.fromkeys(SETTINGS.split(), value) | {"compare_view": view, "example": value}
        app.session_state["history"] = History(replace(scenario, settings=settings))
        assert charts(again(app))


@pytest.mark.parametrize("ends", [[10**400, 0], [0.5, 0.5], [True, "1"], [1, 0]])
def test_a_hostile_range_is_not_swept(ends):
    swept = "Probability(state='s', action='a0', outcome=0, every_step=False)"
    figure = charts(visit(coins([0.4]), compare_view="what-if", sweep_range=[swept, *ends]))[0]
    assert all(0 <= x <= 1 for x in figure["data"][0]["x"])
    assert (len(figure["data"][0]["x"]) == 1) == (ends == [0.5, 0.5])


def test_a_sweep_says_who_wins_along_it():
    settings = {"methods_simulator": ["coupled", "round-robin"], "budget_steps": 100_000}
    app = visit(mpe_core.load("lemma-7"), compare_view="what-if", **settings)
    assert "coupled wins at every value tried" in words(app)


@pytest.mark.parametrize(
    ("scenario", "tolerance", "told"),
    [
        (LEMMA_7, 0.001, "it is shown to beat all 15 others."),
        (coins([0.5, 0.51]), 0.2, "its order with the other one is not settled"),
        (constant_returns(), 0.1, "from the drawing alone"),
    ],
)
def test_the_ranking_counts_every_policy_and_says_what_settled_it(scenario, tolerance, told):
    assert told in words(visit(scenario, compare_view="best", tolerance=tolerance))


def test_a_rare_prize_points_to_lean_until_it_is_chosen():
    scenario = coins([0.002, 0.01], 1000)
    assert "lean may do much better" in words(visit(scenario))
    assert "may do much better" not in words(visit(scenario, methods_simulator=["coupled", "lean"]))


def test_a_method_that_is_level_with_monte_carlo_is_not_called_behind():
    app = visit(
        LEMMA_7,
        compare_view="accuracy",
        access="episodes",
        methods_episodes=["monte-carlo"],
        variants_episodes=["monte-carlo:paper"],
    )
    assert "Behind at every accuracy tried: monte-carlo:paper" in words(app)
    table = "s,a,to,p,r\na,x,a,0.5,-1\na,x,b,0.5,-3\na,y,b,1,-2\nb,x,a,0.25,-5\nb,x,b,0.75,-1\n"
    close = mpe_core.from_table(table, horizon=4, variations=2)
    app = visit(close, compare_view="accuracy", access="episodes", methods_episodes=["mixture"])
    assert "with no lasting lead: mixture" in words(app)


def test_a_reward_is_swept_on_the_scale_of_one_reward():
    scenario = mpe_core.from_table("s,a,to,p,r\na,x,a,0.5,10\na,x,a,0.5,0\n", horizon=20)
    app = visit(scenario, compare_view="what-if", sweep="reward")
    assert [app.number_input(f"sweep-{end}").value for end in ("from", "to")] == [0, 20]


def test_one_accuracy_is_not_called_a_trend():
    lake = mpe_core.load("frozen-lake")
    app = visit(lake, compare_view="accuracy", access="episodes", methods_episodes=["replay"], accuracy=0.2)
    assert "Run at one accuracy only, which shows no trend: replay" in words(app)
    assert "Ahead at every" not in words(app)


def test_intervals_that_are_cut_off_are_explained():
    assert "cut off" in words(visit(mpe_core.load("lottery"), budget_steps=300))
    assert "cut off" not in words(visit(LEMMA_7))


def test_the_funnel_says_where_the_best_variant_changes_and_keeps_colours_for_the_policies():
    app = visit(mpe_core.load("funnel"), compare_view="what-if")
    # 0.56 − 0.36p = 0.48 − 0.1p, and 0.48 − 0.1p = 0.3 + 0.15p.
    assert "from “video” to “classic” at 0.308 and to “minimal” at 0.72" in words(app)
    policies, methods = (
        {line["line"]["color"] for line in chart["data"] if line["name"]} for chart in charts(app)
    )
    assert len(policies) == 5 and not policies & methods


def test_a_pin_survives_a_reload_and_a_stored_one_still_opens():
    app = again(visit(LEMMA_7, budget_steps=5000, seed=3).button(key="pin").click())
    frozen = (Path(__file__).parents[1] / "frozen" / "pin-1.json").read_text(encoding="utf-8")
    for stored in (app.session_state["stored-values"]["pin"], frozen):
        told = words(page_with(mpe_core.load("lemma-7:K=4"), "compare", **{"stored-values": {"pin": stored}}))
        assert "the pin, which had lemma-7:K=16,gap=0.1, 5,000 samples and seed 3" in told
    for right, wrong in (("coupled", "cuppled"), ("simulator", "oracle"), ('"code":"', '"code":"x')):
        damaged = {"pin": frozen.replace(right, wrong)}
        assert "pin" not in words(page_with(LEMMA_7, "compare", **{"stored-values": damaged}))


@pytest.mark.parametrize(("access", "best"), [("simulator", "lean"), ("episodes", "replay")])
def test_the_best_method_for_the_access_is_one_click_away(access, best):
    app = visit(
        LEMMA_7, compare_view="accuracy", access=access, accuracy=0.1, **{f"methods_{access}": ["mixture"]}
    )
    assert best in json.dumps(charts(app := again(app.toggle(key="best-method").set_value(True)))[0])
    assert best not in json.dumps(charts(again(app.toggle(key="best-method").set_value(False)))[0])


def test_which_is_best_counts_episodes_when_there_is_no_simulator():
    app = visit(LEMMA_7, "export", compare_view="best", access="episodes", tolerance=0.05)
    cost = mpe_core.rank(LEMMA_7, accuracy=0.05, access="episodes").cost
    assert f"after {numeral(cost)} episodes" in words(app) and "--access episodes" in app.code[0].value


@pytest.mark.parametrize(
    ("view", "seen"),
    [
        ("repeat", ["The methods are", "So far: In 2 runs", "So far: In 20 runs", "In 100 runs"]),
        ("what-if", ["The methods are", "So far: As K varies from 2 to 4", "As K varies from 2 to 16"]),
        ("savings", ["The methods are", "Take"]),
    ],
)
def test_slow_work_shows_something_true_first_and_ends_with_the_whole(view, seen, monkeypatch):
    claims, headline = [], parts._headline
    monkeypatch.setattr(context, "AT_ONCE", 0)
    monkeypatch.setattr(
        parts, "_headline", lambda told, *rest: (claims.append(told.claim), headline(told, *rest))
    )
    visit(mpe_core.load("lemma-7:K=4,gap=0.123"), compare_view=view, runs=100)
    assert [claim[: len(start)] for claim, start in zip(claims, seen, strict=True)] == seen


def test_an_error_in_slow_work_is_shown_once_it_occurs(monkeypatch):
    monkeypatch.setattr(context, "AT_ONCE", 0)
    assert "The least that would do is 48" in words(visit(LEMMA_7, compare_view="repeat", budget_steps=47))


def test_a_scenario_whose_exact_quantities_pass_the_cap_is_refused(monkeypatch):
    monkeypatch.setattr(scheduler, "CAP", 0)
    assert "too large to compare on a page" in words(visit(LEMMA_7))


@pytest.mark.slow
@pytest.mark.parametrize("access", ["simulator", "episodes"])
@pytest.mark.parametrize("source", ["Taxi", "CliffWalking"])
def test_every_view_answers_on_a_real_import(source, access):
    for view in VIEWS:
        app = visit(scenario_for(source), compare_view=view, access=access)
        assert charts(app) and not app.warning and "So far" not in words(app), view
