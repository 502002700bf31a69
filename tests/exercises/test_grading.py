"""Marks from the frozen assignment and submission, worked out by hand, and what odd files get."""

import csv
import io
import json
import zipfile
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from mpe_core import InputError
from mpe_core.exercises import uploads
from mpe_core.exercises.assignment import FILE_BYTES, Assignment, Item, read_file
from mpe_core.exercises.grading import grade
from mpe_core.exercises.submission import variant_of
from mpe_core.exercises.tasks import sheet_task, tasks_of
from mpe_core.exercises.uploads import Upload
from mpe_core.scenario import link
from mpe_core.scenario.reader import HomeworkFileError
from mpe_ui.command import main

FROZEN = Path(__file__).parents[1] / "frozen"
ASSIGNMENT_FILE = FROZEN / "assignment-1.json"
ASSIGNMENT = read_file(ASSIGNMENT_FILE.read_bytes(), Assignment)
ZOE = (FROZEN / "submission-1.json").read_bytes()
DRAWING = ASSIGNMENT.questions[4].name
# 0.76 × 7 + 0.24 = 5.56 is right, 100 rounds are too few, and the other three are right.
ZOES_POINTS = [2, 0, 4, 1.5, 2, 0]


def edited(change=lambda raw: None, **fields):
    raw = json.loads(ZOE) | fields
    change(raw)
    return json.dumps(raw).encode()


def graded(*files, assignment=ASSIGNMENT):
    return grade(assignment, [Upload(f"{number}.json", data) for number, data in enumerate(files)])


def points(data):
    (row,) = graded(data).rows
    return [result.points for result in row.results]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def unzipped(data):
    return list(uploads.unpacked([("class.zip", lambda: io.BytesIO(data))]))


def test_the_frozen_submission_keeps_its_marks():
    header, row = csv.reader(io.StringIO(graded(ZOE).to_csv()))
    assert header[:5] == ["student", "total", "out of", "Q1 (2)", "Q2 (3)"]
    assert row[:9] == ["Zoë 1024", "9.5", "12.5", "2", "0", "4", "1.5", "2", "'=Its reward is random too."]


def test_the_frozen_link_holds_the_frozen_assignment():
    with pytest.raises(HomeworkFileError) as found:
        link.from_link((FROZEN / "assignment-link-1.txt").read_text())
    assert read_file(found.value.data, Assignment) == ASSIGNMENT


def test_the_manual_s_assignment_can_be_posed():
    manual = (FROZEN.parents[1] / "docs/homework.md").read_text("utf-8")
    assert len(tasks_of(read_file(manual.split("```json")[1].split("```")[0].encode(), Assignment))) == 2


def test_a_name_keeps_its_variant_and_a_variant_its_answers():
    """Files that were handed in are marked against these."""
    assert variant_of("Zoë 1024") == variant_of(" ZOE\u0308  1024 ") == 492_637
    answers = {
        "value": 5.56,
        "rounds": 2508,
        "disagreement": 5.61,
        "shared-coin": 2.6,
        "bonuses": 0.159237,
        "starved": 20.727273,
        "max-occupancy": 5.01,
        "crowd": 6000,
        "giving-up": 0.375728,
        "hard-to-reach": 600,
        "printed-bound": 6.75,
    }
    assert {name: sheet_task(name, 492_637).check.value for name in answers} == pytest.approx(answers, 1e-5)


def test_an_edited_file_gains_nothing():
    def cheat(raw):
        raw["answers"]["rounds"] |= {"right": True, "points": 3}
        for question in raw["assignment"]["questions"]:
            question["points"] = 100

    assert points(edited(cheat, total=12.5, variant=0)) == points(ZOE) == ZOES_POINTS

    def easier_goal(raw):
        handed_out = raw["assignment"]["questions"][4]["scenario"]
        handed_out["exercise"]["goal"]["conditions"][0]["number"] = 0
        raw["answers"][DRAWING]["drawing"] = handed_out

    assert points(edited(easier_goal))[4] == 0


def test_a_friend_s_numbers_are_wrong_and_only_the_last_try_counts():
    assert points(edited(student="Ada"))[0] == 0
    assert points(edited(lambda raw: raw["answers"]["value"]["tries"].reverse()))[0] == 0


def test_points_and_switches_can_change_after_handing_out():
    items = tuple(msgspec.structs.replace(item, points=1) for item in reversed(ASSIGNMENT.questions))
    assert graded(ZOE, assignment=Assignment("Week 9", items, hints=False)).rows[0].total == 4


def test_what_is_off_is_not_in_the_students_file():
    assert "reaches the hill" in ASSIGNMENT.to_json()
    public = msgspec.structs.replace(ASSIGNMENT, hints=False).for_students()
    assert "reaches the hill" not in public.to_json()
    assert "One arrow pays" not in public.to_json()
    assert "One arrow pays" in ASSIGNMENT.for_students().to_json()
    assert public.identity == ASSIGNMENT.identity


def test_slips_count_students_and_earlier_tries():
    def slip(raw):
        raw["answers"]["value"]["tries"] = ["5.32", "5.32", "5.56"]  # 0.76 × 7, without tin's reward
        del raw["answers"]["rounds"]

    value, rounds, *_, words = graded(edited(slip), edited(student="Ada")).summaries()
    assert (value.outcome, value.slips) == (
        "1 right, 1 wrong, 0 not answered",
        [("You have left out the reward at tin.", 1)],
    )
    assert rounds.outcome == "0 right, 1 wrong, 1 not answered"
    assert words.outcome == "2 to mark by hand, 0 not answered"


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_files_the_later_counts(order):
    later = edited(student="zoë 1024", handed_in="2027-01-01T05:00:00-05:00", answers={})
    book = graded(*[ZOE, later][::order])
    assert [row.total for row in book.rows] == [0]
    assert "handed in later, which counts. This one would earn 9.5" in book.left_out[0][1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (ZOE[:300], "cut off"),
        (b"", "empty"),
        (b"%PDF-1.7\n\xff\xfe", "no submission"),
        (ASSIGNMENT_FILE.read_bytes(), "It is an assignment"),
        ((FROZEN / "format-1.json").read_bytes(), "It is a scenario"),
        (edited(lambda raw: raw["answers"][DRAWING]["drawing"].pop("layers")), "drawing for “Raise torn"),
        (edited(format=2), "newer MPE Lab"),
        (edited(student=" "), "student"),
        (edited(handed_in="yesterday"), "handed_in"),
        (edited(lambda raw: raw["assignment"].update(title="Week 8")), "another assignment: “Week 8”"),
        (edited(lambda raw: raw["assignment"]["questions"].pop()), "with other questions"),
    ],
    ids=range(11),
)
def test_an_odd_file_is_listed_with_its_cause_and_stops_nothing(data, cause):
    book = graded(data, ZOE)
    assert [row.total for row in book.rows] == [9.5]
    assert book.left_out[0][0] == "0.json"
    assert cause in book.left_out[0][1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_has_the_same_marks(encoding):
    assert points(json.dumps(json.loads(ZOE), indent=2).replace("\n", "\r\n").encode(encoding)) == ZOES_POINTS


JUNK = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["to", "p", "kind"]), inner),
    max_leaves=4,
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_any_damage_gives_a_row_or_a_cause_and_no_other_question_s_points(data):
    def damage(part):
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 4)):
            damage(part[key])
        else:
            part[key] = data.draw(JUNK)

    book = graded(edited(damage))
    assert len(book.rows) + len(book.left_out) == 1
    assert all(row.total <= 9.5 for row in book.rows)


def test_a_zip_is_read_as_course_systems_write_it():
    files = {
        "Zoë_41_assignsubmission_file/week-9.json": ZOE,
        "__MACOSX/._week-9.json": b"\0",
        "inner.zip": zipped({"a.json": ZOE}),
        "huge.json": b" " * (FILE_BYTES + 1),
    }
    good, inner, huge = unzipped(zipped(files))
    assert good == ("class.zip/Zoë_41_assignsubmission_file/week-9.json", ZOE, "")
    assert "zip inside a zip" in inner.fault
    assert "Too large" in huge.fault
    assert "compression" in unzipped(zipped({"a.json": ZOE}, zipfile.ZIP_BZIP2))[0].fault


def test_a_damaged_member_stops_no_other():
    whole = zipped({"a.json": b"x" * 50, "b.json": ZOE}, zipfile.ZIP_STORED)
    bad, good = unzipped(whole.replace(b"xxx", b"xyx"))
    assert ("cannot be read" in bad.fault, good.data) == (True, ZOE)
    assert "zip is damaged" in unzipped(whole[:-30])[0].fault


@pytest.mark.parametrize(("limit", "most"), [("MOST_FILES", 2), ("MOST_UNPACKED_BYTES", 2 * len(ZOE))])
def test_a_zip_has_limits(monkeypatch, limit, most):
    monkeypatch.setattr(uploads, limit, most)
    assert [one.data for one in unzipped(zipped(dict.fromkeys("ab", ZOE)))] == [ZOE, ZOE]
    (refused,) = unzipped(zipped(dict.fromkeys("abc", ZOE)))
    assert "Too large" in refused.fault


@pytest.mark.parametrize(
    ("items", "told"),
    [((), "no questions"), ((Item("valeu", 1),), "Question 1: .* Did you mean “value”")],
)
def test_an_assignment_that_cannot_be_posed_is_refused(items, told):
    with pytest.raises(InputError, match=told):
        tasks_of(Assignment("Week 9", items))


def test_the_command_takes_folders_and_zips_and_keeps_names_text(tmp_path):
    (tmp_path / "late").mkdir()
    (tmp_path / "late/zoe.json").write_bytes(ZOE)
    (tmp_path / "class.zip").write_bytes(zipped({"a.json": edited(student="=1+1"), "b\x1b.txt": b"Sorry"}))
    marks = tmp_path / "marks.csv"
    arguments = ["grade", str(ASSIGNMENT_FILE), str(tmp_path)]
    printed = CliRunner().invoke(main, arguments)
    assert [row[0] for row in csv.reader(io.StringIO(printed.stdout))] == ["student", "'=1+1", "Zoë 1024"]
    assert "b\\x1b.txt: This is no submission" in printed.stderr
    for _ in range(2):
        assert CliRunner().invoke(main, [*arguments, "--output", str(marks)]).stderr == printed.stderr
        assert marks.read_text("utf-8-sig") == printed.stdout
    swapped = CliRunner().invoke(main, ["grade", str(tmp_path / "late/zoe.json"), str(ASSIGNMENT_FILE)])
    assert swapped.exit_code == 2
    assert "zoe.json: This is no assignment" in swapped.stderr
