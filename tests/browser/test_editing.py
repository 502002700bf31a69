"""The Draw and Policies pages, used with a mouse, a finger and the keyboard."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import mpe_core
from mpe_core.examples import build_example
from mpe_core.scenario import link
from mpe_core.scenario.document import Outcome
from mpe_core.scenario.edits import apply, blank
from mpe_core.scenario.edits.actions import SetChance
from mpe_core.scenario.edits.policies import AddPolicy, Choose
from mpe_ui import web
from mpe_ui.graph.scene import scene_of

ODD_NAMES = ["<b>x</b>", "**x**", "$x$", "=1+1", "a__b", "état 状態"]


def middle(locator):
    box = locator.bounding_box() or locator.bounding_box() or locator.bounding_box()  # Redrawn meanwhile.
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Editor:
    def __init__(self, page, settle):
        self.page, self._settle = page, settle
        self.card = page.locator(".editor .card")
        self.status = page.locator(".editor .status")
        self.states = page.locator(".drawing .state")

    def wait(self):
        expect(self.page.locator(".editor:not([data-pending='0'])")).to_have_count(0)
        self._settle(self.page)

    def visit(self, address):
        self.page.goto(address)
        self.page.locator(".editor :is(.state, .tile)").first.wait_for()
        self.wait()
        return self

    def start_blank(self):
        self.visit("/draw").press("New blank")
        expect(self.states).to_have_count(1)
        self.wait()
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name).filter(visible=True).first.click()

    def go(self, name):
        self.page.get_by_role("link", name=name).filter(visible=True).first.click()

    def view(self, name):
        self.page.get_by_role("radio", name=name).click()
        self.wait()

    def mark(self, kind, title):
        pattern = re.compile(f"^{re.escape(title)}($|\\n| \\()".replace("/", "\\/"))
        return self.page.locator(f".drawing .{kind}").filter(has=self.page.locator("title", has_text=pattern))

    def state(self, name):
        return middle(self.mark("state", name).locator(".body"))

    def action(self, state, name):
        return middle(self.mark("action", f"{state}: {name}").locator(".body"))

    def column(self, layer, down=0):
        """A point in a layer's column, some pixels below the start state."""
        return middle(self.page.locator(".band rect").nth(layer - 1))[0], middle(
            self.states.first.locator(".body")
        )[1] + down

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def fill(self, at, label, value):
        self.page.mouse.click(*at)
        field = self.card.get_by_label(label, exact=True)
        field.fill(value)
        field.press("Enter")

    def pick(self, policy):
        self.page.get_by_role("option", name=policy).click()

    def values(self):
        return self.page.locator(".policy-value")

    def scenario(self):
        self.wait()
        self.page.locator(".st-key-share-menu button").click()
        address = self.page.get_by_test_id("stPopoverBody").locator("pre").inner_text()
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_test_id("stPopoverBody")).to_have_count(0)
        self.wait()
        return link.from_link(address.strip())

    def draw_figure_2(self):
        self.drag(self.state("s1"), self.column(2, -80))
        self.drag(self.state("s1"), self.column(2, 80))
        self.drag(self.state("s2"), self.column(3, -80))
        self.drag(self.action("s2", "a1"), self.column(3, 80))
        self.drag(self.state("s3"), self.state("s4"))
        self.drag(self.action("s3", "a1"), self.state("s5"))
        self.fill(self.state("s4"), "Reward", "1")
        self.wait()
        self.fill(
            middle(self.mark("arrow", "a1: to s4 with probability 1/2").first.locator(".chance")),
            "Probability",
            "60%",
        )

    def thirty_edits(self):
        """Ten states with two actions each, with no pause: most edits refer to one still on its way."""
        self.page.locator(".editor .graph").focus()
        for key in ["ArrowRight", *"naa" * 10]:
            self.page.keyboard.press(key)


@pytest.fixture
def editor(page, settle):
    return Editor(page, settle)


def test_figure_2_is_drawn_by_gestures_and_compared_one_click_later(editor, page):
    editor.start_blank().draw_figure_2()
    editor.go("Next: choose policies")
    editor.press("+ Add")
    editor.wait()
    page.mouse.click(*editor.action("s1", "a2"))
    editor.press("Copy")
    expect(editor.values()).to_have_text(["0.6", "0.5", "0.5"])
    expect(page.get_by_text("Coupled, D")).to_have_text("Coupled, D = 5.5")
    expect(page.get_by_text("Run separately, KH")).to_have_text("Run separately, KH = 9")
    expect(page.get_by_text("Lower bound, Σmax")).to_have_text("Lower bound, Σmax = 5.1")
    editor.go("Compare estimators")
    page.wait_for_url("**/compare")
    expect(page.locator(".editor")).to_have_count(0)
    expect(page.locator(".js-plotly-plot").first).to_be_visible()


def assert_thirty_edits(scenario):
    assert [len(layer) for layer in scenario.layers] == [1, 10, 20]
    assert all(list(actions) == ["a1", "a2"] for actions in scenario.layers[1].values())


@pytest.mark.slow
def test_fast_edits_survive_leaving_or_a_reload_at_once_and_all_can_be_undone(editor, page):
    editor.start_blank().thirty_edits()
    editor.go("Policies")
    expect(editor.values()).to_have_count(1)
    assert_thirty_edits(editor.scenario())
    for _ in range(30):
        page.keyboard.press("Control+z")
    assert editor.scenario() == blank()

    editor.go("Draw")
    expect(page.locator(".drawing-canvas .state")).to_have_count(1)
    editor.thirty_edits()
    page.reload()
    expect(editor.states).to_have_count(31)
    assert_thirty_edits(editor.scenario())


@pytest.mark.slow
def test_edits_made_while_the_server_is_down_outlive_their_tab(new_page, own_server, settle, faults):
    editor = Editor(new_page(base_url=own_server.url), settle).start_blank()
    expect(editor.page.locator("[data-autosave=saved]")).to_be_attached()
    own_server.stop()
    editor.thirty_edits()
    expect(editor.states).to_have_count(31)
    expect(editor.page.locator("[data-autosave=saved]")).to_be_attached()
    closed, editor = editor.page, Editor(editor.page.context.new_page(), settle)
    closed.close()
    own_server.start()
    editor.page.goto("/policies")
    expect(editor.states).to_have_count(31)
    assert_thirty_edits(editor.scenario())
    # A font is fetched when it is first needed, which may be while the server is down.
    outage = "_stcore|WebSocket|disconnected|not responding|CONNECTION_REFUSED.*woff2"
    faults[:] = [fault for fault in faults if not re.search(outage, fault)]


@pytest.mark.slow
def test_odd_names_show_as_typed_and_keep_their_order(editor, page):
    editor.visit("/draw?example=figure-4:K=4")
    for old, new in zip(["s1", "s2", "s33", "s32", "s31", "s4"], ODD_NAMES, strict=True):
        editor.fill(editor.state(old), "Name", new)
    for old, new in zip(["a2", "a3", "a4"], ["stay", "2", "1"], strict=True):
        editor.fill(editor.action("=1+1", old), "Name", new)
    expect(editor.status).to_have_text("Renamed “a4” to “1”, also in policy “π4”.")
    drawn = editor.scenario()
    assert list(drawn.actions_of("=1+1")) == ["stay", "2", "1"]
    assert mpe_core.exact(drawn).to_dict() == mpe_core.exact(build_example("figure-4:K=4")).to_dict()
    page.reload()
    expect(editor.states).to_have_count(8)
    assert editor.scenario() == drawn
    assert set(ODD_NAMES) <= set(page.locator(".state .name").all_text_contents())

    editor.go("Policies")
    editor.press("Rename")
    page.keyboard.type("<b>x</b>\n")
    editor.wait()
    expect(page.locator(".policy-name").first).to_have_text("<b>x</b>")
    expect(page.locator(".st-key-chart-overlaps .ytick text").first).to_have_text("<b>x</b>")
    editor.view("Grid")
    expect(page.locator(".grid tbody th")).to_have_text(["<b>x</b>", "s2′", "=1+1"])


@pytest.mark.slow
def test_a_problem_is_marked_in_place_and_mended_with_one_click(editor, page):
    editor.visit("/draw?example=lemma-7:K=2")
    chance = middle(page.locator(".chance", has_text="0.6"))
    editor.fill(chance, "Probability", "seven")
    expect(editor.status).to_contain_text("“seven” is not a number")
    editor.fill(chance, "Probability", "0,7")
    expect(page.locator(".flag text")).to_have_text("sums to 1.1")
    page.mouse.click(*middle(page.locator(".flag rect")))
    editor.card.get_by_role("button", name="the rest (0.3)").click()
    expect(page.locator(".flag")).to_have_count(0)
    scenario = editor.scenario()
    assert scenario.actions_of("s2′")["go"] == (Outcome("s3", 0.7), Outcome("s3′", 0.3))
    assert not scenario.example


@pytest.mark.slow
def test_layers_moves_and_deletions(editor, page):
    editor.visit("/draw?example=lemma-7:K=2")
    editor.press("Layer 2")
    editor.press("Insert before")
    expect(editor.states).to_have_count(7)
    editor.wait()
    editor.press("Layer 2")
    editor.press("Remove layer")
    assert editor.scenario().layers == build_example("lemma-7:K=2").layers
    x, y = editor.state("s2")
    editor.drag((x, y), (x + 5, y + 70))
    editor.wait()
    assert editor.state("s2") == pytest.approx((x, y + 70), abs=2)
    page.mouse.click(*editor.action("s1", "a1"))
    page.keyboard.press("Delete")
    expect(editor.status).to_have_text("“a1” at “s1” was played by policy “π1”: its share goes to “a2”.")
    editor.press("Tidy")
    assert "positions" not in editor.scenario().view


@pytest.mark.slow
def test_a_finger_draws(new_page, settle):
    editor = Editor(new_page(has_touch=True, viewport={"width": 820, "height": 1100}), settle).start_blank()
    touch = editor.page.context.new_cdp_session(editor.page)
    start, end = editor.state("s1"), editor.column(2, -90)
    halfway = ((start[0] + end[0]) / 2, start[1])
    for kind, points in [("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])]:
        touches = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    editor.page.touchscreen.tap(*editor.column(2, 90))
    editor.wait()
    x, y = editor.action("s1", "a1")
    editor.page.touchscreen.tap(x, y + 18)
    expect(editor.card).to_contain_text("Action at s1")
    assert [list(layer) for layer in editor.scenario().layers] == [["s1"], ["s2", "s3"]]


@pytest.mark.slow
def test_stochastic_policies_the_grid_and_the_generators(editor, page):
    editor.visit("/policies?example=lemma-7:K=2")
    editor.fill(editor.state("s1"), "a1", "1/4")
    expect(editor.values()).to_have_text(["0.525", "0.5"])
    editor.view("Grid")
    page.get_by_role("group", name="π2 at s1").get_by_role("button", name="a1").click(modifiers=["Shift"])
    expect(editor.values()).to_have_text(["0.525", "0.55"])
    editor.press("Generate…")
    page.get_by_test_id("stPopoverBody").get_by_role("button", name="Generate").click()
    expect(editor.values()).to_have_text(["0.525", "0.55", "0.6"])
    editor.pick("π1")
    editor.press("Remove")
    assert editor.scenario().policies == {"π2": {"s1": {"a1": "1/2", "a2": "1/2"}}, "optimal": {"s1": "a1"}}


@pytest.mark.slow
def test_a_large_scenario_is_edited_through_a_window_that_moves_to_a_problem(editor, page):
    broken = apply(build_example("random:H=60,width=20,K=2"), SetChance("3@60", "a1", 0, None, "0.5"))
    editor.visit(link.link_to("/draw", link.pack(broken.scenario)))
    assert editor.states.count() <= 400
    editor.press("Later layers")
    expect(page.locator(".graph-pager")).not_to_contain_text("layers 1–")
    page.locator(".editor .graph").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("n")
    scenario = editor.scenario()
    assert len(scenario.layer_of) == 1 + 59 * 20 + 1
    assert scenario.layer_of["s1"] > 10

    expect(page.locator(".flag")).to_have_count(0)
    editor.press("Show me")
    expect(page.locator(".flag")).to_be_in_viewport()
    editor.card.get_by_role("button", name="the rest (1)").click()
    expect(page.locator(".flag")).to_have_count(0)


@pytest.mark.slow
def test_a_state_is_found_among_many_rows_and_a_state_added_there_stays_in_view(editor, page):
    editor.visit("/draw?example=random:H=6,width=300,K=2")
    page.get_by_label("Find a state").fill("250@4")
    page.keyboard.press("Enter")
    expect(editor.card.get_by_label("Name")).to_have_value("250@4")
    found, added = (editor.mark("state", state).locator(".body") for state in ("250@4", "s1"))
    expect(found).to_be_in_viewport()
    height = found.get_attribute("cy")
    page.keyboard.press("a")
    assert editor.scenario().actions_of("250@4")["a3"] == (Outcome("s1"),)
    expect(added).to_be_in_viewport()
    assert added.bounding_box()["width"] > 20
    assert found.get_attribute("cy") == height


@pytest.mark.slow
def test_figure_2_is_drawn_with_the_keyboard_alone(editor, page):
    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    def connect(to):
        """From the selected state or action, through the list in its card."""
        keys("Enter")
        keys(*["Tab"] * editor.card.locator("input").count())
        page.keyboard.type(to)
        keys("Tab", "Enter")

    editor.start_blank()
    page.locator(".editor .graph").focus()
    keys("a", "a", *["ArrowRight"] * 3, "a", "ArrowRight", "a", "ArrowRight", *"0.6", "Enter")
    keys("ArrowRight", "1", "Enter", "ArrowLeft", "ArrowDown")
    connect("s4")
    keys("ArrowRight")
    connect("s5")
    drawn = apply(editor.scenario(), AddPolicy("other")).scenario
    drawn = apply(drawn, Choose("other", "s1", "a2")).scenario
    assert mpe_core.exact(drawn).values == pytest.approx([0.6, 0.5])


@pytest.mark.slow
def test_a_mix_keeps_what_was_typed_and_can_hold_at_every_step(editor, page):
    editor.visit("/policies?example=frozen-lake:K=1,H=7").view("Graph")
    editor.press("Every step")
    for action, chance in [("left", "0.1"), ("down", "0.5")]:
        editor.fill(editor.state("0@1"), action, chance)
        editor.wait()
    (policy,) = editor.scenario().policies.values()
    # The first card left three actions at 0.3. The second changes one, and the last takes the rest.
    mix = {"left": 0.1, "down": 0.5, "right": 0.3, "up": 0.1}
    assert [policy[f"0@{step}"] for step in (1, 2, 3)] == [mix] * 3
    assert isinstance(policy["1@2"], str)


@pytest.mark.slow
def test_a_fresh_start_keeps_the_exercise(editor):
    set_work = replace(build_example("lemma-7:K=2"), exercise={"question": "Make D large."})
    editor.visit(link.link_to("/draw", link.pack(set_work))).press("New blank")
    expect(editor.states).to_have_count(1)
    assert editor.scenario() == replace(blank(), title=set_work.title, exercise=set_work.exercise)


def test_a_component_is_cleaned_up_only_once_it_has_left_the_page(page):
    """Streamlit also calls the clean-up of a run that the next data overtook."""
    data = {"scene": scene_of(blank()), "height": "200px", "label": "", "title": "", "focus": None}
    counts = page.evaluate(
        """async ([source, data]) => {
            const { default: show } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
            const parentElement = document.body.appendChild(document.createElement("div"));
            const cleanUp = show({ parentElement, data });
            cleanUp();
            const kept = parentElement.children.length;
            parentElement.remove();
            cleanUp();
            return [kept, parentElement.children.length];
        }""",
        [web.bundle("graph/view.js"), data],
    )
    assert counts == [1, 0]
