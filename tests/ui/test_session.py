from dataclasses import replace
from unittest.mock import patch

import pytest
from streamlit.testing.v1 import AppTest

from mpe_core import InputError, Scenario, limits
from mpe_core.examples import build_example
from mpe_core.scenario import link
from mpe_ui.shell import sharing
from mpe_ui.state import autosave
from mpe_ui.state.history import History

LOTTERY = build_example("lottery")


def controls():
    import streamlit as st

    from mpe_ui.state import session

    st.slider("Chance", 0.0, 1.0, **session.bound("chance", 0.5, within=(0, 1)))
    st.number_input("Seed", 0, 99, **session.bound("seed", 0, within=(0, 99)))
    st.multiselect("Letters", ["a", "b"], **session.bound("letters", ["a"], among={"a", "b"}))


def started(script, **settings):
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["history"] = History(replace(LOTTERY, settings=settings))
    app.run()
    assert not app.exception
    return app


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"chance": 1, "seed": 7, "letters": ["b"]}, (1.0, 7, ["b"])),
        ({"chance": 10**400, "seed": True, "letters": [["a"]]}, (0.5, 0, ["a"])),
        ({"chance": float("nan"), "seed": 100, "letters": "a"}, (0.5, 0, ["a"])),
    ],
)
def test_a_widget_shows_its_setting_only_if_that_is_allowed(settings, shown):
    app = started(controls, **settings)
    assert (app.slider[0].value, app.number_input[0].value, app.multiselect[0].value) == shown


def test_a_widget_writes_its_setting_and_keeps_unknown_ones():
    app = started(controls, later="kept")
    app.number_input[0].set_value(9).run()
    assert app.session_state["history"].scenario.settings == {"later": "kept", "seed": 9}
    assert not app.session_state["history"].past


def test_a_drawing_edited_and_left_in_one_run_is_still_saved():
    def script():
        import streamlit as st

        from mpe_ui.state import autosave

        st.session_state["codes"] = [record["code"] for record in autosave._packed()["records"]]

    app = started(script)
    app.session_state["history"].commit(replace(LOTTERY, title="Last edit"))
    app.session_state["history"].open(build_example("strangers"))
    titles = [link.unpack(code).title for code in app.run().session_state["codes"]]
    assert titles == ["Last edit", "Nothing in common"]


def test_every_change_is_saved_and_a_setting_does_not_write_the_mdp_again():
    history = History(replace(LOTTERY, title="Written nowhere else"))

    def saved():
        return link.unpack(autosave._record(history.now)["code"])

    for change in ({"description": "New"}, {"view": {"a": 1}}, {"policies": {}}, {"title": ""}):
        history.commit(replace(history.scenario, **change))
        assert saved().to_json() == history.scenario.to_json()
    with patch.object(Scenario, "json_beginning", side_effect=AssertionError):
        for seed in (1, 2):
            history.adjust({"seed": seed})
            assert saved() == history.scenario and saved().settings == {"seed": seed}


def test_a_restored_scenario_is_packed_again_only_once_it_has_changed():
    def script():
        import streamlit as st

        from mpe_ui.state import autosave

        if record := st.session_state.pop("record", None):
            st.session_state["history"] = autosave.read(record)
        st.session_state["code"] = autosave.code()

    stored = replace(LOTTERY, title="Restored nowhere else")
    app = started(script)
    app.session_state["record"] = {"version": 1, "drawing": "a", "code": link.pack(stored)}
    with patch.object(Scenario, "json_beginning", side_effect=AssertionError):
        assert link.unpack(app.run().session_state["code"]) == stored
    app.session_state["history"].adjust({"seed": 3})
    assert link.unpack(app.run().session_state["code"]) == stored.with_settings({"seed": 3})


@pytest.mark.parametrize("growing", ["description", "settings"])
def test_a_scenario_that_outgrows_a_file_is_refused_by_the_autosave(growing, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", len(LOTTERY.to_json().encode()) + 50)
    assert autosave._record(History(LOTTERY).now)["code"]
    grown = replace(LOTTERY, **{growing: "x" * 2000 if growing == "description" else {"x": "x" * 2000}})
    with pytest.raises(InputError, match="bytes in the scenario"):
        autosave._record(History(grown).now)


@pytest.mark.parametrize("stored", [7, {}, {"version": 1, "drawing": "a", "code": "1.eJw"}])
def test_a_damaged_record_is_refused(stored):
    with pytest.raises(InputError, match="damaged"):
        autosave.read(stored)


def test_addresses_and_file_names():
    assert sharing.page_address("https://a.example/mpe/", "start", {}) == "https://a.example/mpe/"
    lesson = sharing.page_address("http://a.example:81", "lessons", {"lesson": "lemma-7"})
    assert lesson == "http://a.example:81/lessons?lesson=lemma-7"
    with pytest.raises(InputError, match="not an address"):
        sharing.page_address("a.example", "draw", {})
    assert sharing.file_name('../État: "two"') == "état-two.json"
    assert sharing.file_name("…") == "scenario.json"


def test_a_kept_value_is_made_again_only_for_another_key():
    def keeping():
        import streamlit as st

        from mpe_ui.state import session

        made = st.session_state.setdefault("made", [])
        for key in (1, 1, 2, 2, 1):
            session.kept("slot", key, lambda key=key: made.append(key))

    assert started(keeping).session_state["made"] == [1, 2, 1]


def test_a_named_value_is_read_only_in_its_shape_and_only_changes_are_sent():
    def script():
        import streamlit as st

        from mpe_ui.state import stored

        stored.restore({"ticks": '["a"]', "pin": "7", "damaged": "[1,"})
        read = [stored.get(name, list[str]) for name in ("ticks", "pin", "damaged", "absent")]
        changed = [stored.put(*pair) for pair in [("ticks", ["a"]), ("pin", None), ("new", {"2": 1, "1": 2})]]
        st.session_state["seen"] = read, changed, stored.changes()

    read, changed, sent = started(script).session_state["seen"]
    assert (read, changed) == ([["a"], None, None, None], [False, True, True])
    assert sent == {"pin": None, "new": '{"2":1,"1":2}'}
