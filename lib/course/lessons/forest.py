from functools import partial

from lib.cohorts.case import HEART
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import forest, instability

_ask = partial(Question, lesson="forest")


def panel(on: Opening) -> Work[forest.Panel]:
    return forest.panel, (on.split,)


def contest(on: Opening) -> Work[forest.Comparison]:
    return forest.comparison, (on.cohort, on.seed)


def refits(on: Opening) -> Work[instability.Refits]:
    return instability.refits, (on.split,)


def diversity(on: Opening) -> Work[forest.Diversity]:
    return forest.diversity, (on.split,)


def _slow_defaults(on: Opening) -> list[Work]:
    return [panel(on), contest(on), refits(on), diversity(on)]


LESSON = Lesson(
    name="forest",
    part="trees",
    main_control="trees",
    held_tabs=("patient",),
    terms=("outcome",),
    any_case=True,
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_forest", "prediction", right=3, cases=(HEART,)),
        _ask("some_features", "check", right=2),
        _ask("more_trees", "check", right=1),
        _ask("before_voting", "before", right=1, topic="voting"),
        _ask("after_voting", "after", right=2, topic="voting"),
    ),
)
