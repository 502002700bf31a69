"""The stated limits, checked before anything is built."""

from mpe_core.errors import InputError

POLICIES = 1_024
LAYERS = 500
STATES = 50_000
OUTCOMES = 1_000_000
FILE_BYTES = 50_000_000
# Lists and objects in a file. A scenario of 50 MB has fewer, and each takes about 80 bytes once it is read.
CONTAINERS = 4_000_000
# In each of `view`, `settings` and `exercise`: ten for each state of the largest scenario.
FREE_FORM_ENTRIES = 500_000
# Reports repeat a name in many rows.
NAME_CHARACTERS = 10_000
# The engine holds a number per policy and pair, and passes over one per policy and outcome.
POLICY_PAIRS = 25_000_000
POLICY_OUTCOMES = 100_000_000
# Variances square sums of rewards, which must stay finite.
REWARD = 1e100
# Counts of draws stay exact in floating point up to here.
SAMPLES = 10**15


def require(what: str, size: float, limit: float) -> None:
    if size > limit:
        shown = f"{size:,.0f}" if size < 1e18 else "over 10^18"
        raise InputError(f"Too large: {shown} {what}, and the limit is {limit:,.0f}.")


def check_size(
    *, policies: int = 0, layers: int = 0, states: int = 0, pairs: int = 0, outcomes: int = 0
) -> None:
    """Refuse a scenario of these sizes if any limit, or product of limits, is passed."""
    require("policies", policies, POLICIES)
    require("layers", layers, LAYERS)
    require("states", states, STATES)
    require("outcomes", outcomes, OUTCOMES)
    require("policies × state-action pairs", policies * pairs, POLICY_PAIRS)
    require("policies × outcomes", policies * outcomes, POLICY_OUTCOMES)
