from functools import partial

from lib.cohorts import support
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import fairness

_ask = partial(Question, lesson="fairness")
UNRECORDED = 50


def by_group(on: Opening, column: str = "dzgroup", removed: bool = False) -> Work[fairness.Groups]:
    return fairness.by_group, (support.cohort(on.study), on.seed, column, removed)


def under_recorded(on: Opening, percent: int = UNRECORDED) -> Work[fairness.BiasedLabel]:
    return fairness.under_recorded, (support.cohort(on.study), on.seed, percent)


def _slow_defaults(on: Opening) -> list[Work]:
    return [by_group(on), under_recorded(on), by_group(on, removed=True), by_group(on, "sex")]


LESSON = Lesson(
    name="fairness",
    part="ward",
    main_control="threshold",
    terms=("boosted",),
    held_tabs=("groups",),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_fairness", "prediction", right=2),
        _ask("blind_model", "check", right=2),
        _ask("small_subgroup", "check", right=1),
        _ask("before_errors", "ward_before", right=3, topic="errors"),
        _ask("after_errors", "ward_after", right=2, topic="errors"),
        _ask("before_label", "ward_before", right=1, topic="label"),
        _ask("after_label", "ward_after", right=3, topic="label"),
    ),
)
