"""The lessons. Each module but `frame` has one, named `LESSON`, at the address that its file name gives."""

import importlib
import pkgutil
from functools import cache

from mpe_ui.lessons.frame.parts import CustomPage, Lesson


@cache
def lessons() -> dict[str, Lesson | CustomPage]:
    """In the order of their numbers."""
    found = {
        module.name.replace("_", "-"): importlib.import_module(f"{__name__}.{module.name}").LESSON
        for module in pkgutil.iter_modules(__path__)
        if module.name != "frame"
    }
    return dict(sorted(found.items(), key=lambda item: item[1].number))
