"""About how many seconds of one core a request will take: its count of operations, times one constant.

The constant is not measured at run time, so a class gets the same defaults and refusals on every machine.
Where the prediction is too low, the scheduler's deadline ends the work.
"""

from mpe_core.lab import operations
from mpe_core.lab.ablation import measured_request
from mpe_core.lab.request import Entry, Request
from mpe_core.model.drawing import Drawing
from mpe_core.truth import Truth

OPERATION = 25e-9  # `python -m benchmarks.effort` measures it.
EXAMPLE_ENTRY = 0.5e-6  # for each policy and outcome, most of it to write the policies in plain Python


def seconds(truth: Truth, request: Request) -> float:
    return sum(entry_seconds(truth, request, entry) for entry in request.entries())


def entry_seconds(truth: Truth, request: Request, entry: Entry) -> float:
    return OPERATION * operations.of_entry(truth, request, entry)


def ablation_seconds(truth: Truth, accuracy: float, delta: float) -> float:
    return seconds(truth, measured_request(accuracy, delta))


def ranking_seconds(truth: Truth, accuracy: float, delta: float, method: str) -> float:
    return OPERATION * operations.of_ranking(truth, accuracy, delta, method)


def setup_seconds(drawing: Drawing) -> float:
    return OPERATION * operations.of_setup(drawing)


def example_seconds(size: int) -> float:
    """To build and store an example of this `Example.size`, and to find its exact values and its D."""
    return EXAMPLE_ENTRY * size
