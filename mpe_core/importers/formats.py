"""Tells the kind of a file from its contents, and unpacks it."""

import io
import json
import math
import re
import tokenize
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.lib import format as npy

from mpe_core import limits
from mpe_core.errors import InputError, quoted
from mpe_core.scenario.reader import parse_json

SAVE_ARRAYS = "Load it in Python and save the arrays with numpy.savez, or pass them to mpe_core.from_arrays."
SAVE_CSV = "Save the table as “CSV UTF-8”."
# How files that are not read begin, and what to do with them.
UNREAD = {
    rb"MATLAB \d": f"a MATLAB file, which scipy.io.loadmat reads. {SAVE_ARRAYS}",
    rb"\x89HDF": f"an HDF5 file, which h5py reads. {SAVE_ARRAYS}",
    rb"\x80[\x02-\x05]": f"a Python pickle, which is never loaded because it can run code. {SAVE_ARRAYS}",
    rb"PAR1|ARROW1": f"a Parquet or Arrow table. {SAVE_CSV}",
    rb"\xd0\xcf\x11\xe0": f"an Excel workbook. {SAVE_CSV}",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "a compressed file or R's .rds. Unpack it, or save it as CSV.",
    rb"%PDF|\x89PNG|\xff\xd8\xff": f"a document or a picture. {SAVE_CSV}",
}
UNREAD_TEXT = {
    r"^states *:[^,;|]*$(?s:.*)^T *:": "Cassandra's .mdp or .pomdp format",
    r"^\s*(mdp|dtmc|pomdp)\b(?s:.*)^\s*module ": "a PRISM model",
    r"^\s*domain \S+\s*\{|^\s*\(define\s": "an RDDL or PDDL domain",
}
_JSON = re.compile(r"\s*((```|//).*\n\s*)?(\{|\[\s*[\[{]|\[[^\[\]]*\]\s*\Z)")
# What `zipfile` and NumPy raise on damaged bytes.
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_DAMAGED_ARRAY = (tokenize.TokenError, OverflowError, SyntaxError, TypeError, ValueError)


def unpacked(data: bytes | str, wanted: Container[str] | None = None) -> Any:
    """A table's text, the value in a JSON file, an .npy's array, or an .npz's arrays by name.

    Arrays of an .npz that are not `wanted` are listed as None.
    """
    limits.require("bytes in the file", len(data), limits.FILE_BYTES)
    if isinstance(data, bytes):
        if data.startswith(b"PK\x03\x04"):
            with _undamaged(".npz"), zipfile.ZipFile(io.BytesIO(data)) as archive:
                return _arrays(archive, wanted)
        if data.startswith(npy.MAGIC_PREFIX):
            with _undamaged(".npy"):
                return _array("The array", data)
        for opening, what in UNREAD.items():
            if re.match(opening, data):
                raise InputError(f"This is {what}")
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"Line {line} is not UTF-8 text. {SAVE_CSV}") from None
    text = text.removeprefix("\ufeff")
    for sign, what in UNREAD_TEXT.items():
        if re.search(sign, text[:5000], re.MULTILINE):
            raise InputError(
                f"This is {what}, which is not read. Write its transitions as a table with the columns "
                "state, action, next state, probability and reward."
            )
    if not _JSON.match(text):
        return text
    raw = parse_json(text)
    if isinstance(raw, dict) and {"format", "layers"} <= raw.keys():
        raise InputError("This is a scenario file already. Open it as it is: it needs no import.")
    return raw


def is_records(raw: Any) -> bool:
    """Whether this is JSON with an object for each row of a table."""
    first = raw[0] if isinstance(raw, list) and raw else None
    return isinstance(first, dict) and any(str(key).lower() in ("state", "s", "from") for key in first)


@contextmanager
def _undamaged(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGED_ZIP, *_DAMAGED_ARRAY) as error:
        raise InputError(f"The {kind} file is damaged: {quoted(error)}. Save it again with NumPy.") from None


def _arrays(archive: zipfile.ZipFile, wanted: Container[str] | None) -> dict[str, Any]:
    members = {m.filename.removesuffix(".npy"): m for m in archive.infolist() if m.filename.endswith(".npy")}
    if not members and any(name.endswith((".pkl", ".pth")) for name in archive.namelist()):
        raise InputError(
            "This is a PyTorch checkpoint. In Python, pass the policy as a function of the state."
        )
    if not members:
        raise InputError(f"This is a workbook, or an archive with no arrays. {SAVE_CSV}")
    used = {name: member for name, member in members.items() if wanted is None or name in wanted}
    limits.require("bytes in the unpacked arrays", sum(m.file_size for m in used.values()), limits.FILE_BYTES)
    arrays: dict[str, Any] = dict.fromkeys(members)
    for name, member in used.items():
        # NumPy writes only these two, and `zipfile` unpacks the others without a bound.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("NumPy does not compress in this way")
        with archive.open(member) as packed:
            arrays[name] = _array(name, packed.read(member.file_size))
    return arrays


def _array(name: str, data: bytes) -> Any:
    file = io.BytesIO(data)
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError(
            f"{name} is a pickled object, which is never loaded. Save it as a plain array of numbers "
            "(.toarray() for a sparse matrix), or pass it to mpe_core.from_arrays."
        )
    # NumPy reserves the memory that the header claims before it reads anything.
    if math.prod(max(side, 1) for side in shape) * max(dtype.itemsize, 1) > len(data):
        raise ValueError(f"{name} claims the shape {shape}, which its data cannot fill")
    file.seek(0)
    return np.load(file, allow_pickle=False)
