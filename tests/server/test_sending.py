"""Gathering a run's messages loses none of them, and keeps their order."""

import asyncio
import sys

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.server import ROOT, serve
from benchmarks.visitor import visitor
from tests.support import awaited

pytestmark = pytest.mark.long

# Messages wait for a minute here, so only the end of a run or the start of the next can have sent them.
APP = """
import time
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lib.server import internals, savings, sending

savings.apply()
sending._GATHERING_SECONDS = 60
task = st.query_params.get("task", "")
for number in range(1200 if task == "many" else 1):
    st.markdown(f"{task} {number}")
if task == "pushed":
    internals.push_html(internals.session_id(), "", "news")
    time.sleep(0.5)
if task == "interrupted":
    Path(task).touch()
    while True:
        st.session_state.get("gives way")
        time.sleep(0.01)
if task == "lingering":
    requests = get_script_run_ctx().script_requests
    ask = requests.on_scriptrunner_ready

    def linger():
        last = ask()
        Path("lingering").touch()
        time.sleep(1)
        return last

    requests.on_scriptrunner_ready = linger
"""


@pytest.fixture(scope="module", params=["--runner.fastReruns=false", "--runner.fastReruns=true"])
def app(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("sending")
    (folder / "app.py").write_text(APP, encoding="utf-8")
    command = [sys.executable, "-m", "streamlit", "run", "app.py", request.param]
    with serve(command=command, cwd=folder, PYTHONPATH=str(ROOT)) as server:
        yield server.port, folder


def test_a_page_of_more_elements_than_a_connection_can_hold_arrives_whole(app):
    async def bodies():
        async with asyncio.timeout(30), visitor(app[0]) as person:
            await person.open("")
            return [each.body for each in (await person.open("", "task=many")).all("markdown")]

    assert awaited(bodies()) == [f"many {number}" for number in range(1200)]


def test_a_push_does_not_overtake_the_run_that_is_under_way(app):
    async def bodies():
        async with asyncio.timeout(30), visitor(app[0]) as person:
            await person.open("")
            return [each.body for _, each in (await person.open("", "task=pushed")).elements]

    assert awaited(bodies()) == ["pushed 0", "news"]


@pytest.mark.parametrize("first", ["interrupted", "lingering"])
def test_a_run_is_not_lost_to_the_request_right_behind_it(app, first):
    port, folder = app

    def request(task):
        return BackMsg(rerun_script={"query_string": f"task={task}"}).SerializeToString()

    async def bodies():
        async with asyncio.timeout(30), visitor(port) as person:
            await person.open("")
            await person.socket.send(request(first))
            while not (folder / first).exists():
                await asyncio.sleep(0.01)
            await person.socket.send(request("next"))
            found = []
            while "next 0" not in found:
                found.append(ForwardMsg.FromString(await person.socket.recv()).delta.new_element.markdown.body)
            return list(filter(None, found))

    assert awaited(bodies()) == [f"{first} 0", "next 0"]
