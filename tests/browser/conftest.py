import socket
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import chromium_path
from benchmarks.server import serve
from lib.rooms.store import Store
from tests.browser.driving import FORGOTTEN_SECONDS, settle
from tests.browser.network import Relay
from tests.support import need

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
# The app, with the same saving as the fixture `no_label_check`, and smaller models where no test reads their numbers.
QUICK_FITS = """
from sklearn.tree import _classes
from lib import launch
from lib.experiments import boosting, models, prognosis
prognosis.ROUNDS, boosting.FOREST_TREES, models.FEWER_TREES = 20, 5, 9
_classes.check_classification_targets = lambda y: None
launch.main()
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    path = need(chromium_path(), "Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def rooms(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("rooms") / "rooms.sqlite3")


@pytest.fixture(scope="package")
def server(chromium, rooms):
    forgetful, command = f"--server.disconnectedSessionTTL={FORGOTTEN_SECONDS}", [sys.executable, "-c", QUICK_FITS]
    with serve(forgetful, command=command, TREE_ROUNDS_WARM_UP="off", TREE_ROUNDS_ROOMS=str(rooms.path)) as running:
        yield running


@pytest.fixture
def relay(server):
    yield (connection := Relay(server.port))
    connection.close()


@pytest.fixture(scope="package")
def dead_end():
    """A proxy that answers nothing: a port that we hold and never listen on. Intercepting would turn the cache off."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def browse(chromium, dead_end):
    """Opens a URL as a new person. A request to any other host or port is stopped, and fails the test."""
    contexts, outside = [], []

    def note(asked, origin):
        if asked.startswith("http") and not asked.startswith(origin):
            outside.append(asked)

    def open_page(url, width=1280, **options):
        origin = "/".join(url.split("/")[:3]) + "/"
        contexts.append(
            chromium.new_context(
                viewport={"width": width, "height": 800},
                proxy={"server": dead_end, "bypass": origin.split("/")[2]},
                # Compressing the app's scripts for every new person is a good part of a test's time.
                extra_http_headers={"Accept-Encoding": "identity"},
                **options,
            )
        )
        contexts[-1].on("request", lambda request: note(request.url, origin))
        page = contexts[-1].new_page()
        page.goto(url)
        return settle(page)

    yield open_page
    for context in contexts:
        context.close()
    assert outside == []
