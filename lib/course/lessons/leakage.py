from functools import partial

from lib.cohorts.case import HEART
from lib.cohorts.patients import Cohort, heart_failure
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import leak_lab, leakage

_ask = partial(Question, lesson="leakage")


def hindsight(on: Opening) -> Cohort:
    """A case with no column known only later borrows the heart-failure patients."""
    return on.case.hindsight or heart_failure(on.tables)


def prognosis(on: Opening, columns: tuple[str, ...]) -> Work[leakage.Prognosis]:
    return leakage.prognosis, (hindsight(on), on.seed, columns)


def leaky(on: Opening) -> Work[leakage.Prognosis]:
    return prognosis(on, hindsight(on).features)


def honest(on: Opening) -> Work[leakage.Prognosis]:
    return prognosis(on, hindsight(on).known_in_time)


def trial(on: Opening, name: str) -> Work[leak_lab.Trial]:
    return leak_lab.TRIALS[name], (on.tables, on.seed)


def _slow_defaults(on: Opening) -> list[Work]:
    return [leaky(on), honest(on), *(trial(on, name) for name in leak_lab.TRIALS)]


LESSON = Lesson(
    name="leakage",
    part="trees",
    main_control="pills",
    held_tabs=("why",),
    terms=("outcome",),
    any_case=True,
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_leakage", "prediction", right=2, cases=(HEART,)),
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
