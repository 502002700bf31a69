"""What the app assumes of Streamlit and Plotly beyond their documentation."""

import re

import pytest
from streamlit import delta_generator, env_util, net_util
from streamlit.web import server

from mpe_ui import web
from mpe_ui.palette import INK
from mpe_ui.server import internals


def test_a_themed_figure_is_not_checked_and_its_ink_follows_the_theme():
    trace = {"type": "scatter", "x": [1], "line": {"color": INK}, "mode": "unheard of"}
    figure = internals.themed_figure({"data": [trace], "layout": {"font": {"color": INK}}}).to_dict()
    assert figure["data"] == [trace | {"line": {"color": internals.THEME_TEXT_COLOUR}}]
    assert figure["layout"]["font"]["color"] == internals.THEME_TEXT_COLOUR


def test_streamlits_page_still_knows_the_code_for_the_text_colour():
    scripts = [file for file in internals.front_end_files() if file.match("*Plotly*.js")]
    assert any(internals.THEME_TEXT_COLOUR.encode() in script.read_bytes() for script in scripts)


def test_few_files_name_streamlits_elements_and_its_page_still_has_those_names():
    names = {
        file.relative_to(web.WEB).as_posix(): re.findall(r'data-testid="?(\w+)', file.read_text("utf-8"))
        for file in web.WEB.glob("*/*.*s")
    }
    allowed = {"shared/streamlit.js", "shell/streamlit.css", "shell/projector.css", "site/main.js"}
    assert {file for file, found in names.items() if found} <= allowed
    front_end = b"".join(file.read_bytes() for file in internals.front_end_files() if file.suffix == ".js")
    known = set(re.findall(rb"st[A-Z]\w+", front_end))
    assert {name.encode() for found in names.values() for name in found} <= known


def test_the_check_for_a_console_is_skipped(monkeypatch):
    monkeypatch.setattr(delta_generator, "_use_warning_has_been_displayed", False)
    monkeypatch.setattr(env_util, "is_repl", lambda: pytest.fail("It was checked."))
    internals.skip_console_check()
    delta_generator._maybe_print_use_warning()


def test_judging_another_site_looks_up_no_address(monkeypatch):
    asked = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: asked.append(name))
    assert not server.server_util.is_url_from_allowed_origins("http://other.example")
    assert len(asked) == 2
    internals.never_look_up_addresses()
    assert not server.server_util.is_url_from_allowed_origins("http://other.example")
    assert len(asked) == 2


def test_streamlit_runs_in_this_process(tmp_path):
    with pytest.raises(Exception, match="does not exist"):
        internals.run_streamlit(str(tmp_path / "missing.py"))
