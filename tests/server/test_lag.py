"""A lagging browser goes on reporting controls that the server has taken off the page."""

import asyncio
from dataclasses import replace

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg

from benchmarks.server import serve
from benchmarks.visitor import visitor
from lib.course.plans import Plan
from lib.rooms.store import Store
from tests.audit.wards import as_bytes, ward
from tests.support import awaited, eventually


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("lag") / "rooms.sqlite3")


@pytest.fixture(scope="module")
def server(rooms):
    settings = {"TREE_ROUNDS_WARM_UP": "off", "TREE_ROUNDS_ROOMS": str(rooms.path)}
    with serve("--server.enableXsrfProtection=false", **settings) as running:
        yield running


def test_a_file_reported_twice_is_taken_once(server):
    async def upload_twice():
        async with visitor(server.port) as person:
            await person.open("own_data")
            first = await person.upload(server.url, as_bytes(ward()))
            return first.words, (await person.run(*person.last_changes)).words

    first, second = awaited(upload_twice())
    assert "table.csv" in first
    assert second == first


def test_a_plan_reported_twice_does_not_undo_a_later_change(server, rooms):
    key = rooms.open("teacher")

    async def load_change_and_repeat():
        async with visitor(server.port) as teacher:
            await teacher.open("workshop", f"tab=lead&host={key}")
            await teacher.upload(server.url, Plan("30").dump().encode())
            assert rooms.read(key).showing.plan == Plan("30")
            rooms.direct(key, lambda showing: replace(showing, plan=Plan("90")))
            await teacher.run(*teacher.last_changes)

    awaited(load_change_and_repeat())
    assert rooms.read(key).showing.plan == Plan("90")


def test_a_press_is_not_lost_to_the_message_right_behind_it(server, rooms):
    key = rooms.open("hasty teacher")
    rooms.direct(key, lambda showing: showing.moved(0))

    async def press_and_report(pauses):
        async with visitor(server.port) as teacher:
            await teacher.open("workshop", f"tab=lead&view=remote&host={key}")
            for pause in pauses:
                press = BackMsg()
                press.rerun_script.page_script_hash, press.rerun_script.query_string = teacher.page_hash, teacher.query
                press.rerun_script.widget_states.widgets.add(id=teacher.whole.widget("next")[1].id, trigger_value=True)
                before = rooms.read(key).showing.index
                await teacher.socket.send(press.SerializeToString())
                await asyncio.sleep(pause)
                await teacher.run()
                assert await asyncio.to_thread(
                    eventually, lambda at=before: rooms.read(key).showing.index == at + 1, 20
                )

    awaited(press_and_report([0, 0.0005, 0.001, 0.002, 0.004] * 3))
