"""The first page of a server that has just been started, for `home`, the story and each lesson in turn."""

import asyncio
import sys
import time
from collections.abc import Sequence

from benchmarks.server import APP, ROOT, serve
from benchmarks.visitor import visitor
from lib.cohorts import bundled
from lib.cohorts.case import HEART
from lib.course.outline import LESSONS


async def first_page(page: str, command: Sequence[str] = APP, case: str = HEART) -> tuple[float, float]:
    """Seconds from starting the server, and from asking it."""
    started = time.perf_counter()
    with serve(command=command, cwd=ROOT if command == APP else ROOT / "benchmarks" / "baseline") as server:
        async with visitor(server.port) as person:
            view = await person.open(page, f"guess=skip&cohort={case}" if page in LESSONS else f"cohort={case}")
        return time.perf_counter() - started, view.seconds


async def main() -> None:
    pages = {"home": ("", HEART), **{page: (page, HEART) for page in ("story", *LESSONS)}}
    pages |= {f"{page} {case}": (page, case) for case in bundled.NAMES[1:] for page in ("story", LESSONS[0])}
    # The best of three rounds, since whatever else the machine is doing can only add time.
    rounds = [{name: await first_page(page, case=case) for name, (page, case) in pages.items()} for _ in range(3)]
    times = {name: min(each[name] for each in rounds) for name in pages}
    home, times["obvious"] = (
        times["home"],
        await first_page("", (sys.executable, "-m", "streamlit", "run", "obvious.py")),
    )
    for page, (whole, asked) in times.items():
        print(
            f"{page:12} {whole:4.1f} s from the start ({whole / home[0]:.2f} × home), "
            f"{asked:4.1f} s from the request ({asked / home[1]:.2f})"
        )


if __name__ == "__main__":
    asyncio.run(main())
