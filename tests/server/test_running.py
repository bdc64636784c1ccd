"""A real server on loopback: visitors who bring files, and the check of its URL."""

import asyncio
import http.server
import re
import shutil
import socket
import subprocess
import sys
import threading
import urllib.request

import pytest

from benchmarks.server import free_port, serve, wait_for_port
from benchmarks.visitor import visitor
from lib.server import checkup
from tests.audit.wards import as_bytes, ward
from tests.support import ROOT, awaited, eventually, need

# Every table and file that the server makes leaves a mark when it is freed. The first is frozen, as at a warm-up.
MARKING = """
import gc, os, weakref
from pathlib import Path
from lib import launch
from lib.audit import fitting, table
from lib.experiments import models
from lib.ui import uploads
models.TREES = models.FEWER_TREES = fitting.ROUNDS = 3
def marked(kind):
    make = kind.__init__
    def init(self, *arguments, **options):
        make(self, *arguments, **options)
        mark = Path(os.environ["MARKS"]) / f"{kind.__name__}{id(self)}"
        mark.touch()
        weakref.finalize(self, mark.unlink, True)
        if kind is uploads.OwnFile:
            gc.freeze()
    kind.__init__ = init
marked(uploads.OwnFile), marked(table.FileColumn)
launch.main()
"""
WAITING = """
import pathlib, time
import streamlit as st
from lib.ui import state
if "wait" in st.query_params:
    try:
        pathlib.Path("waiting").touch()
        while True:
            time.sleep(0.05)
            state.give_way()
    finally:
        pathlib.Path("waiting").unlink()
"""


def test_uploads_share_one_budget_and_a_cleared_file_frees_its_share():
    async def crowd():
        async with visitor(server.port) as first, visitor(server.port) as second:
            pages = []
            for person in (first, second):
                await person.open("own_data")
                pages.append(await person.upload(server.url, as_bytes(ward())))
            await first.press("Clear my file and its results")
            pages.append(await second.upload(server.url, as_bytes(ward())))
            return [("table.csv" in page.words, "files fill this server" in page.words) for page in pages]

    tight = "from lib import launch; from lib.server import budget; budget.MEGABYTES = 0.001; launch.main()"
    flag = "--server.enableXsrfProtection=false"
    with serve(flag, command=[sys.executable, "-c", tight], TREE_ROUNDS_WARM_UP="off") as server:
        assert awaited(crowd()) == [(True, False), (False, True), (True, False)]


def test_a_file_and_its_results_are_freed_on_an_idle_server(tmp_path):
    async def audit_and_leave():
        async with visitor(server.port) as person:
            await person.open("own_data")
            await person.upload(server.url, as_bytes(ward()))
            await person.choose("audit_outcome", "died")
            assert "Verdict" in (await person.press("Run the audit")).words
            await asyncio.sleep(3.5)
            return {re.sub(r"\d", "", mark.name) for mark in tmp_path.iterdir()}

    flags = "--server.disconnectedSessionTTL=1", "--server.enableXsrfProtection=false"
    with serve(
        *flags, command=[sys.executable, "-c", MARKING], MARKS=str(tmp_path), TREE_ROUNDS_WARM_UP="off"
    ) as server:
        assert awaited(audit_and_leave()) == {"OwnFile", "FileColumn"}, "they are kept while the visitor stays"
        assert eventually(lambda: not any(tmp_path.iterdir()), 20), list(tmp_path.iterdir())


def test_a_new_tab_redraws_the_tabs_alone_and_goes_into_the_address():
    async def turn_and_move():
        async with visitor(server.port) as person:
            page = await person.open("overfitting", "guess=skip")
            tab, moved = await person.turn(), await person.move("depth")
            return [bool(view.all("heading")) for view in (page, tab, moved)], len(tab.all("radio")), person.query

    with serve(TREE_ROUNDS_WARM_UP="off") as server:
        titled, radios, query = awaited(turn_and_move())
    assert (titled, radios, "tab=boundary" in query) == ([True, False, False], 1, True)


def test_a_run_that_gives_way_is_ended_by_the_next(tmp_path):
    async def move_on():
        async with visitor(server.port) as person:
            waiting = asyncio.create_task(person.open("", "wait=1"))
            await asyncio.to_thread(eventually, (tmp_path / "waiting").exists)
            waiting.cancel()
            await asyncio.wait([waiting])
            await person.open("")

    (tmp_path / "page.py").write_text(WAITING)
    with serve(
        command=[sys.executable, "-m", "streamlit", "run", "page.py"], cwd=tmp_path, PYTHONPATH=str(ROOT)
    ) as server:
        awaited(move_on())
        assert eventually(lambda: not (tmp_path / "waiting").exists(), 10)


def test_check_tries_a_url(capsys, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serve("--server.baseUrlPath=rounds", TREE_ROUNDS_WARM_UP="off") as server:
        assert checkup.main([f"{server.url}/rounds/tree?depth=5"]) == 0
        assert "A deep link opens" in capsys.readouterr().out
        assert checkup.main([f"{server.url}/elsewhere"]) == 1
        assert "Check the base path" in capsys.readouterr().out
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        assert checkup.main([f"http://127.0.0.1:{silent.getsockname()[1]}"]) == 1
    assert "no answer" in capsys.readouterr().out


@pytest.fixture
def echo():
    """Answers as a healthy server would, but with no websocket, and keeps the headers that it was sent."""
    heard = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"ok")

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port, heard
        server.shutdown()


def test_check_notices_a_proxy_that_drops_the_websocket(echo, capsys, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert checkup.main([f"http://127.0.0.1:{echo[0]}"]) == 1
    assert "must pass the Upgrade" in capsys.readouterr().out


def test_nginx_says_which_protocol_the_visitor_used(echo, tmp_path):
    nginx, (worker, heard), port = need(shutil.which("nginx"), "nginx is not on the PATH"), echo, free_port()
    site = re.sub(
        "850[12]|8080",
        lambda found: str(port if found[0] == "8080" else worker),
        (ROOT / "docs" / "nginx.conf").read_text(),
    )
    scratch = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {scratch}\n{site} }}"
    )
    with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "conf"]) as process:
        try:
            wait_for_port(port, process)
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/rounds").close()
        finally:
            process.kill()
    assert heard[0]["X-Forwarded-Proto"] == "http"
