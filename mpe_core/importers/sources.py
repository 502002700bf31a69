"""The contents of whatever the user hands over as a file: a path, text, an open file or a DataFrame."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from mpe_core.errors import InputError, located
from mpe_core.scenario.reader import read_bytes

BUILT_IN = "gymnasium:"


class Upload(NamedTuple):
    """A file's contents with its name, where there is no path."""

    name: str
    data: bytes | str


def is_file(source: Any) -> bool:
    return isinstance(source, os.PathLike | str | bytes | Upload) or any(
        hasattr(source, mark) for mark in ("read", "columns")
    )


def file_name(source: Any) -> str:
    """Empty if the source is no file on a disk, nor an upload."""
    if isinstance(source, Upload):
        return source.name
    is_path = isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source)
    return os.fspath(source) if is_path else ""


def title_of(source: Any) -> str:
    # A file's name need not be valid text, and a name in a scenario must be.
    return Path(file_name(source).removeprefix(BUILT_IN)).stem.encode(errors="replace").decode()


@contextmanager
def contents(source: Any) -> Iterator[bytes | str]:
    """If the source has a name, errors raised inside begin with it."""
    if name := file_name(source):
        data = source.data if isinstance(source, Upload) else read_bytes(source)
        with located(name):
            yield data
    elif isinstance(source, str | bytes):
        yield source
    elif hasattr(source, "to_csv"):
        yield source.to_csv()
    elif hasattr(source, "read"):
        yield source.read()
    else:
        raise InputError(
            f"A table is a path, CSV text, an open file or a DataFrame, not a {type(source).__name__}."
        )
