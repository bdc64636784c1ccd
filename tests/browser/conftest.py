import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import serve
from tests.browser.driving import settle
from tests.support import need

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    path = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def server(chromium):
    with serve(TREE_ROUNDS_WARM_UP="off") as running:
        yield running


@pytest.fixture
def browse(chromium):
    """Opens a URL as a new person. A request to any other host or port is stopped, and fails the test."""
    contexts, outside = [], []

    def open_page(url, width=1280, **options):
        origin = "/".join(url.split("/")[:3]) + "/"
        contexts.append(chromium.new_context(viewport={"width": width, "height": 800}, **options))
        # A pattern is matched beside the browser; a function would bring every request into Python.
        elsewhere = re.compile(f"^(?!{re.escape(origin)})http")
        contexts[-1].route(elsewhere, lambda route: (outside.append(route.request.url), route.abort()))
        page = contexts[-1].new_page()
        page.goto(url)
        return settle(page)

    yield open_page
    for context in contexts:
        context.close()
    assert outside == []
