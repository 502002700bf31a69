"""The map: rounds played on it, arrows turned on it, and painting."""

import gymnasium
import pytest
from playwright.sync_api import expect

from mpe_core import exact, from_gymnasium, load
from mpe_core.examples.grids import blank_grid
from mpe_core.recording.rounds import record
from mpe_core.scenario.edits import apply
from mpe_core.scenario.edits.grid import Paint, SetGrid
from mpe_core.scenario.grid import place_of, placed
from mpe_ui.graph.files import player_file
from tests.browser.test_editing import Editor, middle
from tests.browser.test_rollouts import Rollouts

# After each move of the first round: the cell under each token, and how many policies it stands for.
CELLS_OF_TOKENS = """() => {
    const lane = document.querySelector(".lane.coupled");
    const step = document.querySelector(".step input");
    const tiles = [...lane.querySelectorAll(".ground")].map((tile) => tile.getBoundingClientRect());
    const found = [];
    for (let beat = 0; beat <= step.max; beat++) {
        Object.assign(step, { value: beat }).dispatchEvent(new Event("input"));
        if (document.querySelector(".player").dataset.beat !== "move") continue;
        found.push([...lane.querySelectorAll(".token:not(.resting)")].map((token) => {
            const box = token.getBoundingClientRect();
            const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
            const cell = tiles.findIndex((at) => at.left < x && x < at.right && at.top < y && y < at.bottom);
            return [cell, token.textContent.startsWith("×") ? Number(token.textContent.slice(1)) : 1];
        }));
    }
    return found;
}"""
FAULTS = """(smallest) => {
    const [lane, step] = [".lane.coupled", ".step input"].map((part) => document.querySelector(part));
    const [frame, found] = [lane.getBoundingClientRect(), new Set()];
    const boxes = (parts) => [...lane.querySelectorAll(parts)].map((part) => part.getBoundingClientRect());
    const depth = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
    for (let beat = 2; beat < Math.min(step.max, 60); beat += 3) {
        Object.assign(step, { value: beat }).dispatchEvent(new Event("input"));
        const sets = boxes(".active-set");
        if (!sets.length) found.add("no active set");
        if (sets.some((a) => sets.some((b) => a !== b && depth(a, b) > 2))) found.add("sets overlap");
        if (boxes(".ground, .active-set").some((box) => depth(box, frame) < Math.min(box.width, box.height)))
            found.add("clipped");
        for (const text of lane.querySelectorAll("text")) {
            const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
            if (text.getBoundingClientRect().width && size < smallest - 0.05) found.add(`small: ${size}`);
        }
    }
    return [...found];
}"""


@pytest.fixture
def editor(page, settle):
    return Editor(page, settle)


def cell(page, number):
    return middle(page.locator(".tile .ground").nth(number))


@pytest.mark.parametrize("source", ["frozen-lake-8x8:K=64", "cliff:slip=0.3", "imported"])
def test_tokens_stand_on_the_cells_of_the_recording(new_page, source):
    if source == "imported":
        scenario = from_gymnasium(gymnasium.make("FrozenLake-v1"), horizon=12, variations=20, share=0.5)
    else:
        scenario = load(source)
    truth, grid = exact(scenario), placed(scenario).grid
    recording = record(truth, numbers=[1])
    page = new_page(reduced_motion="reduce")
    page.set_content(player_file(scenario, recording))
    expect(page.locator(".coupled .tile")).to_have_count(len(grid.tiles))
    layers, shown = recording.kept[0].coupled, page.evaluate(CELLS_OF_TOKENS)
    assert len(shown) == len(layers) > 8
    for before, after, tokens in zip(layers, layers[1:], shown, strict=False):
        states = [(truth.drawing.state_names[truth.drawing.pair_state[m.pair]], m.members) for m in after]
        going_on = sorted(place_of(state)[0] for state, members in states for _ in members)
        cells = sorted(cell for cell, count in tokens for _ in range(count))
        assert [cell for cell in cells if grid.tiles[cell] in "SF"] == going_on
        assert len(cells) == sum(len(move.members) for move in before)


@pytest.mark.parametrize("spec", ["frozen-lake", "frozen-lake-8x8:K=64", "cliff"])
@pytest.mark.slow
def test_a_map_reads_on_a_phone_a_laptop_and_a_projector(new_page, spec):
    scenario = load(spec)
    recording = record(exact(scenario), numbers=[1])
    for width, projector in [(390, False), (1280, False), (1280, True)]:
        page = new_page(reduced_motion="reduce", viewport={"width": width, "height": 720})
        page.set_content(player_file(scenario, recording, projector=projector))
        expect(page.locator(".coupled .tile").last).to_be_in_viewport(ratio=0.99)
        assert page.evaluate(FAULTS, 16 if projector else 11) == [], (width, projector)
        expect(page.locator(".coupled .tile .number")).to_have_count(len(placed(scenario).grid.tiles))
        page.close()


def test_the_graph_is_one_switch_away_at_the_same_moment(new_page):
    view = Rollouts(new_page(reduced_motion="reduce")).visit("/rollouts?example=cliff")
    page = view.page
    view.press("n")
    view.press("PageDown", 8)
    view.expect_at(2, "draw")
    sentence, tokens = view.narration.inner_text(), sorted(view.tokens.all_text_contents())
    expect(page.locator(".coupled .lane-title")).to_have_text("Step 3 of 24")
    expect(page.locator(".coupled .lit").first).to_be_visible()
    expect(view.dice.filter(visible=True)).to_have_count(page.locator(".coupled .active-set").count())
    for on_map in (False, True):
        page.get_by_role("switch", name="Map").set_checked(on_map)
        expect(page.locator(".coupled .tile")).to_have_count(48 * on_map)
        assert (page.locator(".coupled .state").count() > 0) != on_map
        view.expect_at(2, "draw")
        expect(view.narration).to_have_text(sentence)
        assert sorted(view.tokens.all_text_contents()) == tokens
        expect(view.tokens.first).to_be_in_viewport()

    page.get_by_role("slider", name="Step").fill("2")
    page.get_by_label("Choose a sample's outcome").select_option(label="36@1, up → cliff 37 (0.025)")
    expect(page.get_by_role("button", name="Hand-chosen")).to_be_visible()
    page.get_by_role("slider", name="Step").fill("3")
    expect(view.narration).to_contain_text("Reward −100 goes to all 5 policies")


@pytest.mark.slow
def test_a_click_turns_an_arrow_at_every_step_or_at_one(editor, page, audit):
    before = load("frozen-lake:K=2,H=8")
    editor.visit("/policies?example=frozen-lake:K=2,H=8")
    assert not audit(page.locator(".editor"))
    for _ in range(2):
        page.mouse.click(*cell(page, 0))
    expect(page.locator(".heading[data-cell='0']")).to_have_attribute("data-way", "right")
    page.get_by_label("Steps on show").select_option(label="Step 3 only")
    page.get_by_role("application").focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    editor.wait()
    page.mouse.click(*cell(page, 14))
    expect(editor.status).to_have_text("Nobody can be in cell 14 at step 3.")
    page.get_by_label("Steps on show").select_option(label="Every step")
    expect(page.locator(".heading.varies")).to_have_count(2)
    turned = {f"0@{step}": "right" for step in range(1, 9)} | {"4@3": "up"}
    assert editor.scenario().policies == before.policies | {"π1": before.policies["π1"] | turned}


def test_a_grid_is_painted_kept_and_undone(editor, page, audit):
    editor.visit("/draw").press("New grid")
    expect(page.locator(".tile")).to_have_count(20)
    editor.wait()
    assert not audit(page.locator(".editor"))
    editor.drag(cell(page, 5), cell(page, 15))
    editor.press("cliff")
    page.mouse.click(*cell(page, 3))
    for label, typed in [("Columns", "6"), ("Slip", "1/3"), ("Horizon", "0")]:
        page.get_by_label(label).fill(typed)
        page.keyboard.press("Enter")
    expect(editor.status).to_contain_text("The horizon is a whole number")
    expect(page.get_by_label("Horizon")).to_have_value("12")
    wanted = blank_grid()
    strokes = [Paint([(1, 0), (2, 0), (3, 0)], "#"), Paint([(0, 3)], "C")]
    for edit in (*strokes, SetGrid("width", "6"), SetGrid("slip", "1/3")):
        wanted = apply(wanted, edit).scenario
    assert editor.scenario().subject_digest == wanted.subject_digest

    editor.view("Canvas")
    editor.fill(editor.state("0@1"), "Name", "home")
    editor.wait()
    editor.view("Map")
    expect(page.get_by_text("its map no longer fits")).to_be_visible()
    expect(page.locator(".tile")).to_have_count(0)
    editor.press("Undo edit")
    expect(page.locator(".tile.wall")).to_have_count(4)
    editor.wait()
    expect(page.locator("[data-autosave=saving]")).to_have_count(0)
    page.reload()
    expect(page.locator(".tile.wall")).to_have_count(4)
    expect(page.get_by_label("Slip")).to_have_value("1/3")
