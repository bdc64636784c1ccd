"""Reloads, long drops, second tabs and the Back button."""

import json
import re

import pytest
from playwright.sync_api import expect

from lib.course import questions
from lib.course.appraisal import LESSON_OF
from lib.text import Text
from tests.browser.driving import (
    FORGOTTEN_SECONDS,
    MAIN,
    NO_MORE_TIMERS,
    choose,
    download,
    go,
    reload,
    second_tab,
    settle,
    tap,
)
from tests.course.test_record import VERSION_1

TICKED = f"{MAIN} input[type=radio]:checked"
ANSWERED = ".st-key-items input[type=radio]:checked"
CAUSE = "This model relies on it to predict"


def lock_the_phone(page, relay):
    """Frozen and off the network until the server has forgotten it."""
    state, browser = page.get_by_test_id("stApp"), page.context.new_cdp_session(page)
    session = page.evaluate("treeRoundsTab.data.session")
    browser.send("Page.setWebLifecycleState", {"state": "frozen"})
    relay.drop()
    page.wait_for_timeout(1000 * FORGOTTEN_SECONDS + 500)
    relay.restore()
    browser.send("Page.setWebLifecycleState", {"state": "active"})
    page.wait_for_function("old => treeRoundsTab.data.session !== old", arg=session)
    expect(state).to_have_attribute("data-test-connection-state", "CONNECTED")
    return settle(page)


def test_a_paper_outlasts_a_reload_a_locked_phone_and_a_reset(browse, relay):
    page = browse(f"{relay.url}/appraise")
    title, sensitivity = (page.get_by_role("textbox", name=name) for name in ("The paper or", "Sensitivity"))
    # Neither is followed by Enter.
    title.fill("Sepsis <b>2031</b>")
    expect(reload(page).get_by_role("textbox", name="The paper or")).to_have_value("Sepsis <b>2031</b>")
    for group in page.locator(".st-key-items").get_by_role("radiogroup").all():
        group.get_by_text("No", exact=True).click()
    expect(page).to_have_url(re.compile("wording=no"))
    tap(page, "Check its numbers").get_by_role("textbox", name="Specificity").fill("81")
    sensitivity.fill("0.632")
    expect(lock_the_phone(page, relay).locator(MAIN)).to_contain_text("63.2%")
    expect(sensitivity).to_have_value("0.632")

    sensitivity.fill("0.777")
    card = download(page, "Download a one-page summary")
    assert ("Sepsis &lt;b&gt;2031" in card, "77.7%" in card, "63.2%" in card) == (True, True, False)
    assert not re.search("Sepsis|777", page.url)

    tap(tap(page, "The questions"), "Lesson: Overfitting").reload()
    tap(settle(page), "Seed 42").get_by_role("button", name="Reset the seed").click()
    expect(go(page, "Appraise a paper").locator(ANSWERED)).to_have_count(len(LESSON_OF))

    expect(tap(page, "New paper").locator(ANSWERED)).to_have_count(0)
    title.fill("A second")
    title.press("Enter")
    expect(choose(settle(page), "Your papers", "1. Sepsis <b>2031</b>").locator(ANSWERED)).to_have_count(len(LESSON_OF))
    # The other paper has no answers for the address to carry, and is not the last one changed.
    page.locator(".st-key-items").get_by_text("Yes").first.click()
    first = settle(page).url
    expect(choose(page, "Your papers", "2. A second")).not_to_have_url(first)
    reload(page)
    expect(title).to_have_value("A second")
    choose(page, "Your papers", "1. Sepsis <b>2031</b>")
    tap(page, "Delete").get_by_role("button", name="Delete this paper").click()
    expect(title).to_have_value("A second")
    assert not re.search("Sepsis|0.777", page.evaluate("localStorage['tree-rounds']"))


@pytest.mark.long
def test_ten_ticks_outlast_a_locked_phone_and_starting_again_holds_in_a_second_tab(browse, relay):
    page = browse(f"{relay.url}/quiz", width=390)
    for group in page.locator(MAIN).get_by_role("radiogroup").all():
        group.locator("label").first.click()
    expect(lock_the_phone(page, relay).locator(TICKED)).to_have_count(10)
    expect(tap(page, "Show my results").get_by_text("You scored 3/10")).to_be_in_viewport()

    other = second_tab(page, f"{relay.url}/importance", asleep=True)
    tap(page, "Start again").get_by_role("button", name="Erase all").click()
    expect(page.get_by_role("radio")).to_have_count(30)
    expect(tap(other, CAUSE).locator(MAIN)).to_contain_text("Right.")
    expect(reload(page).get_by_role("radio")).to_have_count(30)
    expect(page.locator(TICKED)).to_have_count(0)
    record = page.evaluate("localStorage['tree-rounds']")
    assert ("before_" in record, "answer-cause" in record) == (False, True)


def test_a_reload_shows_every_tap_and_the_recap_is_of_the_answer_that_counts(browse, server):
    page, words = browse(f"{server.url}/leakage?tab=judge"), Text("en", "questions")
    right = questions.QUESTIONS["predict_leakage"].right
    wrong, right = (words(f"predict_leakage.option{option}") for option in (right % 3 + 1, right))
    for group in page.get_by_role("tabpanel").get_by_role("radiogroup").all():
        group.get_by_text("Leaky").click()
    page.locator(MAIN).get_by_text(wrong, exact=True).first.click()
    page.evaluate(NO_MORE_TIMERS)
    page.locator(MAIN).get_by_text(right, exact=True).first.click()
    page.reload()
    expect(page.locator(TICKED)).to_have_count(6)
    expect(page.get_by_role("radio", name=right, exact=True)).to_be_checked()
    expect(page.locator(MAIN)).to_contain_text(words("first_counts", option=wrong))
    expect(browse(page.url).locator(TICKED)).to_have_count(0)


def test_a_returning_readers_controls_show_the_links_settings(browse, server):
    """Their record sets off a second run before the browser has drawn the first."""
    page = tap(browse(f"{server.url}/importance"), CAUSE)
    page.goto(f"{server.url}/overfitting?tab=boundary&depth=8&shown=test&lang=zh-TW")
    expect(settle(page).get_by_role("slider")).to_have_value("8")
    expect(page.get_by_role("radio", name=Text("zh-TW", "overfitting")("shown.test"), exact=True)).to_be_checked()
    expect(page.get_by_role("combobox", name="語言")).to_have_value("繁體中文")


def test_back_takes_one_step_to_an_address_that_reproduces_the_page(browse, server):
    page = browse(f"{server.url}/workshop?tab=plan&minutes=30")
    page.get_by_role("link", name="Overfitting").last.click()
    expect(page).to_have_url(f"{server.url}/overfitting?depth=10")
    settle(page).go_back()
    expect(page).to_have_url(f"{server.url}/workshop?tab=plan&minutes=30")

    tap(go(page, "Part 1"), "Seed 42").get_by_role("spinbutton").fill("7")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{server.url}/tree?seed=7")
    page.keyboard.press("Escape")
    go(go(choose(page, "Language", "简体中文"), "2. "), "3. ").go_back()
    expect(page).to_have_url(f"{server.url}/splits?seed=7&lang=zh-CN")
    for query in ("seed=7&lang=zh-CN", "seed=7&lang=zh-CN", "lang=zh-CN"):
        settle(page).go_back()
        expect(page).to_have_url(f"{server.url}/tree?{query}")
    expect(tap(page, Text("zh-CN", "tree")("tab.follow")).locator(".st-key-split")).to_contain_text("42")


@pytest.mark.parametrize(
    "act",
    [
        lambda page: page.get_by_role("radiogroup").last.locator("label").first.click(),
        lambda page: page.get_by_role("slider").press("ArrowRight"),
        lambda page: page.get_by_role("link", name="2. How it picks").click(),
    ],
    ids=["answer", "slider", "menu"],
)
def test_back_is_not_undone_by_a_late_answer_for_the_page_just_left(browse, relay, act):
    page = browse(f"{relay.url}/tree?depth=2")
    page.wait_for_function("window.treeRoundsTab")
    expect(go(page, "3. ")).to_have_url(f"{relay.url}/overfitting")
    steps = page.evaluate("history.length")
    with relay.lagging():
        act(page)
        # Time for the server to answer each, so that both answers are on their way.
        page.wait_for_timeout(1500)
        page.go_back()
        page.wait_for_timeout(500)
    expect(page.locator("h1")).to_contain_text("Ask a tree")
    expect(settle(page)).to_have_url(f"{relay.url}/tree?depth=2")
    assert page.evaluate("history.length") == steps
    page.go_forward()
    expect(page.locator("h1")).to_contain_text("a bigger tree")


def test_a_tab_keeps_the_last_tabs_setting_and_outlasts_back_a_reload_and_the_code_opening(browse, server):
    page, words = browse(f"{server.url}/overfitting?guess=skip"), Text("en", "overfitting")
    shown = page.get_by_role("tab", selected=True)
    page.get_by_role("slider").press("ArrowRight")
    expect(page).to_have_url(re.compile("depth=4"))
    expect(tap(settle(page), words("tab.boundary")).get_by_role("slider")).to_have_value("4")
    expect(tap(page, words("tab.brakes"))).to_have_url(re.compile("tab=brakes"))
    page.go_back()
    expect(shown).to_have_text(words("tab.boundary"))
    expect(tap(settle(page), words("code_title")).locator("pre")).to_contain_text("DEPTH = 4")
    expect(tap(page, words("tab.brakes")).locator("pre")).to_contain_text("BRAKE =")
    reload(page)
    expect(shown).to_have_text(words("tab.brakes"))


def test_a_version_1_record_opens_whole_and_a_newer_one_is_left_alone(browse, server):
    page = browse(f"{server.url}/importance")
    page.goto(f"{server.url}/_stcore/health")
    page.evaluate("record => localStorage['tree-rounds'] = record", VERSION_1)
    page.goto(f"{server.url}/importance")
    expect(page.get_by_role("radio", name=CAUSE)).to_be_checked()
    page.wait_for_function("JSON.parse(localStorage['tree-rounds']).version === 2")
    entries = json.loads(page.evaluate("localStorage['tree-rounds']"))["entries"]
    kept = {
        name: entries[name][0] for name in ("learner", "host", "s0-room-CDF347", "s0-chosen-cause", "s0-answer-cause")
    }
    assert list(kept.values()) == ["abc", "k-1", 1, 3, 1]

    page.evaluate("localStorage['tree-rounds'] = '{\"version\": 3}'")
    expect(tap(page, "Correcting it would lower a patient's risk").locator(MAIN)).to_contain_text("Not quite.")
    assert page.evaluate("localStorage['tree-rounds']") == '{"version": 3}'


def test_with_storage_blocked_in_a_frame_answers_outlast_a_drop_and_the_page_says_what_will_not(browse, relay):
    page = browse(f"{relay.url}/home")
    page.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('no', 'SecurityError') }})"
    )
    page.goto(f"{relay.url}/_stcore/health")
    page.set_content(f'<iframe src="{relay.url}/appraise" width="1200" height="780"></iframe>')
    frame = settle(page.frames[1])
    expect(frame.locator(MAIN)).to_contain_text("not letting the app save anything")
    frame.get_by_role("textbox").fill("In a frame")
    frame.locator(".st-key-items").get_by_text("Yes").first.click()
    session = settle(frame).evaluate("treeRoundsTab.data.session")
    relay.drop()
    page.wait_for_timeout(1000 * FORGOTTEN_SECONDS + 500)
    relay.restore()
    frame.wait_for_function("old => treeRoundsTab.data.session !== old", arg=session)
    expect(settle(frame).locator(ANSWERED)).to_have_count(1)
    expect(frame.get_by_role("textbox")).to_have_value("In a frame")
