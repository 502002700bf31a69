"""A session that speaks Streamlit's websocket protocol as a browser does, and draws nothing."""

import json
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Delta_pb2 import Delta
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from mpe_core import Scenario
from mpe_core.examples import build_example
from mpe_core.scenario import link

_example = cache(build_example)


def seeded(spec: str, seed: int, **settings: object) -> Scenario:
    return replace(_example(spec), settings={**_example(spec).settings, "seed": seed, **settings})


@asynccontextmanager
async def visitor_at(url: str) -> AsyncIterator["Visitor"]:
    stream = url.replace("http", "ws", 1) + "/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, open_timeout=60, ping_interval=None) as connection:
        yield Visitor(connection)


class Visitor:
    """Each action returns when the page's script has run to its end."""

    def __init__(self, connection: ClientConnection) -> None:
        self.page = ""
        self.asked = self.first_chart = self.first_result = 0.0
        """When the latest request left, the first chart arrived, and the first with a method's results."""
        self._query = ""
        self._scenario = _example("recommender")
        self._connection = connection
        self._page_hashes: dict[str, str] = {}
        self._shown: dict[tuple[int, ...], Delta] = {}
        self._cache: dict[str, ForwardMsg] = {}

    async def arrive(self, address: str, scenario: Scenario | None = None) -> None:
        """Open a page cold, with any scenario in the browser's autosave."""
        await self.visit(address)
        hello = json.loads(self._find("autosave").json) | {
            "example": dict(parse_qsl(self._query)).get("example")
        }
        if scenario:
            self._scenario = scenario
            hello["record"] = {"version": 1, "drawing": "benchmark", "code": link.pack(scenario)}
        await self._tell_autosave("hello", hello)

    async def press(self, label: str, seed: tuple[str, int]) -> None:
        """Type a number into the field with this key, and press a button."""
        button = next(part for part in self._parts("button") if part.label == label)
        typed = WidgetState(id=self._find(seed[0]).id, double_value=seed[1])
        await self._run(typed, WidgetState(id=button.id, trigger_value=True))

    async def choose(self, key: str, label: str) -> None:
        """Click an option of the segmented control with this key."""
        change = WidgetState(id=self._find(key).id)
        change.string_array_value.data.append(label)
        await self._run(change)

    async def visit(self, address: str) -> None:
        self.page, _, self._query = address.partition("?")
        await self._run()

    async def open(self, scenario: Scenario) -> None:
        """Put a link in the address bar."""
        self._scenario = scenario
        await self._tell_autosave("link", link.MARK + link.pack(scenario))

    async def use_a_control(self, rng: random.Random, seen: set[tuple[str, str]] | None = None) -> None:
        """Edit the drawing or a policy, type a seed, or move a slider a little, as the page allows.

        With `seen`, a slider goes to its nearest value that is not in it, so that no cache has the answer.
        """
        if self.page in ("draw", "policies"):
            await self._edit(rng)
        elif self.page == "rollouts":
            await self._run(WidgetState(id=self._find("setting-seed").id, double_value=rng.randrange(10**6)))
        elif sliders := [delta for delta in self._shown.values() if delta.new_element.slider.options]:
            delta = rng.choice(sliders)
            slider = delta.new_element.slider
            now = slider.raw_value[0] if slider.raw_value else slider.options[int(slider.default[0])]
            at = list(slider.options).index(now)
            near = [option for option in slider.options[max(at - 2, 0) : at + 3] if option != now]
            if seen is not None:
                seen.add((slider.label, now))
                nearest = sorted(enumerate(slider.options), key=lambda place: abs(place[0] - at))
                near = [option for _, option in nearest if (slider.label, option) not in seen][:1]
            change = WidgetState(id=slider.id)
            change.string_array_value.data.append(rng.choice(near or [now]))
            await self._run(change, fragment=delta.fragment_id)
        else:
            await self._run()

    def faults(self) -> list[str]:
        """The exceptions and error messages on the page."""
        crashes = [exception.message for exception in self._parts("exception")]
        return crashes + [alert.body for alert in self._parts("alert") if alert.format == Alert.ERROR]

    def words(self) -> str:
        return "\n".join(part.body for part in self._parts("markdown"))

    def warnings(self) -> list[str]:
        return [alert.body for alert in self._parts("alert") if alert.format == Alert.WARNING]

    def _parts(self, *kinds: str) -> list[Any]:
        elements = [delta.new_element for delta in self._shown.values()]
        return [
            getattr(element, kind)
            for kind in kinds
            for element in elements
            if element.WhichOneof("type") == kind
        ]

    def _find(self, key: str) -> Any:
        parts = self._parts("bidi_component", "number_input", "button_group")
        return next(part for part in parts if part.id.endswith(f"-{key}"))

    async def _edit(self, rng: random.Random) -> None:
        state = rng.choice(list(self._scenario.layer_of))
        edit: dict[str, object] = {"kind": "MoveState", "state": state, "y": rng.uniform(-200, 200)}
        if self.page == "policies":
            policy = rng.choice(list(self._scenario.policies))
            edit = {"kind": "AddPolicy", "name": f"copy {rng.random()}", "like": policy}
        autosave = self._find("autosave")
        told = json.loads(autosave.json)
        before = told["records"][-1]
        batch = {"edits": [[told["ack"] + 1, before["drawing"], edit]]}
        await self._run(WidgetState(id=autosave.id, json_value=json.dumps({"batch": batch})))
        after = json.loads(self._find("autosave").json)["records"][-1]
        assert after["digest"] != before["digest"], f"{edit} was not made."

    async def _tell_autosave(self, event: str, value: Any) -> None:
        trigger = f"$$STREAMLIT_INTERNAL_KEY_{self._find('autosave').id}__events"
        await self._run(
            WidgetState(id=trigger, json_trigger_value=json.dumps([{"event": event, "value": value}]))
        )

    async def _run(self, *changes: WidgetState, fragment: str = "") -> None:
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.page_script_hash = self._page_hashes.get(self.page, "")
        request.rerun_script.query_string = self._query
        request.rerun_script.fragment_id = fragment
        request.rerun_script.widget_states.widgets.extend(changes)
        request.rerun_script.cached_message_hashes.extend(self._cache)
        self.asked = time.perf_counter()
        await self._connection.send(request.SerializeToString())
        used = dict(self._cache) if fragment else {}
        while True:
            message = ForwardMsg.FromString(await self._connection.recv(decode=False))
            path = tuple(message.metadata.delta_path)
            if message.ref_hash:
                message = self._cache[message.ref_hash]
            if message.metadata.cacheable:
                used[message.hash] = message
            match message.WhichOneof("type"):
                case "new_session" if not fragment:
                    self._shown = {}
                case "navigation":
                    pages = message.navigation.app_pages
                    self._page_hashes = {page.url_pathname: page.page_script_hash for page in pages}
                case "delta" if message.delta.HasField("new_element"):
                    self._shown[path] = message.delta
                    if message.delta.new_element.HasField("plotly_chart"):
                        self.first_chart = self.first_chart or time.perf_counter()
                        if not message.delta.new_element.plotly_chart.id.endswith("-values"):
                            self.first_result = self.first_result or time.perf_counter()
                case "page_info_changed":
                    self._query = message.page_info_changed.query_string
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    self._cache = used
                    return
