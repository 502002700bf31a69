"""The picture reads on any screen: no label is covered, clipped, hidden or too small.

Scenes are drawn one after another in a blank page, with no server. To look at them, name a folder for
screenshots in MPE_LAB_PICTURES.
"""

import json
import os
from itertools import count
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from mpe_core import exact
from mpe_core.examples import EXAMPLES, build_example
from mpe_core.exercises.constructions import Construction
from mpe_core.exercises.sheet import SHEET
from mpe_core.lab.numerals import counted, numeral
from mpe_core.recording.rounds import record
from mpe_core.scenario.document import Outcome, Scenario, ending
from mpe_ui import web
from mpe_ui.graph.files import GRAPH, PLAYER, as_text, graph_file
from mpe_ui.graph.player_data import PlayerData
from mpe_ui.graph.scene import scene_of
from mpe_ui.lessons.frame.lecture import taught
from mpe_ui.server import components
from mpe_ui.state import session

pytestmark = pytest.mark.server_only("it needs no lab, so one run will do.")
FAULTS = Path(__file__).with_name("graph_faults.js").read_text(encoding="utf-8")
# The window, the frame of a lesson's figure in it, and whether it is a projector.
SCREENS = {
    "390": ((390, 800), (358, 292), False),
    "1280": ((1280, 720), (660, 368), False),
    "1920": ((1920, 1080), (700, 368), False),
    "1280-projector": ((1280, 720), (690, 472), True),
    "1920-projector": ((1920, 1080), (1060, 832), True),
}
# With more arrows than this in a layer, a picture may leave labels to zooming and to tooltips.
MOST_LABELLED = 24
LOAD = """async ([graph, player, renderer, faults]) => {
    const load = (source) => import(`data:text/javascript,${encodeURIComponent(source)}`);
    [window.graph, window.player] = [(await load(graph)).default, (await load(player)).default];
    const { Graph } = await load(renderer);
    window.canvas = ({ parentElement, data: { scene, projector } }) => {
        parentElement.style.height = "calc(100vh - 16rem)";
        parentElement.classList.toggle("projector", projector);
        const canvas = new Graph(parentElement, { bands: true, spareLayers: 1 });
        canvas.draw(scene);
        return () => canvas.destroy();
    };
    window.faults = (0, eval)(faults);
}"""
MOUNT = """async ([kind, data, width]) => {
    window.parentElement?.remove();
    window.cleanUp?.();
    window.parentElement = document.body.appendChild(document.createElement("main"));
    parentElement.style.width = `${width}px`;
    window.cleanUp = window[kind]({ parentElement, data });
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""
ONE_GRAPH = "(demands) => faults(document.querySelector('.graph'), demands)"
EVERY_STEP = """(demands) => {
    const [root, found] = [document.querySelector(".player"), new Set()];
    const step = root.querySelector(".step input");
    // Long rounds repeat themselves.
    for (let beat = 0; beat <= Math.min(step?.max ?? 0, 12); beat++) {
        if (step) Object.assign(step, { value: beat }).dispatchEvent(new Event("input"));
        for (const graph of root.querySelectorAll(".lane:not([hidden]) .graph"))
            for (const fault of faults(graph, demands)) found.add(fault);
    }
    for (const text of root.querySelectorAll(".side text"))
        if (parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a < demands.smallest - 0.05)
            found.add(`small: ${text.textContent}`);
    return [...found];
}"""


@pytest.fixture
def blank(browser, faults):
    page = browser.new_page(reduced_motion="reduce")
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    page.close()


class Screen:
    def __init__(self, page, name):
        self.page, self.name, self.found = page, name, {}
        (self.width, height), self.frame, self.projector = SCREENS[name]
        page.set_viewport_size({"width": self.width, "height": height})
        # Liberation Sans is as wide as Arial, and a little wider than the app's own font.
        size = 125 if self.projector else 100
        theme = f":root {{ --st-font: 'Liberation Sans', Arial; font-size: {size}% }} body {{ padding: 0 }}"
        page.set_content(f"<!doctype html><style>{web.styles('shared/file.css', *PLAYER[1:])}{theme}</style>")
        page.evaluate(LOAD, [*map(web.bundle, (GRAPH[0], PLAYER[0], "graph/graph.js")), FAULTS])

    def still(self, title, scene, **demands):
        data = {"scene": scene, "height": f"{self.frame[1]}px", "title": title, "projector": self.projector}
        self.page.evaluate(MOUNT, ["graph", data, self.frame[0]])
        self._judge(title, ONE_GRAPH, demands)

    def canvas(self, title, scenario):
        """On the editor's columns."""
        scene = scene_of(scenario)
        for state in scene["states"]:
            state["tag"] = "end" * state["ends"]
        self.page.evaluate(MOUNT, ["canvas", {"scene": scene, "projector": self.projector}, self.width - 32])
        self._judge(f"{title} edited", ONE_GRAPH, {"complete": True})

    def player(self, title, scenario, paired=False, **demands):
        data, _ = PlayerData(scenario, record(exact(scenario), numbers=[1])).data(title, (0, 0))
        show = {
            "data": data | {"map": None},
            "form": "full",
            "projector": self.projector,
            "independent": paired,
        }
        self.page.evaluate(MOUNT, ["player", as_text(show), min(self.width - 32, 0.95 * self.width)])
        self.page.get_by_role("slider", name="Step").fill("3" if len(scenario.layers) < 3 else "5")
        self._judge(f"{title} played" + " in pairs" * paired, EVERY_STEP, demands)

    def _judge(self, title, judge, demands):
        if folder := os.environ.get("MPE_LAB_PICTURES"):
            for scheme in ("dark", "light"):
                self.page.emulate_media(color_scheme=scheme)
                self.page.locator("main").screenshot(path=f"{folder}/{self.name}/{scheme}/{title}.png")
        if found := self.page.evaluate(judge, demands | {"smallest": 16 if self.projector else 11}):
            self.found[title] = found


@pytest.fixture(params=SCREENS)
def screen(request, blank):
    return Screen(blank, request.param)


def is_small(scenario):
    arrows = (
        sum(len(outcomes) for state in layer.values() for outcomes in state.values())
        for layer in scenario.layers
    )
    return max(arrows) <= MOST_LABELLED


def random_drawing(seed):
    """With long and short names, fractions, rewards of any size, parallel arrows and early ends."""
    rng, numbers = Random(seed), count()
    words = ["s", "W", "état ", "状態", "checkout page ", "Wide MMMM name "]
    sizes = [1, *(rng.randint(1, 3) for _ in range(rng.randint(1, 4)))]
    names = [[f"{rng.choice(words)}{next(numbers)}" for _ in range(size)] for size in sizes]

    def actions(targets):
        if rng.random() < 0.15 and targets is not names[1]:
            return ending(rng.choice([0, 1, -12.5]))
        return {f"{rng.choice(words)}{index}": outcomes(targets) for index in range(rng.randint(1, 2))}

    def outcomes(targets):
        chances = rng.choice([[1], [0.4, 0.6], ["1/3", "2/3"], [1e-6, 1 - 1e-6], [0.125, 0.375, 0.5]])
        rewards = [0, 0, 0, 1, -1, 0.25, 1234567]
        return tuple(Outcome(rng.choice([*targets, *targets, None]), p, rng.choice(rewards)) for p in chances)

    layers = [
        {name: actions(after) for name in own} for own, after in zip(names, [*names[1:], []], strict=True)
    ]
    states = {name: list(choices) for layer in layers for name, choices in layer.items()}
    policies = {
        f"π{k + 1}": {name: rng.choice(choices) for name, choices in states.items()}
        for k in range(rng.choice([2, 4, 7, 30]))
    }
    return Scenario(tuple(layers), policies)


@pytest.fixture(scope="module")
def lesson_scenes():
    """What each lesson hands to the renderer, at every stop of its sliders."""
    scenes = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(session, "projector", lambda: False)
        for name, lesson in taught().items():
            for index, beat in enumerate(lesson.beats):
                for stop, values in enumerate(beat.stops()):
                    result, title = beat.experiment(*values), f"{name} {index}.{stop}"
                    kind = result.picture.__qualname__.partition(".")[0]
                    if kind in ("pseudocode", "playing"):
                        scenes[title] = result.scenario
                    elif kind in ("graph", "found_states"):
                        patch.setattr(
                            components,
                            "mount",
                            lambda *_, data, title=title, **__: scenes.update({title: data["scene"]}),
                        )
                        result.picture("key", result.finding)
                    else:
                        break
    return scenes


def test_the_gallery_reads(screen):
    for name in EXAMPLES:
        scenario = build_example(name)
        screen.still(name, scene_of(scenario), complete=is_small(scenario))
    assert screen.found == {}


@pytest.mark.slow
def test_the_gallery_reads_at_every_step_of_a_round(screen):
    for name in EXAMPLES:
        screen.player(name, build_example(name), complete=name in ("recommender", "lemma-7", "lottery"))
    for name in ("recommender", "lemma-7", "near-twins"):
        screen.player(name, build_example(name), paired=True)
    assert screen.found == {}


@pytest.mark.slow
def test_no_lesson_omits_anything(screen, lesson_scenes):
    assert len(lesson_scenes) > 12
    for title, scene in lesson_scenes.items():
        if isinstance(scene, Scenario):
            screen.player(title, scene, complete=True)
        else:
            screen.still(title, scene, complete=True, whole=screen.width > 390)
    assert screen.found == {}


@pytest.mark.slow
def test_no_exercise_omits_anything(screen):
    for number, exercise in enumerate(SHEET.values(), 1):
        if isinstance(exercise, Construction):
            scenarios = [exercise.start, exercise.solution]
        else:
            scenarios = [exercise.variant(seed).scenario for seed in range(2)]
        for index, scenario in enumerate(scenarios):
            whole = screen.width > 390 and not screen.projector
            screen.still(f"exercise {number}.{index}", scene_of(scenario), complete=True, whole=whole)
    assert screen.found == {}


@pytest.mark.slow
def test_random_drawings_read(screen):
    for seed in range(12):
        screen.still(f"random {seed}", scene_of(random_drawing(seed)), complete=True)
    for seed in range(4):
        screen.player(f"random {seed}", random_drawing(seed))
    assert screen.found == {}


@pytest.mark.slow
def test_the_editors_canvas_reads(screen):
    for name in EXAMPLES:
        if is_small(scenario := build_example(name)):
            screen.canvas(name, scenario)
    for seed in range(6):
        screen.canvas(f"random {seed}", random_drawing(seed))
    assert screen.found == {}


def test_a_long_exercise_is_whole_on_a_projectors_full_screen(blank):
    screen = Screen(blank, "1280-projector")
    screen.still("on its slide", scene_of(SHEET["printed-bound"].variant(0).scenario))
    more = blank.get_by_role("button", name="Show more at the right")
    expect(more).to_be_visible()
    blank.get_by_role("button", name="Full screen").click()
    expect(more).to_be_hidden()
    assert blank.evaluate(ONE_GRAPH, {"smallest": 16, "complete": True, "whole": True}) == []


def test_the_judge_sees_faults(blank):
    screen = Screen(blank, "1280")
    screen.still("sound", scene_of(build_example("lemma-7")))
    spoilt = {
        "meets": ".state .name { translate: 0 20px }",
        "lies on": ".chance { translate: 0 14px }",
        "small": ".chance { font-size: 5px }",
        "hidden": ".chance { display: none }",
        "clipped": ".reward, .badge { translate: 500px 0 }",
    }
    for fault, css in spoilt.items():
        style = blank.add_style_tag(content=css)
        screen.still(fault, scene_of(build_example("lemma-7")), complete=True)
        style.evaluate("(style) => style.remove()")
        assert any(fault in found for found in screen.found[fault])
    assert "sound" not in screen.found


def test_pointing_at_an_action_lights_its_arrows_and_zooming_shows_what_was_left_out(blank):
    blank.set_content(graph_file(build_example("recommender")))
    blank.locator(".action", has_text="quiz").locator(".body").hover(force=True)
    expect(blank.locator(".pointed .label:is(text)")).to_have_text(["0.4", "0.6", "quiz"])

    hint = blank.get_by_text("Zoom in for labels")
    expect(hint).to_be_hidden()

    blank.set_content(graph_file(build_example("figure-4:K=64")))
    expect(hint).to_be_visible()
    name = blank.locator(".action .name").get_by_text("a40", exact=True)
    expect(name).to_be_hidden()
    for _ in range(9):
        blank.get_by_role("button", name="Zoom in").click()
    expect(name).to_be_visible()
    expect(hint).to_be_hidden()


def test_numbers_are_written_as_python_writes_them(blank):
    rng = Random(0)
    values = [
        0,
        0.125,
        999_500,
        1_234_567,
        1e15,
        3e-7,
        *(rng.uniform(-1, 1) * 10 ** rng.randint(-9, 18) for _ in range(300)),
    ]
    written = blank.evaluate(
        """async ([source, values]) => {
            const { numeral, counted } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
            return [...JSON.parse(values).map((value) => numeral(value)), counted(1234567, "sample")];
        }""",
        [web.bundle("shared/svg.js"), json.dumps(values)],
    )
    assert written == [*map(numeral, values), counted(1_234_567, "sample")]
