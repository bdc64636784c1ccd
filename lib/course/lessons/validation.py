from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import validation

_ask = partial(Question, lesson="validation")


def journey(on: Opening, predictors: str = "all") -> Work[validation.Journey]:
    return validation.journey, (on.tables, on.seed, predictors)


def learning_curve(on: Opening, predictors: str = "shared") -> Work:
    return validation.learning_curve, (on.cohort, on.seed, predictors)


def _slow_defaults(on: Opening) -> list[Work]:
    return [*(journey(on, name) for name in validation.PREDICTOR_SETS), learning_curve(on)]


LESSON = Lesson(
    name="validation",
    part="trees",
    main_control="reveal",
    held_tabs=("why", "repair", "size"),
    terms=("outcome", "fluoroscopy"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_filled_gaps", "prediction", right=3),
        _ask("new_baseline", "check", right=3),
        _ask("few_healthy", "check", right=2),
        _ask("before_travel", "before", right=2, topic="travel"),
        _ask("after_travel", "after", right=1, topic="travel"),
        _ask("predict_validation", "prediction", right=3, replaced_by="predict_filled_gaps"),
    ),
)
