"""The sheet of exercises, in the order of the lessons."""

from mpe_core.exercises import calculations, constructions
from mpe_core.exercises.calculations import Calculation
from mpe_core.exercises.constructions import Construction

_IN_ORDER: tuple[Calculation | Construction, ...] = (
    calculations.VALUE,
    calculations.ROUNDS,
    calculations.DISAGREEMENT,
    calculations.SHARED_COIN,
    constructions.NOTHING_SHARED,
    constructions.FOUR_POLICIES,
    calculations.BONUSES,
    calculations.STARVED,
    constructions.STARVE_THE_MIXTURE,
    calculations.MAX_OCCUPANCY,
    constructions.OUT_OF_STEP,
    calculations.CROWD,
    constructions.ROUND_ROBIN_WINS,
    constructions.TWICE_THE_BOUND,
    calculations.GIVING_UP,
    calculations.HARD_TO_REACH,
    calculations.PRINTED_BOUND,
)
SHEET = {exercise.name: exercise for exercise in _IN_ORDER}
