from functools import partial

from lib.cohorts.case import HEART
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import cuts, growth, quirks

_ask = partial(Question, lesson="splits")


def search(on: Opening) -> Work[cuts.Search]:
    return cuts.search, (on.split.train,)


def stepwise(on: Opening) -> Work[growth.Growth]:
    return growth.growth, (on.split.train,)


def foresight(on: Opening) -> Work[quirks.Foresight]:
    return quirks.foresight, (on.split.train,)


def _slow_defaults(on: Opening) -> list[Work]:
    return [search(on), foresight(on)]


LESSON = Lesson(
    name="splits",
    part="trees",
    main_control="cut",
    held_tabs=("steps",),
    terms=("outcome", "fluoroscopy"),
    any_case=True,
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_splits", "prediction", right=3, cases=(HEART,)),
        _ask("gini_values", "check", right=2),
        _ask("perfect_gain", "check", right=1),
        _ask("changing_units", "check", right=3),
        _ask("before_gini", "before", right=1, topic="gini"),
        _ask("after_gini", "after", right=2, topic="gini"),
    ),
)
