import sys

import pytest


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit leaves a page as the main module, which a later test's worker processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
