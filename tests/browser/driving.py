import io
import re
from pathlib import Path

import zxingcpp
from PIL import Image

from tests.support import need

MAIN = '[data-testid="stMain"]'
CHART = '[data-testid="stVegaLiteChart"]'
# How soon the tests' server forgets a visitor who has dropped. Streamlit's own is two minutes.
FORGOTTEN_SECONDS = 1
# As when a page closes before its next timer is due.
NO_MORE_TIMERS = "() => { window.setTimeout = () => 0; }"
AXE = Path(__file__).parent / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async scope => (await axe.run(scope, {resultTypes: ['violations']})).violations
    .filter(rule => ['serious', 'critical'].includes(rule.impact))
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 200)}`))"""


def settle(page):
    page.wait_for_selector(f"{MAIN} h1", state="attached", timeout=90_000)
    # Long enough for a run to be reported, which the server may put off for 50 ms.
    page.wait_for_timeout(300)
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]', timeout=90_000)
    page.wait_for_function(f"""() => !document.querySelector('[data-testid="stSkeleton"], {CHART}:not(:has(svg))')""")
    return page


def tap(page, words):
    page.locator(MAIN).get_by_text(words, exact=True).first.click()
    return settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    # A list closes when the page scrolls.
    box.scroll_into_view_if_needed()
    settle(page)
    box.click()
    page.get_by_role("option", name=option, exact=True).click()
    return settle(page)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_text(encoding="utf-8")


def reload(page):
    page.reload()
    return settle(page)


def go(page, entry):
    """By the menu."""
    page.get_by_test_id("stSidebarNavLink").filter(has_text=re.compile(f"^{entry}")).click()
    return settle(page)


def second_tab(page, url, asleep=False):
    """One that is `asleep` hears nothing of what the other tabs store, as in the background on a phone."""
    tab = page.context.new_page()
    if asleep:
        tab.add_init_script("addEventListener('storage', event => event.stopImmediatePropagation())")
    tab.goto(url)
    return settle(tab)


def serious_faults(page, scope=MAIN):
    need(AXE.exists(), "axe-core is not installed: npm install --no-save --prefix tests/browser axe-core@4")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    return page.evaluate(SERIOUS, scope)


def sheets(page, paper):
    margins = dict.fromkeys(("top", "bottom", "left", "right"), "1cm")
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper, margin=margins)))


def scanned(page, picture=".tr-qr"):
    """What a camera would read off the screen."""
    [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.locator(picture).screenshot())))
    return code.text
