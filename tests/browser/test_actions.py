"""A button acts on what the person saw: by touch, too fast, and on a slow connection."""

import re
import secrets
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.visitor import visitor
from lib.course import plans
from tests.audit.wards import as_bytes, ward
from tests.browser.driving import MAIN, choose, download, reload, second_tab, settle, tap
from tests.support import awaited, eventually

LOCK = "Lock in my rule and reveal the test patients"
# The bridge starts only when the test says so, as if its script were the last to arrive.
LATE_BRIDGE = """window.Blob = class extends Blob {
    constructor(parts, options) {
        const wait = 'await new Promise(go => (window.startBridge = go));';
        super(String(parts).includes('tree-rounds-place') ? [wait, ...parts] : parts, options);
    }
}"""


@pytest.fixture
def phone(browse, relay):
    """A touch screen, whose every answer from the server takes a while once the page is open."""

    def open_page(path):
        page = browse(f"{relay.url}/{path}", width=390, has_touch=True)
        relay.delay = 0.05
        return page

    return open_page


def touch(page, label):
    page.get_by_role("button", name=label).first.tap()


def touch_for_file(page, label):
    with page.expect_download() as started:
        touch(page, label)
    return started.value.suggested_filename, Path(started.value.path()).read_text(encoding="utf-8")


def test_a_question_is_added_and_edited_with_the_cursor_still_in_its_box(phone, rooms):
    key = rooms.open(secrets.token_hex(4))
    page = tap(phone(f"workshop?tab=lead#host={key}"), "Your own questions")
    page.get_by_role("textbox", name="Question").fill("Would you?")
    page.get_by_role("textbox", name="Options").press_sequentially("Yes\nNo\nMaybe")
    touch(page, "Add to the plan")
    expect(page.locator(".tr-own")).to_contain_text("A. YesB. NoC. Maybe")
    touch(settle(page), "Edit")
    expect(page.get_by_role("textbox", name="Options")).to_have_value("Yes\nNo\nMaybe")
    page.get_by_role("textbox", name="Question").fill("Would you now?")
    touch(page, "Save the changes")
    expect(page.locator(".tr-own")).to_contain_text("Would you now?")
    assert rooms.read(key).showing.plan.questions == (
        plans.own_question("Would you now?", ["Yes", "No", "Maybe"], after="gather"),
    )


@pytest.mark.parametrize("early", ["before the script", "before the server's answer"])
def test_a_returning_phone_that_joins_at_once_is_in_the_room_once(browse, relay, rooms, early):
    last, key = (rooms.open(secrets.token_hex(4)) for _ in range(2))
    page = tap(browse(f"{relay.url}/workshop?room={rooms.read(last).code}", width=390, has_touch=True), "Join")
    expect(page.locator(MAIN)).to_contain_text("You are in room")
    page.goto(f"{relay.url}/importance")
    tap(settle(page), "This model relies on it to predict")
    assert eventually(lambda: rooms.read(last).participants[0].answers)
    rooms.close(last)

    page.add_init_script(LATE_BRIDGE)
    page.goto(f"{relay.url}/workshop?room={rooms.read(key).code}")
    settle(page).wait_for_function("Boolean(window.startBridge)")
    if early == "before the script":
        touch(page, "Join")
        settle(page).evaluate("startBridge()")
    else:
        with relay.lagging():
            page.evaluate("startBridge()")
            page.wait_for_function("window.treeRoundsTab")
            touch(page, "Join")
    expect(page.locator(MAIN)).to_contain_text(f"You are in room {rooms.read(key).code}")
    expect(page.locator(MAIN)).not_to_contain_text("closed or expired")
    expect(second_tab(page, page.url).locator(MAIN)).to_contain_text("You are in room")
    assert [person.answers for person in rooms.read(key).participants] == [{}]


def test_a_typed_code_joins_by_touch_and_by_enter(phone, rooms):
    key = rooms.open(secrets.token_hex(4))
    for submit in (lambda page: touch(page, "Join"), lambda page: page.keyboard.press("Enter")):
        page = phone("workshop")
        page.get_by_role("textbox").press_sequentially(rooms.read(key).code)
        submit(page)
        expect(page.locator(MAIN)).to_contain_text("You are in room")
    assert len(rooms.read(key).participants) == 2


def test_a_download_is_of_the_seed_just_typed_even_on_ios_16(phone):
    page = phone("data?tab=download")
    page.add_init_script("delete Element.prototype.checkVisibility")
    assert not reload(page).evaluate("'checkVisibility' in document.body")
    for seed in ("7", "8"):
        page.get_by_role("spinbutton").fill(seed)
        with page.expect_download() as started:
            page.get_by_test_id("stDownloadButton").get_by_role("button").nth(6).tap()
        assert started.value.suggested_filename == f"heart_disease_seed_{seed}.csv"


def test_a_paper_keeps_its_own_form_and_prevalence_and_names_its_card(phone):
    page = phone("appraise")
    page.get_by_role("textbox").fill("Sepsis: 敗血症 2031")
    assert touch_for_file(page, "Download a one-page")[0] == "appraisal-Sepsis-敗血症-2031.html"
    tap(tap(page, "Check its numbers"), "A 2×2 table")
    expect(page.get_by_role("spinbutton")).to_have_count(4)
    page.get_by_role("slider").press("ArrowRight")
    expect(page).to_have_url(re.compile("prevalence=11"))
    for box, count in zip(page.get_by_role("spinbutton").all(), ("32", "10", "5", "43"), strict=True):
        box.fill(count)
    touch(page, "New paper")
    expect(page.get_by_role("radio", name="An abstract's figures")).to_be_checked()

    page.goto(page.url.partition("?")[0])
    expect(settle(page).get_by_role("textbox")).to_have_value("Sepsis: 敗血症 2031")
    card = touch_for_file(page, "Download a one-page")[1]
    assert ("32/42" in card, "If 11% have the outcome" in card) == (True, True)
    tap(page, "Check its numbers").get_by_role("button", name="Clear value").first.tap()
    expect(page.locator(MAIN)).to_contain_text("Fill in all four boxes")
    expect(reload(page).get_by_role("spinbutton").first).to_have_value("")


def test_a_double_tap_locks_a_rule_and_back_brings_a_warning(browse, server):
    page = browse(f"{server.url}/tree?tab=beat", width=390, has_touch=True)
    # The second tap comes as soon as the first has put "Unlock" under the finger.
    page.get_by_role("button", name=LOCK).evaluate("""async lock => {
        const tap = (button, detail) => {
            const event = new MouseEvent('click', {bubbles: true, cancelable: true, detail});
            button.dispatchEvent(Object.defineProperty(event, 'timeStamp', {value: 200 * detail}));
        };
        const unlock = () => [...document.querySelectorAll('button')].find(each => each.innerText === 'Unlock my rule');
        tap(lock, 1);
        while (!unlock()) await new Promise(requestAnimationFrame);
        tap(unlock(), 2);
    }""")
    expect(settle(page).get_by_role("button", name="Unlock my rule")).to_be_visible()
    expect(page.locator(MAIN)).not_to_contain_text("already seen")
    page.goto(f"{server.url}/tree?tab=beat&seed=3")
    touch(settle(page), LOCK)
    expect(page).to_have_url(re.compile("reveal=1"))
    settle(page).go_back()
    expect(page.locator(MAIN)).to_contain_text("You have already seen these test patients")
    expect(tap(settle(page), LOCK).locator(MAIN)).to_contain_text("You have already seen these test patients")


def test_a_download_outlasts_other_visitors_runs(browse, server, rooms):
    async def others():
        async with visitor(server.port) as person:
            for _ in range(3):
                await person.open("glossary")

    page = browse(f"{server.url}/workshop?tab=lead#host={rooms.open(secrets.token_hex(4))}")
    # The file is made, and the browser is slow to come for it.
    page.evaluate("""() => {
        const click = HTMLAnchorElement.prototype.click;
        HTMLAnchorElement.prototype.click = function () { window.fetchFile = () => click.call(this); };
    }""")
    page.get_by_role("button", name="Download for Excel").click()
    page.wait_for_function("Boolean(window.fetchFile)")
    awaited(others())
    with page.expect_download() as started:
        page.evaluate("fetchFile()")
    assert Path(started.value.path()).read_bytes().startswith(b"\xef\xbb\xbfparticipant,")


def test_a_projector_keeps_its_room_whatever_a_second_tab_leads(browse, server, rooms):
    host = tap(browse(f"{server.url}/workshop?tab=lead"), "Open a room")
    old, old_key = host.locator(".tr-room-code").inner_text(), host.evaluate("treeRoundsTab.record.get('host')")
    rooms.direct(old_key, lambda showing: showing.moved(0))
    expect(tap(host, "Open a new room").locator(".tr-room-code")).not_to_have_text(old)
    new, key = host.locator(".tr-room-code").inner_text(), host.evaluate("treeRoundsTab.record.get('host')")
    tap(host, "Present on this screen")
    other = tap(second_tab(host, f"{server.url}/workshop?tab=lead"), f"Switch to room {old}")
    expect(other.locator(".tr-room-code")).to_have_text(old)
    assert download(other, "Download the results").startswith("participant,")
    for presses, page in enumerate((settle, reload), start=1):
        expect(page(host).locator(".st-key-projector")).to_contain_text(new)
        host.keyboard.press("PageDown")
        assert eventually(lambda presses=presses: rooms.read(key).showing.index == presses, 20)
    assert (rooms.read(old_key).showing.index, rooms.read(old_key).closed) == (0, False)


def test_the_next_abstract_comes_into_view(phone):
    page = tap(phone("paper?tab=referee"), "Send my report")
    touch(settle(page), "Next abstract")
    expect(page).to_have_url(re.compile("case=2"))
    expect(settle(page).get_by_role("radio", name="2", exact=True).locator("xpath=ancestor::label")).to_be_in_viewport()


def test_going_on_where_you_were_keeps_the_tab_and_the_seed(browse, server):
    page = browse(f"{server.url}/tree?seed=7", width=390)
    expect(tap(page, "Write your own rule")).to_have_url(re.compile("tab=beat"))
    page.goto(server.url)
    page.get_by_role("link", name="Continue:").click()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Write your own rule")
    expect(page.locator(".st-key-split")).to_contain_text("Seed 7")


def test_taps_that_have_to_wait_are_all_carried_out_in_order(browse, relay, rooms):
    key = rooms.open(secrets.token_hex(4))
    page = tap(browse(f"{relay.url}/workshop?tab=lead#host={key}"), "Your own questions")
    with relay.lagging():
        page.get_by_role("textbox", name="Question").fill("Would you?")
        page.get_by_role("textbox", name="Options").fill("Yes\nNo")
        for label in ("Add to the plan", "Add to the plan", "Present on this screen"):
            page.get_by_role("button", name=label).dispatch_event("click")
        expect(page.locator(".tr-unsent")).to_contain_text("has not reached the server yet")
    expect(page.locator(".st-key-projector")).to_contain_text("Joined: 0")
    assert [each.ask for each in rooms.read(key).showing.plan.questions] == ["Would you?"]


def test_a_double_click_opens_one_room_and_another_tabs_link_does_not_replace_it(browse, relay, rooms):
    page = tap(browse(f"{relay.url}/workshop?tab=lead"), "Open a room")
    first = page.locator(".tr-room-code").inner_text()
    page.get_by_role("button", name="Open a new room").dblclick(delay=100)
    expect(page.locator(".tr-room-code")).not_to_have_text(first)
    expect(settle(page).get_by_role("button", name="Switch to room")).to_have_count(1)
    code, other = page.locator(".tr-room-code").inner_text(), rooms.open(secrets.token_hex(4))
    page.evaluate("key => treeRoundsTab.record.update(() => treeRoundsTab.record.put('offered', key))", other)
    expect(tap(page, "Show one question at a time").locator(".tr-room-code")).to_have_text(code)
    assert download(page, "Download the results") and page.locator(".tr-room-code").inner_text() == code


def test_a_new_papers_settings_do_not_reach_the_last_paper_on_a_reload(browse, server):
    page = browse(f"{server.url}/appraise?tab=numbers")
    page.get_by_role("textbox", name="Sensitivity").fill("80")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("paper="))
    expect(tap(tap(settle(page), "New paper"), "A 2×2 table")).to_have_url(re.compile("form=counts"))
    expect(reload(page).get_by_role("spinbutton")).to_have_count(4)
    page.goto(f"{server.url}/appraise?tab=numbers")
    expect(page.get_by_role("textbox", name="Sensitivity")).to_have_value("80")


def test_a_referees_ticks_stay_as_sent_after_back(browse, server):
    page = browse(f"{server.url}/paper?tab=referee", width=390)
    tap(tap(page, "SMOTE before the split"), "Send my report")
    expect(page.locator(MAIN)).to_contain_text("right about 5 of the 6")
    page.go_back()
    for again in (page, second_tab(page, f"{server.url}/paper?tab=referee&handicap1=1")):
        expect(settle(again).locator(MAIN)).to_contain_text("right about 5 of the 6")
        expect(again.get_by_role("button", name="Send my report")).to_have_count(0)


def test_the_audit_and_its_report_use_the_threshold_just_typed(phone):
    page = phone("own_data")
    page.locator("input[type=file]").set_input_files(
        {"name": "w.csv", "mimeType": "text/csv", "buffer": as_bytes(ward())}
    )
    threshold = choose(page, "Which column is the outcome?", "died").get_by_role("spinbutton", name="The risk above")
    threshold.fill("23")
    touch(page, "Run the audit")
    expect(page.locator(".tr-verdict")).to_contain_text("threshold of 23%", timeout=90_000)
    settle(page)
    threshold.fill("31")
    assert "threshold of 31%" in touch_for_file(page, "Download the report")[1]


def test_the_seed_is_reset_though_another_was_being_typed(phone):
    page = tap(phone("tree?seed=5"), "Seed 5")
    page.get_by_role("spinbutton").fill("7")
    touch(page, "Reset the seed")
    expect(page.locator(".st-key-split")).to_contain_text("Seed 42")
    expect(settle(page).locator(".st-key-split")).to_contain_text("Seed 42")
