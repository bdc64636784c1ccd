"""The story walked in a browser: on its page, and as a file from disk."""

import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from lib.course import slides
from lib.story.package import SCENES
from lib.text import LANGUAGES, Text
from tests.browser.driving import AXE, MAIN, choose, download, settle, tap
from tests.support import need

SMALL = [{"width": width, "height": height} for width, height in ((375, 600), (320, 568), (568, 320), (844, 390))]
STILL = '.story canvas[data-moving="false"]'
SCROLLS = f"""() => [document.documentElement, document.querySelector('{MAIN}')]
    .some(e => e && (e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1))"""
SPILLS = """story => [...story.querySelectorAll('button, p, text, canvas, a')].filter(e => {
    const box = e.getBoundingClientRect();
    return box.left < 0 || box.right > innerWidth || box.bottom > innerHeight
        || (e.matches('button') && e.scrollWidth > e.clientWidth + 1);
}).map(e => e.textContent)"""
OVERLAPS = """story => {
    const parts = [...story.querySelectorAll('h2, .says, .picture, .key, .score, .control > *, nav')];
    const cross = (a, b) =>
        a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    const boxes = parts.map(part => part.getBoundingClientRect());
    return parts.filter((_, at) => boxes.slice(0, at).some(box => cross(box, boxes[at]))).map(part => part.textContent);
}"""
COLOURS = """(canvas, spots) => spots.map(([x, y]) => [...canvas.getContext('2d')
    .getImageData(x * canvas.width / 1000, y * canvas.width / 1000, 1, 1).data])"""


def scene_of(page):
    return int(page.locator(".story").get_attribute("data-scene"))


def assert_fits(page):
    story, where = page.locator(".story"), (scene_of(page), page.viewport_size)
    assert (page.evaluate(SCROLLS), story.evaluate(SPILLS), story.evaluate(OVERLAPS)) == (False, [], []), where
    picture = page.locator(".picture").bounding_box()
    assert picture is None or picture["width"] >= 200, where


def walk(page):
    """Yields at every button of every scene, and at both ends of a slider."""
    for number in range(1, len(SCENES) + 1):
        assert scene_of(page) == number
        yield
        for button in page.locator(".story .choices button").all()[1:]:
            button.dispatch_event("click")
            yield
        for slider in page.locator(".story .slider input").all():
            for end in ("Home", "End"):
                slider.press(end)
                yield
            slider.blur()
        page.keyboard.press("ArrowRight")


@pytest.fixture(scope="module")
def saved(chromium, server, tmp_path_factory):
    """The page's download in each language."""
    folder, page = tmp_path_factory.mktemp("story"), chromium.new_page()
    for language in LANGUAGES:
        page.goto(f"{server.url}/story?lang={language}")
        page.wait_for_selector(STILL, timeout=90_000)
        html = download(settle(page), Text(language, "story")("download"))
        (folder / f"{language}.html").write_text(html, encoding="utf-8")
    page.context.close()
    return folder


@pytest.fixture
def from_disk(chromium, saved):
    contexts, errors = [], []

    def open_file(language="en", query="", **options):
        contexts.append(chromium.new_context(viewport={"width": 390, "height": 800}, offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("requestfailed", lambda request: errors.append(request))
        page.goto(f"{(saved / f'{language}.html').as_uri()}{query}")
        page.wait_for_selector(STILL)
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert errors == []


@pytest.mark.long
def test_the_page_needs_no_scrolling_and_no_server_and_keeps_its_place(browse, server):
    page, sent = browse(server.url, reduced_motion="reduce"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    tap(page, "Learn: start the ten-minute story").wait_for_selector(STILL, timeout=90_000)
    for size in ({"width": 1280, "height": 720}, {"width": 390, "height": 800}, *SMALL):
        page.set_viewport_size(size)
        page.goto(f"{server.url}/story?scene=1")
        settle(page).wait_for_selector(STILL)
        assert settle(page) and sent
        sent.clear()
        for _ in walk(page):
            assert_fits(page)
        assert sent == []
    page.set_viewport_size(SMALL[1])
    page.get_by_role("button", name="Back").click()
    page.reload()
    expect(page.locator(".story h2")).to_have_text("Are the risks true?")
    page.goto(f"{server.url}/story?scene=9")
    settle(page).get_by_role("button", name="5%", exact=True).click()
    choose(page, "Language", "简体中文")
    expect(page.locator(".story h2")).to_have_text(Text("zh-CN", "story")("clinic.title"))
    expect(page.get_by_role("button", name="5%", exact=True)).to_have_attribute("aria-pressed", "true")
    assert sorted(page.url.partition("?")[2].split("&")) == ["lang=zh-CN", "scene=clinic"]

    page.goto(server.url)
    page.get_by_role("link", name=Text("zh-CN", "home")("resume", title=Text("zh-CN")("page.story"))).click()
    expect(page.locator(".story .place")).to_have_text("10/13")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.locator(".story a").first.click()
    expect(settle(page).locator(".tr-held")).to_be_visible()
    page.go_back()
    page.locator(".story a").last.click()
    expect(page.locator(f"{MAIN} h1")).to_have_text(Text("zh-CN", "appraise")("title"))


@pytest.mark.parametrize(
    ("language", "theme", "size"), [("en", "dark", SMALL[1]), ("zh-TW", "light", SMALL[1]), ("zh-CN", "dark", SMALL[2])]
)
def test_the_file_fits_a_phone_and_axe_finds_nothing(from_disk, language, theme, size):
    need(AXE.exists(), "axe-core is not installed")
    page, checked = from_disk(language, reduced_motion="reduce", color_scheme=theme), set()
    page.set_viewport_size(size)
    page.evaluate(AXE.read_text(encoding="utf-8"))
    for _ in walk(page):
        assert page.locator(STILL).count() == 1, "it moved, though motion is reduced"
        assert_fits(page)
        if scene_of(page) in {2, 6, 13} - checked:
            checked.add(scene_of(page))
            assert page.evaluate("async () => (await axe.run()).violations.map(rule => rule.id)") == []


def test_marks_move_to_where_python_put_them(from_disk):
    page = from_disk()
    story = json.loads(page.locator("#scenes").text_content())
    frame = story["scenes"][0]["frames"][2]
    places, looks = story["parts"][frame["places"]], story["parts"][frame["looks"]]
    spots = list(zip(places[1::3], places[2::3], strict=True))
    expected = [[217, 98, 43, 255] if look == "i" else [47, 134, 197, 255] for look in looks]
    moving = page.get_by_role("button", name="Yes").evaluate(
        "button => (button.click(), document.querySelector('canvas').dataset.moving)"
    )
    assert moving == "true"
    page.wait_for_selector(STILL)
    assert page.locator("canvas").evaluate(COLOURS, spots) == expected


def test_a_drag_moves_the_line_and_a_swipe_turns_the_page(from_disk):
    page = from_disk(query="?scene=2", has_touch=True)
    tools, picture = page.context.new_cdp_session(page), page.locator(".picture").bounding_box()

    def slide(start, end, y):
        for kind, xs in (("Start", [start]), ("Move", [(start + end) / 2]), ("Move", [end]), ("End", [])):
            tools.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y} for x in xs]}
            )

    slide(100, picture["x"] + 0.588 * picture["width"], picture["y"] + 100)
    expect(page.locator(".score")).to_have_text("Sensitivity 93/137 · Specificity 117/160")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "155 bpm")
    assert scene_of(page) == 2
    slide(300, 100, 110)
    expect(page).to_have_url(re.compile(r"scene=ask$"))
    slide(100, 300, picture["y"] + 100)
    expect(page).to_have_url(re.compile(r"scene=cut$"))


@pytest.mark.parametrize("nonsense", ["0", "99", "banana", "2.5"])
def test_a_scene_that_does_not_exist_opens_the_first(from_disk, nonsense):
    assert scene_of(from_disk(query=f"?scene={nonsense}")) == 1


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_with_no_scripts_the_file_shows_every_scene_and_the_apps_address(chromium, saved, server, language):
    page = chromium.new_page(viewport={"width": 390, "height": 800}, java_script_enabled=False)
    page.goto((saved / f"{language}.html").as_uri())
    story = json.loads(page.locator("#scenes").text_content())
    expect(page.get_by_role("link", name=server.url, exact=True)).to_be_in_viewport()
    for section, scene in zip(page.locator(".still section").all(), story["scenes"], strict=True):
        frame = scene["frames"][len(scene["frames"]) // 2 if scene["invitation"] else slides.SCENES[scene["name"]][-1]]
        assert all(words.replace("**", "") in section.inner_text() for words in (scene["title"], frame["says"]))
        drawn = " ".join(line.get_attribute("points") for line in section.locator("polyline[style]").all())
        places = story["parts"][frame["places"]]
        assert sorted(drawn.split()) == sorted(f"{x},{y}" for x, y in zip(places[1::3], places[2::3], strict=True))
        for look in set(looks := story["parts"][frame["looks"]]):
            spots = zip(places[1::3], places[2::3], looks, strict=True)
            line = section.locator(f'polyline[style*="#mark-{look})"]').get_attribute("points")
            assert sorted(line.split()) == sorted(f"{x},{y}" for x, y, each in spots if each == look)
            assert story["colours"][look.lower()] in page.locator(f"#mark-{look} path").get_attribute("style")
    picture = Image.open(io.BytesIO(page.get_by_role("img").first.screenshot())).convert("RGB")
    assert {(217, 98, 43), (47, 134, 197)} <= {colour for _, colour in picture.getcolors(10**6)}
    page.context.close()


def test_a_hosts_frame_hears_of_each_scene(browse, server):
    page = browse(f"{server.url}/home")
    page.goto(f"{server.url}/_stcore/health")
    page.set_content(f'<iframe src="{server.url}/story?scene=1" width="1200" height="780"></iframe>')
    page.evaluate("addEventListener('message', ({data}) => data.type === 'SET_QUERY_PARAM' && (window.query = data))")
    page.frame_locator("iframe").get_by_role("button", name="Next").click()
    page.wait_for_function("window.query?.queryParams === '?scene=cut' && query.stCommVersion === 1")
