"""A week of homework: five questions are set, three students answer, and the zip is graded."""

import csv
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.test_exercises import EXERCISES, answer, play, press

QUESTION = "What is $D$ at $K = 16$? It wins <b>$5 or $10</b>."


def saved(page, label, path):
    with page.expect_download() as download:
        press(page, label)
    download.value.save_as(path)
    return path


def set_five_questions(page, settle, folder):
    page.goto(f"{EXERCISES}&exercise=set-homework&example=lemma-7:K=16")
    page.get_by_label("Title", exact=True).fill("Week 9")
    for number, title in enumerate(("value of a policy", "price of K", "toss coins", "out of step"), 1):
        page.get_by_role("combobox", name="Exercises from the sheet").fill(title)
        page.get_by_role("option", name=title).first.click()
        expect(page.get_by_text(f"{number} question")).to_be_visible()
        settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Add a question of your own").click()
    page.get_by_label("Your question").fill("$![a](b.png)$")
    page.get_by_text("a number", exact=True).click()
    expect(page.locator(".katex")).to_have_count(1)
    page.get_by_label("Your question").fill(QUESTION)
    expect(page.get_by_text("The right answer is 5.5")).to_be_visible()
    press(page, "Add to the homework")
    for number, points in ((2, "2"), (3, "4"), (4, "8"), (5, "0.5")):
        settle(page)
        page.get_by_role("spinbutton", name=f"Points for question {number}").fill(points)
    # The last points are still in their field.
    press(page, "Hand out")
    expect(page.get_by_text("5 questions,")).to_have_text("5 questions, 15.5 points")
    link = page.get_by_test_id("stCode").inner_text().strip()
    return link, saved(page, "Save the assignment", folder / "week-9.json")


def begin(page, name):
    expect(page.get_by_text("5 questions, 15.5 points")).to_be_visible()
    page.get_by_label("Your name or student number").fill(name)
    press(page, "Begin")


def go_on(page, settle, number):
    press(page, "Next")
    expect(page.get_by_text(f"Question {number} of 5")).to_be_visible()
    settle(page)


def draw(page, settle, *plays):
    press(page, "Start drawing")
    page.get_by_role("radio", name="Grid").click()
    status = page.locator(".mpe-banner [role=status]")
    for cell, action in plays:
        before = status.inner_text()
        play(page, cell, action)
        expect(status).not_to_have_text(before)
    settle(page)


def hand_in(page, path):
    press(page, "Hand in")
    return saved(page, "Save the file to hand in", path)


@pytest.mark.slow
def test_five_questions_three_students_and_their_marks(new_page, settle, tmp_path):
    lecturer = new_page()
    link, assignment = set_five_questions(lecturer, settle, tmp_path)

    # Ada is right throughout: 0.51 × 4 + 0.49, then 6² ln(600) / 0.5 = 460.6, then 2 × (1 + 0.8 − 0.4).
    ada = new_page()
    ada.goto(link)
    begin(ada, "Ada")
    for number, typed in enumerate(("2.53", "461", "2.8"), 2):
        answer(ada, typed)
        expect(ada.get_by_text("Right.")).to_be_visible()
        expect(ada.get_by_text("Worked answer")).to_have_count(0)
        go_on(ada, settle, number)
    draw(ada, settle, ("π2 at west", "down"), ("π2 at east", "up"))
    ada.get_by_role("link", name="Back to the homework").click()
    expect(ada.get_by_text("Goal met.")).to_be_visible()
    go_on(ada, settle, 5)
    expect(ada.locator(".st-key-exercise-question .katex")).to_have_count(2)
    expect(ada.locator(".st-key-exercise-question")).to_contain_text("<b>$5 or $10</b>")
    # She hands in with the last answer still in its field.
    ada.get_by_label("Your answer").fill("11/2")
    files = [hand_in(ada, tmp_path / "ada.json")]
    ada.close()

    # Ben opens the file. He forgets tin (0.88 × 6), and has 6² ln(600) / 0.08 = 2878.6 right.
    ben = new_page()
    ben.goto(f"{EXERCISES}&exercise=homework")
    ben.locator("input[type=file]").set_input_files(assignment)
    begin(ben, "Ben")
    answer(ben, "5.28")
    expect(ben.get_by_text("You have left out the reward at tin.")).to_be_visible()
    go_on(ben, settle, 2)
    answer(ben, "2,879")
    bens = json.loads(hand_in(ben, tmp_path / "ben.json").read_bytes()) | {"total": 15.5}
    bens["answers"]["value"]["right"] = True
    bens["assignment"]["questions"][1]["points"] = 99
    files.append(tmp_path / "ben.json")
    files[-1].write_text(json.dumps(bens))
    ben.close()

    # Cy has 0.72 × 9 + 0.28, reloads halfway through the drawing, and ends on another computer.
    cy = new_page()
    cy.goto(link)
    begin(cy, "Cy")
    answer(cy, "6.76")
    for number in (2, 3, 4):
        go_on(cy, settle, number)
    draw(cy, settle, ("π2 at west", "down"))
    cy.go_back()
    expect(cy.get_by_text("Question 4 of 5")).to_be_visible()
    expect(cy.locator("[data-autosave=saved]")).to_be_attached()
    cy.reload()
    press(cy, "Go on drawing")
    cy.get_by_role("radio", name="Grid").click()
    play(cy, "π2 at east", "up")
    expect(cy.get_by_text("✓ Goal met.")).to_be_visible()
    cy.get_by_role("link", name="Back to the homework").click()
    files.append(hand_in(cy, tmp_path / "cy-early.json"))
    cy.close()
    cy = new_page()
    cy.goto("/")
    cy.locator("input[type=file]").first.set_input_files(files[-1])
    expect(cy.get_by_text("Restored 2 answers of “Cy”.")).to_be_visible()
    expect(cy.get_by_label("Your answer")).to_have_value("6.76")
    for number in (2, 3):
        go_on(cy, settle, number)
    answer(cy, "3.6")  # 2 × (1 + 0.9 − 0.1)
    files.append(hand_in(cy, tmp_path / "cy.json"))
    cy.close()

    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for file in files:
            archive.write(file, f"{file.stem}_assignsubmission_file/{file.name}")
        archive.writestr("dee.json", files[0].read_bytes()[:200])
    lecturer.keyboard.press("Escape")
    lecturer.get_by_role("radio", name="Grade").click()
    expect(lecturer.get_by_text("The students’ files")).to_be_visible()
    lecturer.locator("input[type=file]").last.set_input_files(tmp_path / "class.zip")
    expect(lecturer.get_by_text("1 × You have left out the reward at tin.")).to_be_visible()
    expect(lecturer.get_by_role("row", name="dee.json")).to_contain_text("damaged")
    expect(lecturer.get_by_role("row", name="cy-early.json")).to_contain_text("handed in later")
    marks = saved(lecturer, "Save the marks", tmp_path / "marks.csv").read_text("utf-8-sig")
    assert [row[:8] for row in csv.reader(marks.splitlines())][1:] == [
        ["Ada", "15.5", "15.5", "1", "2", "4", "8", "0.5"],
        ["Ben", "2", "15.5", "0", "2", "0", "0", "0"],
        ["Cy", "13", "15.5", "1", "0", "4", "8", "0"],
    ]
