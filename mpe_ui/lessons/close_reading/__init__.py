"""The places where the printed text needs care, each with an experiment."""

from mpe_ui.lessons.close_reading import figures, guarantees, round_robin
from mpe_ui.lessons.frame.parts import Lesson

LESSON = Lesson(
    8,
    "Reading a paper closely",
    "To build a paper is to check it. Eleven places that need care, each as printed and as we find it.",
    (
        round_robin.SETTING,
        round_robin.BOUND,
        round_robin.VARIANCE,
        guarantees.THEOREM_5,
        guarantees.LEMMA_10,
        guarantees.ALGORITHM_4,
        figures.LEMMA_7,
        figures.LEMMA_7_PROOF,
        figures.LEMMA_8,
        figures.FIGURE_4,
        guarantees.CONSTANTS,
        guarantees.UNITS,
    ),
)
