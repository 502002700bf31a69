from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

import mpe_core
from mpe_core.importers import from_table

TABLE = "State;Action;Next State;Probability;Reward\ndry;idle;dry;1;0,5\ndry;water;<b>*out*</b>;1;2\n"
HORIZON = "Horizon (decisions in an episode)"


def upload(page, key, **texts):
    files = [
        {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}
        for name, text in texts.items()
    ]
    page.locator(f"[class*=st-key-{key}] input[type=file]").set_input_files(files)


def enter(page, label, value):
    field = page.get_by_label(label)
    field.fill(value)
    field.press("Enter")


def choose(page, label, option):
    """A list closes when the page moves under it, as it does while an upload is answered."""
    box, wanted = page.get_by_role("combobox", name=label), page.get_by_role("option", name=option)
    for _ in range(5):
        box.click()
        with suppress(Error):
            return wanted.click(timeout=5_000)
    raise AssertionError(f"{label} does not offer {option}.")


def download(page, label):
    with page.expect_download() as arriving:
        page.locator(f".st-key-export-{label} button").click()
    return Path(arriving.value.path()).read_bytes()


def shows(page, words):
    expect(page.get_by_text(words)).to_be_visible()


def test_from_files_to_a_comparison_and_back_to_tables(page, settle):
    page.goto("/")
    settle(page)
    upload(page, "import-file", garden=TABLE)
    shows(page, "so they end the episode: “<b>*out*</b>”")
    expect(page.get_by_role("cell", name="<b>*out*</b>")).to_be_visible()
    enter(page, HORIZON, "3")
    shows(page, "4 layers, 6 states, 9 outcomes and 6 policies: “optimal”, “uniform”, “variation 1”")
    upload(page, "import-policies", wrong="state,lazy\ndry,sleep\n")
    shows(page, "there is no action “sleep”")
    page.get_by_role("button", name="Remove my policies").click()
    shows(page, "and 6 policies")
    upload(page, "import-policies", mine="state,lazy\ndry,idle\n", learnt="state,water,idle\ndry,2,1.5\n")
    shows(page, "and 2 policies: “lazy”, “learnt”.")
    shows(page, "The policy is greedy")

    # The policies outlast the MDP's file, even one that cannot be read.
    upload(page, "import-file", garden=TABLE + "dry;idle;dry;1;0,5\n")
    shows(page, "Were they pasted twice?")
    upload(page, "import-file", garden=TABLE)
    page.locator(".st-key-import-add").get_by_text("optimal").click()
    shows(page, "and 3 policies: “lazy”, “learnt”, “optimal”.")
    page.get_by_role("button", name="Import and compare").click()
    page.wait_for_url("**/compare*")
    settle(page)

    page.get_by_role("link", name="Start").first.click()
    shows(page, "the open scenario (4 layers)")
    settle(page)
    again = from_table(download(page, "Transitions"), horizon=4, policies=download(page, "Policies"))
    assert mpe_core.exact(again).values == pytest.approx([1.5, 2, 3])


@pytest.mark.slow
def test_the_page_asks_what_it_cannot_tell_and_forgets_it_for_the_next_import(page, settle):
    page.goto("/")
    settle(page)
    upload(page, "import-file", moves="s,a,dest,p\nx,0,y,1\nx,1,x,1\ny,0,x,1\n")
    choose(page, "Which column holds the next state?", "dest")
    upload(page, "import-rewards", pay="state,reward\nx,2\ny,3\n")
    shows(page, "2 states, 2 actions, 3 transitions; rewards from 2 to 3")
    choose(page, "Start", "y")
    upload(page, "import-policies", hot="state,go,stay\nx,0,1\n")
    page.get_by_role("button", name="A column for each action, holding its probabilities").click()
    shows(page, "and 1 policy: “hot”.")

    upload(page, "import-file", moves=TABLE)
    shows(page, "Your policies do not fit this MDP")
    page.get_by_role("button", name="Remove my policies").click()
    shows(page, "and 6 policies")


@pytest.mark.slow
def test_on_the_draw_page_the_horizon_reaches_a_reward_and_stays_within_the_limits(page, settle):
    page.goto("/draw")
    settle(page)
    page.get_by_role("button", name="Start from…").click()
    page.get_by_role("button", name="Import a table").click()
    page.get_by_role("radio", name="Gymnasium").click()
    choose(page, "Environment", "FrozenLake8x8")
    expect(page.get_by_label(HORIZON)).to_have_value("28")
    enter(page, HORIZON, "12")
    shows(page, "The first reward needs a horizon of 14")
    choose(page, "Environment", "Taxi")
    shows(page, "500 states, 6 actions, 3,000 transitions")
    enter(page, HORIZON, "200")
    shows(page, "--horizon 200 --returns=-2000,15")
    page.get_by_role("button", name="Use horizon 125").click()
    shows(page, "it has 126 layers")
