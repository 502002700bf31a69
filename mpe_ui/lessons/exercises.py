"""The sheet of exercises, and homework with marks."""

from mpe_ui.homework.page import show_exercises
from mpe_ui.homework.sheet import SLIDES
from mpe_ui.lessons.frame.parts import CustomPage

LESSON = CustomPage(
    10,
    "Exercises",
    "A sheet that checks itself, and homework to set, hand in and grade.",
    show_exercises,
    SLIDES,
)
