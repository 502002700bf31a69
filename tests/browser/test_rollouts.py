"""The Rollouts page and its exports, used as a lecturer would."""

import base64
import re
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from mpe_core import exact
from mpe_core.examples import build_example
from mpe_core.recording.rounds import record
from mpe_core.scenario import link
from mpe_core.scenario.document import Outcome, Scenario, ending
from mpe_ui.graph.files import player_file

NAMES = ["</script><b>x", "**x** $x$", "a__b {x}", "état 状態", "<!--<script>"]
ODD = Scenario(
    (
        {NAMES[0]: {"2": (Outcome(NAMES[1], "1/3"), Outcome(NAMES[2], "2/3")), "1": (Outcome(None),)}},
        {NAMES[1]: ending(-2), NAMES[2]: ending(1)},
    ),
    {NAMES[3]: {NAMES[0]: "2"}, NAMES[4]: {NAMES[0]: "1"}},
    title="</title><i>=1+1</i>",
)


class Rollouts:
    def __init__(self, page):
        self.page = page
        self.player = page.locator(".player")
        self.narration = page.locator(".narration")
        self.tokens = page.locator(".lane.coupled .token")
        self.dice = page.locator(".lane.coupled .die")
        self.mean = page.locator(".mean-cost .panel-heading")

    def visit(self, address):
        self.page.goto(address)
        expect(self.narration).not_to_be_empty()
        return self

    def press(self, key, times=1):
        for _ in range(times):
            self.page.keyboard.press(key)

    def expect_at(self, number, beat):
        expect(self.player).to_have_attribute("data-round", str(number))
        expect(self.player).to_have_attribute("data-beat", beat)


@pytest.fixture
def still(new_page):
    """With reduced motion the player waits to be asked, and shows each step at once."""
    return Rollouts(new_page(reduced_motion="reduce"))


@pytest.fixture
def offline(new_page, tmp_path):
    """Opens a scenario's exported file, with no network."""

    def open_file(scenario, **options):
        path = tmp_path / "rollouts.html"
        path.write_text(player_file(scenario, record(exact(scenario))), encoding="utf-8")
        return Rollouts(new_page(offline=True, **{"reduced_motion": "reduce"} | options)).visit(path.as_uri())

    return open_file


def test_a_clicker_walks_through_a_round_of_lemma_7(still):
    still.visit("/rollouts?example=lemma-7:K=16").expect_at(1, "start")
    expect(still.tokens).to_have_text(["×16"])
    still.press("PageDown")
    expect(still.narration).to_contain_text("π1 plays a1, while 15 policies play a2")
    expect(still.tokens).to_have_text(["1", "×15"])
    expect(still.page.locator(".lane.coupled .active-set")).to_have_count(2)
    still.press("ArrowRight")
    expect(still.dice).to_have_count(2)
    still.press("PageUp")
    expect(still.dice).to_have_count(0)

    still.press("PageDown", 7)
    still.expect_at(1, "done")
    draws = sum(map(len, record(exact(build_example("lemma-7:K=16"))).kept[0].coupled))
    expect(still.dice).to_have_count(draws)
    expect(still.narration).to_contain_text(
        f"took {draws} samples. Without sharing, the same paths would have taken 48"
    )
    still.page.get_by_role("switch", name="separate rollouts").check()
    expect(still.page.locator(".lane-title")).to_have_text(
        [f"Coupled: {draws} samples", "Separate: 48 samples"]
    )

    still.press("n")
    still.expect_at(2, "start")
    still.press("PageUp")
    still.expect_at(1, "done")
    still.press("End")
    still.expect_at(10_000, "done")
    assert float(still.mean.locator("b").inner_text()) == pytest.approx(5.5, abs=0.03)
    expect(still.page.locator(".mean-cost")).to_contain_text("D = 5.5")

    still.page.get_by_label("Seed").fill("7")
    still.press("Enter")
    still.expect_at(1, "start")
    expect(still.page.get_by_role("switch", name="separate rollouts")).to_be_checked()


def test_a_hand_chosen_round_stays_out_of_the_statistics(still):
    still.visit("/rollouts?example=lottery:chance=0.000001")
    still.press("PageDown", 4)
    label = still.page.locator(".lane.coupled .chance", has_text="1e−6").bounding_box()
    still.page.mouse.click(label["x"] + label["width"] / 2, label["y"] + label["height"] / 2)
    expect(still.narration).to_contain_text("It leads to jackpot")
    still.press("PageDown", 3)
    expect(still.narration).to_contain_text("This hand-chosen round")
    expect(still.mean).to_contain_text("over 0 rounds")

    still.page.get_by_role("button", name="Hand-chosen").click()
    expect(still.mean).to_contain_text("over 1 round")
    still.page.get_by_label("Choose a sample's outcome").select_option(index=1)
    expect(still.narration).to_contain_text("It leads to jackpot")
    still.page.get_by_role("button", name="Next round").click()
    expect(still.page.locator(".estimates .row .figure").first).to_have_text("−1")

    still.press("End")
    for seed in ("1", "0", None):
        still.page.get_by_label("Choose a sample's outcome").select_option(index=1)
        expect(still.narration).to_contain_text("It leads to jackpot")
        expect(still.mean).to_contain_text("over 9,999 rounds")
        if seed:
            still.page.get_by_label("Seed").fill(seed)
            still.press("Enter")
            still.expect_at(1, "start")
            still.page.get_by_label("Seed").blur()
            still.press("End")


@pytest.mark.slow
def test_episodes_only_shows_g_growing_and_paths_cut_short(still, settle):
    page = still.visit("/rollouts?example=figure-4:K=16").page
    page.get_by_text("Episodes only").click()
    hard = page.locator(".graph .state", has_text="s32")
    expect(hard).to_contain_class("outside")
    while page.get_by_role("button", name="Next").is_enabled():
        still.press("PageDown")
        settle(page)
    expect(page.locator(".st-key-search-sentence")).to_contain_text("G will do")
    page.get_by_role("button", name="Method").click()
    page.get_by_text("Learn better ways").click()
    settle(page)
    page.get_by_role("slider", name="gives up").press("ArrowRight")
    settle(page)
    still.press("Escape")
    page.get_by_role("button", name="Next").click()
    expect(hard).to_contain_text("★")

    page.get_by_text("2. Run the rounds").click()
    page.get_by_role("button", name="Next path cut short").click()
    expect(still.narration).to_contain_text("The oracle gives up")
    expect(page.locator(".die.cut")).not_to_have_count(0)
    still.press("PageDown")
    expect(still.narration).to_contain_text("is cut short")


def test_the_saved_files_keep_names_as_text(still, new_page, tmp_path):
    page = still.visit(f"/rollouts#s={link.pack(ODD)}").page
    expect(still.narration).to_contain_text(NAMES[0])
    page.get_by_role("button", name="Save the graph").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="SVG").click()
    picture = ElementTree.parse(saving.value.path())
    assert set(NAMES[:3]) <= {text.text for text in picture.iterfind(".//{*}text")}
    assert "var(" not in saving.value.path().read_text(encoding="utf-8")

    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as HTML").click()
    saving.value.save_as(tmp_path / "saved.html")
    saved = Rollouts(new_page(offline=True)).visit((tmp_path / "saved.html").as_uri())
    expect(saved.page.locator("h1")).to_have_text(f"{ODD.title}, seed 0")
    expect(saved.page.get_by_label("Trace a policy").locator("option")).to_contain_text(NAMES[3:])
    saved.page.get_by_label("Speed").select_option("16")
    saved.page.wait_for_function("() => document.querySelector('.player').dataset.round > 2")


@pytest.mark.slow
def test_the_window_follows_the_tokens_through_a_long_scenario(still):
    still.visit("/rollouts?example=random:K=8,H=300,width=12")
    step = still.page.get_by_role("slider", name="Step")
    for beat in (450, 890, 3):
        step.fill(str(beat))
        expect(still.tokens).to_have_count(8)
        expect(still.tokens.first).to_be_in_viewport()


def test_pointing_at_a_policy_traces_it(offline):
    saved = offline(build_example("recommender"))
    saved.page.locator(".estimates .row").nth(2).hover(force=True)
    expect(saved.page.locator(".lane.coupled .token:not(.dimmed)")).to_have_text(["C"])
    expect(saved.page.locator(".lane.coupled .ahead")).to_have_count(1)
    saved.tokens.filter(has_text="B").hover(force=True)
    expect(saved.page.locator(".estimates .row:not(.dimmed) .policy")).to_have_text(["B"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.slow
def test_axe_finds_nothing_serious(new_page, settle, audit, scheme):
    view = Rollouts(new_page(reduced_motion="reduce", color_scheme=scheme))
    view.visit("/rollouts?example=recommender")
    view.page.get_by_role("switch", name="separate rollouts").check()
    view.press("PageDown", 14)
    assert audit(view.player) == []
    assert audit(view.page.locator(".st-key-player-key")) == []
    view.visit("/")
    settle(view.page)
    assert audit(view.page.locator(".st-key-idea")) == []
    assert audit(view.page.locator(".st-key-gallery")) == []


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
@pytest.mark.slow
def test_everything_fits_on_a_projector(new_page, settle, size):
    view = Rollouts(new_page(reduced_motion="reduce", viewport={"width": size[0], "height": size[1]}))
    page = view.visit("/rollouts?example=frozen-lake&projector=1").page
    page.get_by_role("switch", name="separate rollouts").check()
    settle(page)
    for part in (".options", ".key", ".lane.coupled .token"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    seed = page.locator(".st-key-setting-seed").bounding_box()
    assert seed["x"] + seed["width"] <= page.get_by_role("button", name="Save as HTML").bounding_box()["x"]


def test_the_costliest_round_is_one_click_away(offline):
    scenario = build_example("near-twins")
    costliest = max(sum(map(len, kept.coupled)) for kept in record(exact(scenario)).kept)
    saved = offline(scenario)
    saved.page.get_by_role("button", name="Costliest round").click()
    expect(saved.dice).to_have_count(costliest)
    assert costliest > exact(scenario).disagreement.total


def test_keys_step_the_player_whatever_was_just_clicked(offline):
    saved = offline(build_example("recommender"))
    trace = saved.page.get_by_label("Trace a policy")
    trace.focus()
    trace.select_option(label="B")
    saved.press("ArrowRight")
    saved.expect_at(1, "act")
    expect(trace).to_have_value("1")

    saved.page.get_by_role("button", name="Next round").click()
    saved.press("Space")
    expect(saved.page.get_by_role("button", name="Pause")).to_be_visible()
    saved.press("Space")
    expect(saved.player).to_have_attribute("data-round", "2")

    saved.press("Tab")
    saved.page.get_by_role("button", name="Next round").focus()
    saved.press("Space")
    saved.expect_at(3, "start")


def test_the_view_follows_the_tokens_when_zoomed_and_stays_with_a_traced_policy(offline):
    saved = offline(build_example("recommender"))
    for _ in range(4):
        saved.page.get_by_role("button", name="Zoom in").click()
    saved.press("PageDown", 9)
    expect(saved.tokens.first).to_be_in_viewport()

    scenario = build_example("frozen-lake")
    index, first, length = next(
        (index, k, length)
        for index, kept in enumerate(record(exact(scenario)).kept)
        for k in range(8)
        if (length := sum(k in move.members for moves in kept.coupled for move in moves))
        < len(kept.coupled) - 6
    )
    saved = offline(scenario)
    saved.page.get_by_role("switch", name="Map").uncheck()
    saved.page.get_by_label("Trace a policy").select_option(index=first + 1)
    saved.page.get_by_role("slider", name="Round").fill(str(index))
    expect(saved.page.locator(".lane.coupled .token:not(.dimmed)")).to_be_in_viewport()
    expect(saved.page.locator(".coupled .lane-title")).to_contain_text(f"ended in layer {length}")


def test_a_traced_policy_outlasts_a_new_seed_and_the_saved_file_names_the_seed(still):
    page = still.visit("/rollouts?example=recommender").page
    expect(page.get_by_role("heading", level=1)).to_have_count(1)
    page.get_by_label("Trace a policy").select_option(label="C")
    still.press("End")
    page.get_by_label("Seed").fill("5")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as HTML").click()
    assert saving.value.suggested_filename == "rollouts-seed-5.html"
    assert ", seed 5</h1>" in saving.value.path().read_text(encoding="utf-8")
    still.expect_at(1, "start")
    expect(page.locator(".lane.coupled .token:not(.dimmed)")).to_have_text(["C"])
    expect(page.get_by_label("Trace a policy")).to_have_value("2")


def test_equal_policies_keep_one_colour_when_they_part(offline):
    saved = offline(build_example("lemma-7:K=16"))
    saved.page.get_by_role("switch").check()
    saved.press("End")
    trails = saved.page.locator(".lane:not(.coupled) .trail")
    assert trails.count() > 4
    assert len(set(trails.evaluate_all("(all) => all.map((trail) => trail.style.stroke)"))) == 2


def test_a_sampled_arrow_stays_grey_until_its_die_lands(offline):
    saved = offline(build_example("recommender"), reduced_motion="no-preference")
    saved.page.get_by_role("slider", name="Step").fill("1")
    rolling = saved.page.evaluate(
        """() => {
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
            return [".die", "[data-look=drawn]"].map((part) => document.querySelectorAll(part).length);
        }"""
    )
    assert rolling == [1, 0]
    expect(saved.page.locator("[data-look=drawn]")).to_have_count(1)


def test_a_name_stays_by_its_square_until_tokens_need_the_room(offline):
    saved = offline(build_example("funnel"))
    action = saved.page.locator(".coupled .action", has_text="arrive")

    def gap():
        name, square = (action.locator(part).bounding_box() for part in (".name", ".body"))
        return square["y"] - name["y"] - name["height"]

    assert gap() < 3
    saved.press("PageDown")
    assert gap() > 10


def test_a_long_count_stays_inside_its_panel_on_a_projector(new_page):
    scenario = build_example("frozen-lake-8x8:K=64")
    page = new_page(reduced_motion="reduce")
    page.set_content(player_file(scenario, record(exact(scenario), numbers=[1]), projector=True))
    page.keyboard.press("End")
    heading = page.locator(".round-cost .panel-heading")
    expect(heading).to_contain_text(re.compile(r"without sharing \d,\d{3}"))
    assert heading.evaluate("(heading) => heading.scrollWidth <= heading.clientWidth")


def save(page, kind):
    page.get_by_role("button", name="Save the graph").first.click()
    with page.expect_download() as saving:
        page.get_by_role("button", name=kind).first.click()
    return saving.value


def test_the_graph_is_saved_for_white_paper_from_a_dark_page(offline):
    saved = offline(build_example("recommender"), color_scheme="dark")
    page = saved.page
    picture = ElementTree.parse(save(page, "SVG").path())
    texts = {text.text: text.get("fill") for text in picture.iterfind(".//{*}text")}
    assert saved.narration.inner_text() in texts
    assert texts["visitor"] == "rgb(31, 35, 51)"
    white = Image.open(save(page, "PNG").path()).convert("RGBA")
    assert white.getpixel((0, 0)) == (255, 255, 255, 255)

    page.get_by_role("button", name="Save the graph").click()
    page.get_by_role("checkbox", name="White background").uncheck()
    page.get_by_role("checkbox", name="With its sentence").uncheck()
    page.get_by_role("button", name="PDF").click()
    printed = page.locator("iframe").evaluate("(frame) => frame.contentDocument.documentElement.outerHTML")
    clear = Image.open(save(page, "PNG").path()).convert("RGBA")
    assert clear.getpixel((0, 0))[3] == 0
    assert clear.height < white.height

    page.goto("about:blank")
    page.set_content(printed)
    pdf = page.pdf(prefer_css_page_size=True)
    [(width, height)] = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert float(width) / float(height) == pytest.approx(clear.width / clear.height, rel=0.02)
    assert b"/FontFile" in pdf
    assert b"/Subtype /Image" not in pdf


def test_a_round_is_saved_as_a_video(offline):
    saved = offline(build_example("lemma-7"))
    saved.page.get_by_label("Speed").select_option("4")
    video = save(saved.page, "Video")
    saved.expect_at(1, "done")
    assert re.search(r"seed-0\.(mp4|webm)$", video.suggested_filename)
    saved.page.goto("about:blank")
    first, last = saved.page.evaluate(
        """async (bytes) => {
            const video = document.createElement("video");
            video.src = URL.createObjectURL(await (await fetch(`data:;base64,${bytes}`)).blob());
            const pen = new OffscreenCanvas(320, 180).getContext("2d");
            const coloured = () => {
                pen.drawImage(video, 0, 0, 320, 180);
                const { data } = pen.getImageData(0, 0, 320, 180);
                return data.filter((red, at) => at % 4 === 0 && red - data[at + 2] > 60).length;
            };
            await new Promise((resume) => (video.onloadeddata = resume));
            const counts = [coloured()];
            Object.assign(video, { muted: true, playbackRate: 4 }).play();
            await new Promise((resume) => (video.onended = resume));
            return [...counts, coloured()];
        }""",
        base64.b64encode(video.path().read_bytes()).decode(),
    )
    # The trail of the 15 equal policies is orange.
    assert last > first + 100
