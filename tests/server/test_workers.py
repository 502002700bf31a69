"""A worker gives the same results as the server, hands back what it cannot do, and ends with the server."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from threading import Thread

import psutil
import pytest

import mpe_core
from benchmarks.server import ROOT
from mpe_core.methods import METHODS
from mpe_ui.server import workers

SCENARIO = mpe_core.load("recommender")


@pytest.fixture(scope="module")
def pool():
    # In a thread of its own, as in the server, since it blocks Ctrl+C there.
    (starter := Thread(target=workers._start)).start()
    starter.join()
    yield dict(workers._pools)
    workers.stop()


@pytest.fixture
def in_a_worker(pool):
    workers._pools.update(pool)
    return partial(workers.run, seconds=0.1, waiting=lambda *_: None, otherwise=lambda: "handed back")


def test_a_result_is_the_same_and_shares_the_truth_and_the_methods_of_its_receiver(in_a_worker):
    here = mpe_core.compare(SCENARIO, budget=2000)
    there = in_a_worker(lambda progress: mpe_core.compare(SCENARIO, budget=2000, progress=progress))
    assert there.to_dict() == here.to_dict()
    assert there.truth is here.truth
    assert there.methods["coupled"].entry.method is METHODS["coupled"]


def test_brief_work_does_not_wait_for_longer_work(in_a_worker):
    brief, longer = (in_a_worker(lambda _: os.getpid(), seconds=seconds) for seconds in (0.01, 0.9))
    assert len({brief, longer, os.getpid()}) == 3


def test_a_refusal_keeps_its_words(in_a_worker):
    with pytest.raises(mpe_core.InputError, match="The least that would do"):
        in_a_worker(lambda _: mpe_core.compare(SCENARIO, budget=1))


def test_work_that_a_worker_cannot_finish_is_handed_back(in_a_worker):
    def endless(progress):
        while True:
            progress(0, "")

    assert in_a_worker(endless) == "handed back"
    assert in_a_worker(lambda _: os._exit(1)) == "handed back"
    assert list(workers._pools) == [False]


@pytest.mark.skipif(sys.platform == "win32", reason="Sends POSIX signals.")
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_a_server_that_ends_while_its_workers_start_leaves_none_and_prints_no_traceback(ending):
    script = (
        "import signal, time; from mpe_ui.server import workers\n"
        "heard = []; signal.signal(signal.SIGINT, lambda *_: heard.append(1))\n"
        "workers.start()\n"
        "for _ in range(2000): heard or time.sleep(0.05)\n"
        "workers.stop()"
    )
    server = psutil.Popen(
        [sys.executable, "-c", script], cwd=ROOT, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    while not any("popen_loky" in " ".join(child.cmdline()) for child in server.children()):
        time.sleep(0.005)
    time.sleep(0.05)
    # Ctrl+C reaches the whole group.
    (os.killpg if ending == "SIGINT" else os.kill)(server.pid, getattr(signal, ending))
    # Every child holds the pipe open, so this returns only when all have gone.
    _, printed = server.communicate(timeout=60)
    assert ending == "SIGKILL" or "Traceback" not in printed
