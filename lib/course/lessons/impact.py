from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import impact

_ask = partial(Question, lesson="impact")
THRESHOLD = 40


def ward_alerts(on: Opening) -> Work[impact.WardAlerts]:
    return impact.ward_alerts, (on.study, on.seed)


def drift(on: Opening) -> Work[impact.Drift]:
    return impact.drift, (on.breast_cancer, on.seed)


def hormone_therapy(on: Opening) -> Work[impact.HormoneTherapy]:
    return impact.hormone_therapy, (on.breast_cancer,)


def _slow_defaults(on: Opening) -> list[Work]:
    return [ward_alerts(on), drift(on), hormone_therapy(on)]


LESSON = Lesson(
    name="impact",
    part="ward",
    main_control="threshold",
    terms=("two_cohorts",),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_impact", "prediction", right=1),
        _ask("working_alert", "check", right=3),
        _ask("treated_did_worse", "check", right=2),
        _ask("before_drift", "ward_before", right=2, topic="drift"),
        _ask("after_drift", "ward_after", right=1, topic="drift"),
        _ask("before_benefit", "ward_before", right=3, topic="benefit"),
        _ask("after_benefit", "ward_after", right=2, topic="benefit"),
    ),
)
