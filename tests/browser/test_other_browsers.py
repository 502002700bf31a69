"""Drawing, autosave, a download and the player, in Debian's Firefox and WebKitGTK."""

import os
import shutil

import pytest

import mpe_core
from tests.reference.browsers import firefox, until, webkit

# The middle and the text of each visible match of a selector, also inside components.
FIND = """const all = (root) => [
    ...root.querySelectorAll(arguments[0]),
    ...[...root.querySelectorAll('*')].flatMap((part) => part.shadowRoot ? all(part.shadowRoot) : [])];
return all(document).map((part) => [part.getBoundingClientRect(), part.textContent])
    .filter(([box]) => box.width)
    .map(([box, text]) => [box.x + box.width / 2, box.y + box.height / 2, text]);"""
WATCH = """const [selector, text] = arguments;
window.hit = false;
const note = ({ target }) => { window.hit ||= !!target.closest(selector)?.textContent.includes(text) };
addEventListener('click', note, { capture: true, once: true });"""
IDLE = "[data-test-script-state=notRunning]:not(:has([data-stale=true])) .st-key-toolbar"


class Tab:
    def __init__(self, send):
        self.send = send

    def all(self, selector):
        return self.send("ExecuteScript", script=FIND, args=[selector])

    def find(self, selector, text=""):
        """Where the first match is, once it has stopped moving."""
        seen = [None]

        def at_rest():
            seen.append([(round(x), round(y)) for x, y, words in self.all(selector) if text in words][:1])
            return seen[-1] == seen[-2] and seen[-1]

        return until(at_rest, f"{selector} {text}")[0]

    def drag(self, start, *stops):
        first, *rest = [{"type": "pointerMove", "x": x, "y": y, "duration": 50} for x, y in (start, *stops)]
        moves = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def click(self, selector, text=""):
        """WebDriver clicks a place, so the click is repeated if the page moved the part away meanwhile."""

        def hit():
            self.find(IDLE)
            place = self.find(selector, text)
            self.send("ExecuteScript", script=WATCH, args=[selector, text])
            self.drag(place)
            return self.send("ExecuteScript", script="return window.hit", args=[])

        until(hit, f"a click on {selector} {text}")

    def expect_states(self, count):
        until(lambda: len(self.all(".drawing .state")) == count, f"{count} states")
        self.find(".editor[data-pending='0']")
        self.find("[data-autosave=saved]")
        self.find(IDLE)


@pytest.mark.slow
@pytest.mark.parametrize(("start", "program"), [(firefox, "firefox-esr"), (webkit, "WebKitWebDriver")])
def test_a_drawing_is_kept_and_saved_and_the_player_plays(server, tmp_path, start, program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"No {program}.")
    with start(tmp_path) as send:
        tab = Tab(send)
        send("SetWindowRect", width=1300, height=900)
        send("Navigate", url=f"{server.url}/draw?example=lottery")
        tab.find(".drawing .state")
        tab.find("[data-autosave=saved]")
        tab.click("button", "New blank")
        tab.expect_states(1)
        x, y = tab.find(".drawing .state .body")
        column = round(tab.all(".band rect")[1][0])
        tab.drag((x, y), ((x + column) // 2, y), (column, y - 60))
        tab.expect_states(2)

        send("Refresh")
        tab.expect_states(2)
        tab.click(".st-key-share-menu button")
        tab.find("[data-testid=stPopoverBody] pre")
        tab.click("button", "Save as a file")
        [file] = until(
            lambda: [path for path in tmp_path.rglob("*.json") if b'"layers"' in path.read_bytes()], "a file"
        )
        assert len(mpe_core.scenario.reader.parse(file.read_bytes()).layer_of) == 2

        tab.click("[data-testid=stTopNavLink]", "Start")
        until(lambda: tab.all(".player[data-layer]:not([data-layer='0'])"), "the player to move on")
        assert tab.all(".lane.coupled .token")
        assert not tab.all("[data-testid=stException]")
