"""Every page and tab, in every language, with each control at both ends and each choice taken."""

import pytest

from benchmarks.visitor import tabs_of
from lib.course import outline, questions
from lib.text import LANGUAGES, Text
from tests.support import misprint, ran, visit, words

VIEWS = [(page, tab) for page in outline.PAGES for tab in tabs_of(page) or [""]]
KINDS = ("radio", "slider", "select_slider", "selectbox", "toggle")


def is_case(name, control):
    """`test_other_cases.py` tries the other patients. Two pages have a control of their own by that name."""
    return name == "cohort" and control.label in {Text(language)("control.cohort") for language in LANGUAGES}


def controls(app):
    found = {each.key.partition("__")[0]: each for kind in KINDS for each in app.get(kind) if each.key}
    return {
        name: each
        for name, each in found.items()
        if name not in ("lang", *questions.QUESTIONS) and not is_case(name, each)
    }


def moves(control):
    if control.type == "slider":
        return [int(control.min), int(control.max)]
    if control.type == "toggle":
        return [False, True]
    return control.options if control.type == "radio" else [control.options[0], control.options[-1]]


def explore(app, seen=frozenset()):
    """Returns how many views it checked. Controls that a move brings into view are explored in turn."""
    present, checked = controls(app), 0
    for name in [name for name in present if name not in seen]:
        for move in moves(controls(app)[name]) if name in controls(app) else ():
            control = controls(app)[name]
            if isinstance(move, str):
                # AppTest wants the option itself, and knows only its label.
                app.session_state["$$STREAMLIT_INTERNAL_KEY_TESTING"][control.id] = str
            app = ran(control.set_value(move))
            assert misprint(app) is None, (name, move)
            checked += 1 + explore(app, seen | set(present))
    return checked


@pytest.mark.parametrize("language", ["en", "zh-TW", pytest.param("zh-CN", marks=pytest.mark.long)])
@pytest.mark.parametrize(("page", "tab"), VIEWS)
def test_a_view_renders_at_every_extreme(page, tab, language, request):
    if page in (*outline.PARTS["papers"], "fairness"):
        request.getfixturevalue("small_study")
    text, app = Text(language, page), visit(page, tab=tab, lang=language)
    assert app.title[0].value == text("title")
    # The quiz shows one part's two tabs at a time.
    assert len(app.tabs) == (2 if page == "quiz" else len(tabs_of(page))) <= 4
    expected = len(controls(app))
    assert explore(app) >= expected
    if page in outline.LESSONS:
        assert text("caveat") in words(app)
        assert text("not_advice") in words(app)
