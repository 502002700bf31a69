"""What giving up after c_max tries does to `reach`, as printed and as we build it."""

from dataclasses import replace
from functools import partial

from mpe_core.lab.comparison import run_entry
from mpe_core.lab.request import Entry, Request
from mpe_core.lab.results import Runs
from mpe_core.methods.reach import REACH, reach, reach_as_printed
from mpe_core.truth import Truth

AS_PRINTED = replace(
    REACH.intervals[0], name="as printed", summary="A demonstration. It ignores giving up.", proven=False
)


def limited_reach(truth: Truth, accuracy: float, most_tries: int, runs: int, *, printed: bool) -> Runs:
    """Both versions see the same episodes. The printed one is marked as unproven."""
    request = Request(accuracy=accuracy, methods=(REACH.name,), access="episodes", runs=runs)
    method = replace(REACH, run=partial(reach_as_printed if printed else reach, most_tries=most_tries))
    if printed:
        return run_entry(truth, request, Entry("reach, as printed", method, AS_PRINTED))
    return run_entry(truth, request, Entry(REACH.name, method, REACH.intervals[0]))
