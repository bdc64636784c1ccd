from functools import partial

from lib.cohorts import bundled
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import instability, overfitting

_ask = partial(Question, lesson="overfitting")


def depth_sweep(on: Opening) -> Work[overfitting.Sweep]:
    return overfitting.depth_sweep, (on.split,)


def brake_sweep(on: Opening, brake: str) -> Work[overfitting.Sweep]:
    return overfitting.brake_sweep, (on.split, brake)


def lottery(on: Opening) -> Work[instability.Lottery]:
    return instability.lottery, (on.cohort,)


def _slow_defaults(on: Opening) -> list[Work]:
    return [depth_sweep(on), lottery(on), *(brake_sweep(on, brake) for brake in overfitting.BRAKES)]


LESSON = Lesson(
    name="overfitting",
    part="trees",
    main_control="depth",
    held_tabs=("boundary", "brakes"),
    terms=("outcome", "fluoroscopy"),
    any_case=True,
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_overfitting", "prediction", right=2, cases=bundled.NAMES),
        _ask("perfect_training", "check", right=3),
        _ask("choosing_depth", "check", right=1),
        _ask("best_split", "check", right=2),
        _ask("before_memorising", "before", right=3, topic="memorising"),
        _ask("after_memorising", "after", right=1, topic="memorising"),
        _ask("before_luck", "before", right=2, topic="luck"),
        _ask("after_luck", "after", right=3, topic="luck"),
    ),
)
