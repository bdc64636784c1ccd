"""A lesson holds back the answer to its prediction until the reader guesses, and then gives it in the same place."""

from urllib.parse import parse_qsl

import numpy as np
import pytest

from benchmarks.visitor import tabs_of
from lib.cohorts import splitting
from lib.course import outline, questions
from lib.experiments.models import small_tree
from lib.measures.scores import score
from lib.text import LANGUAGES, Text
from tests.support import press, ran, url, visit, widget, words

# The moves that bring the answer into view, the answer, and something beside it that is never held.
HELD = {
    "tree": ([], "Missed: 16", "14/97 had disease"),
    "splits": ([("toggle", "reveal", True)], "and gains 0.133", "Gini is 0.497"),
    "overfitting": ([], "78.0% ±", "87.9%"),
    "forest": ([], "207/207", "32/42"),
    "importance": ([], "► Random ID", "Thallium scan"),
    "leakage": ([], "The model relies most on this column", "you could not use this model"),
    "thresholds": ("tab=prevalence", "Cases found: 38", "could give the answer away"),
    "validation": ([("toggle", "reveal", True), ("radio", "predictors", "all")], "54/106", "104/137"),
    "boosting": ("tab=contest", "0.796", "could give the answer away"),
    "imbalance": ([], "0.818", "Their mean is 35%"),
    "paper": ([], "49/309", "the AUC was 0.67"),
    "explanations": ("tab=doubt&shuffled=1", "worthless, and its plot", "could give the answer away"),
    "survival": ([], "Leave them out 70%", "which is **42%**"),
    "fairness": ([], "misses 101 of 126 deaths", "17% 126/725"),
    "impact": ([], "Only 14 of the alerts", "32 alerts a week"),
}


def arrive(lesson, **query):
    app, moves = visit(lesson, **query), HELD[lesson][0]
    if isinstance(moves, str):
        current = app.session_state["visit"]
        current.settings().update(parse_qsl(moves))
        current.touched = True
        return ran(app)
    for kind, name, value in moves:
        app = ran(widget(app, kind, name).set_value(value))
    return app


@pytest.mark.parametrize("lesson", HELD)
def test_the_answer_waits_for_a_guess_or_for_just_show_me(lesson):
    (_, answer, beside), [question] = HELD[lesson], questions.select("prediction", lesson=lesson)
    app = arrive(lesson)
    assert (answer in words(app), beside in words(app), "Guess above" in words(app)) == (False, True, True)
    guessed = words(ran(widget(app, "radio", question.name).set_value(1)))
    assert (answer in guessed, "Guess above" in guessed) == (True, False)
    skipped = press(arrive(lesson), "Just show me")
    assert (answer in words(skipped), url(skipped)["guess"]) == (True, "skip")
    assert skipped.session_state["visit"].progress.answers == {}


@pytest.mark.parametrize("lesson", HELD)
def test_the_answer_is_given_above_the_tabs(lesson):
    [question], text = questions.select("prediction", lesson=lesson), Text("en", "questions")

    def above_the_tabs(app):
        return "".join(each.value for each in app.markdown[:3])

    wrong = next(option for option in question.options if option != question.right)
    guessed = ran(widget(visit(lesson), "radio", question.name).set_value(wrong))
    assert f"Not quite.** **The answer:** {text(f'{question.name}.option{question.right}')}" in above_the_tabs(guessed)
    assert text(f"{question.name}.why{question.right}") in above_the_tabs(press(visit(lesson), "Just show me"))


def test_a_reload_gives_nothing_away_and_the_mark_for_that_goes_with_the_guess():
    app = ran(widget(visit("overfitting"), "slider", "depth").set_value(9))
    reloaded = visit("overfitting", **url(app))
    assert ("Guess above" in words(reloaded), widget(reloaded, "slider", "depth").value) == (True, 9)
    assert url(ran(widget(reloaded, "radio", "predict_overfitting").set_value(1))) == {"depth": "9"}


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({"guess": "skip"}, True),
        ({"depth": 3}, True),
        ({"tab": "read"}, True),
        ({"tab": "read", "guess": "ask"}, False),
        ({"seed": 42, "lang": "en"}, False),
        ({"utm_source": "mail", "fbclid": "x"}, False),
    ],
)
def test_a_link_with_a_setting_of_the_page_shows_everything(query, shown):
    assert ("Missed: 16" in words(ran(visit("tree", **query)))) == shown


def test_moving_a_control_or_leaving_and_coming_back_gives_nothing_away():
    app = ran(widget(visit("overfitting"), "slider", "depth").set_value(9))
    assert "Guess above" in words(ran(app))
    assert "Guess above" in words(visit("overfitting", visit("tree", app, depth=2)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_lesson_ends_with_three_lines_and_the_names_that_papers_use(language):
    texts = [Text(language, lesson) for lesson in outline.LESSONS]
    assert {sum(line.startswith("- ") for line in text("takeaways").splitlines()) for text in texts} == {3}
    names = " ".join(text("names") for text in texts)
    assert [
        name for name in ("bagging", "out-of-bag", "hyperparameter", "confusion matrix", "√p") if name not in names
    ] == []
    assert texts[0]("takeaways") in words(visit(outline.LESSONS[0], lang=language))


def test_a_tree_leans_to_the_larger_class_when_disease_is_rare(cohort):
    sensitivities = []
    for seed in range(20):
        parts = splitting.split(cohort, seed)
        ill = np.flatnonzero(parts.train.y)
        rare = parts.train.take(np.concatenate([ill[:6], np.flatnonzero(1 - parts.train.y)]))
        sensitivities.append(
            [score(parts.test.y, small_tree(each, parts.test)).sensitivity.value for each in (parts.train, rare)]
        )
    usual, when_rare = np.median(sensitivities, axis=0)
    assert when_rare < 0.5 < usual
    assert "the tree can miss most cases" in words(visit("tree"))


def test_the_dispute_over_code_four_waits_for_its_own_tab():
    assert ["asymptomatic" in words(visit(page, guess="skip")) for page in ("home", "tree")] == [False, False]
    assert "code 4 (“asymptomatic”, disputed)" in words(visit("tree", tab="surprise"))


@pytest.mark.parametrize(
    ("stored", "language", "offered"),
    [
        ('{"version": 1, "page": "forest", "lang": "zh-TW"}', "zh-TW", "forest"),
        ('{"version": 1, "page": ["x"], "lang": {}}', "en", ""),
        ('{"version": 2, "page": "forest"}', "en", ""),
        ("[", "en", ""),
    ],
)
def test_home_takes_up_a_stored_place(stored, language, offered, monkeypatch):
    monkeypatch.setattr("lib.ui.record.browser._BRIDGE", lambda **options: {})
    app = visit("home")
    app.session_state["browser"] = {"place": stored}
    text, labels = Text(language, "home"), [link.proto.label for link in ran(app).get("page_link")]
    assert labels[0] == text("start")
    assert (labels[1] == text("resume", title=text("page.forest"))) == bool(offered)


@pytest.mark.parametrize("lesson", HELD)
def test_no_other_tab_gives_the_answer_away(lesson):
    pages = {tab: words(visit(lesson, tab=tab, guess="ask")) for tab in tabs_of(lesson)[1:]}
    assert [tab for tab, page in pages.items() if HELD[lesson][1] in page] == []
    held = tuple(tab for tab, page in pages.items() if Text()("held.tab") in page)
    assert held == outline.DECLARED[lesson].held_tabs
