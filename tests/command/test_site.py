"""What `mpe-lab site` refuses. The site itself is tested in tests/browser."""

import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement

from mpe_ui.command import main
from mpe_ui.static_site import parts


def site(folder):
    return CliRunner().invoke(main, ["site", str(folder)])


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder of programs, on a computer that has never built the site."""
    folder = tmp_path / "programs"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    return folder


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    notes = tmp_path / "course" / "index.html"
    notes.parent.mkdir()
    notes.write_text("Week 9")
    result = site(notes.parent)
    assert result.exit_code == 2
    assert "holds files that `mpe-lab site` did not write" in result.stderr
    assert [path.read_text() for path in notes.parent.iterdir()] == ["Week 9"]


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for npm is a shell script.")
@pytest.mark.parametrize(
    ("npm", "message"),
    [
        (None, "needs npm, which is not installed"),
        (
            "echo 'npm error code ENOTFOUND' >&2; exit 1",
            "needs a network. It said:\nnpm error code ENOTFOUND",
        ),
        (
            f'for last; do :; done; echo > "$last/pyodide-{parts.PYODIDE}.tgz"',
            "does not have its pinned hash",
        ),
    ],
    ids=["no npm", "no network", "another file"],
)
def test_what_is_missing_is_named_and_the_earlier_site_stays(tmp_path, programs, npm, message):
    if npm:
        (programs / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (programs / "npm").chmod(0o755)
    folder = tmp_path / "public"
    folder.mkdir()
    (folder / ".mpe-lab-site").write_text("index.html")
    (folder / "index.html").write_text("Earlier")
    result = site(folder)
    assert result.exit_code == 2
    assert message in result.stderr
    assert (folder / "index.html").read_text() == "Earlier"
    assert not any((tmp_path / ".cache" / "mpe-lab").iterdir())


def test_the_pinned_packages_are_ones_that_the_lab_supports():
    def listed(path):
        lines = [line.split(" --")[0] for line in path.read_text().splitlines() if line[:1].isalpha()]
        return {requirement.name: requirement.specifier for requirement in map(Requirement, lines)}

    pinned, required = listed(parts.HERE / "pins.txt"), listed(Path(__file__).parents[2] / "requirements.txt")
    assert "streamlit" in pinned.keys() & required.keys()
    for name in pinned.keys() & required.keys():
        assert required[name].contains(str(pinned[name]).removeprefix("==")), name
