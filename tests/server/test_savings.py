"""What the server saves on each run changes nothing that a browser is sent."""

import asyncio
import sys

import pytest

from benchmarks.server import serve
from benchmarks.visitor import MAIN_CONTROL, visitor
from tests.support import awaited

WITHOUT = (
    "from lib import launch; from lib.server import replay, savings;"
    " savings.apply = replay._run_to_replay_in = lambda: None; launch.main()"
)


@pytest.mark.long
def test_the_same_theme_and_elements_arrive_in_order_and_progress_does_not_wait_for_the_run():
    def drawn(view):
        """Without spinners, which depend on speed, and without what names a visitor or their download."""
        for message in view.deltas:
            element = message.delta.new_element
            if element.WhichOneof("type") in ("bidi_component", "download_button"):
                yield list(message.metadata.delta_path)
            elif not message.delta.HasField("new_transient"):
                yield str(message)

    async def two_visits(port):
        seen = []
        async with asyncio.timeout(200):
            # The second visitor is sent what was recorded for the first.
            for _ in range(2):
                async with visitor(port) as person:
                    await person.open("home")
                    for page in ("tree", "overfitting", "thresholds", "survival"):
                        seen += drawn(await person.open(page, "guess=skip"))
                        seen += drawn(await person.move(MAIN_CONTROL[page]))
                        seen += drawn(await person.turn())
                    seen += drawn(await person.open("forest", "guess=skip&lang=zh-TW&cohort=icu"))
            async with visitor(port) as person:
                slow = await person.open("importance", "seed=5&cohort=breast")
        assert slow.progress_after < slow.seconds - 0.1
        return slow.theme, seen

    with serve(TREE_ROUNDS_WARM_UP="off") as server:
        saving = awaited(two_visits(server.port))
    with serve(command=[sys.executable, "-c", WITHOUT], TREE_ROUNDS_WARM_UP="off") as server:
        assert saving == awaited(two_visits(server.port))
    assert (saving[0].dark.primary_color, len(saving[1]) > 500) == ("#6CB2E4", True)
