"""Long work in parts: its progress, and spreading its runs over an executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import TypeVar

T = TypeVar("T")

# Told the share of the work that is done, and a few words on what is going on. It may raise to stop the work.
Progress = Callable[[float, str], None]

# Each batch carries the model to its worker, so there are only enough to keep a few busy.
BATCHES = 32


def part_of(progress: Progress | None, index: int, parts: int) -> Progress | None:
    """The progress of one of several equal parts."""
    return progress and (lambda share, text: progress((index + share) / parts, text))


def repeated(
    run: Callable[[int, Progress | None], T], count: int, progress: Progress | None, executor: Executor | None
) -> Iterator[T]:
    """`run(number, progress)` for each number below `count`, in order. For an executor it must pickle."""
    if executor is None:
        yield from (run(number, part_of(progress, number, count)) for number in range(count))
        return
    size = -(-count // BATCHES)
    futures = [executor.submit(_batch, run, range(count)[at : at + size]) for at in range(0, count, size)]
    try:
        for index, future in enumerate(futures):
            if progress:
                progress(index / len(futures), f"{index * size:,} of {count:,} runs")
            yield from future.result()
    finally:
        for future in futures:
            future.cancel()


def _batch(run: Callable[[int, None], T], numbers: range) -> list[T]:
    return [run(number, None) for number in numbers]
