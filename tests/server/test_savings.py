"""What the server saves on each run changes nothing that a browser is sent."""

import asyncio
import sys

import pytest

from benchmarks.server import serve
from benchmarks.visitor import visitor
from tests.support import awaited

WITHOUT = "from lib import launch; from lib.server import savings; savings.apply = lambda: None; launch.main()"


@pytest.mark.long
def test_the_same_theme_and_elements_arrive_in_order_and_progress_does_not_wait_for_the_run():
    async def second_run(port):
        async with asyncio.timeout(100), visitor(port) as person:
            await person.open("tree")
            view = await person.open("overfitting", "guess=skip")
            slow = await person.open("importance", "seed=5&cohort=breast")
        assert slow.progress_after < slow.seconds - 0.1
        return view.theme, [kind for kind, _ in view.elements], view.words

    with serve(TREE_ROUNDS_WARM_UP="off") as server:
        saving = awaited(second_run(server.port))
    with serve(command=[sys.executable, "-c", WITHOUT], TREE_ROUNDS_WARM_UP="off") as server:
        assert saving == awaited(second_run(server.port))
    assert saving[0].dark.primary_color == "#6CB2E4"
