"""The files in folders and zips, read within limits. One that cannot be read stops none of the others."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.exercises.assignment import FILE_BYTES

MOST_FILES = 5_000
MOST_UNPACKED_BYTES = 200_000_000
# zipfile unpacks the other methods with no bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Upload(NamedTuple):
    """A file's contents, or the cause why they cannot be had."""

    name: str
    data: bytes = b""
    fault: str = ""


def files_at(paths: Iterable[Path]) -> list[tuple[str, Opener]]:
    """The given files, and those at any depth of the given folders."""
    found = [
        file
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file == path or (file.is_file() and not hidden(file.relative_to(path).as_posix()))
    ]
    limits.require("files", len(found), MOST_FILES)
    names = {file: str(file).encode(errors="replace").decode() for file in found}
    return [(name, partial(_open, file)) for file, name in names.items()]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def unpacked(files: Iterable[tuple[str, Opener]]) -> Iterator[Upload]:
    """Each file, or for a zip each file inside it. Nothing is written to disk."""
    for name, opener in files:
        if not name.lower().endswith(".zip"):
            yield _read(name, opener)
            continue
        try:
            with opener() as file, zipfile.ZipFile(file) as archive:
                yield from _members(name, archive)
        except InputError as error:
            yield Upload(name, fault=str(error))
        except _UNREADABLE as error:
            yield Upload(name, fault=f"The zip is damaged or cannot be opened: {error}.")


def _members(name: str, archive: zipfile.ZipFile) -> Iterator[Upload]:
    members = [one for one in archive.infolist() if not (one.is_dir() or hidden(one.filename))]
    limits.require("files in the zip", len(members), MOST_FILES)
    # A member is never read past its stated size, nor past the limit for one file.
    sizes = (min(member.file_size, FILE_BYTES) for member in members)
    limits.require("bytes in the zip when unpacked", sum(sizes), MOST_UNPACKED_BYTES)
    for member in members:
        path = f"{name}/{member.filename}"
        if member.filename.lower().endswith(".zip"):
            yield Upload(
                path, fault="This is a zip inside a zip. Unpack the outer one, and grade its folder."
            )
        elif member.flag_bits & 1 or member.compress_type not in _METHODS:
            yield Upload(path, fault="It has a password or an unusual compression. Unpack the zip first.")
        else:
            yield _read(path, partial(archive.open, member))


def _read(name: str, opener: Opener) -> Upload:
    try:
        with opener() as file:
            data = file.read(FILE_BYTES + 1)
    except _UNREADABLE as error:
        return Upload(name, fault=f"The file cannot be read: {error}.")
    if len(data) > FILE_BYTES:
        return Upload(name, fault=f"Too large: a file may have {FILE_BYTES:,} bytes.")
    return Upload(name, data)


def hidden(path: str) -> bool:
    """Whether it is a file that an operating system adds by itself, such as .DS_Store."""
    return any(part.startswith(".") and part != ".." for part in PurePosixPath(path).parts)
