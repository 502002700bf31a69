"""Work survives reloads, restarts and second tabs, and travels as files and links."""

import json
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mpe_core.examples import build_example
from mpe_core.scenario import link
from mpe_core.scenario.reader import parse

FROZEN = Path(__file__).parents[1] / "frozen"
ODD = parse((FROZEN / "format-1.json").read_bytes())
ODD_LINK = (FROZEN / "link-1.txt").read_text().strip()
PAGE = "/lessons"  # The quickest to load.


class App:
    """What a user does with the toolbar."""

    def __init__(self, page, settle):
        self.page, self.wait = page, lambda: settle(page)
        self.title = page.locator(".st-key-scenario-menu button [data-testid=stMarkdownContainer]")
        # Buttons are disabled while there is no connection.
        self.needs_server = page.locator(".st-key-tool-projector button:visible")
        self.notice = page.locator(".st-key-notice-box")

    def visit(self, address):
        self.page.goto(address)
        self.wait()
        return self

    def reload(self):
        expect(self.page.locator("[data-autosave=saved]")).to_be_attached()
        self.page.reload()
        self.wait()

    def menu(self, name):
        self.page.locator(f".st-key-{name}-menu button").click()
        self.wait()
        return self.page.get_by_test_id("stPopoverBody")

    def close_menu(self):
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_test_id("stPopoverBody")).to_have_count(0)
        self.wait()

    def type_in(self, menu, label, value):
        field = self.menu(menu).locator(f'input[aria-label*="{label}"]')
        field.fill(value)
        field.press("Enter")
        self.wait()
        self.close_menu()

    def rename(self, title):
        self.type_in("scenario", "Title", title)
        expect(self.title).to_have_text(title)

    def upload(self, data):
        file = {"name": "my_*file*.json", "mimeType": "application/json", "buffer": data}
        self.menu("open").locator("input[type=file]").set_input_files(file)
        expect(self.page.get_by_test_id("stPopoverBody")).to_have_count(0)
        self.wait()

    def press(self, tool):
        self.page.locator(f".st-key-tool-{tool} button:visible").click()
        self.wait()

    def shared_link(self):
        address = self.menu("share").locator("pre").inner_text().strip()
        self.close_menu()
        return address

    def scenario(self):
        return link.from_link(self.shared_link())


@pytest.fixture
def app(page, settle):
    return App(page, settle)


def test_a_file_a_reload_and_a_link_each_give_an_equal_document(app, new_page, settle):
    app.visit(PAGE).upload(ODD.to_json().encode())
    expect(app.title).to_have_text(ODD.title)
    app.reload()
    menu = app.menu("share")
    expect(menu).to_contain_text("opens only on a computer where MPE Lab runs")
    with app.page.expect_download() as saving:
        menu.get_by_role("button", name="Save as a file").click()
    assert saving.value.path().read_text(encoding="utf-8") == ODD.to_json()
    app.close_menu()

    other = App(new_page(), settle).visit(app.shared_link())
    assert other.page.url.endswith(PAGE)
    assert other.scenario() == ODD
    assert list(other.scenario().actions_of("home")) == ["stay", "2", "1"]


@pytest.mark.parametrize("asked", ["?example=lemma-7:K=4", ODD_LINK])
@pytest.mark.slow
def test_an_address_is_applied_once(app, asked):
    app.visit(PAGE + asked).rename("Edited since")
    assert app.page.url.endswith(PAGE)
    app.reload()
    expect(app.title).to_have_text("Edited since")


@pytest.mark.slow
def test_work_survives_a_restart_with_or_without_a_reload(app, own_server, faults):
    app.visit(own_server.url + PAGE + ODD_LINK).rename("Before the restart")
    before = app.scenario()
    own_server.stop()
    expect(app.needs_server).to_be_disabled()
    own_server.start()
    expect(app.needs_server).to_be_enabled(timeout=90_000)
    # A new session has no history to undo. It starts by itself, so that the first click is not lost.
    expect(app.page.locator(".st-key-tool-undo button:visible")).to_be_disabled()
    app.wait()
    assert app.scenario() == before
    app.reload()
    assert app.scenario() == before
    faults[:] = [fault for fault in faults if not re.search("ERR_|Client Error|is not responding", fault)]


@pytest.mark.server_only("it cuts the network's socket.")
@pytest.mark.slow
def test_a_dropped_connection_keeps_the_undo_history_too(app):
    sockets = []
    app.page.route_web_socket(
        "**/stream", lambda socket: sockets.append((socket, socket.connect_to_server()))
    )
    app.visit(PAGE + ODD_LINK).rename("Before the drop")
    with app.page.expect_websocket():
        for end in sockets[0]:
            end.close()
    expect(app.needs_server).to_be_enabled()
    app.wait()
    expect(app.title).to_have_text("Before the drop")
    app.press("undo")
    assert app.scenario() == ODD


@pytest.mark.slow
def test_tabs_keep_their_own_work_and_strangers_see_none_of_it(app, new_page, settle):
    app.visit(PAGE).rename("First")
    with app.page.expect_popup() as opened:  # A tab opened like this inherits the first one's notes.
        app.page.evaluate("window.open(location.href)")
    second = App(opened.value, settle)
    expect(second.title).to_have_text("First")
    app.rename("First again")
    second.reload()
    expect(second.title).to_have_text("First")
    second.rename("Second")
    app.reload()
    expect(app.title).to_have_text("First again")

    later = App(app.page.context.new_page(), settle).visit(PAGE)
    expect(later.menu("open")).to_contain_text("Second")
    stranger = App(new_page(), settle).visit(PAGE)
    expect(stranger.title).to_have_text(build_example("recommender").title)
    expect(stranger.menu("open")).to_contain_text("Nothing yet")


@pytest.mark.slow
def test_opening_can_be_undone_and_the_drawing_stays_among_the_recent(app):
    app.visit(PAGE + ODD_LINK).visit(PAGE + "?example=lottery")
    app.press("undo")
    expect(app.title).to_have_text(ODD.title)
    app.press("redo")
    expect(app.title).to_have_text("A lottery ticket")
    app.reload()
    app.menu("open").get_by_text(ODD.title).click()
    expect(app.title).to_have_text(ODD.title)
    app.wait()
    assert app.scenario() == ODD


@pytest.mark.slow
def test_a_link_can_be_pasted_in_the_menu_or_the_address_bar(app):
    app.visit(PAGE).type_in("open", "A link", f"https://lab.example.edu/mpe/draw{ODD_LINK}")
    expect(app.title).to_have_text(ODD.title)
    app.page.evaluate("code => location.hash = 's=' + code", link.pack(build_example("lottery")))
    expect(app.title).to_have_text("A lottery ticket")
    app.type_in("share", "Course address", "https://lab.example.edu/mpe/")
    assert app.shared_link().startswith(f"https://lab.example.edu/mpe{PAGE}#s=1.")


@pytest.mark.slow
def test_bad_input_gets_a_message_and_leaves_the_work_alone(app):
    app.visit(PAGE + ODD_LINK)
    for address, message in [
        ("/rollouts" + ODD_LINK[:-40], "cut off"),
        (PAGE + "?example=README.md", "There is no example “README.md”"),
        (PAGE + "?example=lemma-7:K=1000000000", "K must be a whole number"),
    ]:
        expect(app.visit(address).notice).to_contain_text(message)
    app.upload(ODD.to_json().replace('"reward"', '"rewrad"').encode())
    expect(app.notice).to_contain_text("Could not open “my_*file*.json”")
    expect(app.notice).to_contain_text("rewrad")
    assert app.scenario() == ODD

    app.upload(ODD.to_json().replace('"1/3"', "0.9").encode())
    expect(app.notice).to_contain_text("as an unfinished drawing")
    expect(app.notice).to_contain_text("State “home”, action “2”: the probabilities sum to 1.56667")


@pytest.mark.slow
def test_a_failed_save_shows_at_once_and_is_tried_again(app):
    app.visit(PAGE)
    app.page.evaluate(
        """() => { window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }; }"""
    )
    app.rename("No room")
    expect(
        app.page.get_by_text("Your work is not being saved. The browser's storage is full.")
    ).to_be_in_viewport()
    app.page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    app.reload()
    expect(app.title).to_have_text("No room")


def test_the_app_works_where_storage_is_barred(app):
    app.page.add_init_script(
        "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); }"
    )
    app.visit(PAGE + ODD_LINK)
    expect(app.title).to_have_text(ODD.title)
    expect(app.page.get_by_text("Your work is not being saved")).to_be_in_viewport()


@pytest.mark.slow
def test_a_frozen_record_is_restored_and_a_newer_one_is_left_intact(app):
    frozen = json.loads((FROZEN / "autosave-1.json").read_text(encoding="utf-8"))
    store = """({database, key, card, code, more = []}) => new Promise((done) => {
        const [request, stores] = [indexedDB.open(database), ["cards", "codes"]];
        request.onupgradeneeded = () => stores.forEach((name) => request.result.createObjectStore(name));
        request.onsuccess = () => {
            const writing = request.result.transaction(stores, "readwrite");
            writing.objectStore("cards").put(card, key);
            writing.objectStore("codes").put(code, key);
            for (const entry of more) writing.objectStore("codes").put(...entry);
            writing.oncomplete = () => done(sessionStorage.clear());
        };
    })"""
    app.page.route("**/blank", lambda route: route.fulfill(body=""))
    app.page.goto("/blank")
    app.page.evaluate(store, frozen)
    assert app.visit(PAGE).scenario() == ODD

    pending = json.loads((FROZEN / "autosave-1-pending.json").read_text(encoding="utf-8"))
    card = frozen["card"] | {"edits": pending["edits"], "saved": 3e12}
    app.page.evaluate(store, frozen | {"card": card, "more": [[pending["value"], pending["key"]]]})
    edited = app.visit("/draw").scenario()
    assert "cottage" in edited.layer_of
    assert "added while offline" in edited.policies
    expect(app.page.get_by_text("The JSON view holds text")).to_be_visible()

    newer = {"version": 2, "saved": 4e12, "title": "From the future", "digest": "other"}
    app.page.evaluate(store, frozen | {"card": frozen["card"] | newer})
    app.reload()
    expect(app.notice).to_contain_text("newer MPE Lab")
    expect(app.menu("open")).to_contain_text("From the future")


@pytest.mark.server_only("it counts what crosses the network's socket.")
def test_an_unchanged_scenario_is_not_sent_again(app):
    noise = random.Random(0).randbytes(100_000).hex()
    code = link.pack(parse(json.dumps(json.loads(ODD.to_json()) | {"view": {"noise": noise}})))
    copies = []
    app.page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda frame: copies.append(code[:200].encode() in frame)),
    )
    app.visit(f"{PAGE}#s={code}")
    app.menu("scenario")
    app.close_menu()
    assert sum(copies) == 1


@pytest.mark.slow
def test_an_examples_parameters_change_from_the_toolbar(app):
    app.visit(PAGE + "?example=lemma-7:K=4,gap=0.2").type_in("scenario", "number of policies", "6")
    assert app.scenario().policies == build_example("lemma-7:K=6").policies
    assert app.scenario().example == "lemma-7:K=6,gap=0.2"


@pytest.mark.slow
def test_projector_mode_is_larger_and_lasts_until_switched_off(app):
    def type_size():
        return app.page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)")

    app.visit(PAGE + "?projector=1")
    large = type_size()
    app.visit("/draw")
    assert type_size() == large
    app.press("projector")
    assert type_size() == large / 1.25
