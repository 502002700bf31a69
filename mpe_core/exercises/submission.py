"""The file that a student hands in. It is a stored format, which every later version reads."""

import unicodedata
import zlib
from datetime import datetime
from typing import Annotated

import msgspec

from mpe_core.exercises.assignment import Assignment, File, Name
from mpe_core.exercises.tasks import VARIANTS, Answer


class Submission(File, frozen=True, tag="submission"):
    """A student's answers, by the name of the question.

    It holds the assignment so that it alone restores the work. Grading uses that copy only to tell which
    assignment is meant.
    """

    student: Name
    handed_in: Annotated[datetime, msgspec.Meta(tz=True)]
    answers: dict[str, Answer]
    assignment: Assignment


def student_key(student: str) -> str:
    """Equal for names that differ only in case, spacing or how their letters are encoded."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def variant_of(student: str) -> int:
    """The variant that a name or number seeds. Submissions depend on it, so it never changes.

    Examples
    --------
    >>> variant_of("S 1024") == variant_of(" s  1024")
    True
    """
    return zlib.crc32(student_key(student).encode()) % VARIANTS
