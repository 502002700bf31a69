"""The sheet of exercises, in the order of the lessons."""

from mpe_core.exercises import calculations, constructions
from mpe_core.exercises.calculations import Calculation
from mpe_core.exercises.constructions import Construction

_IN_ORDER: tuple[Calculation | Construction, ...] = (
    Calculation("value", "The value of a policy", "coverage", calculations.pose_value),
    Calculation("rounds", "The price of K intervals", "coverage", calculations.pose_rounds),
    Calculation("disagreement", "What is D here?", "coupling", calculations.pose_disagreement),
    Calculation(
        "shared-coin", "Coupling policies that toss coins", "coupling", calculations.pose_shared_coin
    ),
    constructions.NOTHING_SHARED,
    constructions.FOUR_POLICIES,
    Calculation("bonuses", "Adding up bonuses", "bonuses", calculations.pose_bonuses),
    Calculation("starved", "The odd one out", "lemma-7", calculations.pose_starved),
    constructions.STARVE_THE_MIXTURE,
    Calculation("max-occupancy", "What is Σmax here?", "lemma-8", calculations.pose_max_occupancy),
    constructions.OUT_OF_STEP,
    Calculation("crowd", "The crowd at the last state", "lemma-8", calculations.pose_crowd),
    constructions.ROUND_ROBIN_WINS,
    constructions.TWICE_THE_BOUND,
    Calculation("giving-up", "The bias of giving up", "episodes", calculations.pose_giving_up),
    Calculation(
        "hard-to-reach", "A state that is hard to reach", "figure-4", calculations.pose_hard_to_reach
    ),
    Calculation(
        "printed-bound", "Checking a printed bound", "close-reading", calculations.pose_printed_bound
    ),
)
SHEET = {exercise.name: exercise for exercise in _IN_ORDER}
