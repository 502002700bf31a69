"""Where a method's samples went, and the place that explains its width."""

from dataclasses import dataclass

from mpe_core.lab.results import Runs
from mpe_core.methods.model_based import mismatch
from mpe_core.truth import Truth


@dataclass(frozen=True)
class Bottleneck:
    """The policy that is hardest to estimate from shared samples, and the pair that it depends on most."""

    policy: int
    pair: int


def bottleneck(truth: Truth) -> Bottleneck | None:
    """None if no sample can change any policy's return.

    Samples at a pair add d_k(s,a)²·Var(s,a)/n(s,a) to the variance of an estimate. With n in proportion to
    the mean occupancy, the policy is the one with the largest sum, and the pair is its largest term.
    """
    terms = mismatch(truth.occupancy) * truth.pair_variance * ~truth.drawing.sure[:, None]
    if not terms.any():
        return None
    policy = int(terms.sum(axis=0).argmax())
    return Bottleneck(policy, int(terms[:, policy].argmax()))


def share_sure(runs: Runs) -> float:
    """The share of samples at pairs with only one possible result, which teach nothing."""
    return float(runs.draws[runs.truth.drawing.sure].sum() / (runs.draws.sum() or 1))
