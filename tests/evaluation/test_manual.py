"""The code on the manual's page runs, and does what the page says."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from mpe_ui.command import main

PAGE = (Path(__file__).parents[2] / "docs/evaluate.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.slow
def test_the_page_s_code_runs(tmp_path, monkeypatch, capsys):
    pytest.importorskip("gymnasium")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python")), defined := {})
    printed = capsys.readouterr().out
    assert printed.startswith(blocks("text")[0])
    assert "Shortage(state=2, action='run'" in printed
    assert defined["result"].half_width[5] > 3 * defined["result"].half_width[0]

    Path("policies.csv").write_text(blocks("text")[1])
    np.save("lake.npy", np.ones(16, dtype=int))
    for line in blocks("sh")[0].splitlines():
        assert CliRunner().invoke(main, shlex.split(line)[1:]).exit_code == 0
