from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="validation")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.experiments import validation

    return [
        *((validation.journey, (opening.tables, opening.seed, name)) for name in validation.PREDICTOR_SETS),
        (validation.learning_curve, (opening.cohort, opening.seed, "shared")),
    ]


LESSON = Lesson(
    name="validation",
    part="trees",
    main_control="reveal",
    terms=("disease", "fluoroscopy"),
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
