"""Searches on a shared server."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

from mpe_core.finder.claims import CLAIMS, Claim
from mpe_core.finder.search import ROOMS
from mpe_ui.homework.hunt import Hunt

CLAIM, ROOM = CLAIMS["d-is-max"], ROOMS["tiny"]


def finish(hunt):
    while hunt.finding is None:
        hunt.advance()
    return hunt.finding


def test_visitors_share_a_search_while_one_of_them_holds_it():
    first, second, other = (Hunt(CLAIM, ROOM, seed, 60) for seed in (1, 1, 2))
    while first.search.tried < 5:
        first.advance()
    assert second.search.tried >= 5
    assert other.search.tried == 1
    del first, second
    gc.collect()
    assert Hunt(CLAIM, ROOM, 1, 60).search.tried == 1


def test_a_stopped_search_still_shrinks_what_it_has():
    hunt = Hunt(CLAIM, ROOM, 3, 3_600)
    while hunt.search.worst.ratio <= 1:
        hunt.advance()
    hunt.stop_searching()
    assert finish(hunt).shrunk.ratio > 1


def test_only_one_thread_searches_at_a_time(monkeypatch):
    inside, crowds, sides = [], [], Claim.sides

    def watched(claim, sketch):
        inside.append(None)
        time.sleep(0.001)
        crowds.append(len(inside))
        inside.pop()
        return sides(claim, sketch)

    hunts = [Hunt(CLAIM, ROOM, seed, 1) for seed in range(10, 16)]
    monkeypatch.setattr(Claim, "sides", watched)
    with ThreadPoolExecutor(len(hunts)) as pool:
        list(pool.map(finish, hunts))
    assert set(crowds) == {1}
