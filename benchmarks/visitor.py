"""A visitor without a browser: Streamlit's websocket protocol, on loopback only. Nothing is drawn."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs

import urllib3
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from lib.course.outline import DECLARED
from lib.text import entries

# The start of each lesson's main widget's key.
MAIN_CONTROL = {name: lesson.main_control for name, lesson in DECLARED.items()}


def tabs_of(page: str) -> list[str]:
    return [key.removeprefix("tab.") for key in entries("en", page) if key.startswith("tab.")]


@dataclass
class View:
    """One run: its elements by kind, how long it took, and how soon it showed progress."""

    seconds: float = 0
    progress_after: float | None = None
    primary_colour: str = ""
    theme: Any = None
    elements: list[tuple[str, Any]] = field(default_factory=list)
    deltas: list[ForwardMsg] = field(default_factory=list)

    def all(self, kind: str) -> list[Any]:
        return [element for name, element in self.elements if name == kind]

    @property
    def words(self) -> str:
        return "\n".join(element.body for kind in ("heading", "markdown", "html") for element in self.all(kind))

    def widget(self, key: str) -> tuple[str, Any]:
        return next(pair for pair in self.elements if f"-{key}" in getattr(pair[1], "id", ""))


@dataclass
class Visitor:
    socket: ClientConnection
    chance: random.Random
    page: str = ""
    query: str = ""
    # A browser names the page by this after its first run, and a rerun that the page itself asks for needs it.
    page_hash: str = ""
    session: str = ""
    view: View = field(default_factory=View)
    # The last whole page, and the fragment that each of its widgets reruns.
    whole: View = field(default_factory=View)
    fragments: dict[str, str] = field(default_factory=dict)
    tab_bar: str = ""
    last_changes: tuple[WidgetState, ...] = ()

    async def run(self, *changes: WidgetState) -> View:
        request, self.last_changes = BackMsg(), changes
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.page_script_hash = self.page_hash
        request.rerun_script.widget_states.widgets.extend(changes)
        request.rerun_script.fragment_id = self.fragments.get(changes[0].id, "") if changes else ""
        view, started = View(), time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while not view.seconds:
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
            if message.HasField("delta"):
                view.deltas.append(message)
            element = message.delta.new_element
            if kind := element.WhichOneof("type"):
                view.elements.append((kind, getattr(element, kind)))
                self.fragments[getattr(view.elements[-1][1], "id", "")] = message.delta.fragment_id
            if bar := message.delta.add_block.tab_container.id:
                self.tab_bar, self.fragments[bar] = bar, message.delta.fragment_id
            if message.delta.HasField("new_transient") and message.delta.new_transient.elements:
                view.progress_after = view.progress_after or time.perf_counter() - started
            view.primary_colour = view.primary_colour or message.new_session.custom_theme.light.primary_color
            if message.HasField("new_session"):
                view.theme = message.new_session.custom_theme
            self.session = message.new_session.initialize.session_id or self.session
            self.page_hash = message.navigation.page_script_hash or self.page_hash
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                view.seconds = time.perf_counter() - started
        if errors := view.all("exception"):
            raise RuntimeError(f"/{self.page}?{self.query}: {errors[0].type}: {errors[0].message}")
        self.view, self.whole = view, self.whole if request.rerun_script.fragment_id else view
        return view

    async def open(self, page: str, query: str = "") -> View:
        self.page, self.query, self.page_hash, self.fragments = page, query, "", {}
        return await self.run()

    async def move(self, key: str) -> View:
        """Set a control at random."""
        kind, widget = self.whole.widget(key)
        change = WidgetState(id=widget.id)
        if kind == "checkbox":
            change.bool_value = self.chance.random() < 0.5
        elif kind == "radio":
            change.string_value = self.chance.choice(widget.options)
        elif kind == "button_group":
            # The lesson's move: the last column, follow-up time, on or off.
            kept = widget.options[: len(widget.options) - self.chance.randrange(2)]
            change.string_array_value.data.extend(option.content for option in kept)
        elif widget.options:
            change.string_array_value.data.append(self.chance.choice(widget.options))
        else:
            change.double_array_value.data.append(self.chance.randint(int(widget.min), int(widget.max)))
        return await self.run(change)

    async def turn(self) -> View:
        """To the next tab, of a page in English."""
        tabs = tabs_of(self.page)
        [shown] = parse_qs(self.query).get("tab", tabs[:1])
        label = entries("en", self.page)[f"tab.{tabs[(tabs.index(shown) + 1) % len(tabs)]}"]
        return await self.run(WidgetState(id=self.tab_bar, string_value=label))

    async def upload(self, url: str, data: bytes) -> View:
        """To the page's uploader. The server at `url` must have its XSRF protection off."""
        request = BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = "upload", self.session
        request.file_urls_request.file_names.append("table.csv")
        await self.socket.send(request.SerializeToString())
        while not (message := ForwardMsg.FromString(await self.socket.recv(decode=False))).HasField(
            "file_urls_response"
        ):
            pass
        [urls] = message.file_urls_response.file_urls
        body, kind = urllib3.encode_multipart_formdata({"file": ("table.csv", data)})
        sent = await asyncio.to_thread(
            urllib3.request, "PUT", url + urls.upload_url, body=body, headers={"Content-Type": kind}, timeout=120
        )
        assert sent.status < 300, sent.status
        change = WidgetState(id=self.view.all("file_uploader")[0].id)
        change.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(data), file_id=urls.file_id, file_urls=urls
        )
        return await self.run(change)

    async def choose(self, key: str, option: str) -> View:
        return await self.run(WidgetState(id=self.whole.widget(key)[1].id, string_value=option))

    async def press(self, label: str) -> View:
        [button] = [button for button in self.view.all("button") if button.label == label]
        return await self.run(WidgetState(id=button.id, trigger_value=True))


@asynccontextmanager
async def visitor(port: int, seed: int = 0, base: str = "") -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{port}{base}/_stcore/stream"
    async with connect(
        address, proxy=None, max_size=None, open_timeout=60, ping_interval=None, close_timeout=1
    ) as socket:
        yield Visitor(socket, random.Random(seed))
