"""Refereeing, appraising an abstract and the second quiz, as a visitor uses them."""

import re
from unittest.mock import ANY

import pytest

from lib.charts import appraise
from lib.course import outline, questions
from lib.course.appraisal import LESSON_OF
from lib.experiments import paper
from lib.measures import abstract
from lib.server import defaults
from lib.text import LANGUAGES, Text, entries
from lib.ui import cached
from tests.charts.reading import grids
from tests.support import markup, misprint, press, ran, url, visit, widget, words

SECOND = {"patients": "2,516", "events": "367", "sensitivity": "87.7", "specificity": "0.851", "accuracy": "86.4%"}


def typed_in(app, **boxes):
    for box, value in boxes.items():
        widget(app, "text_input", f"paper_{box}").set_value(value)
    return ran(app)


def test_an_abstracts_figures_are_checked_kept_and_stay_out_of_the_url_and_the_caches():
    app = visit("appraise", tab="numbers", prevalence=5)
    shared_before = (*map(set, (cached.DRAWINGS._recent, cached.RESULTS._recent)),)
    app = typed_in(app, **SECOND, built_on="2,516", predictors="40", npv="<b>")
    for phrase in (
        "other figures imply 85.5%",
        "balanced test set",
        "about 4,050 patients",
        "True positives: 44",
        "NPV: Type",
    ):
        assert phrase in words(app)
    assert (misprint(app), url(app)) == (None, {"tab": "numbers", "prevalence": "5", "paper": ANY})
    assert re.fullmatch("p[0-9a-f]{8}", url(app)["paper"])
    assert (*map(set, (cached.DRAWINGS._recent, cached.RESULTS._recent)),) == shared_before
    assert "85.5%" in markup(visit("appraise", visit("home", app)))
    assert "85.5%" not in markup(visit("appraise", tab="numbers"))


def test_a_near_fit_is_used_and_questioned():
    app = typed_in(
        visit("appraise", tab="numbers", form="rates"), patients="20", events="10", sensitivity=".93", specificity=".8"
    )
    assert all(phrase in words(app) for phrase in ("no count out of 10", "9/10", "built on, Predictors tried"))


def test_a_two_by_two_table():
    app = visit("appraise", tab="numbers", form="counts", prevalence=5)
    assert "Fill in all four boxes" in words(app)
    for box, count in {"found": 32, "missed": 10, "false_alarms": 5, "cleared": 43}.items():
        app = ran(widget(app, "number_input", box).set_value(count))
    assert re.search(r"61% to 87%.*27\.8%", words(app))
    assert "27.8%" in markup(visit("appraise", visit("home", app)))


def test_the_card_ends_with_what_did_not_add_up_and_what_was_left_open():
    text, paper = Text("en", "appraise"), abstract.read(SECOND)
    card = appraise.card(text, "", dict.fromkeys(LESSON_OF, "yes") | {"missing": "no"}, None, paper)
    assert re.findall("<li>(.*?)</li>", card.partition("To ask the authors")[2]) == [
        "Accuracy is given as 86.4%, but the other figures imply 85.5%. Which is right?",
        text("finding.balanced.request"),
        text("missing.request"),
    ]
    [table] = grids(appraise.figures(text, paper))
    assert (table["Accuracy"], table["PPV"]["Worked out"]) == ({"Reported": "86.4%", "Worked out": "85.5%"}, "50.1%")
    [table] = grids(appraise.figures(text, abstract.read({"f1": "0.54"})))
    assert table["Specificity"]["Worked out"] == "Cannot tell"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_finding_has_its_words(language):
    text, said = Text(language, "appraise"), set()
    for boxes in [
        "patients=20 events=10 prevalence=9 built_on=20 predictors=9 sensitivity=93 specificity=80 accuracy=92",
        "sensitivity=90 specificity=90 auc=.4 comparator=.6",
        "prevalence=10 accuracy=90 sensitivity=90",
        "prevalence=10 accuracy=90",
        "patients=2516 events=367 sensitivity=87.7 specificity=85.1 accuracy=86.1",
        "patients=9999 events=999 built_on=9999 predictors=1 sensitivity=80 specificity=90 accuracy=85",
        "patients=9999 events=999 auc=.950 auc_low=.949 auc_high=.951",
        "sensitivity=80 ppv=40 f1=53 auc=.80 auc_low=.75 auc_high=.85 comparator=.76",
        "sensitivity=80.0 ppv=40.0 f1=53.5 auc=.80 auc_low=.75 auc_high=.85 comparator=.6",
        "prevalence=10 sensitivity=80.0 specificity=80.0 accuracy=99 f1=99 ppv=99",
        "f1=.5 auc=.90 auc_low=.75 auc_high=.85 comparator=.6",
        "c_index=.96 comparator=.7",
        "c_index=.4(.6-.7)",
        "over_time=1 patients=99 events=9 built_on=99 predictors=9",
        "over_time=1 patients=99 events=9 built_on=9999 predictors=9",
    ]:
        paper = abstract.read(dict(pair.split("=") for pair in boxes.split()), "over_time" in boxes)
        assert (
            "{" not in appraise.findings(text, paper) + appraise.card(text, "", {}, None, paper).partition("<body")[2]
        )
        said |= {each.name for each in paper.findings}
    assert said == {key.split(".")[1] for key in entries("en", "appraise") if key.endswith(".says")}


def test_refereeing_hides_the_answer_until_the_report_and_keeps_each_case_apart():
    app = visit("paper", tab="referee")
    assert ("<mark" in markup(app), "On new patients it is" in words(app)) == (False, False)
    app = press(ran(widget(app, "button_group", "pills").set_value(["balance", "late"])), "Send my report")
    for phrase in (
        "1 of the 2",
        "Found: SMOTE before the split",
        "Missed: A weak comparator",
        "Not taken: A predictor known later",
    ):
        assert phrase in words(app)
    app = press(app, "Next abstract")
    assert (widget(app, "button_group", "pills").value, "You found" in words(app)) == ([], False)
    assert "1 of the 2" in words(visit("paper", **url(app) | {"case": 1}))


def test_a_referees_ticks_are_final_and_a_wrong_tick_costs_a_mark():
    app = visit("paper", tab="referee")
    app = press(ran(widget(app, "button_group", "pills").set_value(list(paper.SHORTCUTS))), "Send my report")
    assert ("right about 2 of the 6" in words(app), "ticked 4 shortcuts that it did not" in words(app)) == (True, True)
    assert widget(app, "button_group", "pills").disabled


def test_the_study_with_no_shortcut_is_still_called_poor():
    [case] = [case for case, hidden in paper.CASES.items() if not hidden]
    reviewed = press(visit("paper", tab="referee", case=case), "Send my report")
    written = press(visit("paper"), "Just show me")
    faults = ("still a poor study", "each predictor alone", "uses SMOTE", "one random split, and", "no calibration")
    for app in (reviewed, written):
        assert [fault for fault in faults if fault not in words(app)] == []


def test_a_paper_of_an_earlier_release_opens_on_the_boxes_that_were_filled_in():
    app = visit("home")
    for cell, count in {"found": 32, "missed": 10, "false_alarms": 5, "cleared": 43}.items():
        app.session_state["visit"].progress.record.put(f"p0123abcd-typed-{cell}", str(count))
    assert "32/42" in words(visit("appraise", app, tab="numbers"))


def test_what_was_not_read_is_said_and_stays_text():
    app = typed_in(visit("appraise", tab="numbers"), auc="0.85 (<b>SD 0.02)")
    assert "AUC: we ignored “(&lt;b&gt;SD 0.02)”" in markup(app)


def test_matching_the_sensitivity_moves_the_threshold():
    app = press(visit("imbalance", tab="threshold"), "Match the sensitivities")
    assert (url(app)["threshold"], "perform much the same" in words(app)) == ("9", True)


def test_each_part_ends_with_its_own_quiz_and_the_second_leaves_the_first_alone():
    for lesson, form in {"validation": "after", "paper": "papers_after", "impact": "ward_after"}.items():
        assert f"tab={form}" in [link.proto.query_string for link in visit(lesson).get("page_link")]
    app = visit("quiz", tab="papers_before")
    for question in questions.select("papers_before"):
        widget(app, "radio", question.name).set_value(1)
    assert "You scored 2/5" in words(press(ran(app), "Show my results"))
    assert len(visit("quiz", app, tab="before").radio) == 10


def test_the_journal_clubs_sheet_quotes_the_lessons():
    page = words(visit("workshop", tab="plan", minutes="club"))
    assert all(
        each in page
        for each in (
            "0.796 for boosting, 0.782",
            "35% with SMOTE and 9% without",
            "AUC of 0.99. On new patients, the AUC is 0.68",
        )
    )


def test_the_first_parts_defaults_are_all_made_before_any_of_the_later_parts():
    later_lessons = (*outline.PARTS["papers"], *outline.PARTS["ward"], "survival_models")
    later = [function.__module__.rpartition(".")[2] in later_lessons for function, _ in defaults.jobs(["heart"])]
    assert (later == sorted(later), set(later)) == (True, {True, False})
