"""Each lesson's warm reruns (a move, a new tab, the whole page) against a trivial page and the obvious one."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from benchmarks.server import ROOT, Server, serve
from benchmarks.visitor import MAIN_CONTROL, View, Visitor, visitor

VISITORS = 10
SECONDS = 3
WARMING = 40
STREAMLIT = (sys.executable, "-m", "streamlit", "run")


Action = Callable[[Visitor], Awaitable[View]]


def moving(control: str) -> Action:
    return lambda person: person.move(control)


async def measure(server: Server, page: str, act: Action) -> tuple[float, float]:
    """Server CPU milliseconds an action, and actions a second."""

    async def repeat(person: Visitor, until: float) -> int:
        actions = 0
        while time.perf_counter() < until:
            await act(person)
            actions += 1
        return actions

    async with AsyncExitStack() as connections:
        people = [await connections.enter_async_context(visitor(server.port, seed)) for seed in range(VISITORS)]
        for person in people:
            await person.open(page, "guess=skip")
        # However long they take, enough to meet the results that are not defaults.
        for _ in range(WARMING):
            await act(people[0])
        server.wait_until_idle(0.3)
        cpu, started = server.cpu_seconds, time.perf_counter()
        runs = sum(await asyncio.gather(*(repeat(person, started + SECONDS) for person in people)))
        return 1000 * (server.cpu_seconds - cpu) / runs, runs / (time.perf_counter() - started)


async def main() -> None:
    baseline = ROOT / "benchmarks" / "baseline"
    # The trivial page gets our settings, which make it as cheap as it can be.
    with serve(
        "--runner.postScriptGC=false", "--server.fileWatcherType=none", command=(*STREAMLIT, "trivial.py"), cwd=baseline
    ) as server:
        trivial = await measure(server, "", moving("depth"))
    with serve(command=(*STREAMLIT, "obvious.py"), cwd=baseline) as server:
        obvious = await measure(server, "", moving("depth"))
    results = {"trivial": trivial, "obvious": obvious}
    others = dict.fromkeys(results, "")
    with serve() as server:
        await measure(server, "tree", moving("depth"))
        server.wait_until_idle()
        for page, control in MAIN_CONTROL.items():
            results[page] = await measure(server, page, moving(control))
            tab, whole = [(await measure(server, page, act))[0] / trivial[0] for act in (Visitor.turn, Visitor.run)]
            others[page] = f", a new tab {tab:4.1f} and the whole page {whole:4.1f} × trivial"
    for name, (cpu, rate) in results.items():
        print(
            f"{name:12} {cpu:6.1f} ms CPU ({cpu / trivial[0]:4.1f} × trivial) "
            f"{rate:6.1f} a second ({rate / obvious[1]:4.1f} × obvious){others[name]}"
        )


if __name__ == "__main__":
    asyncio.run(main())
