"""Importing this loads the whole app. Every page does so first.

Streamlit runs each visitor's page in a thread. Threads that import parts of one package at once can be handed
half-made modules, whereas here they all wait for the first.
"""

import importlib
import pkgutil
import sys

# The engine imports these when it first needs them, so that commands start quickly.
LIBRARIES = ("networkx", "pandas", "plotly.graph_objects", "pyarrow", "scipy.optimize", "scipy.special")

# A browser has one thread, and loads each module when a page first needs it.
if sys.platform != "emscripten":
    for library in LIBRARIES:
        importlib.import_module(library)
    for package in map(importlib.import_module, ("mpe_core", "mpe_ui")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
