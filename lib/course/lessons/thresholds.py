from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="thresholds")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.experiments import thresholds

    return [(thresholds.predictions, (opening.split, model)) for model in ("forest", "tree", "logistic")]


LESSON = Lesson(
    name="thresholds",
    part="trees",
    main_control="threshold",
    terms=("disease",),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_thresholds", "prediction", right=1),
        _ask("low_risk_clinic", "check", right=2),
        _ask("calibrated", "check", right=1),
        _ask("before_prevalence", "before", right=1, topic="prevalence"),
        _ask("after_prevalence", "after", right=3, topic="prevalence"),
        _ask("before_calibration", "before", right=3, topic="calibration"),
        _ask("after_calibration", "after", right=2, topic="calibration"),
    ),
)
