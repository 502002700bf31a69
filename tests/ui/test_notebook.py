"""What a notebook shows. .ci/installed_notebook.py runs the example notebook in JupyterLab."""

import html
import re
from dataclasses import replace

import pytest

import mpe_core
from mpe_ui.notebook import draw, plot, watch


def test_a_plot_has_the_pages_sentence_and_the_results_numbers():
    result = mpe_core.compare("lemma-7:K=4", budget=4000, methods=["coupled", "monte-carlo"])
    figure = plot(result)
    assert figure.layout.title.text
    drawn = [x for trace in figure.data for x in trace.x or () if x is not None]
    assert pytest.approx(result.methods["coupled"].estimates[0, 0], rel=1e-3) in drawn


@pytest.mark.parametrize("picture", [draw, watch])
def test_a_picture_is_one_frame_that_no_name_can_leave_and_saves_as_a_file(picture, tmp_path):
    shown = picture(replace(mpe_core.load("lottery"), title='"></iframe><script>alert(1)</script>'))
    (inside,) = re.findall(r'^<div><iframe [^<>]* srcdoc="([^"<>]*)"></iframe></div>$', shown._repr_html_())
    assert "<script>alert" not in html.unescape(inside)
    shown.save(tmp_path / "saved.html")
    assert "jackpot" in (tmp_path / "saved.html").read_text(encoding="utf-8")
