import csv
import importlib
import json
import runpy
from collections import Counter

import pytest

from lib.course import outline, questions, runsheets
from lib.course.progress import Progress
from lib.rooms.results import Participant, Room
from lib.text import LANGUAGES, Text, entries
from tests.support import ROOT

# The topic of the quizzes that each step's experiment is about.
TEACHES = {
    "flowchart": "leaves",
    "cut": "gini",
    "deep": "memorising",
    "dealt": "luck",
    "panel": "voting",
    "noise": "ranking",
    "leak": "timing",
    "rare": "prevalence",
    "risks": "calibration",
    "travel": "travel",
    "newer": "contest",
    "shap": "shap",
    "smote": "rebalancing",
    "precision": "precision",
    "shortcuts": "shortcuts",
    "censored": "follow_up",
    "unequal": "errors",
    "records": "label",
    "drifting": "drift",
    "helps": "benefit",
}


def test_the_outline_is_the_pages_folder():
    assert sorted(outline.PAGES) == sorted(path.stem for path in (ROOT / "pages").glob("*.py"))


@pytest.mark.parametrize("lesson", outline.LESSONS)
def test_a_lesson_has_one_prediction_and_two_or_three_checks(lesson):
    assert len(questions.select("prediction", lesson=lesson)) == 1
    assert len(questions.select("check", lesson=lesson)) in (2, 3)


@pytest.mark.parametrize("name", outline.LESSONS)
def test_a_lesson_is_declared_under_its_own_name_and_keeps_its_own_words(name):
    lesson, words = outline.DECLARED[name], entries("en", name)
    assert {lesson.name, *(question.lesson for question in lesson.questions)} == {name}
    assert importlib.util.find_spec(lesson.script)
    assert Text()(f"page.{name}") == words["menu"]
    for question in lesson.questions:
        assert questions.QUESTIONS[question.name] is question
        assert question.right in question.options
        own = {key.rpartition(".")[2] for key in words if key.startswith(f"questions.{question.name}.")}
        assert own == {"ask", *(f"{part}{option}" for part in ("option", "why") for option in question.options)}


def test_the_menu_keeps_the_order_of_the_course():
    assert ("home", "story", *(page for pages in outline.PARTS.values() for page in pages)) == outline.PAGES
    assert [outline.after(page) for page in ("home", "validation", "data")] == ["story", "boosting", None]


def test_another_order_of_lessons_changes_no_answer(monkeypatch):
    monkeypatch.setattr(outline, "DECLARED", dict(reversed(outline.DECLARED.items())))
    reordered = runpy.run_path(questions.__file__)["QUESTIONS"]
    assert list(reordered) != list(questions.QUESTIONS)
    assert reordered == questions.QUESTIONS


def test_both_forms_cover_the_same_ten_topics():
    assert [each.topic for each in questions.select("after")] == list(questions.TOPICS)
    assert len(set(questions.TOPICS)) == 10


@pytest.mark.parametrize("part", ["papers", "ward"])
def test_a_later_part_has_its_own_quiz_with_a_topic_from_each_lesson(part):
    before, after = (questions.select(form) for form in outline.QUIZZES[part])
    assert [each.topic for each in before] == [each.topic for each in after]
    assert ({each.lesson for each in before}, len(before)) == (set(outline.PARTS[part]), 5)


def test_answers_to_replaced_questions_are_kept_marked_and_exported():
    replaced = {name: each for name, each in questions.QUESTIONS.items() if each.replaced_by}
    assert set(replaced) == {
        "predict_validation",
        "judge_later_year",
        "before_timing",
        "after_timing",
        "when_to_stop",
        "before_shortcuts",
    }
    for old in replaced.values():
        new = questions.QUESTIONS[old.replaced_by]
        assert (new.kind, new.lesson, new.topic) == (old.kind, old.lesson, old.topic)
        assert old not in questions.select(old.kind)

    stored = {each.name: each.right for each in questions.select("before") if each.topic != "timing"}
    stored |= {"before_timing": 2, "predict_validation": 1}
    progress = Progress()
    progress.merge(json.dumps({"version": 1, "answers": stored}))
    assert (progress.answers, str(questions.marks("before", progress.answers))) == (stored, "10/10")
    assert str(questions.marks("before", stored | {"before_moment": 1})) == "9/10"

    room = Room("ABC", 1, False, (Participant(1, stored), Participant(2, {"before_moment": 3})), frozenset())
    rows = csv.DictReader(room.to_csv(lambda seed: (0.5, "cp")).splitlines())
    exported = {row["question"]: (row["kind"], row["option"], row["correct"]) for row in rows}
    assert (exported["before_timing"], exported["predict_validation"]) == (
        ("before", "2", "1"),
        ("prediction", "1", "0"),
    )
    assert str(room.right("before_moment")) == "1/2"


@pytest.mark.parametrize("kind", ["prediction", "check", *questions.EVERY_FORM])
def test_position_gives_nothing_away(kind):
    counts = Counter(each.right for each in questions.select(kind))
    assert len(counts) == 3
    assert max(counts.values()) - min(counts.values()) <= 1


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", ["prediction", "check", *questions.EVERY_FORM])
@pytest.mark.parametrize("place", [0, 1, 2], ids=["shortest", "middle", "longest"])
def test_length_gives_nothing_away(language, kind, place):
    """Always picking by length wins at most one question more than guessing."""
    text, paper, wins = Text(language, "questions"), questions.select(kind), 0
    for each in paper:
        lengths = [len(text(f"{each.name}.option{option}")) for option in each.options]
        guess = sorted(lengths)[place]
        wins += (lengths[each.right - 1] == guess) / lengths.count(guess)
    assert wins <= len(paper) / 3 + 1 + 1e-9


def test_marks_need_the_whole_form():
    paper = questions.select("after")
    answers = {each.name: each.right for each in paper} | {paper[0].name: paper[0].right % 3 + 1}
    assert (str(questions.marks("after", answers)), questions.marks("before", answers)) == ("9/10", None)


@pytest.mark.parametrize(("name", "length"), [(30, 30), (60, 60), (90, 90), ("club", 60), ("committee", 60)])
def test_a_run_sheet_fills_its_time(name, length):
    steps = runsheets.sheet(name)
    assert [step.start for step in steps] + [length] == [0] + [step.end for step in steps]


@pytest.mark.parametrize("name", [60, 90, "club", "committee"])
def test_a_run_sheet_teaches_every_topic_that_it_tests(name):
    steps = {step.name: step for step in runsheets.sheet(name)}
    taught = {topic for step, topic in TEACHES.items() if step in steps}
    tested = [each for step in steps.values() if step.page == "quiz" for each in questions.select(step.name)]
    assert tested
    assert [each.topic for each in tested if each.topic not in taught] == []
