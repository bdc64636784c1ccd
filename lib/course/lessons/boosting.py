from functools import partial

from lib.cohorts import support
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import boosting, prognosis

_ask = partial(Question, lesson="boosting")


RATE = boosting.RATES[-1]


def mending(on: Opening) -> Work:
    return boosting.mending, (support.cohort(on.study), on.seed)


def run(on: Opening, rate: float = RATE) -> Work:
    return boosting.run, (support.cohort(on.study), on.seed, rate)


def forest_curve(on: Opening) -> Work:
    return boosting.forest_curve, (support.cohort(on.study), on.seed)


def entrant(on: Opening, model: str, size: int | str = "all") -> Work[prognosis.Risks]:
    return boosting.entrant, (support.cohort(on.study), on.seed, model, size)


def _slow_defaults(on: Opening) -> list[Work]:
    return [mending(on), run(on), forest_curve(on), *(entrant(on, model) for model in prognosis.MODELS)]


LESSON = Lesson(
    name="boosting",
    part="papers",
    main_control="trees",
    held_tabs=("contest",),
    terms=("support", "risk_call"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_boosting", "prediction", right=3),
        _ask("stopping_rule", "check", right=2),
        _ask("fair_rival", "check", right=1),
        _ask("before_contest", "papers_before", right=2, topic="contest"),
        _ask("after_contest", "papers_after", right=1, topic="contest"),
        _ask("when_to_stop", "check", right=2, replaced_by="stopping_rule"),
    ),
)
