from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="leakage")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.cohorts.patients import heart_failure
    from lib.experiments import leak_lab, leakage

    cohort, seed = heart_failure(opening.tables), opening.seed

    return [
        *((leakage.prognosis, (cohort, seed, known)) for known in (cohort.features, leakage.ON_ADMISSION)),
        *((trial, (opening.tables, seed)) for trial in leak_lab.TRIALS.values()),
    ]


LESSON = Lesson(
    name="leakage",
    part="trees",
    main_control="pills",
    terms=("heart_failure",),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_leakage", "prediction", right=2),
        _ask("length_of_stay", "check", right=1),
        _ask("censoring", "check", right=3),
        _ask("judge_stay", "judge", right=1, choices=2),
        _ask("judge_frozen", "judge", right=2, choices=2),
        _ask("judge_echoes", "judge", right=1, choices=2),
        _ask("judge_nested", "judge", right=2, choices=2),
        _ask("judge_balanced", "judge", right=1, choices=2),
        _ask("before_moment", "before", right=2, topic="timing"),
        _ask("after_moment", "after", right=1, topic="timing"),
        _ask("judge_later_year", "judge", right=2, choices=2, replaced_by="judge_frozen"),
        _ask("before_timing", "before", right=2, topic="timing", replaced_by="before_moment"),
        _ask("after_timing", "after", right=1, topic="timing", replaced_by="after_moment"),
    ),
)
