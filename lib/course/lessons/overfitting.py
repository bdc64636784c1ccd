from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="overfitting")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.experiments import instability, overfitting

    return [
        (overfitting.depth_sweep, (opening.split,)),
        (instability.lottery, (opening.cohort,)),
        *((overfitting.brake_sweep, (opening.split, brake)) for brake in overfitting.BRAKES),
    ]


LESSON = Lesson(
    name="overfitting",
    part="trees",
    main_control="depth",
    terms=("disease", "fluoroscopy"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_overfitting", "prediction", right=2),
        _ask("perfect_training", "check", right=3),
        _ask("choosing_depth", "check", right=1),
        _ask("best_split", "check", right=2),
        _ask("before_memorising", "before", right=3, topic="memorising"),
        _ask("after_memorising", "after", right=1, topic="memorising"),
        _ask("before_luck", "before", right=2, topic="luck"),
        _ask("after_luck", "after", right=3, topic="luck"),
    ),
)
