"""The manual's code runs, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import mpe_core
from mpe_core.methods import INTERVALS, METHODS
from mpe_ui.command import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_method_and_interval_is_described():
    manual = (ROOT / "docs/methods.md").read_text("utf-8")
    assert [name for name in (*METHODS, *INTERVALS) if f"| `{name}`" not in manual] == []


def test_the_commands_and_python_lines_run(capsys):
    for line in blocks("docs/commands.md", "sh")[0].splitlines():
        assert CliRunner().invoke(main, shlex.split(line)[1:]).exit_code == 0
    exec(blocks("docs/notebook.md", "python")[0], {})
    assert capsys.readouterr().out.splitlines()[-1].startswith("coupled 0.0")


def test_the_guide_s_estimator_costs_six_steps_a_round_on_lemma_7(monkeypatch):
    defined = {}
    exec("".join(blocks("docs/extending.md", "python")), defined)
    monkeypatch.setitem(METHODS, "no-repeats", defined["NO_REPEATS"])
    runs = mpe_core.compare(mpe_core.load("lemma-7"), budget=6000, methods="no-repeats").methods["no-repeats"]
    assert (runs.rounds, runs.cost[0], runs.coverage) == (1000, 6000, 1)
