"""What the course's second part costs: the wait for each setting, the first lessons' wait, and memory."""

import asyncio
import statistics
import time
from itertools import product

from benchmarks.crowd import look, open_every_tab
from benchmarks.server import serve
from lib.cohorts import files, patients, splitting
from lib.course.outline import PARTS
from lib.experiments import boosting, models, paper

ALL_SHORTCUTS = "&".join(f"{name}=1" for name in paper.SHORTCUTS)
SETTINGS = [
    ("boosting", "tab=mend"),
    *(("boosting", f"tab=rounds&rate={rate}") for rate in boosting.RATES),
    *(("boosting", f"tab=contest&size={size}") for size in boosting.SIZES),
    ("boosting", "tab=doctors"),
    *(("explanations", f"tab={tab}") for tab in ("patient", "doubt", "doubt&draw=2&shuffled=1", "order")),
    *(("imbalance", f"tab={tab}") for tab in ("balance", "threshold", "measures", "missing")),
    *(("paper", query) for query in ("late=1", "seeds=1", ALL_SHORTCUTS, "tab=referee&case=3")),
]
SEEDS_FOR_MEMORY = 12


def forest_seconds() -> float:
    train, seconds = splitting.split(patients.cleveland(files.read())).train, []
    for _ in range(5):
        started = time.perf_counter()
        models.fit_forest(train)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


async def waits_and_memory() -> None:
    limit = 5 * forest_seconds()
    print(f"Five default forests take {limit:.2f} s.")
    with serve(TREE_ROUNDS_WARM_UP="off") as server:
        await open_every_tab(server, PARTS["trees"])
        first = server.megabytes
        await open_every_tab(server, PARTS["papers"])
        print(
            f"Memory: {first:.0f} MB with every tab of part 1, and {server.megabytes - first:.0f} MB more with part 2."
        )
        for page, query in SETTINGS:
            view = await look(server, page, f"{query}&seed=1")
            progress = f"progress after {view.progress_after:.2f} s" if view.progress_after else "no progress shown"
            met = view.seconds <= limit or (view.progress_after or limit) < limit
            print(f"  {page}?{query}: {view.seconds:.2f} s, {progress}{'' if met else ' (MISSED)'}")
        for seed, (page, query) in product(range(2, SEEDS_FOR_MEMORY + 1), SETTINGS):
            await look(server, page, f"{query}&seed={seed}")
        print(f"Memory after those settings at {SEEDS_FOR_MEMORY} seeds: {server.megabytes - first:.0f} MB more.")


async def first_lessons() -> None:
    with serve() as server:
        started, home = time.perf_counter(), await look(server, "")
        waits = {page: (await look(server, page, "guess=skip")).seconds for page in PARTS["trees"]}
        print(f"Fresh server: home in {home.seconds:.2f} s, then all of part 1 in {sum(waits.values()):.1f} s.")
        server.wait_until_idle()
        print(f"  Every default is ready by {time.perf_counter() - started:.0f} s, in {server.megabytes:.0f} MB.")


if __name__ == "__main__":
    asyncio.run(first_lessons())
    asyncio.run(waits_and_memory())
