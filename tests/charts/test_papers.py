"""The room's screen, the answer key on paper, the appraisal card and the audit's report."""

import re

import pytest

from lib.audit.fitting import Fit, Importance, Performance
from lib.charts import appraise, audit, workshop
from lib.course import questions, runsheets
from lib.course.appraisal import LESSON_OF
from lib.course.questions import QUESTIONS
from lib.experiments import thresholds
from lib.rooms.results import Participant, Room
from lib.text import Text
from tests.charts.reading import grids, parsed, said
from tests.support import ROOT, shared

WORKSHOP, WORDS = Text("en", "workshop"), Text("en", "questions")


def room(*answers, revealed=()):
    return Room(
        "ABC", 1, False, tuple(Participant(seed, each) for seed, each in enumerate(answers)), frozenset(revealed)
    )


def test_a_tally_counts_each_option_and_ticks_the_right_one():
    live = room({"cause": 3}, {"cause": 1}, {"cause": 3}, {}, revealed=["cause"])
    html = workshop.tally(WORKSHOP, live, QUESTIONS["cause"])
    assert {option: cells[""] for option, cells in grids(html)[0].items()} == {
        "An abnormal value causes the outcome": "1/3",
        "Correcting it would lower a patient's risk": "0/3",
        "✓ This model relies on it to predict": "2/3",
    }
    assert re.findall(r"width:(\d+)%", html) == ["33", "0", "67"]
    assert "Answered: 3" in html
    assert WORDS("cause.why3") in said(parsed(html))


def test_before_and_after_by_topic():
    key = {each.name: each.right for each in questions.select(*questions.FORMS)}
    html = workshop.before_and_after(WORKSHOP, room(key | {"before_luck": 1, "before_gini": 3}, {"before_luck": 2}))
    [table] = grids(html)
    assert table["The luck of the split"] == {"Before the course": "0/1", "After the course": "1/1"}
    assert table["Choosing a split"] == {"Before the course": "0/1", "After the course": "1/1"}
    assert "Took both quizzes: 1. Their mean score out of 10 went from 8.0 to 10.0." in html


def test_the_second_parts_quiz_is_paired_on_its_own():
    forms = ("papers_before", "papers_after")
    key = {each.name: each.right for each in questions.select(*forms)}
    html = workshop.before_and_after(WORKSHOP, room(key | {"before_shap": 1}), forms)
    assert grids(html)[0]["What SHAP shows"] == {"Before part 2": "0/1", "After part 2": "1/1"}
    assert "Took both quizzes: 1. Their mean score out of 5 went from 4.0 to 5.0." in html


def test_the_printed_key_ticks_what_the_app_marks_right():
    paper = workshop.questions_paper(
        WORKSHOP, [step for name in (90, *runsheets.MEETINGS) for step in runsheets.sheet(name)], "", with_answers=True
    )
    ticked = {
        re.sub(r"^\d+\. |Is this invented.*?\? ", "", said(section.find("p"))): [
            "✓" in said(option) for option in section.iter("li")
        ].index(True)
        + 1
        for section in map(parsed, re.findall("<section>(.*?)</section>", paper))
    }
    asked = questions.select("prediction", "check", "judge", *questions.EVERY_FORM)
    assert ticked == {WORDS(f"{each.name}.ask"): each.right for each in asked}


def test_the_appraisal_puts_each_answer_beside_its_question():
    answers = dict.fromkeys(LESSON_OF, "yes") | {"events": "no", "cohort": "", "baseline": "unclear"}
    [table] = grids(appraise.answer_table(Text("en", "appraise"), answers))
    assert {ask: cells["Answer"] for ask, cells in table.items() if cells["Answer"] != "Yes"} == {
        "Were the patients like mine?": "Not answered",
        "Were there enough events?": "No",
        "Was it compared fairly with a simpler method?": "Cannot tell",
    }


def test_the_audit_gives_no_slope_for_a_tree_that_was_wrongly_certain(split, tested):
    results = {model: shared(thresholds.predictions, split, model) for model in ("tree", "forest")}
    runs = {model: Performance(each.scores[50], each.auc, each.calibration) for model, each in results.items()}
    ranked = (Importance("age", 0.4, 0.05), Importance(None, 0.1, -0.0001))
    html = audit._models(Text("en", "own_data"), Fit(90, 300, runs, ranked))
    *_, models, fifths, ranking = grids(html)
    tree, forest = (list(row.values()) for row in models.values())
    assert (tree[2], forest[1:]) == ("–", [f"{((tested['risk'] - tested['ill']) ** 2).mean():.3f}", "1.65"])
    assert "A dash means" in html
    assert [row["Share who had the outcome"].split()[1] for row in fifths.values()] == [
        str(group.observed) for group in results["forest"].calibration.bins
    ]
    assert ranking == {
        "age": {"Impurity importance": "40.0%", "Permutation importance": "0.050"},
        "► Random numbers": {"Impurity importance": "10.0%", "Permutation importance": "0.000"},
    }


@pytest.mark.parametrize("page", sorted((ROOT / "pages").glob("*.py")), ids=lambda path: path.stem)
def test_every_figure_on_a_page_has_a_test_here(page):
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests" / "charts").glob("test_*.py"))
    drawn = re.findall(r"lesson\.(?:figure|block)\(\w+\.(\w+)", page.read_text(encoding="utf-8"))
    assert [builder for builder in drawn if f".{builder}(" not in tests] == []
