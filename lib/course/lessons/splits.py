from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="splits")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.experiments import quirks

    return [(quirks.foresight, (opening.split.train,))]


LESSON = Lesson(
    name="splits",
    part="trees",
    main_control="cut",
    terms=("disease", "fluoroscopy"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_splits", "prediction", right=3),
        _ask("gini_values", "check", right=2),
        _ask("perfect_gain", "check", right=1),
        _ask("changing_units", "check", right=3),
        _ask("before_gini", "before", right=1, topic="gini"),
        _ask("after_gini", "after", right=2, topic="gini"),
    ),
)
