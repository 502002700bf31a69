"""The recording of Section 5: what the oracle burns, and what cutting paths short does."""

import numpy as np
import pytest

from mpe_core import InputError, exact
from mpe_core.examples import build_example
from mpe_core.recording.episodes import run_episodes
from mpe_core.sampling.oracle import CUT


def all_moves(run):
    return [move for kept in run.recording.kept for moves in kept.coupled for move in moves]


def test_learned_routes_make_figure_4s_rounds_cheap():
    truth = exact(build_example("figure-4:K=16"))
    given, learned = (run_episodes(truth, 0.05, explore=explore) for explore in (False, True))
    assert given.recording.kept[-1].after.mean_cost == pytest.approx(23.84, rel=0.2)
    assert learned.recording.kept[-1].after.mean_cost == pytest.approx(9.55, rel=0.1)
    hard = truth.drawing.state_names.index("s32")
    for run, chance in ((given, 1 / 16), (learned, 1)):
        occupancy = run.route_occupancy(run.routes.guide[hard])
        assert occupancy[truth.drawing.pair_state == hard].sum() == pytest.approx(chance)


def test_paths_cut_short_widen_the_interval_and_it_still_holds():
    truth = exact(build_example("figure-1:S=8"))
    run = run_episodes(truth, 0.1, patience=4)
    # A middle state is found in 4 tries with probability 1 − (7/8)⁴, and then an end state with 1 − (1/2)⁴.
    assert run.recording.cut_share == pytest.approx(1 - (1 - (7 / 8) ** 4) * (15 / 16), abs=0.07)
    assert {move.cost for move in all_moves(run) if move.outcome == CUT} == {4}
    _, low, high = run.recording.kept[-1].after.intervals
    assert low[0] < 0.5 < high[0]
    assert high[0] - low[0] > 0.5


def test_a_state_outside_g_cuts_the_path_for_free():
    truth = exact(build_example("near-twins:rare=0.03"))
    runs = [run_episodes(truth, 0.4, seed) for seed in range(8)]
    outside = [
        (r, m) for r in runs for m in all_moves(r) if r.routes.guide[truth.drawing.pair_state[m.pair]] < 0
    ]
    assert outside
    assert {(move.outcome, move.cost) for _, move in outside} == {(CUT, 0)}


def test_the_bill_adds_up():
    run = run_episodes(exact(build_example("recommender")), 0.3)
    assert run.spent == {
        "hold-out": 4 * run.found.held_out,
        "finding states": 4 * (2 ** len(run.found.phases) - 1),
    }
    first = run.recording.kept[:10]
    costs = [sum(move.cost for moves in kept.coupled for move in moves) for kept in first]
    assert first[-1].after.mean_cost == pytest.approx(np.mean(costs))


def test_too_much_work_is_refused_beforehand():
    with pytest.raises(InputError, match="held-out steps"):
        run_episodes(exact(build_example("frozen-lake:K=64,H=60")), 0.01)
