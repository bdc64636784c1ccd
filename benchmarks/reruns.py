"""Each lesson's warm reruns (a move, a new tab, the whole page) against a trivial page and the obvious one."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from benchmarks.server import ROOT, Server, serve
from benchmarks.visitor import MAIN_CONTROL, View, Visitor, visitor

VISITORS = 10
SECONDS = 1
# A machine's speed can double within minutes. So the baselines are measured again in every round.
ROUNDS = 5
WARMING = 40
STREAMLIT = (sys.executable, "-m", "streamlit", "run")


Action = Callable[[Visitor], Awaitable[View]]


def moving(control: str) -> Action:
    return lambda person: person.move(control)


class Cost(NamedTuple):
    cpu_milliseconds: float
    actions_a_second: float


@dataclass(frozen=True)
class Group:
    """Visitors who all repeat one action."""

    server: Server
    people: Sequence[Visitor]
    act: Action

    async def _repeat(self, person: Visitor, until: float) -> int:
        actions = 0
        while time.perf_counter() < until:
            await self.act(person)
            actions += 1
        return actions

    async def measure(self) -> Cost:
        cpu, started = self.server.cpu_seconds, time.perf_counter()
        runs = sum(await asyncio.gather(*(self._repeat(person, started + SECONDS) for person in self.people)))
        return Cost(1000 * (self.server.cpu_seconds - cpu) / runs, runs / (time.perf_counter() - started))


@asynccontextmanager
async def warm_group(server: Server, page: str, act: Action) -> AsyncIterator[Group]:
    async with AsyncExitStack() as connections:
        people = [await connections.enter_async_context(visitor(server.port, seed)) for seed in range(VISITORS)]
        for person in people:
            await person.open(page, "guess=skip")
        # However long they take, enough to meet the results that are not defaults.
        for _ in range(WARMING):
            await act(people[0])
        server.wait_until_idle(0.3)
        yield Group(server, people, act)


async def one_round(trivial: Group, obvious: Group, *lesson: Group) -> list[float]:
    """The trivial page's CPU, the lesson's moves against the obvious page's, and each CPU against the trivial one."""
    least = (await trivial.measure()).cpu_milliseconds
    costs = [await group.measure() for group in lesson]
    gain = costs[0].actions_a_second / (await obvious.measure()).actions_a_second
    return [least, gain, *(cost.cpu_milliseconds / least for cost in costs)]


async def report(server: Server, page: str, trivial: Group, obvious: Group) -> None:
    async with (
        warm_group(server, page, moving(MAIN_CONTROL[page])) as moves,
        warm_group(server, page, Visitor.turn) as tabs,
        warm_group(server, page, Visitor.run) as pages,
    ):
        rounds = [await one_round(trivial, obvious, moves, tabs, pages) for _ in range(ROUNDS)]
    least, gain, move, tab, whole = map(median, zip(*rounds, strict=True))
    print(
        f"{page:12} a move {move:4.1f}, a new tab {tab:4.1f} and the whole page {whole:4.1f} × trivial "
        f"({least:.1f} ms CPU); moves a second {gain:4.1f} × obvious",
        flush=True,
    )


async def main() -> None:
    baseline = ROOT / "benchmarks" / "baseline"
    # The trivial page gets our settings, which make it as cheap as it can be.
    cheap = "--runner.postScriptGC=false", "--server.fileWatcherType=none"
    with (
        serve(*cheap, command=(*STREAMLIT, "trivial.py"), cwd=baseline) as trivial_server,
        serve(command=(*STREAMLIT, "obvious.py"), cwd=baseline) as obvious_server,
        serve() as server,
    ):
        # The first visit starts the server's own warm-up.
        async with warm_group(server, "tree", moving("depth")):
            server.wait_until_idle()
        async with (
            warm_group(trivial_server, "", moving("depth")) as trivial,
            warm_group(obvious_server, "", moving("depth")) as obvious,
        ):
            for page in MAIN_CONTROL:
                await report(server, page, trivial, obvious)


if __name__ == "__main__":
    asyncio.run(main())
