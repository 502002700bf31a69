"""A scenario as part of an address: `#s=1.`, then the scenario file, deflated, in base64url.

The code after `#s=` is also what the autosave stores. Codes that exist must open in every later version.
"""

import base64
import binascii
import re
import zlib
from collections.abc import Callable
from typing import Protocol
from urllib.parse import unquote

from mpe_core import limits
from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario
from mpe_core.scenario.reader import parse

VERSION = 1
MARK = "#s="
# Browsers carry this much in an address.
LINK_CHARACTERS = 1_000_000

_CUT_OFF = "This link is cut off. Copy the whole link, or ask for the scenario as a file."
_DAMAGED = "This link is damaged. Copy it again, or ask for the scenario as a file."


class Document(Protocol):
    def to_json(self) -> str: ...


def pack(scenario: Document) -> str:
    """The code of a scenario, finished or not, or of an assignment."""
    return packer(scenario.to_json())("")


def packer(beginning: str) -> Callable[[str], str]:
    """A function from a file's ending to its code. Each of many files that begin alike is then quick."""
    file, deflater = beginning.encode(), zlib.compressobj()
    size, deflated = len(file), deflater.compress(file)

    def code(ending: str) -> str:
        limits.require("bytes in the scenario", size + len(ending.encode()), limits.FILE_BYTES)
        rest = deflater.copy()
        whole = deflated + rest.compress(ending.encode()) + rest.flush()
        return f"{VERSION}." + base64.urlsafe_b64encode(whole).decode().rstrip("=")

    return code


def unpack(code: str) -> Scenario:
    """The scenario in a code."""
    version, dot, body = code.partition(".")
    if not body and version in ("", str(VERSION)):
        raise InputError(_CUT_OFF)
    if not dot or not re.fullmatch(r"[1-9][0-9]{0,5}", version):
        raise InputError(_DAMAGED)
    if int(version) > VERSION:
        raise InputError(f"This link has version {version}. A newer MPE Lab is needed to open it.")
    return parse(_inflate(_decode(body)))


def link_to(address: str, code: str) -> str:
    """The link that opens a scenario on a page.

    Parameters
    ----------
    address : str
        The page's address.
    code : str
        The scenario, as `pack` returns it.

    Returns
    -------
    str
        The link. One that is too long for a browser raises `InputError`.

    Examples
    --------
    >>> from_link(link_to("https://lab.example.edu/draw", pack(Scenario((), title="Mine")))).title
    'Mine'
    """
    link = address + MARK + code
    if len(link) > LINK_CHARACTERS:
        raise InputError(
            f"This scenario is too large for a link: it takes {len(link):,} characters, "
            f"and browsers carry {LINK_CHARACTERS:,}. Share it as a file."
        )
    return link


def from_link(link: str) -> Scenario:
    """The scenario in a link, which may have been wrapped, bracketed or percent-encoded on its way."""
    _, mark, code = "".join(unquote(link).split()).partition(MARK)
    if not mark:
        raise InputError(f"This is not a link to a scenario: it has no “{MARK}”.")
    return unpack(code.rstrip(".,;)>]\"'"))


def _decode(body: str) -> bytes:
    body = body.rstrip("=")
    if len(body) % 4 == 1:
        raise InputError(_CUT_OFF)
    try:
        return base64.b64decode(body + "=" * (-len(body) % 4), altchars="-_", validate=True)
    except (binascii.Error, ValueError):
        raise InputError(_DAMAGED) from None


def _inflate(data: bytes) -> bytes:
    # "Deflated" means zlib's wrapping to some libraries, and the bare stream to others (RFC 1950, 2.2).
    wrapped = len(data) >= 2 and data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    inflater = zlib.decompressobj(zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS)
    try:
        file = inflater.decompress(data, limits.FILE_BYTES + 1)
    except zlib.error:
        raise InputError(_DAMAGED) from None
    if len(file) > limits.FILE_BYTES:
        raise InputError(f"Too large: this link unpacks to more than {limits.FILE_BYTES:,} bytes.")
    if not inflater.eof:
        raise InputError(_CUT_OFF)
    return file
