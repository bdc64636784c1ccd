"""What the course's third part costs: the wait for each setting at a new seed, on one core, and memory."""

import asyncio
import os
from itertools import count

from benchmarks.crowd import look, open_every_tab
from benchmarks.server import serve
from lib.cohorts import bundled
from lib.course.outline import PARTS
from lib.experiments import fairness

SETTINGS = [
    *(("survival", f"tab={tab}") for tab in ("counting&horizon=3", "ranking", "models&view=contest&horizon=2")),
    *(("fairness", f"tab={tab}") for tab in ("threshold&equal=ppv", "groups&removed=1", "groups&compare=sex")),
    ("fairness", "tab=groups&compare=heart"),
    ("fairness", f"tab=label&unrecorded={fairness.UNRECORDED[-1]}"),
    *(("impact", f"tab={tab}") for tab in ("week&threshold=20", "drift", "advice&study=gbsg")),
]
LIMIT_SECONDS = 2
ROUNDS_FOR_MEMORY = 10


async def main() -> None:
    with serve() as server:
        for case in bundled.NAMES:
            await open_every_tab(server, ("story", *PARTS["trees"]), case)
        await open_every_tab(server, PARTS["papers"])
        server.wait_until_idle()
        before = server.megabytes
        await open_every_tab(server, PARTS["ward"])
        print(f"Memory: {before:.0f} MB with parts 1 and 2, and {server.megabytes - before:.0f} MB more with part 3.")
        for thread in server.process.threads():
            os.sched_setaffinity(thread.id, {0})
        seeds = count(1)
        for page, query in SETTINGS:
            view = await look(server, page, f"{query}&seed={next(seeds)}")
            progress = f"progress after {view.progress_after:.2f} s" if view.progress_after else "no progress shown"
            met = min(view.seconds, view.progress_after or view.seconds) <= LIMIT_SECONDS
            print(f"  {page}?{query}: {view.seconds:.2f} s, {progress}{'' if met else ' (MISSED)'}")
        for page, query in SETTINGS * ROUNDS_FOR_MEMORY:
            await look(server, page, f"{query}&seed={next(seeds)}")
        print(f"After {next(seeds) - 1} new seeds: {server.megabytes - before:.0f} MB more.")
        print(f"The most at any moment: {server.peak_megabytes:.0f} MB.")


if __name__ == "__main__":
    asyncio.run(main())
