from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="importance")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.experiments import importance

    cohort, seed = opening.cohort, opening.seed

    return [
        *((importance.with_noise, (cohort, seed, levels)) for levels in reversed(importance.NOISE_LEVELS)),
        *((importance.with_copies, (cohort, seed, copies)) for copies in importance.COPIES),
    ]


LESSON = Lesson(
    name="importance",
    part="trees",
    main_control="method",
    terms=("disease", "fluoroscopy"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_importance", "prediction", right=1),
        _ask("cause", "check", right=3),
        _ask("zero_importance", "check", right=2),
        _ask("before_ranking", "before", right=3, topic="ranking"),
        _ask("after_ranking", "after", right=1, topic="ranking"),
    ),
)
