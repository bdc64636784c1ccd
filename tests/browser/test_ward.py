"""The third part in a browser: a link that has moved, a curve that follows its slider, and the printed card."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from lib.charts import appraise
from lib.course.appraisal import EVERY_ITEM, KINDS, TIME_TO_EVENT
from lib.measures import abstract
from lib.measures.decisions import Clinic
from lib.text import LANGUAGES, Text
from tests.browser.driving import CHART, MAIN, choose, reload, settle, sheets, tap

FIGURES = {"patients": "2516", "events": "367", "sensitivity": "87.7", "specificity": "85.1", "accuracy": "86.4"}


def test_the_link_to_women_and_men_opens_them_and_back_leaves(browse, server):
    page = browse(f"{server.url}/glossary")
    page.goto(f"{server.url}/validation?tab=enough&place=hungarian&lang=en")
    expect(page).to_have_url(re.compile("/fairness.*place=hungarian"))
    expect(reload(settle(page)).locator(MAIN)).to_contain_text("6/12")
    # Streamlit's own move leaves two or three steps behind it.
    for _ in range(4):
        if "/glossary" not in page.url:
            page.go_back()
            page.wait_for_timeout(500)
            settle(page)
    expect(page).to_have_url(re.compile("/glossary"))


def test_each_of_two_charts_follows_its_own_slider(browse, server):
    page = browse(f"{server.url}/survival?guess=skip")
    lines, curve = page.locator(CHART).all()
    page.locator('[class*="st-key-step__"] input').press("ArrowRight")
    expect(curve).to_contain_text("8 still followed")
    expect(settle(page).locator(MAIN)).to_contain_text("The curve stays at 90%")
    page.locator('[class*="st-key-horizon__"] input').press("ArrowLeft")
    expect(lines).to_contain_text("Risk by year 4: 54%")
    expect(curve).to_contain_text("8 still followed")


@pytest.mark.long
def test_the_kind_of_study_outlasts_a_reload_with_no_link(browse, server):
    page = tap(browse(f"{server.url}/appraise"), "Imaging")
    page.locator(".st-key-items").get_by_text("No", exact=True).nth(1).click()
    expect(page).to_have_url(re.compile("reference=no"))
    settle(page).goto(f"{server.url}/appraise")
    expect(settle(page).locator(MAIN)).to_contain_text("Was the reference standard reliable")
    expect(page.locator(".st-key-items input:checked")).to_have_count(1)


def test_the_card_prints_on_one_page_with_every_answer_a_no(chromium):
    page, too_long = chromium.new_page(), []
    for language, kind, paper in product(LANGUAGES, KINDS, ("A4", "Letter")):
        read = abstract.read(FIGURES | {"auc": "0.93", "c_index": "0.72"}, kind == TIME_TO_EVENT)
        title = "A machine learning model to predict outcomes after surgery " * 3
        page.set_content(
            appraise.card(
                Text(language, "appraise"), title, dict.fromkeys(EVERY_ITEM, "no"), Clinic(read.scores, 0.1), read, kind
            )
        )
        too_long += [(language, kind, paper)] * (sheets(page, paper) > 1)
    page.close()
    assert too_long == []


def test_the_quiz_changes_part_and_back_returns_to_the_ticks(browse, server):
    page = browse(f"{server.url}/quiz?tab=papers_after", width=390, has_touch=True)
    page.get_by_role("radiogroup").first.locator("label").first.tap()
    choose(settle(page), "Part of the course", "Part 3: From the paper to the ward")
    expect(tap(page, "After part 3")).to_have_url(re.compile("tab=ward_after"))
    expect(page.locator(MAIN)).to_contain_text("ran silently")
    for _ in range(2):
        page.go_back()
        settle(page)
    expect(page.get_by_role("tab", selected=True)).to_have_text("After part 2")
    expect(page.get_by_role("radio", checked=True)).to_have_count(1)
