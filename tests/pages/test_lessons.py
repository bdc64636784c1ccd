"""What a learner reads, and how settings travel."""

import json
import re
import subprocess
import sys
import threading

import pytest
import streamlit as st

from benchmarks.visitor import tabs_of
from lib.cohorts import splitting
from lib.course import outline, questions, runsheets
from lib.experiments import tree
from lib.server import warmup
from lib.text import LANGUAGES, Text
from lib.ui import cached
from tests.support import ROOT, press, ran, url, visit, widget, words


@pytest.mark.parametrize(
    ("page", "query", "expected"),
    [
        ("tree", {}, ["26/42", "40/48", "47% to 75%", "code 4", "ST depression ≤ 2.4 mm"]),
        ("tree", {"tab": "follow", "group": "missed"}, ["a missed case"]),
        ("tree", {"tab": "follow", "group": "own", "cp": 4, "ca": 2, "trestbps": 150}, ["50/51 had disease"]),
        ("tree", {"tab": "beat", "reveal": 1}, ["Your rule", "26/42"]),
        ("splits", {}, ["Gini is 0.497", "Keep looking"]),
        (
            "splits",
            {"feature": "cp", "cut": 3.5},
            ["(104 × 0.322 + 103 × 0.405) ÷ 207 = 0.363", "0.133", "found the tree's first question"],
        ),
        ("overfitting", {"depth": 1}, ["Underfitting"]),
        ("overfitting", {"depth": 12}, ["Overfitting.", "100%"]),
        ("overfitting", {"tab": "brakes", "brake": "prune"}, ["alpha = 0.0115", "11 of 32"]),
        ("overfitting", {"tab": "lottery"}, ["60% to 88%", "121/200"]),
        ("forest", {}, ["32/42", "43/48", "171/207"]),
        ("forest", {"tab": "contest"}, ["| 80 percentage points | 28 percentage points |", "| 63/90 | 29/90 |"]),
        ("forest", {"tab": "variety", "source": "features", "features": 13}, ["When every finding is offered"]),
        ("importance", {"tab": "writing"}, ["“Calcified vessels ranked first"]),
        ("validation", {"reveal": 1, "predictors": "all"}, ["96% to 99% of patients", "scan for 42% to 90%"]),
        ("splits", {"feature": "thal", "cut": 4.5, "seed": 9}, ["breaks the tie by choosing"]),
        (
            "thresholds",
            {"tab": "prevalence", "prevalence": 1, "threshold": 95},
            ["1 tests positive, and 1 of them has"],
        ),
        ("appraise", {"tab": "example"}, ["missed 181 of 370 cases", "-0.003 (95% interval -0.024 to +0.019)"]),
        ("forest", {"trees": 1}, ["Only 73 of the 207"]),
        ("importance", {}, ["ranks 6 of 14"]),
        ("importance", {"method": "permutation"}, ["makes almost no difference", "-0.4%"]),
        ("leakage", {}, ["you could not use this model", "this column: **Follow-up time**"]),
        ("leakage", {"time": 0}, ["With the leak gone"]),
        ("leakage", {"time": 0, "age": 0}, ["Your columns"]),
        ("leakage", {"tab": "lab"}, ["The wrong way scores higher", "intervals are too narrow"]),
        ("thresholds", {"tab": "prevalence"}, ["27.8%", "98.6%", "7.31", "Accuracy misleads"]),
        ("validation", {"reveal": 1}, ["74/106", "122/149", "too few to tell 5/8"]),
        ("validation", {"reveal": 1, "predictors": "all"}, ["54/106", "only 51%"]),
        (
            "fairness",
            {"tab": "groups", "compare": "heart", "place": "switzerland"},
            ["Too few to tell", "nobody in this group"],
        ),
        ("appraise", {"tab": "example"}, ["AUC of 0.93", "32/42"]),
    ],
)
def test_a_page_states_its_lesson(page, query, expected):
    page_text = words(visit(page, guess="skip", **query))
    assert [phrase for phrase in expected if phrase not in page_text] == []


@pytest.mark.parametrize(
    "page", ["home", *(name for name in outline.PARTS["trees"] if name not in ("leakage", "appraise"))]
)
def test_disease_is_defined_before_anything_is_asked(page):
    captions = [caption.value for caption in visit(page).caption]
    assert any("narrowing of over 50%" in caption for caption in captions[:2])


def test_a_locked_rule_cannot_be_changed_and_unlocking_is_remembered():
    app = visit("tree", tab="beat", finding2="thal")

    def locked():
        names = ("finding1", "sign1", "finding2", "sign2", "finding3")
        return {widget(app, "selectbox", name).disabled for name in names} | {widget(app, "radio", "needed").disabled}

    assert (locked(), "Depth-3 tree" in words(app)) == ({False}, False)
    app = press(app, "Lock in my rule and reveal the test patients")
    assert (locked(), "Depth-3 tree" in words(app), "already seen" in words(app)) == ({True}, True, False)
    app = press(app, "Unlock my rule")
    assert (locked(), "Depth-3 tree" in words(app), "already seen" in words(app)) == ({False}, False, True)
    assert url(app) == {"tab": "beat", "finding2": "thal", "peeked": "1"}


def test_answers_to_replaced_questions_still_open():
    app, text = visit("home"), Text("en", "questions")
    stored = {f"before_{topic}": 2 for topic in questions.TOPICS} | {"predict_validation": 3, "judge_later_year": 1}
    app.session_state["visit"].progress.merge(json.dumps({"version": 1, "answers": stored}))
    review = words(visit("quiz", app))
    assert ("You scored 4/10" in review, text("before_timing.why2") in review) == (True, True)
    assert text("predict_validation.why3") in words(visit("validation", app))
    assert text("judge_later_year.why1") in words(visit("leakage", app, tab="judge"))
    assert widget(app, "radio", "judge_frozen").value is None


def test_no_two_runs_share_the_page_that_streamlit_lets_run_once(monkeypatch):
    chosen, navigation = [], st.navigation

    def recording(*arguments, **options):
        chosen.append(navigation(*arguments, **options))
        return chosen[-1]

    monkeypatch.setattr(st, "navigation", recording)
    ran(visit("tree"))
    assert chosen[-1].url_path == chosen[-2].url_path == "tree"
    assert chosen[-1] is not chosen[-2]


def test_the_rounding_is_declared_only_when_true(tables):
    assert ("rounded to whole numbers" in words(visit("leakage"))) == tables.failure_is_rounded


def test_settings_go_to_the_url_survive_a_page_switch_and_reset(cohort):
    app = ran(widget(visit("tree"), "radio", "predict_tree").set_value(1))
    app = ran(widget(app, "slider", "depth").set_value(5))
    app = ran(widget(app, "number_input", "seed").set_value(7))
    assert url(app) == {"depth": "5", "seed": "7"}
    app = visit("overfitting", app)
    assert (url(app), widget(app, "slider", "depth").value) == ({"seed": "7"}, 3)
    app = visit("tree", app)
    assert (url(app), widget(app, "slider", "depth").value) == ({"depth": "5", "seed": "7"}, 5)
    assert str(tree.fit(splitting.split(cohort, 7), 5).test_scores.accuracy) in words(app)
    assert "66/90" not in words(app)
    app = press(app, "Reset the seed and all controls")
    assert url(app) == {}
    assert "26/42" in words(app)


@pytest.mark.parametrize("nonsense", ["banana", "-1", "99999999999999999999", "3.7", "²", "", "<script>"])
def test_a_nonsense_parameter_means_the_default(nonsense):
    app = visit("tree", **dict.fromkeys(("depth", "seed", "tab", "view", "lang"), nonsense))
    assert (words(app), url(app)) == (words(visit("tree", tab="read")), {})


def test_a_language_switch_keeps_everything_and_refits_nothing(monkeypatch):
    app = visit("overfitting", tab="boundary", depth=8, shown="test")
    app = ran(widget(app, "radio", "best_split").set_value(2))
    monkeypatch.setattr(cached.RESULTS, "_run", lambda job: pytest.fail(f"refitted {job.function}"))
    app = ran(widget(app, "selectbox", "lang").set_value("zh-TW"))
    assert url(app) == {"tab": "boundary", "depth": "8", "shown": "test", "lang": "zh-TW"}
    assert (widget(app, "radio", "shown").value, widget(app, "radio", "best_split").value) == ("test", 2)
    assert Text("zh-TW", "questions")("best_split.why2") in words(app)
    assert visit("overfitting").title[0].value == Text("en", "overfitting")("title")


def test_the_warm_up_covers_every_tabs_opening_view(monkeypatch):
    app = visit("home")
    monkeypatch.setenv("TREE_ROUNDS_WARM_UP", "on")
    monkeypatch.setattr(warmup, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(warmup, "_started", threading.Lock())
    ran(app)
    assert warmup.FINISHED.wait(120)
    monkeypatch.setattr(cached.WORKER, "submit", lambda run, job: pytest.fail(f"{job.function} was not ready"))
    assert visit("story", app).title
    for page in (*outline.LESSONS, "workshop"):
        for tab in tabs_of(page):
            assert visit(page, app, tab=tab).title


@pytest.mark.parametrize("step", runsheets.sheet(90), ids=lambda step: step.name)
def test_a_run_sheets_link_holds_settings_that_its_page_knows(step):
    assert step.settings.get("tab", tabs_of(step.page)[0]) in tabs_of(step.page)
    if step.page in outline.LESSONS:
        app = visit(step.page, visit("tree", seed=7), **step.settings)
        shown = {
            each.key.partition("__")[0]: each.value
            for kind in ("slider", "radio", "toggle", "number_input")
            for each in app.get(kind)
        }
        assert {name: shown[name] for name in step.settings if name != "tab"} == {
            name: value for name, value in step.settings.items() if name != "tab"
        }


def test_the_run_sheet_computes_what_the_room_will_see():
    sheet = words(visit("workshop", tab="plan", minutes=90, seed=7))
    assert all(phrase in sheet for phrase in ("finds 26/42 cases", "from 60% to 88%", "ranks number 6"))
    assert "starts at 0.497, and the best question lowers it by 0.133" in sheet
    assert "calls 137 in 1,000 people positive. Of those, 38 had disease" in sheet


def test_the_first_answer_counts_and_every_option_explains_itself():
    app, text = visit("importance"), Text("en", "questions")
    for option in (1, 2, 3):
        app = ran(widget(app, "radio", "cause").set_value(option))
        assert text(f"cause.why{option}") in words(app)
        assert ("**Right.**" in words(app)) == (option == 3)
    assert app.session_state["visit"].progress.answers == {"cause": 1}
    assert any("checks answered: 1/2" in link.proto.label for link in visit("home", app).get("page_link"))


def test_the_quiz_marks_by_topic_once_handed_in():
    app = visit("quiz")
    for key in [each.key for each in app.radio]:
        assert app.button[0].disabled
        app = ran(app.radio(key).set_value(1))
    app = press(app, "Show my results")
    assert "You scored 3/10" in words(app)
    assert len(app.get("page_link")) == 10
    assert len(press(app, "Erase all my answers from this browser").radio) == 10


def test_a_fresh_server_opens_the_story_and_every_lesson_without_the_slow_libraries():
    script = """
import sys
from streamlit.testing.v1 import AppTest

app = AppTest.from_file(sys.argv[1], default_timeout=60).run()
for page in sys.argv[2:]:
    app.query_params["guess"] = "skip"
    app.switch_page(f"pages/{page}.py").run()
    print(page, len(app.title), len(app.exception), *(name for name in ("sklearn", "scipy") if name in sys.modules))
"""
    pages = ("home", "story", *outline.LESSONS)
    done = subprocess.run(
        [sys.executable, "-c", script, ROOT / "app.py", *pages], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [f"{page} 1 0" for page in pages]


def test_no_predictive_value_is_given_when_nobody_tests_positive():
    page = words(visit("thresholds", tab="prevalence", threshold=98, prevalence=1))
    assert ("0 test positive" in page, Text()("clinic.no_ppv") in page, "100.0%" in page) == (True, True, False)


@pytest.mark.parametrize(("query", "far_ahead"), [({"guess": "skip"}, True), ({"time": 0}, False)])
def test_a_column_is_called_far_ahead_only_with_twice_the_next_ones_importance(query, far_ahead):
    page = words(visit("leakage", **query))
    first, second = map(int, re.search(r"has (\d+)% of the importance, and the next has (\d+)%", page).groups())
    assert (first >= 2 * second, "so far ahead" in page) == (far_ahead, far_ahead)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_menu_has_four_doors_and_at_most_a_dozen_entries_and_every_page_answers(language, monkeypatch):
    drawn, navigation = [], st.navigation

    def watched(sections, **options):
        drawn[:] = [page for pages in sections.values() for page in pages]
        return navigation(sections, **options)

    monkeypatch.setattr(st, "navigation", watched)
    listed = set()
    for page in ("home", "tree", "boosting", "survival"):
        visit(page, visit("home", lang=language), lang=language)
        shown = [each for each in drawn if each.visibility == "visible"]
        assert [each.title for each in shown if each.url_path != "score_check"][:4] == [
            Text(language)(f"page.{door}") for door in outline.DOORS
        ]
        assert (len(shown) <= 12, len(drawn)) == (True, len(outline.PAGES) + 1)
        listed |= {each.url_path or "home" for each in shown}
    assert listed == set(outline.PAGES)
