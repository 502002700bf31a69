"""Named JSON values that a page keeps in the browser, beside the autosave.

They outlive a reload, a restart of the server and a change of scenario. All tabs of a browser share one
set of names, and a tab writes only the values that it changes. So give each thing a name of its own, as in
``exercise/lemma-7``. A name and the shape of its value are a stored format: later versions must read them.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
import streamlit as st

T = TypeVar("T")


def get(name: str, shape: type[T]) -> T | None:
    """The value of this name, or None if there is none or it does not have the shape.

    Parameters
    ----------
    name
        As given to `put`.
    shape
        A type that msgspec can decode, such as ``str``, ``list[str]``, a dataclass or a ``Struct``.
    """
    try:
        return msgspec.json.decode(_texts().get(name) or "", type=shape)
    except (msgspec.DecodeError, RecursionError):
        return None


def put(name: str, value: Any) -> bool:
    """Keep a value, or remove it by giving None. Pack a scenario with `link.pack` first.

    The autosave is sent at the top of a whole run. So outside a widget's callback, or in a fragment,
    write ``if stored.put(name, value): st.rerun()``.

    Returns
    -------
    bool
        Whether this changed anything.
    """
    text = None if value is None else msgspec.json.encode(value).decode()
    if text == _texts().get(name):
        return False
    changes()[name] = _texts()[name] = text
    return True


def restore(texts: Mapping[str, str]) -> None:
    """Start a session with what the browser holds."""
    st.session_state["stored-values"] = dict(texts)


def changes() -> dict[str, str | None]:
    """The JSON of each value that this session has changed, and None for each that it has removed."""
    return st.session_state.setdefault("stored-changes", {})


def _texts() -> dict[str, str | None]:
    return st.session_state.setdefault("stored-values", {})
