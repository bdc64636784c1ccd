"""A whole page sends few elements, and an answer moves none of its controls."""

import pytest
from streamlit.testing.v1.element_tree import Block, Widget

from lib.course import outline, questions
from lib.course.appraisal import KINDS, asked_of
from tests.support import ran, visit, widget

# For the first tab, with the guess skipped. Frames count too. Raise one only for something that a reader needs.
MOST_ELEMENTS = {
    "tree": 44,
    "splits": 46,
    "overfitting": 43,
    "forest": 41,
    "importance": 41,
    "leakage": 46,
    "thresholds": 50,
    "validation": 44,
    "appraise": 65,
    "boosting": 41,
    "explanations": 40,
    "imbalance": 52,
    "paper": 42,
    "survival": 51,
    "fairness": 43,
    "impact": 41,
}


def placed(block, path=()):
    """Every element and frame in it, with its position."""
    for index, child in block.children.items():
        yield (*path, index), child
        if isinstance(child, Block):
            yield from placed(child, (*path, index))


def sent(app):
    """The main area, and the style sheet."""
    return len(list(placed(app.main))) + 1


def answered(app, lesson):
    for question in questions.select("check", lesson=lesson):
        app = ran(widget(app, "radio", question.name).set_value(1))
    return app


@pytest.mark.parametrize("lesson", outline.DECLARED)
def test_a_lesson_sends_no_more_elements_than_it_needs(lesson):
    app = visit(lesson, guess="skip")
    assert sent(app) <= MOST_ELEMENTS[lesson]
    # An explanation takes the place that was kept for it. Only the last has none.
    assert sent(app) + 1 == sent(answered(app, lesson))


@pytest.mark.parametrize("query", [{}, {"depth": 2}], ids=["waiting for a guess", "opened by a link"])
def test_an_explanation_moves_no_control(query):
    def controls(app):
        return {each.key: path for path, each in placed(app.main) if isinstance(each, Widget) and each.key != "skip"}

    app = visit("tree", **query)
    before = controls(app)
    [prediction] = questions.select("prediction", lesson="tree", case="heart")
    app = answered(ran(widget(app, "radio", prediction.name).set_value(1)), "tree")
    assert sum("_keeps_counted_" in (key or "") for key in before) == 4
    assert controls(app) == before


@pytest.mark.parametrize("kind", KINDS)
def test_the_next_link_after_a_question_of_the_checklist_is_to_its_lesson(kind):
    linked, waiting = {}, []
    for _, each in placed(visit("appraise", kind=kind).main):
        if each.type == "radio" and "_keeps_entry_" in each.key:
            waiting.append(each.key.partition("__")[0])
        elif each.type == "page_link":
            linked |= dict.fromkeys(waiting, each.proto.page)
            waiting = []
    assert linked == asked_of(kind)
