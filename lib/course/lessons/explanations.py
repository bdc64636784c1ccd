from functools import partial

from lib.cohorts import support
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import explanations

_ask = partial(Question, lesson="explanations")


DRAW = 1


def explained(on: Opening) -> Work:
    return explanations.explained, (support.cohort(on.study), on.seed)


def small_study(on: Opening, shuffled: bool, draw: int = DRAW) -> Work:
    return explanations.small_study, (support.cohort(on.study), on.seed, draw, shuffled)


def orders(on: Opening) -> Work:
    return explanations.orders, (on.study, on.seed)


def winners(on: Opening) -> Work:
    return explanations.winners, (support.cohort(on.study), on.seed)


def _slow_defaults(on: Opening) -> list[Work]:
    return [explained(on), small_study(on, False), small_study(on, True), orders(on), winners(on)]


LESSON = Lesson(
    name="explanations",
    part="papers",
    main_control="patient",
    held_tabs=("doubt",),
    terms=("support", "risk_call"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_explanations", "prediction", right=2),
        _ask("red_on_the_left", "check", right=3),
        _ask("shap_and_treatment", "check", right=1),
        _ask("before_shap", "papers_before", right=3, topic="shap"),
        _ask("after_shap", "papers_after", right=2, topic="shap"),
    ),
)
