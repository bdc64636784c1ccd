"""A hundred phones follow one presenter, who presses Next every five seconds."""

import argparse
import asyncio
import html
import json
import random
import re
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.crowd import look
from benchmarks.server import Server, serve
from benchmarks.visitor import Visitor, visitor
from lib.rooms.store import Store
from lib.text import LANGUAGES, Text

PHONES = 100
PAUSE = 5


@dataclass
class Phone:
    """Does what the page's scripts do: paints what the server sends, and sends its whole record with each tap."""

    person: Visitor
    bridge: str
    entries: dict[str, list[object]]
    # When each new card arrived.
    seen: list[float] = field(default_factory=list)
    tapped: dict[str, int] = field(default_factory=dict)

    async def tap(self, card: str) -> None:
        await asyncio.sleep(self.person.chance.uniform(0.5, PAUSE - 0.5))
        for kind, name in re.findall(r"keeps_(counted|ticked|handed)_(\w+)", card):
            if name not in self.tapped:
                option = 1 if kind == "handed" else self.tapped.setdefault(name, self.person.chance.randint(1, 2))
                for part in {"counted": ("chosen", "answer"), "ticked": ("chosen",), "handed": ("handed",)}[kind]:
                    self.entries[f"s0-{part}-{name}"] = [option, round(1000 * time.time())]
        told = {"stamp": time.time(), "record": json.dumps({"version": 2, "entries": self.entries}), "saving": True}
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.person.page, self.person.query
        request.rerun_script.widget_states.widgets.append(
            WidgetState(id=self.bridge, json_value=json.dumps({"told": told}))
        )
        await self.person.socket.send(request.SerializeToString())

    async def follow(self) -> None:
        shown = ""
        async with asyncio.TaskGroup() as taps:
            while True:
                element = ForwardMsg.FromString(await self.person.socket.recv(decode=False)).delta.new_element
                if element.HasField("exception"):
                    raise RuntimeError(element.exception.message)
                if "tr-signal" in element.html.body:
                    card = json.loads(html.unescape(re.sub("<[^>]+>", "", element.html.body)))["html"]
                elif element.bidi_component.component_name == "live":
                    card = json.loads(element.bidi_component.json)["html"]
                else:
                    continue
                if card != shown:
                    shown = card
                    self.seen.append(time.perf_counter())
                    if "keeps_" in card:
                        taps.create_task(self.tap(card))


async def attend(server: Server, code: str, number: int, phones: list[Phone]) -> None:
    language = random.Random(number).choice(list(LANGUAGES))
    await asyncio.sleep(number / 5)
    async with visitor(server.port, number) as person:
        await person.open("workshop", f"room={code}&lang={language}")
        view = await person.press(Text(language, "workshop")("seat.join"))
        bridge = view.all("bidi_component")[0]
        phones.append(phone := Phone(person, bridge.id, json.loads(json.loads(bridge.json)["record"])["entries"]))
        await phone.follow()


async def present(server: Server, store: Store, presses: int) -> None:
    phones: list[Phone] = []
    key = store.open("teacher")
    async with visitor(server.port) as host, asyncio.TaskGroup() as room:
        await host.open("workshop", f"tab=lead&host={key}")
        await host.press("Present on this screen")
        listening = [room.create_task(attend(server, store.read(key).code, n, phones)) for n in range(PHONES)]
        while len(phones) < PHONES:
            await asyncio.sleep(1)
        waits, cpu = [], server.cpu_seconds
        for _ in range(presses):
            pressed = time.perf_counter()
            await host.press("Next")
            await asyncio.sleep(pressed + PAUSE - time.perf_counter())
            # These two leave the phones as they were.
            if store.read(key).showing.slide.kind not in ("tally", "spread"):
                waits += [next((at - pressed for at in phone.seen if at > pressed), PAUSE) for phone in phones]
        await asyncio.sleep(PAUSE)
        load = (server.cpu_seconds - cpu) / (PAUSE * presses + PAUSE)
        for task in listening:
            task.cancel()
    given, stored = (
        sorted(json.dumps(answers, sort_keys=True) for answers in each)
        for each in ([phone.tapped for phone in phones], [person.answers for person in store.read(key).participants])
    )
    if given != stored:
        raise RuntimeError("The room does not hold the answers that were given")
    median, high, worst = np.percentile(waits, [50, 95, 100])
    print(
        f"{PHONES} phones, {presses} presses: no errors; all {sum(len(each.tapped) for each in phones)} answers stored."
    )
    print(f"  A new step arrives in: median {median:.2f} s, 95th percentile {high:.2f} s, worst {worst:.2f} s.")
    print(f"  {np.mean(np.array(waits) <= 1):.1%} within a second.")
    print(f"  The server uses {load:.0%} of a core, and {server.megabytes:.0f} MB.")


async def main(presses: int) -> None:
    with tempfile.TemporaryDirectory() as folder, serve(TREE_ROUNDS_ROOMS=f"{folder}/rooms.sqlite3") as server:
        await look(server, "")
        server.wait_until_idle()
        await present(server, Store(Path(folder) / "rooms.sqlite3"), presses)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=54, help="the 60-minute plan takes 54")
    asyncio.run(main(parser.parse_args().presses))
