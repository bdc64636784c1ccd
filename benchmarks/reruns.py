"""Each lesson's warm rerun, with its main control moving, against a trivial page and the obvious one."""

import asyncio
import sys
import time

from benchmarks.server import ROOT, Server, serve
from benchmarks.visitor import MAIN_CONTROL, visitor

VISITORS = 10
SECONDS = 3
STREAMLIT = (sys.executable, "-m", "streamlit", "run")


async def measure(server: Server, page: str, control: str, whole: bool = False) -> tuple[float, float]:
    """Server CPU milliseconds a rerun, and reruns a second. `whole` reruns the page, as a new tab or an answer does."""

    async def drag(seed: int, until: float, least: int = 0) -> int:
        async with visitor(server.port, seed) as person:
            await person.open(page, "guess=skip")
            moves = 1
            while time.perf_counter() < until or moves < least:
                await (person.run() if whole else person.move(control))
                moves += 1
            return moves

    # However long they take, enough moves to meet the results that are not defaults.
    await drag(0, time.perf_counter() + (0 if whole else 2), least=12)
    server.wait_until_idle(0.5)
    cpu, started = server.cpu_seconds, time.perf_counter()
    runs = sum(await asyncio.gather(*(drag(seed, started + SECONDS) for seed in range(VISITORS))))
    return 1000 * (server.cpu_seconds - cpu) / runs, runs / (time.perf_counter() - started)


async def main() -> None:
    baseline = ROOT / "benchmarks" / "baseline"
    # The trivial page gets our settings, which make it as cheap as it can be.
    with serve(
        "--runner.postScriptGC=false", "--server.fileWatcherType=none", command=(*STREAMLIT, "trivial.py"), cwd=baseline
    ) as server:
        trivial = await measure(server, "", "depth")
    with serve(command=(*STREAMLIT, "obvious.py"), cwd=baseline) as server:
        obvious = await measure(server, "", "depth")
    results = {"trivial": trivial, "obvious": obvious}
    wholes: dict[str, float] = {}
    with serve() as server:
        await measure(server, "tree", "depth")
        server.wait_until_idle()
        for page, control in MAIN_CONTROL.items():
            results[page] = await measure(server, page, control)
            wholes[page] = (await measure(server, page, control, whole=True))[0] / trivial[0]
    for name, (cpu, rate) in results.items():
        print(
            f"{name:12} {cpu:6.1f} ms CPU ({cpu / trivial[0]:4.1f} × trivial) "
            f"{rate:6.1f} a second ({rate / obvious[1]:4.1f} × obvious)"
            + (f", whole page {wholes[name]:4.1f} × trivial" if name in wholes else "")
        )


if __name__ == "__main__":
    asyncio.run(main())
