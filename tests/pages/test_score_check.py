"""The page `score_check`, as a visitor uses it."""

import json

import pytest

from lib.score_check.example import admissions
from lib.text import LANGUAGES, Text
from lib.ui import cached
from tests.support import misprint, press, ran, url, visit, widget, words

ROWS = admissions(3000).rename(columns={"vendor_risk": "secret_risk"})


def box(app, kind, ending):
    [found] = [each for each in app.get(kind) if f"{ending}__" in each.key]
    return found


@pytest.fixture
def checked(monkeypatch):
    app = visit("score_check")
    for shared in ("quick", "slow", "drawing"):
        monkeypatch.setattr(cached, shared, lambda *arguments: pytest.fail("an upload reached a shared cache"))
    app = ran(app.file_uploader[0].set_value(("ward.csv", ROWS.to_csv(index=False).encode(), "text/csv")))
    for name, column in {"outcome": "sepsis", "score": "secret_risk", "date": "admitted"}.items():
        app = ran(widget(app, "selectbox", f"audit_{name}").set_value(column))
    return app


def test_whichever_control_was_used_last_sets_the_threshold(checked):
    app = ran(box(checked, "text_input", "exact").set_value("25%"))
    found = (ROWS["secret_risk"][ROWS["sepsis"] == 1] >= 0.25).mean()
    assert f"a score of 25% or more, its sensitivity is {found:.0%}" in words(app)
    app = ran(box(app, "number_input", "daily").set_value(1.0))
    assert ("no more than 1 alerts a day" in words(app), box(app, "text_input", "exact").value) == (True, "")
    app = ran(box(app, "text_input", "exact").set_value("high"))
    assert ("high cannot be the threshold" in words(app), "The answer" in words(app)) == (True, True)


def test_the_missed_cases_do_not_give_away_a_small_number_found(checked):
    cases = ROWS["secret_risk"][ROWS["sepsis"] == 1]
    app = ran(box(checked, "text_input", "exact").set_value(str(cases.nlargest(2).min())))
    [steps] = [json.loads(each.proto.json) for each in app.get("bidi_component") if "steps" in each.proto.json]
    assert f"{len(cases) - 2:,}" not in steps["steps"][steps["at"]]["html"] + words(app)


def test_the_file_stays_in_its_session_until_cleared(checked, monkeypatch):
    monkeypatch.undo()
    assert ("secret_risk" in words(checked), url(checked), "secret_risk" in words(visit("score_check"))) == (
        True,
        {},
        False,
    )
    app = press(ran(box(checked, "text_input", "exact").set_value("25%")), "Clear my file and its results")
    assert ("secret_risk" in words(app), app.session_state["visit"].typed) == (False, {})


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_example_works_with_uploads_off_and_says_that_it_is_invented(language, monkeypatch):
    monkeypatch.setenv("TREE_ROUNDS_UPLOADS", "off")
    assert len(visit("score_check").file_uploader) == 0
    app, text = visit("score_check", tab="example", lang=language), Text(language, "score_check")
    said = (text("invented"), *(text(f"flaw.{kind}") for kind in ("claim", "miscalibration", "groups", "drift")))
    assert ([each for each in said if each not in words(app)], misprint(app)) == ([], None)
    panels = [
        json.loads(each.proto.json) for each in app.get("bidi_component") if each.proto.component_name == "score_panel"
    ]
    assert sum(panel.get("html", "").count("<svg") for panel in panels) == 4


def test_only_the_examples_threshold_is_in_the_link(checked, monkeypatch):
    monkeypatch.undo()
    assert url(ran(box(checked, "text_input", "exact").set_value("25%"))) == {}
    app = ran(box(visit("score_check", tab="example"), "text_input", "exact").set_value("25%"))
    assert "a score of 25% or more" in words(visit("score_check", **url(app)))
    assert url(ran(box(app, "text_input", "exact").set_value("high"))) == {"tab": "example"}
