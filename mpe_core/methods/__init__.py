"""The one list of methods. It feeds the pages, the commands and the contract tests."""

import copyreg
import pickle
from typing import Any

from mpe_core.intervals import Interval
from mpe_core.methods.coupled import COUPLED
from mpe_core.methods.lean import LEAN
from mpe_core.methods.method import Method
from mpe_core.methods.mixture_is import MIXTURE_IS
from mpe_core.methods.model_based import MIXTURE, ROUND_ROBIN
from mpe_core.methods.monte_carlo import MONTE_CARLO
from mpe_core.methods.pooled import POOLED
from mpe_core.methods.reach import REACH, REACH_EXPLORE
from mpe_core.methods.replay import REPLAY

METHODS = {
    method.name: method
    for method in (
        COUPLED,
        MIXTURE,
        ROUND_ROBIN,
        MONTE_CARLO,
        POOLED,
        LEAN,
        MIXTURE_IS,
        REACH,
        REACH_EXPLORE,
        REPLAY,
    )
}
INTERVALS = {interval.name: interval for method in METHODS.values() for interval in method.intervals}

_LISTED: dict[tuple[str, ...], object] = {(name,): method for name, method in METHODS.items()}
_LISTED |= {(name, i.name): i for name, method in METHODS.items() for i in method.intervals}


def _reduced(thing: Method | Interval[Any]) -> tuple[Any, ...]:
    """Ours pickle by name. Others hold lambdas, or functions of a notebook's cell, and so go by value."""
    for names, listed in _LISTED.items():
        if listed is thing:
            return _named, names
    import cloudpickle

    return _rebuilt, (type(thing), cloudpickle.dumps(vars(thing)))


def _named(*names: str) -> object:
    return _LISTED[names]


def _rebuilt(kind: type, fields: bytes) -> object:
    return kind(**pickle.loads(fields))


copyreg.pickle(Method, _reduced)
copyreg.pickle(Interval, _reduced)
