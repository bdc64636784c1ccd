"""A workshop's load: one cold lesson, a full room, thirty different seeds, and memory over time."""

import argparse
import asyncio
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Coroutine, Iterable
from contextlib import ExitStack
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.audit import invented
from benchmarks.server import ROOT, Server, serve
from benchmarks.visitor import MAIN_CONTROL, View, tabs_of, visitor
from lib.cohorts import bundled
from lib.cohorts.case import HEART
from lib.course import slides
from lib.course.outline import PARTS
from lib.experiments import boosting
from lib.text import LANGUAGES, Text

LESSONS = list(MAIN_CONTROL)
# Commit 9be8432 has no third part, and the room must be the same beside it.
_IN_THE_ROOM = [page for page in LESSONS if page not in PARTS["ward"]]
PAUSE = 5
# Much past this share of a core, visitors start to queue.
_BUSY = 0.5
CLUB_MINUTES = sum(slides.minutes_of("club").values())


async def look(server: Server, page: str, query: str = "") -> View:
    async with visitor(server.port) as person:
        return await person.open(page, query)


async def open_every_tab(server: Server, pages: Iterable[str], case: str = HEART) -> None:
    for page in pages:
        for tab, language in product(tabs_of(page) or [""], LANGUAGES):
            await look(server, page, f"tab={tab}&lang={language}&cohort={case}")


async def cold_start() -> None:
    with serve() as server:
        await look(server, "")
        server.wait_until_idle()
        for people, seed in ((1, 1), (30, 2)):
            cpu = server.cpu_seconds
            views = await asyncio.gather(*(look(server, "importance", f"seed={seed}") for _ in range(people)))
            print(
                f"  {people} opening one cold lesson: {server.cpu_seconds - cpu:.2f} s of CPU, "
                f"last served in {max(v.seconds for v in views):.2f} s."
            )


async def open_room(server: Server) -> tuple[str, str]:
    async with visitor(server.port) as host:
        await host.open("workshop", "tab=lead")
        view = await host.press("Open a room")
        # The page's script reads the key from the link's fragment. With no script, it goes in the query.
        key = view.all("code")[0].code_text.partition("?")[2].replace("#", "&")
        return re.findall(r'tr-room-code">(\w+)', view.words)[0], key


async def attend(server: Server, code: str, seed: int, until: float, roaming: bool) -> tuple[float, list[float]]:
    """Join, then act every five seconds or so: mostly the main control, sometimes an answer or another lesson.

    Returns the seconds that joining took, and those of each action.
    """
    async with visitor(server.port, seed) as person:
        chance, seconds = person.chance, []
        await asyncio.sleep(chance.uniform(0, PAUSE))
        await person.open("workshop", f"room={code}")
        joining = (await person.press("Join")).seconds
        await person.open(_IN_THE_ROOM[seed % len(_IN_THE_ROOM)], "guess=skip")
        language = chance.choice(list(LANGUAGES))
        while time.perf_counter() + (pause := chance.uniform(0, 2 * PAUSE)) < until:
            await asyncio.sleep(pause)
            roll, page = chance.random(), chance.choice(LESSONS if roaming else _IN_THE_ROOM)
            if roll < 0.1 and roaming:
                tab = chance.choice(tabs_of(page))
                split = chance.randrange(10_000) if chance.random() < 0.2 else 42
                await person.open(page, f"tab={tab}&seed={split}&lang={language}")
                await person.open(page, f"tab=first&seed={split}&lang={language}")
            elif roll < 0.1:
                await person.open(page, "guess=skip")
            else:
                await person.move("predict_" if roll < 0.2 else MAIN_CONTROL[person.page])
            seconds.append(person.view.seconds)
        return joining, seconds


async def facilitate(server: Server, query: str, until: float) -> None:
    async with visitor(server.port) as host:
        await host.open("workshop", query)
        while time.perf_counter() < until:
            await asyncio.sleep(2)
            await host.run()
        print(f"  The facilitator sees: {re.findall('Joined: [0-9]+', host.view.words)[0]}.")


async def full_room(server: Server, seconds: float, roaming: bool = False, people: int = 100) -> np.ndarray:
    (code, key), until = await open_room(server), time.perf_counter() + seconds
    host = asyncio.create_task(facilitate(server, key, until))
    visits = await asyncio.gather(*(attend(server, code, seed, until, roaming) for seed in range(people)))
    joining, times = zip(*visits, strict=True)
    await host
    print(f"  They all arrived within {PAUSE} s, and the slowest waited {max(joining):.1f} s to join.")
    return np.concatenate(times)


async def lone_visitor(server: Server, moves: int, pause: float = 0.05) -> list[float]:
    seconds = []
    async with visitor(server.port) as person:
        for page in _IN_THE_ROOM:
            await person.open(page, "guess=skip")
            for _ in range(moves):
                await asyncio.sleep(pause)
                seconds.append((await person.move(MAIN_CONTROL[page])).seconds)
    return seconds


async def room(people: int, commit: str | None = None) -> None:
    """Beside a `commit`, both rooms run at once. A shared machine's speed drifts too much to compare them in turn."""

    async def attend_to(name: str, server: Server, alone: float) -> float:
        cpu, times = server.cpu_seconds, await full_room(server, 90, people=people)
        share, (median, high) = (server.cpu_seconds - cpu) / 90, np.percentile(times, [50, 95])
        print(
            f"{name}: {people} visitors, {len(times)} actions, no errors. Median {1000 * median:.0f} ms, "
            f"95th percentile {1000 * high:.0f} ms, which is {high / alone:.1f} times a lone visitor's median.\n"
            f"  The server used {server.megabytes:.0f} MB and {share:.0%} of a core, "
            f"so {people * _BUSY / share:.0f} visitors would keep one {_BUSY:.0%} busy."
        )
        # A server that is short of CPU answers fewer actions, so its total would flatter it.
        return share / len(times)

    with ExitStack() as running:
        servers = {"This checkout": running.enter_context(serve())}
        if commit:
            folder = running.enter_context(tempfile.TemporaryDirectory())
            archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True)
            subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
            servers[commit] = running.enter_context(serve(cwd=Path(folder)))
        alone = {}
        for name, server in servers.items():
            await look(server, "")
            server.wait_until_idle()
            alone[name] = float(np.median(await lone_visitor(server, 10)))
        costs = await asyncio.gather(*(attend_to(name, server, alone[name]) for name, server in servers.items()))
    if commit:
        print(f"This checkout uses {costs[0] / costs[1]:.0%} of the CPU that {commit} does, for each action.")


async def cases() -> None:
    with serve() as server:
        for case in bundled.NAMES:
            await open_every_tab(server, ("story", *LESSONS), case)
            server.wait_until_idle()
            print(f"With every tab of {case} open in every language: {server.megabytes:.0f} MB.")
        print(f"The most at any moment: {server.peak_megabytes:.0f} MB.")


async def seeds() -> None:
    with serve() as server:
        await lone_visitor(server, 10)
        server.wait_until_idle()
        cold = asyncio.gather(*(look(server, "importance", f"seed={seed}") for seed in range(100, 130)))
        warm = await lone_visitor(server, 10, pause=0.2)
        views = await cold
        shown = [view.progress_after for view in views if view.progress_after]
        print(
            f"30 different seeds: {len(shown)} saw progress, all by {max(shown):.1f} s; "
            f"last served in {max(v.seconds for v in views):.0f} s."
        )
        print(f"  Meanwhile on warm pages: median {1000 * np.median(warm):.0f} ms, slowest {1000 * max(warm):.0f} ms.")


async def audit_largest_file(server: Server) -> None:
    data, started = invented(100_000, 40).to_csv(index=False).encode(), time.perf_counter()
    async with visitor(server.port) as person:
        await person.open("own_data")
        await person.upload(server.url, data)
        await person.choose("audit_outcome", "disease")
        assert "Verdict" in (await person.press("Run the audit")).words
    print(f"A {len(data) / 2**20:.0f} MB file was audited in {time.perf_counter() - started:.0f} s.")


async def uploads(people: int) -> None:
    """Each sends the largest file at the same moment, beside a full room. Those who are let in run the audit."""
    data = invented(100_000, 40).to_csv(index=False).encode()

    async def send() -> bool:
        async with visitor(server.port) as person:
            await person.open("own_data")
            view = await person.upload(server.url, data)
            if taken := "files fill this server" not in view.words:
                await person.choose("audit_outcome", "disease")
                view = await person.press("Run the audit")
                assert "Verdict" in view.words or "busy with other" in view.words
            return taken

    with serve("--server.enableXsrfProtection=false") as server:
        await open_every_tab(server, LESSONS)
        server.wait_until_idle()
        load = asyncio.create_task(full_room(server, 120))
        await asyncio.sleep(30)
        print(f"With a room of 100: {server.megabytes:.0f} MB.")
        taken = await asyncio.gather(*(send() for _ in range(people)))
        await load
        print(f"{people} uploads of {len(data) / 2**20:.0f} MB: {sum(taken)} taken, and the rest told to wait.")
        print(f"The most at any moment: {server.peak_megabytes:.0f} MB.")


async def projector(people: int) -> None:
    """The teacher moves a control whose result is not ready, while each participant asks for a paper of their own."""
    with serve() as server:
        await look(server, "")
        server.wait_until_idle()
        _, query = await open_room(server)
        async with visitor(server.port) as teacher:
            await teacher.open("workshop", query)
            await teacher.choose("plan__", Text("en", "workshop")("plan.club", minutes=CLUB_MINUTES))
            await teacher.press("Present on this screen")
            while "size__" not in str([getattr(each, "id", "") for _, each in teacher.view.elements]):
                await teacher.press("Next")
            queue = asyncio.gather(*(look(server, "paper", f"seed={100 + each}&seeds=1") for each in range(people)))
            await asyncio.sleep(3)
            view = await teacher.choose("size__", f"{boosting.SIZES[1]:,}")
            assert "size=" in teacher.query
            last = max(each.seconds for each in await queue)
        print(f"The projector waited {view.seconds:.1f} s, and the last of {people} participants {last:.0f} s.")


async def memory(minutes: int) -> None:
    """The room goes on for five minutes more, while the largest file is audited."""

    def report(moment: str) -> None:
        print(f"{moment}: {server.megabytes:.0f} MB, {server.own_megabytes:.0f} of them not libraries", flush=True)

    with serve("--server.enableXsrfProtection=false") as server:
        await open_every_tab(server, LESSONS)
        server.wait_until_idle()
        report("Every tab in every language")
        load = asyncio.create_task(full_room(server, 60 * (minutes + 5), roaming=True))
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            report(f"Minute {minute}")
        await audit_largest_file(server)
        print(f"The most at any moment: {server.peak_megabytes:.0f} MB", flush=True)
        times = await load
        report("At the end")
        print(f"{len(times)} actions, no errors: 95th percentile {np.percentile(times, 95):.2f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=("cold", "room", "seeds", "uploads", "projector", "memory", "cases"))
    parser.add_argument("--minutes", type=int, default=60, help="for memory")
    parser.add_argument("--people", type=int, default=100, help="for room")
    parser.add_argument("--beside", metavar="COMMIT", help="for room: run that commit's server too, and compare")
    given = parser.parse_args()
    tests: dict[str, Callable[[], Coroutine[None, None, None]]] = {
        "cold": cold_start,
        "room": partial(room, given.people, given.beside),
        "cases": cases,
        "seeds": seeds,
        "uploads": partial(uploads, 10),
        "projector": partial(projector, 30),
        "memory": partial(memory, given.minutes),
    }
    asyncio.run(tests[given.test]())
