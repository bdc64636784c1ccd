"""What a reader of the third part is told, and `appraise` for each kind of study."""

import json
from urllib.parse import parse_qsl

import pytest

from lib.charts import appraise
from lib.course import appraisal, questions, runsheets
from lib.measures import abstract
from lib.text import Text
from tests.pages.test_verdicts import each, pages
from tests.pages.verdicts import numbers, only
from tests.support import press, ran, url, visit, widget, words

APPRAISE = Text("en", "appraise")


@pytest.mark.parametrize(
    ("page", "query", "expected"),
    [
        ("survival", "counting=well", ["285 of 686", "**42%**", "That is too low", "100% × 9/10 = 90%"]),
        ("survival", "step=2", ["285 of 406", "**70%**", "That is too high", "curve stays at 90%"]),
        ("survival", "horizon=1&counting=dropped", ["1 year, and 28 women", "The error is small"]),
        ("survival", "tab=ranking&pair=4", ["cannot be compared", "234,955 pairs", "its C-index is 0.67"]),
        ("survival", "tab=models", ["from 26% in one leaf to 76%"]),
        ("survival", "tab=models&view=contest", ["Neither clearly ranks", "no clear error", "risk is 51%"]),
        ("survival", "tab=models&view=contest&horizon=1", ["risks are too high"]),
        ("survival", "tab=models&view=hazard", ["1.35 times as fast", "from 5% to 7%", "from 50% to 61%"]),
        ("survival", "tab=models&view=competing", ["risk of 53%", "real risk is 48%"]),
        ("fairness", "", ["right on average in both", "**Still unequal:** Sensitivity, Specificity, PPV."]),
        ("fairness", "equal=sensitivity", ["threshold of 9%, while coma has 40%", "Threshold, Specificity, PPV."]),
        ("fairness", "equal=ppv&threshold=70", ["No threshold makes that equal"]),
        ("fairness", "tab=groups", ["from 20% to 94%", "Now remove"]),
        ("fairness", "tab=groups&removed=1", ["The gap stays"]),
        ("fairness", "tab=groups&compare=sex", ["no clear gap"]),
        ("fairness", "tab=groups&compare=heart", ["Too few to tell"]),
        ("fairness", "tab=label", ["This is a simulation", "records show 17%", "In truth 34%"]),
        ("impact", "", ["32 alerts a week", "assess 1.6 patients", "for 8 of the week's alerts"]),
        ("impact", "tab=drift", ["from 1989 to 1990, it predicts 33%. Only 28%", "until 1993"]),
        ("impact", "tab=drift&watched=auc", ["no clear warning"]),
        ("impact", "tab=drift&watched=treatment", ["from 42% to 97%"]),
        ("impact", "tab=advice", ["did worse", "ratio of 1.28", "100% had positive nodes", "becomes 0.69"]),
        ("impact", "tab=advice&study=gbsg", ["did better", "ratio of 0.67", "5. **Monitoring.**"]),
        ("workshop", "tab=plan&minutes=committee", ["42% if we assume", "20% in heart failure", "1.28 in Rotterdam"]),
    ],
)
def test_a_page_states_its_lesson(page, query, expected):
    page_text = words(visit(page, guess="skip", **dict(parse_qsl(query))))
    assert [phrase for phrase in expected if phrase not in page_text] == []


@pytest.mark.long
@pytest.mark.usefixtures("small_study")
def test_the_verdicts_agree_with_their_numbers_over_thirty_seeds():
    seen = set()
    for page in pages("fairness", *each("compare", "diagnosis", "sex"), tab="groups"):
        low, _ = numbers(r"interval of (?:the|that) difference is # to #", page)
        seen.add(only(page, {"The sensitivity runs from": low > 0, "There is no clear gap": True}))
    for page in pages("impact", tab="drift", watched="auc"):
        low, high = numbers(r"of the change is # to #", page)
        seen.add(only(page, {"AUC falls": high < 0, "AUC rises": low > 0, "no clear warning": True}))
    assert seen >= {"The sensitivity runs from", "There is no clear gap", "no clear warning"}


def test_the_pairs_go_round():
    app = press(visit("survival", tab="ranking", pair=5), "Next pair")
    assert "Pair 1 of 5" in words(app)


def test_the_week_links_to_the_score_check():
    assert "score_check" in [link.proto.page for link in visit("impact").get("page_link")]


@pytest.mark.parametrize(
    ("query", "title", "phrase"),
    [
        ({}, "Whom does it fail?", "Cleveland is scored"),
        ({"doubt": "sex", "place": "hungarian"}, "Whom does it fail?", "6/12"),
        ({"place": "switzerland", "predictors": "all", "seed": 7}, "Whom does it fail?", "Too few to tell"),
        ({"doubt": "size"}, "Does it work at other hospitals?", "Is the cohort big enough?"),
    ],
)
def test_released_links_to_validations_last_tab_open_what_they_did(query, title, phrase):
    app = visit("validation", tab="enough", **query)
    assert (app.title[0].value, phrase in words(app)) == (title, True)
    if "fail" in title:
        shown = [widget(app, "radio", name).value for name in ("place", "predictors")]
        assert shown == [query.get("place", "cleveland"), query.get("predictors", "shared")]
        assert url(app).get("seed") == ("7" if "seed" in query else None)


def test_the_quiz_shows_one_part_at_a_time_and_keeps_each_link():
    app = ran(widget(visit("quiz"), "selectbox", "part").set_value("ward"))
    assert (url(app), [tab.label for tab in app.tabs]) == ({"tab": "ward_before"}, ["Before part 3", "After part 3"])
    for question in questions.select("ward_before"):
        widget(app, "radio", question.name).set_value(question.right)
    assert "You scored 5/5" in words(press(ran(app), "Show my results"))
    assert widget(visit("quiz", tab="papers_after"), "selectbox", "part").value == "papers"


@pytest.mark.parametrize("step", runsheets.sheet("committee"), ids=lambda step: step.name)
def test_the_committees_links_open_at_once(step):
    assert "Guess above" not in words(visit(step.page, **step.settings))


def asked(app):
    return [radio.key.partition("__")[0] for radio in app.radio if "_keeps_entry_" in radio.key]


@pytest.mark.parametrize("kind", appraisal.KINDS)
def test_each_kind_of_study_swaps_at_most_three_questions_and_is_asked_about_use(kind):
    app = visit("appraise", kind=kind)
    assert app.radio[0].label == "What kind of study is it?"
    swapped_in = set(asked(app)) - set(appraisal.LESSON_OF)
    assert (len(asked(app)), len(swapped_in), asked(app)[-2:]) == (15, 3 * (kind != "yes_no"), ["helped", "watched"])
    card = appraise.card(APPRAISE, "", {}, None, kind=kind)
    on_card = [item for item in appraisal.EVERY_ITEM if APPRAISE(f"{item}.ask").replace("'", "&#39;") in card]
    assert set(on_card) == set(asked(app))


def test_a_paper_keeps_its_kind_and_the_answers_that_another_kind_hides():
    app = ran(widget(visit("appraise"), "radio", "threshold").set_value(2))
    app = ran(widget(app, "radio", "kind").set_value("survival"))
    app = ran(widget(app, "radio", "censoring").set_value(1))
    elsewhere = visit("appraise", **url(app))
    assert (widget(elsewhere, "radio", "kind").value, widget(elsewhere, "radio", "censoring").value) == ("survival", 1)
    assert widget(press(app, "New paper"), "radio", "kind").value == "yes_no"
    assert widget(ran(widget(elsewhere, "radio", "kind").set_value("yes_no")), "radio", "threshold").value == 2


def test_a_link_that_names_only_a_kind_starts_a_new_paper():
    app = ran(widget(visit("appraise"), "radio", "separation").set_value(2))
    first = url(app)["paper"]
    app = ran(widget(visit("appraise", visit("home", app), kind="in_use"), "radio", "timely").set_value(1))
    assert (url(app)["paper"] != first, url(app)["kind"], "separation" in url(app)) == (True, "in_use", False)
    assert widget(visit("appraise", visit("home", app), paper=first), "radio", "separation").value == 2


def test_a_table_stays_within_reach_when_the_kind_changes():
    app = ran(widget(visit("appraise", tab="numbers", form="counts"), "number_input", "found").set_value(80))
    app = ran(widget(ran(widget(app, "radio", "kind").set_value("survival")), "radio", "form").set_value("rates"))
    assert widget(ran(widget(app, "radio", "form").set_value("counts")), "number_input", "found").value == 80


def test_censored_patients_never_make_a_two_by_two_table():
    boxes = {"patients": "1000", "events": "300", "sensitivity": "0.80", "specificity": "0.70"}
    assert [abstract.read(boxes, over_time).groups for over_time in (False, True)] == [(300, 700), None]


def test_the_sepsis_study_needs_only_the_figures_that_it_gives():
    paper = abstract.read({"patients": "38,455", "prevalence": "7%", "sensitivity": "33", "positives": "18%"})
    found = 0.07 * 0.33
    assert paper.known("ppv") == pytest.approx(found / 0.18)
    assert paper.known("specificity") == pytest.approx(1 - (0.18 - found) / 0.93)
    assert "no_table" not in [finding.name for finding in paper.findings]


def test_a_small_survival_study_is_questioned():
    paper = abstract.read({"patients": "612", "events": "248", "built_on": "428", "predictors": "42"}, over_time=True)
    assert [(each.name, each.values["each"], each.asks) for each in paper.findings] == [("few_events", 4, True)]


def test_the_card_says_why_each_no_matters_and_asks_about_those_first():
    card = appraise.card(APPRAISE, "", {"competing": "no", "cohort": "unclear"}, None, kind="survival")
    reasons, requests = card.partition("Why each")[2].split("To ask the authors")
    assert (reasons.count("<li>"), "overstates the risk" in reasons) == (1, True)
    assert requests.index("competing event") < requests.index("How were patients selected")


def test_a_paper_saved_by_the_last_release_opens_whole():
    released = "cohort outcome missing moment separation rebalancing events elsewhere calibration threshold baseline"
    answers = {item: number % 3 + 1 for number, item in enumerate([*released.split(), "subgroups", "wording"])}
    entries = {f"p0123abcd-item-{item}": [option, 5] for item, option in answers.items()}
    app = visit("home")
    app.session_state["visit"].progress.merge(json.dumps({"version": 2, "entries": entries}))
    app = visit("appraise", app)
    assert {item: widget(app, "radio", item).value for item in asked(app)} == answers | {
        "helped": None,
        "watched": None,
    }


def test_a_c_index_has_its_own_box_and_is_not_asked_for_a_sensitivity():
    app = visit("appraise", tab="numbers", kind="survival")
    assert [box.label for box in app.text_input if "ensitivity" in box.label] == []
    for box, typed in {
        "c_index": "0.72 (95% CI 0.68–0.76)",
        "comparator": "0.70",
        "patients": "900",
        "events": "300",
    }.items():
        widget(app, "text_input", f"paper_{box}").set_value(typed)
    page = words(ran(app))
    assert ("ranks 72% of comparable pairs" in page, "interval for the difference" in page) == (True, True)
    assert [phrase for phrase in ("We cannot work out", "no interval here", "33.3%") if phrase in page] == []


@pytest.mark.parametrize(
    ("boxes", "over_time", "expected"),
    [
        ({"c_index": "0.72 (0.76-0.68)"}, False, ["c_index"]),
        ({"c_index": "72", "comparator": ".7"}, False, ["c_index", "c_alone", "c_rival"]),
        ({"c_index": "0.97 (0.68 to 0.76)"}, True, ["c_index", "c_high", "c_outside"]),
        (
            {"auc": "0.75 (0.74-0.76)", "patients": "300", "events": "90", "built_on": "900", "predictors": "9"},
            True,
            ["events_each"],
        ),
        (
            {"c_index": "C-index 0.72 (.685-.755)", "auc": "AUC: .8 (.75-.85)", "comparator": ".7"},
            True,
            ["c_index", "c_rival"],
        ),
        (
            {"c_index": ".72 (.68-.76)", "auc": ".8 (.75-.85)", "comparator": ".7"},
            False,
            ["no_table", "c_index", "rival_behind"],
        ),
        ({"auc": "0.75 (0.70-0.80)"}, False, ["no_table"]),
    ],
)
def test_what_is_said_of_a_c_index(boxes, over_time, expected):
    assert [finding.name for finding in abstract.read(boxes, over_time).findings] == expected
