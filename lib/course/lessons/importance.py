from functools import partial

from lib.cohorts.case import HEART
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import importance

_ask = partial(Question, lesson="importance")


LEVELS = importance.NOISE_LEVELS[-1]


def with_noise(on: Opening, levels: int = LEVELS) -> Work[importance.Importances]:
    return importance.with_noise, (on.cohort, on.seed, levels)


def by_impurity(on: Opening, levels: int = LEVELS) -> Work[importance.ByImpurity]:
    return importance.noise_by_impurity, (on.cohort, on.seed, levels)


def with_copies(on: Opening, copies: int) -> Work[importance.Importances]:
    return importance.with_copies, (on.cohort, on.seed, copies, on.case.roles.twin)


def _slow_defaults(on: Opening) -> list[Work]:
    return [
        *(by_impurity(on, levels) for levels in reversed(importance.NOISE_LEVELS)),
        with_noise(on),
        *(with_copies(on, copies) for copies in importance.COPIES),
    ]


LESSON = Lesson(
    name="importance",
    part="trees",
    main_control="method",
    held_tabs=("values",),
    terms=("outcome", "fluoroscopy"),
    any_case=True,
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_importance", "prediction", right=1, cases=(HEART,)),
        _ask("cause", "check", right=3),
        _ask("zero_importance", "check", right=2),
        _ask("before_ranking", "before", right=3, topic="ranking"),
        _ask("after_ranking", "after", right=1, topic="ranking"),
    ),
)
