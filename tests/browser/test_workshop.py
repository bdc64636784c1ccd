import csv
import io
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.server import ROOT, free_port, serve, wait_for_port
from lib.text import Text
from tests.browser.driving import MAIN, download, go, scanned, settle, tap
from tests.browser.network import Relay
from tests.support import need

RIGHT, WRONG = "This model relies on it to predict", "Correcting it would lower a patient's risk"


def open_room(browse, base):
    host = tap(browse(f"{base}/workshop?tab=lead&show=cause"), "Open a room")
    link = scanned(host, ".tr-qr:visible")
    assert link == f"{base}/workshop?room={host.locator('.tr-room-code').inner_text()}&openExternalBrowser=1"
    return host, link


def join(browse, link):
    phone = tap(browse(link, width=390), "Join")
    expect(phone.locator(MAIN)).to_contain_text("You are in room")
    return phone


@pytest.mark.long
def test_a_facilitator_two_participants_a_dead_connection_and_a_restart(browse, tmp_path, request):
    settings = {"port": free_port(), "TREE_ROUNDS_ROOMS": str(tmp_path / "kept.sqlite3"), "TREE_ROUNDS_WARM_UP": "off"}
    relay = Relay(settings["port"])
    request.addfinalizer(relay.close)
    with serve(**settings) as server:
        host, link = open_room(browse, server.url)
        ann, bob = join(browse, link), join(browse, link.replace(server.url, relay.url))
        ann.goto(f"{server.url}/importance")
        bob.goto(f"{relay.url}/importance")
        tap(tap(settle(ann), RIGHT), WRONG)
        expect(host.locator(MAIN)).to_contain_text("Answered: 1")
        expect(host.locator(".tr-bar")).to_have_count(0)
        settle(bob)
        relay.go_silent()
        bob.get_by_text(WRONG).click()
        expect(bob.locator(".tr-unsent")).to_contain_text("has not reached the server yet")

    with serve(**settings):
        # Bob's phone reconnects by itself; Ann scans the code again.
        relay.restore()
        ann.goto(link)
        expect(ann.locator(MAIN)).to_contain_text("You are in room")
        expect(host.locator(MAIN)).to_contain_text("Answered: 2", timeout=90_000)
        expect(bob.get_by_role("radio", name=WRONG)).to_be_checked()
        expect(bob.locator(".tr-unsent")).to_be_empty()
        expect(tap(host, "Reveal to the room").locator(".tr-projector")).to_contain_text(f"✓ {RIGHT}1/2")
        expect(host.locator(MAIN)).to_contain_text("Joined: 2")
        rows = list(csv.DictReader(io.StringIO(download(host, "Download the results"))))
        assert [(row["participant"], row["option"]) for row in rows] == [("1", "3"), ("2", "2")]
        expect(browse(host.url).get_by_role("button", name="Open a room")).to_be_visible()


@pytest.fixture
def proxy(tmp_path):
    """The documented configuration, with only its ports changed."""
    nginx = need(shutil.which("nginx"), "nginx is not on the PATH")
    with ExitStack() as stack:
        settings = {"TREE_ROUNDS_ROOMS": str(tmp_path / "shared.sqlite3"), "TREE_ROUNDS_WARM_UP": "off"}
        workers = [stack.enter_context(serve("--server.baseUrlPath=rounds", **settings)) for _ in range(2)]
        ports = {"8501": workers[0].port, "8502": workers[1].port, "8080": free_port()}
        site = re.sub("|".join(ports), lambda port: str(ports[port[0]]), (ROOT / "docs" / "nginx.conf").read_text())
        scratch = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        top = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        (tmp_path / "nginx.conf").write_text(f"{top} http {{ {scratch}\n{site} }}")
        process = stack.enter_context(subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]))
        stack.callback(process.kill)
        wait_for_port(ports["8080"], process)
        yield ports["8080"], workers


def test_the_qr_link_keeps_a_base_path_that_ends_in_a_pages_name(browse):
    with serve("--server.baseUrlPath=heart-workshop", TREE_ROUNDS_WARM_UP="off") as mounted:
        host = tap(go(browse(f"{mounted.url}/heart-workshop"), "Teach"), Text("en", "workshop")("tab.lead"))
        # Coming from the first page, the browser reports the bare base path.
        go(go(tap(host, "Open a room"), "Learn"), "Teach")
        expect(host.locator(MAIN)).to_contain_text(f"at {mounted.url}/heart-workshop/workshop")


@pytest.mark.long
def test_two_workers_behind_nginx_share_a_room_under_a_base_path(browse, proxy):
    port, workers = proxy
    host, link = open_room(browse, f"http://127.0.0.1:{port}/rounds")
    # One through the proxy, and one straight to each worker, so that both are sure to take part.
    for each in (port, *(worker.port for worker in workers)):
        join(browse, link.replace(str(port), str(each), 1))
    expect(host.locator(MAIN)).to_contain_text("Joined: 3")
    # A download exists on one worker only, so it arrives only if the session is sticky.
    for _ in range(4):
        assert len(download(host, "Download the results").splitlines()) == 4
