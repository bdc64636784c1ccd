"""A short walk in WebKit, which every iPhone uses, and in Firefox. Desktop builds stand in for phones."""

import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from lib.course.plans import Plan
from tests.support import eventually, need

# Selenium's own driver for WebKit uses an argument that it has deprecated.
pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")]
# The story is in a shadow root.
FIND = """const [selector, words] = arguments;
const roots = [document, ...[...document.querySelectorAll('*')].flatMap(each => each.shadowRoot ?? [])];
return roots.flatMap(root => [...root.querySelectorAll(selector)]).find(each => each.textContent.includes(words));"""
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'


def webkit(stack, dead_end):
    driver = need(shutil.which("WebKitWebDriver"), "WebKitWebDriver is not on the PATH")
    xvfb = need(shutil.which("Xvfb"), "Xvfb is not on the PATH")
    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "NO_AT_BRIDGE": "1"}
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=environment))


def firefox(stack, dead_end):
    options = webdriver.FirefoxOptions()
    options.binary_location = need(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox is not on the PATH")
    options.add_argument("-headless")
    # Whatever Firefox would ask of its makers goes nowhere. Loopback is never sent through a proxy.
    options.set_preference("network.proxy.type", 1)
    for scheme in ("http", "ssl"):
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", int(dead_end.rpartition(":")[2]))
    driver = need(shutil.which("geckodriver"), "geckodriver is not on the PATH")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Reader:
    def __init__(self, browser):
        self.browser = browser
        self.until = WebDriverWait(browser, 60, 0.1, [WebDriverException]).until

    def find(self, selector, words=""):
        return self.until(lambda browser: browser.execute_script(FIND, selector, words), f"{selector}: {words}")

    def click(self, selector, words="", across=0.5):
        """With the mouse, where it is drawn, `across` its width."""
        self.find(selector, words)
        self.find(IDLE)
        # The style sheet comes with the header's words, and moves the page.
        self.find(".tr-eyebrow")
        script = "arguments[0].scrollIntoView({block: 'nearest'}); return arguments[0].getBoundingClientRect().toJSON()"
        boxes = []

        def is_still(browser):
            boxes.append(browser.execute_script(script, self.find(selector, words)))
            return boxes[-3:] == [boxes[-1]] * 3

        self.until(is_still)
        box = boxes[-1]
        mouse = ActionBuilder(self.browser)
        mouse.pointer_action.move_to_location(box["x"] + across * box["width"], box["y"] + box["height"] / 2).click()
        mouse.perform()


@pytest.fixture(scope="module", params=[webkit, firefox])
def reader(request, dead_end):
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        for name, value in {"no_proxy": "127.0.0.1,localhost", "SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}.items():
            patch.setenv(name, value)
        browser = request.param(stack, dead_end)
        stack.callback(browser.quit)
        # Far from the slide's own size, so that the projector has to scale it.
        browser.set_window_size(1380, 950)
        yield Reader(browser)


def test_the_story_plays_and_keeps_its_place(reader, server):
    reader.browser.get(f"{server.url}/story?scene=1")
    reader.click(".story nav button", "Next")
    reader.find(".story .place", "2/13")
    reader.click(".story .picture", across=0.588)
    reader.find(".story .score", "Sensitivity 93/137 · Specificity 117/160")
    reader.browser.refresh()
    reader.find(".story .place", "2/13")


def test_a_guess_is_kept(reader, server):
    reader.browser.get(f"{server.url}/tree")
    reader.find(".tr-held")
    reader.until(lambda browser: browser.execute_script("return Boolean(window.treeRoundsTab)"))
    reader.click('[role="radiogroup"] label', "About a third")
    reader.find(".tr-scorecard", "26/42")
    reader.browser.refresh()
    reader.find(".tr-scorecard", "26/42")


def test_a_participant_joins_follows_and_answers(reader, server, rooms):
    key = rooms.open(secrets.token_hex(4))
    rooms.direct(key, lambda showing: showing.moved(0))
    reader.browser.get(f"{server.url}/workshop?room={rooms.read(key).code}&openExternalBrowser=1")
    reader.find("h1")
    reader.click('[data-testid="stFormSubmitButton"] button')
    reader.find(".tr-phone", "You are in room")
    rooms.direct(key, lambda showing: replace(showing, at="noise.ask.cause"))
    reader.click(".tr-phone label", "This model relies on it to predict")
    assert eventually(lambda: [person.answers.get("cause") for person in rooms.read(key).participants] == [3], 30)
    rooms.direct(key, lambda showing: showing.moved(2))
    reader.find(".tr-phone", "Right. You said")


def test_a_click_on_the_projector_lands_where_it_was_made(reader, server, rooms):
    key = rooms.open(secrets.token_hex(4))
    rooms.direct(key, lambda showing: replace(showing, at="rare.figure."))
    reader.browser.get(f"{server.url}/workshop?tab=lead&view=projector#host={key}")
    reader.find(".st-key-projector svg.marks, .st-key-projector .tr-table")
    reader.click('[data-testid="stSlider"] [data-orientation] [data-orientation]')
    percent = reader.until(lambda browser: browser.current_url.partition("prevalence=")[2].partition("&")[0])
    assert abs(int(percent) - 48) <= 2
    reader.find(IDLE)
    webdriver.ActionChains(reader.browser).send_keys(Keys.PAGE_DOWN).perform()
    assert eventually(lambda: rooms.read(key).showing.slide.kind == "reveal", 30)

    rooms.direct(key, lambda showing: showing.planned(Plan("story")).jumped("story_cut"))
    reader.click(".story .draggable", across=0.588)
    reader.find(".story .score", "Sensitivity 93/137 · Specificity 117/160")
