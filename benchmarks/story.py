"""The story on a slow phone: bytes and time to its first screen and the app's, and frame times while marks move."""

import sys
import tempfile
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

import numpy as np
from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

from benchmarks.browser import chromium_path
from benchmarks.server import serve
from lib.story.__main__ import main as write_story

WIFI = {"offline": False, "latency": 50, "downloadThroughput": 8e6 / 8, "uploadThroughput": 2e6 / 8}
RUNS = 5
RECORD = """() => {
    window.gaps = [];
    const canvas = (document.querySelector('canvas') ?? [...document.querySelectorAll('*')]
        .map(each => each.shadowRoot?.querySelector('canvas')).find(Boolean));
    let last = 0;
    const tick = now => {
        if (last && canvas.dataset.moving === 'true') gaps.push(now - last);
        last = now;
        requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


def _phone(browser: Browser) -> tuple[Page, CDPSession]:
    page = browser.new_context(viewport={"width": 390, "height": 800}, device_scale_factor=3).new_page()
    return page, page.context.new_cdp_session(page)


def _first_screen(browser: Browser, url: str, ready: str) -> tuple[float, float]:
    """Seconds and kilobytes, with an empty cache. What comes by websocket is not counted."""
    (page, tools), sizes = _phone(browser), []
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", WIFI)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    started = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_selector(ready, timeout=90_000)
    seconds, kilobytes = time.perf_counter() - started, sum(sizes) / 1000
    page.context.close()
    return seconds, kilobytes


def _frame_times(browser: Browser, url: str) -> np.ndarray:
    """Milliseconds between frames, through every button of every scene, with the CPU slowed four times."""
    page, tools = _phone(browser)
    page.goto(url)
    page.wait_for_selector(".story canvas", timeout=90_000)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.evaluate(RECORD)
    forward = page.locator(".story nav button").last
    while forward.is_enabled():
        for button in [*page.locator(".story .choices button").all()[1:], forward]:
            button.dispatch_event("click")
            page.wait_for_selector('.story canvas[data-moving="false"]')
    gaps = np.array(page.evaluate("gaps"))
    page.context.close()
    return gaps


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, serve() as app, sync_playwright() as playwright:
        write_story([str(Path(folder) / "index.html")])
        host = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder))
        Thread(target=host.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=chromium_path() or sys.exit("No Chromium"))
        file = f"http://127.0.0.1:{host.server_port}/"
        _first_screen(browser, f"{app.url}/story", ".story canvas")
        app.wait_until_idle()
        screens = {
            "home": (app.url, ".tr-flow"),
            "story page": (f"{app.url}/story", ".story h2"),
            "file": (file, ".story h2"),
        }
        for name, (url, ready) in screens.items():
            seconds, kilobytes = np.median([_first_screen(browser, url, ready) for _ in range(RUNS)], axis=0)
            print(f"{name}: first screen in {seconds:.2f} s and {kilobytes:.0f} kB")
        for name, url in {"story page": f"{app.url}/story", "file": file}.items():
            gaps = _frame_times(browser, url)
            middle, slow = np.percentile(gaps, [50, 95])
            print(f"{name}: {len(gaps)} frames; median {middle:.1f}, 95% {slow:.1f}, worst {gaps.max():.0f} ms")


if __name__ == "__main__":
    main()
