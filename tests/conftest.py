import sys

import pytest
from streamlit.components.v2 import manifest_scanner

# Each AppTest would read every installed package's metadata, in search of components. We use none of those.
manifest_scanner.scan_component_manifests = lambda: []


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit leaves a page as the main module, which a later test's worker processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
