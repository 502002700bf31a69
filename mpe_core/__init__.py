"""MPE Lab's engine: confidence intervals for many policies on one layered MDP, from few samples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mpe_core.errors import InputError
from mpe_core.scenario.document import Scenario
from mpe_core.sources import exact, load

if TYPE_CHECKING:
    from mpe_core.evaluation import evaluate
    from mpe_core.importers import (
        from_arrays,
        from_file,
        from_gymnasium,
        from_table,
        to_policy_table,
        to_table,
    )
    from mpe_core.lab.comparison import compare
    from mpe_core.lab.method_check import check_method
    from mpe_core.lab.ranking import rank

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "Scenario",
    "check_method",
    "compare",
    "evaluate",
    "exact",
    "from_arrays",
    "from_file",
    "from_gymnasium",
    "from_table",
    "load",
    "rank",
    "to_policy_table",
    "to_table",
]


def __getattr__(name: str) -> Any:
    """The methods and the importers load when first used, so that short commands start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'mpe_core' has no attribute {name!r}")
    home = {
        "check_method": "lab.method_check",
        "compare": "lab.comparison",
        "evaluate": "evaluation",
        "rank": "lab.ranking",
    }.get(name, "importers")
    return getattr(import_module(f"mpe_core.{home}"), name)


def __dir__() -> list[str]:
    return __all__
