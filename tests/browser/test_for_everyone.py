"""Every tab on a phone in the light theme, and every page on a projector in the dark one."""

import pytest
from playwright.sync_api import expect

from lib.course.outline import NUMBERED, PAGES, PARTS, QUIZZES
from lib.text import Text
from tests.browser.driving import CHART, MAIN, serious_faults, settle, tap

TOO_WIDE = f"""() =>
    [...document.querySelectorAll('{MAIN} :is(svg.marks, .tr-node, table, [role=tab])')]
    .filter(e => e.checkVisibility() && e.getBoundingClientRect().right > innerWidth)
    .map(e => e.outerHTML.slice(0, 80))"""


def faults(page, scope=MAIN):
    charts = page.locator(CHART).all()
    assert page.locator(".tr-caption details table").count() == len(charts)
    assert all(len(chart.get_attribute("aria-label") or "") > 20 for chart in charts)
    return page.evaluate(TOO_WIDE) + serious_faults(page, scope)


def way_to(name):
    """The menu's entries to press, from the page before. A part's first lesson is listed under the part's name."""
    text, parts = Text(), {PARTS[part][0]: part for part in QUIZZES}
    return [text("page.home"), text(f"part.{parts[name]}")] if name in parts else [text(f"page.{name}")]


def check_first_screen(page, name):
    """The menu has closed, and every tab and the start of the picture are in sight."""
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    for tab in page.get_by_role("tab").all():
        expect(tab).to_be_in_viewport(ratio=0.99)
    if name in NUMBERED:
        assert page.locator(f"{CHART}, .tr-flow").first.bounding_box()["y"] < 700


@pytest.mark.parametrize(("width", "theme", "tabs"), [(390, "light", 4), (1920, "dark", 1)])
@pytest.mark.long
def test_every_page_fits_and_axe_finds_nothing_serious(browse, server, width, theme, tabs):
    page, found = browse(server.url, width, color_scheme=theme, reduced_motion="reduce"), {}
    for name in PAGES:
        # By the menu, which is much quicker than loading the app again.
        for entry in way_to(name):
            if width < 700:
                settle(page).get_by_test_id("stExpandSidebarButton").click()
            settle(page).get_by_test_id("stSidebarNavLink").filter(has_text=entry).first.dispatch_event("click")
        expect(page.locator(f"{MAIN} h1")).to_have_text(Text("en", name)("title"))
        found[name] = faults(settle(page))
        if width < 700:
            check_first_screen(page, name)
        if name in NUMBERED:
            tap(page, "Just show me")
        for tab in page.get_by_role("tab").all()[1:tabs]:
            tab.click()
            # What surrounds the tabs was checked with the first.
            found[name] += faults(settle(page), f"{MAIN} [role=tabpanel]")
    assert {name: set(each) for name, each in found.items() if each} == {}
