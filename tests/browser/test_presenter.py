import re
import secrets
from dataclasses import replace
from itertools import product

import pytest
from playwright.sync_api import expect

from lib.charts import room_papers, workshop
from lib.course import plans, questions, runsheets
from lib.course.plans import Plan
from lib.rooms.results import Participant, Room
from lib.rooms.showing import Showing
from lib.rooms.store import Store
from lib.text import LANGUAGES, Text
from tests.browser.driving import (
    MAIN,
    NO_MORE_TIMERS,
    choose,
    download,
    reload,
    scanned,
    second_tab,
    serious_faults,
    settle,
    sheets,
    tap,
)
from tests.server.pushing import Checkout
from tests.support import eventually

PHONE, SLIDE = ".tr-phone", ".st-key-projector"
# Every piece of text on the slide that is off the screen, cut off, under the buttons, or too small for the back row.
MISFITS = """() => {
    const buttons = document.querySelector('.st-key-steering').getBoundingClientRect(), found = [];
    const slide = document.querySelector('.st-key-projector'), body = slide.querySelector('.tr-slide-body');
    const scale = slide.getBoundingClientRect().width / slide.offsetWidth + 1e-6;
    const story = slide.querySelector('.st-key-story [data-testid=stBidiComponentIsolated]')?.shadowRoot;
    for (const each of [slide, story ?? []].flat().flatMap(root => [...root.querySelectorAll(':not(style)')])) {
        const words = [...each.childNodes].filter(node => node.nodeType === 3).map(node => node.data).join('').trim();
        if (!words || !each.checkVisibility({opacityProperty: true}) || each.closest('.story svg')) continue;
        const box = each.getBoundingClientRect();
        const size = parseFloat(getComputedStyle(each).fontSize) * scale;
        const hidden = box.right > buttons.left && box.bottom > buttons.top;
        if (box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth || hidden || size < 18) {
            found.push(`${words.slice(0, 30)} at ${Math.round(box.right)}, ${Math.round(box.bottom)}: ${size}px`);
        }
    }
    return body && body.scrollHeight > body.clientHeight ? [...found, 'cut off'] : found;
}"""

# Streamlit loads each component's script from a Blob, in no fixed order.
SLOW_BRIDGE = """window.Blob = class extends Blob {
    constructor(parts, options) {
        const slow = String(parts).includes('tree-rounds-place');
        window.bridgeWasSlowed ||= slow;
        super(slow ? ['await new Promise(go => setTimeout(go, 1000));', ...parts] : parts, options);
    }
}"""
# Each tap is followed by a signal from the room before any timer has run, as on a busy phone.
TAP_AS_NEWS_ARRIVES = """() => {
    const screen = document.querySelector('.tr-live'), signal = document.createElement('span');
    document.body.prepend(Object.assign(signal, {className: 'tr-signal'}));
    for (const option of screen.querySelectorAll('label:nth-of-type(2)')) {
        option.click();
        signal.textContent = JSON.stringify({html: screen.html, page: screen.page, at: screen.at + 1e-6});
        screen.listen();
    }
    signal.remove();
}"""


def longest_question(number, character="W"):
    options = [f"{letter}{character * (plans.MAX_OPTION - 1)}" for letter in "abcde"]
    return plans.own_question(f"{number}{character * (plans.MAX_ASK - 1)}", options, 2, "gather")


def test_a_lesson_with_one_button_two_devices_and_phones_that_follow(browse, server, rooms):
    host = tap(browse(f"{server.url}/workshop?tab=lead"), "Open a room")
    ask = "<img src=x onerror=alert(1)> **Which?**"
    tap(host, "Your own questions").get_by_role("textbox", name="Question").fill(ask)
    host.get_by_role("textbox", name="Options").fill("=1+1\n\n[b](http://127.0.0.1:9)")
    # A draft outlasts a reload too.
    tap(tap(tap(reload(host), "Your own questions"), "B"), "Add to the plan")
    expect(host.locator(".tr-own")).to_contain_text(f"{ask}A. =1+1✓ B. [b](http://127.0.0.1:9)")
    expect(host.get_by_role("textbox", name="Question")).to_have_value("")
    private = scanned(tap(host, "Facilitator's link"), '[data-testid="stPopoverBody"] .tr-qr')
    host.keyboard.press("Escape")
    expect(tap(host, "Present on this screen").locator(SLIDE)).to_contain_text("Joined: 0")
    invitation = scanned(host)
    assert re.fullmatch(rf"{server.url}/workshop\?room=\w{{6}}&openExternalBrowser=1", invitation)
    code = re.search(r"room=(\w+)", invitation)[1]

    remote = tap(browse(private, width=390), "Notes and clock on this screen")
    assert "host" not in remote.url
    words = Text("zh-TW", "workshop")
    phone = tap(browse(invitation, width=390, locale="zh-TW"), words("seat.join"))
    expect(host.locator(SLIDE)).to_contain_text("Joined: 1")
    expect(remote.get_by_role("timer")).to_have_text(re.compile(r"^\d:\d\d$"))

    tap(remote, "Next")
    expect(host.locator(SLIDE)).to_contain_text(ask)
    phone.locator(PHONE).get_by_text("B. [b]").click()
    expect(host.locator(SLIDE)).to_contain_text("Answered: 1 of 1")
    expect(phone.get_by_role("radio").first).to_be_disabled()
    assert serious_faults(phone) + serious_faults(remote) + serious_faults(host) == []
    host.keyboard.press("PageDown")
    expect(host.locator(".tr-votes .tr-bar")).to_have_count(2)
    expect(host.locator(SLIDE)).not_to_contain_text("✓")
    host.keyboard.press("ArrowRight")
    expect(phone.locator(PHONE)).to_contain_text(words("yours.right", option="B. [b](http://127.0.0.1:9)"))
    expect(phone.locator(f"{MAIN} img")).to_have_count(0)

    tap(remote, "Next")
    expect(phone.locator("fieldset")).to_have_count(10)
    for group in phone.locator("fieldset").all():
        expect(phone.get_by_role("button", name=words("phone.hand_in"))).to_be_disabled()
        group.locator("label").first.click()
    tap(reload(phone), words("phone.hand_in"))
    expect(host.locator(SLIDE)).to_contain_text("Handed in: 1 of 1")

    # They wander off, the room moves on, and they come back to it.
    expect(tap(phone, words("seat.wander")).locator(PHONE)).to_have_count(0)
    tap(remote, "Next")
    expect(remote.locator(MAIN)).to_contain_text("the tree finds 26/42 cases")
    tap(phone, words("to_room", code=code))
    expect(phone.locator(PHONE)).to_contain_text(words.of("questions")("predict_tree.ask"))

    tap(remote, "More").get_by_role("button", name="Skip to the next step").click()
    expect(host.locator(f"{SLIDE} h2")).to_have_text("Find the best cut")
    remote.keyboard.press("Escape")
    for _ in range(6):
        tap(remote, "Next")
    expect(host.locator(f"{SLIDE} h2")).to_have_text("Overfitting")
    # By where it is drawn, since the slide is zoomed.
    expect(host.locator(SLIDE)).to_contain_text("32 leaves")
    thumb = host.get_by_test_id("stSliderThumbValue").evaluate("e => e.parentElement.getBoundingClientRect().toJSON()")
    host.mouse.move(thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2)
    host.mouse.down()
    host.mouse.move(700, thumb["y"], steps=4)
    host.mouse.up()
    expect(host).to_have_url(re.compile("depth=1$"))
    settle(host).keyboard.press("ArrowRight")
    expect(host.locator(f"{SLIDE} .tr-why")).to_be_visible()
    choose(tap(remote, "More"), "Jump to", "15. The end")
    sent = []
    phone.context.on("request", lambda request: sent.append(request.url))
    phone.get_by_role("textbox").fill("<i>林醫師</i>")
    record = download(phone, words("attendance.save"))
    assert all(part in record for part in ("&lt;i&gt;林醫師", code, words("attendance.limits"), "年"))
    assert [words(f"{step}.title") in record for step in ("deep", "flowchart", "leak")] == [True, False, False]
    expect(phone.locator(".tr-attended")).to_contain_text("<i>林醫師</i>")
    assert "林醫師" not in phone.evaluate("localStorage['tree-rounds'] + JSON.stringify(treeRoundsTab.told)") + str(
        sent
    )

    # The record can still be made when the room has closed.
    rooms.close(private.partition("#host=")[2])
    expect(phone.locator(MAIN)).to_contain_text(words("trouble.ended"))
    assert all(part in download(phone, words("attendance.save")) for part in ("林醫師", words("deep.title")))


def test_presses_on_a_lagging_connection_each_move_the_room_one_slide(browse, server, relay, rooms):
    key = rooms.open(secrets.token_hex(4))
    rooms.direct(key, lambda showing: showing.jumped("cut").moved(-1))
    start = rooms.read(key).showing.index
    remote = browse(f"{relay.url}/workshop?tab=lead&view=remote#host={key}", width=390)
    # The list of steps reports its value once it has been seen.
    tap(remote, "More").keyboard.press("Escape")
    with relay.lagging():
        for presses in (1, 2):
            remote.get_by_role("button", name="Next", exact=True).click()
            assert eventually(lambda expected=start + presses: rooms.read(key).showing.index == expected, 20)
            server.wait_until_idle(0.5)
    assert rooms.read(key).showing.index == start + 2


def phone_at_the_quiz(browse, server, rooms):
    key = rooms.open(secrets.token_hex(4))
    rooms.direct(key, lambda showing: replace(showing, at=next(s.key for s in showing.slides if s.kind == "quiz")))
    phone = tap(browse(f"{server.url}/workshop?room={rooms.read(key).code}", width=390), "Join")
    expect(phone.locator("fieldset")).to_have_count(10)
    return phone


def test_a_phone_keeps_a_tap_made_as_its_screen_is_redrawn(browse, server, rooms):
    phone = phone_at_the_quiz(browse, server, rooms)
    phone.evaluate(TAP_AS_NEWS_ARRIVES)
    expect(settle(phone).locator(f"{PHONE} label:nth-of-type(2) :checked")).to_have_count(10)
    expect(tap(phone, "Hand in").locator("fieldset")).to_have_count(0)


def test_a_phone_shows_a_tap_made_as_it_reloads_whichever_script_starts_first(browse, server, rooms):
    phone = phone_at_the_quiz(browse, server, rooms)
    phone.add_init_script(SLOW_BRIDGE)
    phone.evaluate(NO_MORE_TIMERS)
    for group in phone.locator("fieldset").all():
        group.locator("label").first.click()
    expect(reload(phone).locator(f"{PHONE} :checked")).to_have_count(10)
    expect(phone.locator(f"{PHONE} button")).to_be_enabled()
    assert phone.evaluate("bridgeWasSlowed")


@pytest.mark.long
def test_every_slide_fits_1280_by_720_and_can_be_read(browse, server, rooms):
    key = rooms.open(secrets.token_hex(4))
    code = rooms.read(key).code
    for person in (1, 2, 3):
        answers = {each.name: 1 + person * len(each.name) % 3 for each in questions.select(*questions.EVERY_FORM)}
        rooms.answer(rooms.join(code, str(person)), str(person), answers)
    rooms.direct(key, lambda showing: showing.moved(0))
    page = browse(f"{server.url}/workshop?tab=lead&view=projector#host={key}")
    page.set_viewport_size({"width": 1280, "height": 720})
    misfits, shown = {}, set()
    with_questions = Plan("90", questions=(longest_question(1), longest_question(2, "醫")))
    for plan in (with_questions, *map(Plan, ("club", "committee", "story"))):
        for part in Showing(plan).parts:
            # A reveal holds all that its question and tally do, and a scene's frames share their layout.
            fullest = (
                part.slides[-1:]
                if part.slides[0].scene
                else (each for each in part.slides if each.kind not in ("ask", "tally"))
            )
            for slide in set(fullest) - shown:
                shown.add(slide)
                rooms.direct(key, lambda showing, plan=plan, slide=slide: replace(showing, plan=plan, at=slide.key))
                page.wait_for_function(
                    "key => document.querySelector('.tr-live')?.page.startsWith(key + ' ')", arg=slide.key
                )
                if slide.kind in ("figure", "spread", "scene"):
                    expect(settle(page).locator(f"{SLIDE} :is(svg.marks, .tr-flow), .story.led")).to_have_count(1)
                misfits[slide.key] = page.evaluate(MISFITS)
                assert "**" not in page.locator(SLIDE).inner_text(), slide.key
    assert {name: found for name, found in misfits.items() if found} == {}
    assert len(misfits) > 50


def test_the_fullest_report_and_a_record_of_attendance_each_print_on_one_page(chromium):
    plan = Plan("90", questions=tuple(longest_question(number, "醫") for number in range(plans.MAX_QUESTIONS)))
    longest = sorted(questions.select("judge"), key=lambda each: each.name)
    answers = {each.name: each.right for each in questions.select(*questions.EVERY_FORM)} | dict.fromkeys(plan.own, 1)
    answers |= {each.name: each.right % 2 + 1 for each in longest}
    other = answers | {
        each.name: each.right % 3 + 1 for each in questions.select("before", "papers_before", "ward_before")
    }
    people = (*(Participant(seed, answers) for seed in range(299)), Participant(300, other))
    room, page = Room("CDF347", 1, False, people, frozenset(), Showing(plan, "", 1.8e9)), chromium.new_page()
    for language, paper in product(LANGUAGES, ("A4", "Letter")):
        text = Text(language, "workshop")
        page.set_content(room_papers.report(text, room))
        assert sheets(page, paper) == 1, language
        page.set_content(room_papers.attendance_form(text, "CDF347", "", 0, room.showing.taught))
        page.set_content(page.locator("form").get_attribute("data-document"))
        assert sheets(page, paper) == 1, language
    page.set_content(workshop.questions_paper(Text("en", "workshop"), runsheets.sheet(30), "", with_answers=False))
    assert 1 < sheets(page, "A4") <= 3
    page.close()


@pytest.mark.long
def test_a_teachers_rooms_outlast_a_second_tab_a_cut_link_and_a_store_that_is_down(browse, server, rooms):
    host = tap(browse(f"{server.url}/workshop?tab=lead"), "Open a room")
    code = host.locator(".tr-room-code")
    first = code.inner_text()
    phone = tap(browse(f"{server.url}/workshop?room={first}"), "Join")
    for group in tap(phone, "Take the opening quiz").get_by_role("radiogroup").all():
        group.locator("label").first.click()
    expect(tap(phone, "Show my results").locator(MAIN)).to_contain_text("You scored")

    other = second_tab(host, f"{server.url}/importance", asleep=True)
    tap(host, "Close the room").get_by_role("button", name="Close it for good").click()
    tap(settle(host), "Open a new room")
    second = code.inner_text()
    tap(other, "This model relies on it to predict")
    expect(reload(host).locator(".tr-room-code")).to_have_text(second)
    assert len(download(tap(host, f"Switch to room {first}"), "Download the results").splitlines()) == 11
    tap(host, f"Switch to room {second}")

    phone.goto(f"{server.url}/workshop?room={second}")
    expect(tap(tap(settle(phone), "Join"), "Take the opening quiz").get_by_role("radio")).to_have_count(30)
    key = host.evaluate("treeRoundsTab.record.get('host')")
    assert [person.answers for person in rooms.read(key).participants] == [{}]

    for link in (f"#host={key[:-3]}", f"&host={key[:-3]}"):
        host.goto(f"{server.url}/workshop?tab=lead{link}")
        expect(host.locator(MAIN)).to_contain_text("Part of the link may be missing")
        expect(code).to_have_text(second)
        expect(host).to_have_url(f"{server.url}/workshop?tab=lead&leading={second}")

    whole = rooms.path.read_bytes()
    try:
        rooms.path.write_bytes(whole[:-100])
        expect(reload(host).locator(MAIN)).to_contain_text("This browser still remembers your room")
        expect(host.get_by_role("button", name="Open a room")).to_have_count(0)
        phone.goto(f"{server.url}/importance")
        tap(settle(phone), "This model relies on it to predict")
        expect(phone.locator(".tr-unsent")).to_contain_text("has not reached the room yet")
    finally:
        rooms.path.write_bytes(whole)
    expect(code).to_have_text(second)
    expect(phone.locator(".tr-unsent")).to_be_empty()
    assert [person.answers for person in rooms.read(key).participants] == [{"cause": 3}]


@pytest.mark.long
def test_a_presenting_room_stays_up_through_a_broken_push_and_its_mending(browse, tmp_path, capfd):
    checkout, rooms = Checkout(tmp_path), Store(tmp_path / "rooms.sqlite3")
    with checkout.serving("-m", "streamlit", "run", "app.py", TREE_ROUNDS_ROOMS=str(rooms.path)) as server:
        key = rooms.open("teacher")
        rooms.direct(key, lambda showing: showing.moved(0))
        phone = tap(browse(f"{server.url}/workshop?room={rooms.read(key).code}", width=390), "Join")
        checkout.append("lib/charts/phone.py", "def half(")
        assert eventually(lambda: "phone.py cannot be read" in capfd.readouterr().err)
        rooms.direct(key, lambda showing: showing.moved(1))
        expect(phone.locator("fieldset")).to_have_count(10)
        checkout.append("lib/charts/phone.py", "_CARDS['quiz'] = lambda *given: tag('p', 'Mended')")
        expect(phone.locator(PHONE)).to_contain_text("Mended", timeout=90_000)
