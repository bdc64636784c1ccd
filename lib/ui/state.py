"""One visitor's settings, and their mirror in the URL.

Settings are kept as the strings that the URL holds, never as labels, so they outlast a change of page or language.
"""

import re
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from lib.cohorts.case import HEART, Case
from lib.cohorts.patients import DEFAULT_SEED
from lib.course.outline import ANY_CASE
from lib.course.progress import Progress
from lib.server import internals
from lib.server.deployment import Deployment
from lib.text import LANGUAGES, Text, language_for

T = TypeVar("T")
SHARED = ("seed", "lang", "cohort")
COHORT = "cohort"
# These pages have a `cohort` parameter of their own. The chosen case outlasts a visit to them, but is not in their URL.
_OWN_COHORT = ("data", "appraise")
_FOLLOW_THE_CASE = ("home", "story", "workshop", *ANY_CASE)
MAX_PARAMETERS = 60
# The story's player keeps this one in the URL by itself.
SCENE = "scene"
# What mail, chat and hosting add to a link. They are no settings of ours.
_FOREIGN = re.compile(r"utm_.*|.*clid|embed.*|from|isappinstalled|ref|openExternalBrowser")


@dataclass
class Visit:
    """One entry of the session holds it all, since Streamlit reads every entry for each radio, list and slider."""

    page: str = ""
    shared: dict[str, str] = field(default_factory=dict)
    by_page: dict[str, dict[str, str]] = field(default_factory=dict)
    progress: Progress = field(default_factory=Progress)
    # Choices about the visitor's own file. They never go into the URL.
    typed: dict[str, Any] = field(default_factory=dict)
    text: Text = field(default_factory=Text)
    # The case that the open page shows. None is the heart's.
    case: Case | None = None
    deployment: Deployment = field(default_factory=Deployment)
    # Lessons whose link came with settings. They show everything at once, without waiting for a guess.
    opened_by_link: set[str] = field(default_factory=set)
    # The open lesson is holding its answer back.
    awaits_guess: bool = False
    # The lesson, or the story, that this browser had open last.
    last_read: str = ""
    last_seed: str = ""
    last_case: str = ""
    # The open view's cell in the lesson's script, and its constants. None where the view computes nothing.
    script: tuple[str, dict[str, object]] | None = None
    # A control started this run, so the URL that came with it may be a step behind.
    touched: bool = False
    # From the browser's last message: its stamp, the box that had the cursor, and whether storage works.
    heard: object = None
    typing: str = ""
    saving: bool = True
    # A tap that came before the browser's first message.
    awaiting_record: Callable[[], None] | None = None
    # Tells the browser that the server has forgotten it, by being new.
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    # The stamp and the record that the browser was last sent, and what the room last took.
    synced: tuple[object, str] = (None, "")
    delivered: object = None
    place_recalled: bool = False
    # The paper open in `appraise`, and the id that a first paper will have.
    open_paper: str = ""
    blank_paper: str = ""
    # The key from a facilitator's link that has it in the query, so that it is offered only once.
    offered: str | None = None
    # The key from a link's fragment, if it was this tab that opened the link.
    offered_by_script: object = None
    is_first_run: bool = True
    # The room that this tab leads; see `leading.py`.
    led_key: str = ""
    led_code: str = ""
    # This run draws a projector, or its teacher's second device.
    is_presenting: bool = False

    def settings(self, name: str = "") -> dict[str, str]:
        travels = name in SHARED and not (name == COHORT and self.page in _OWN_COHORT)
        return self.shared if travels else self.by_page.setdefault(self.page, {})

    @property
    def case_name(self) -> str:
        return self.case.name if self.case else HEART


# A run has a thread of its own, and asks for its visit some seventy times. The session is slow to read.
_run = threading.local()


def visit() -> Visit:
    session = internals.session_id()
    if not session or getattr(_run, "session", None) != session:
        if "visit" not in st.session_state:
            st.session_state["visit"] = Visit()
        _run.session, _run.visit = session, st.session_state["visit"]
    return _run.visit


def give_way() -> None:
    """In a wait. Reading the session lets Streamlit end this run if the visitor has moved on."""
    st.session_state.get("visit")


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A parameter of the page. In the URL it is `name=str(option)`; anything else means the default."""

    name: str
    options: Sequence[T]
    default: T

    @property
    def value(self) -> T:
        settings = visit().settings(self.name)
        code = settings.get(self.name)
        if code is None:
            return self.default
        options: Sequence[Any] = self.options
        if isinstance(options, range):
            options = (
                [int(code)] if code.isascii() and code.isdigit() and len(code) < 10 and int(code) in options else []
            )
        value = next((option for option in options if str(option).lower() == code.lower()), self.default)
        if value == self.default:
            del settings[self.name]
        return value

    def set(self, value: T) -> None:
        """For callbacks."""
        current = visit()
        current.touched = True
        current.settings(self.name)[self.name] = str(value)
        if value == self.default:
            del current.settings(self.name)[self.name]


SEED = Setting("seed", range(10_000), DEFAULT_SEED)
# With no default, so that a chosen language stays in the link whatever the next browser prefers.
LANGUAGE: Setting[str] = Setting("lang", tuple(LANGUAGES), "")


def touch() -> None:
    visit().touched = True


def replace(parameters: dict[str, object]) -> None:
    current = visit()
    current.touched, current.by_page[current.page] = True, {}
    for name, value in parameters.items():
        current.settings(name)[name] = str(value)


def reset() -> None:
    current = visit()
    tab = current.settings().get("tab")
    current.by_page = {current.page: {"tab": tab} if tab else {}}
    SEED.set(SEED.default)


def read_shared() -> dict[str, str]:
    """Adopt the URL's seed, language, case and facilitator's key. Returns the page's own parameters."""
    current, url = visit(), dict(list(st.query_params.to_dict().items())[:MAX_PARAMETERS])
    url = {name: value for name, value in url.items() if name != SCENE and not _FOREIGN.fullmatch(name)}
    if (host := url.pop("host", current.offered)) != current.offered:
        current.offered = host
        current.progress.record.put("offered", (host or "?")[:100])
    shared = {name: url.pop(name) for name in SHARED if name in url and name != COHORT}
    if url.get(COHORT, "").lower() in current.deployment.case_names:
        shared[COHORT] = url.pop(COHORT).lower()
    # A new session starts from the URL, whatever set it off.
    if not (current.touched and current.page):
        current.shared |= shared
    return url


def language() -> str:
    return LANGUAGE.value or visit().deployment.language or language_for(st.context.locale)


def enter(page: str, parameters: dict[str, str]) -> None:
    """A link with parameters sets the page exactly; the menu's bare link keeps what was there."""
    current = visit()
    arrived = page != current.page
    if page not in _OWN_COHORT and parameters.pop(COHORT, None) is not None and not current.touched:
        # It names no case that this server has.
        current.shared.pop(COHORT, None)
    if parameters if arrived else not current.touched:
        if parameters and parameters != current.by_page.get(page):
            current.opened_by_link.add(page)
        current.by_page[page] = parameters
        if not arrived and SEED.name not in st.query_params:
            current.shared.pop(SEED.name, None)
        if not arrived and COHORT not in st.query_params and page not in _OWN_COHORT:
            current.shared.pop(COHORT, None)
    current.page, current.text, current.awaits_guess = page, Text(language(), page), False
    if page in _FOLLOW_THE_CASE:
        show_case(current.shared.get(COHORT, HEART))
    else:
        current.case = None


def show_case(name: str) -> None:
    """From now on, on every page that follows the case. One that this server lacks means the heart's."""
    current = visit()
    current.case = current.deployment.case(name)
    current.text = current.text.about(current.case)
    if current.case:
        current.shared[COHORT] = name
    else:
        current.shared.pop(COHORT, None)


def write_url() -> None:
    """The script `address.js` keeps a mere correction out of the history, but it is not there in the first run."""
    current = visit()
    url = current.settings() | {
        name: code for name, code in current.shared.items() if current.settings(name) is current.shared
    }
    if current.awaits_guess and current.settings():
        # A link with settings shows everything, and a reload would look like one.
        url["guess"] = "ask"
    elif url.get("guess") == "ask":
        del url["guess"]
    if current.page == "story" and SCENE in st.query_params:
        url[SCENE] = st.query_params[SCENE]
    # After Back, a late answer for the page that was left may have written its own settings into the address.
    is_in_doubt = url != st.query_params.to_dict() or internals.came_by_back_or_forward()
    if is_in_doubt and (current.touched or not (current.is_first_run and st.context.url)):
        st.query_params.from_dict(url)
    current.touched = current.is_first_run = False
