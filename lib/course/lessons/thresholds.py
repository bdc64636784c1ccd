from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import thresholds

_ask = partial(Question, lesson="thresholds")


MODEL = "forest"


def predictions(on: Opening, model: str = MODEL) -> Work[thresholds.Predictions]:
    return thresholds.predictions, (on.split, model)


def _slow_defaults(on: Opening) -> list[Work]:
    return [predictions(on), *(predictions(on, model) for model in thresholds.MODELS if model != MODEL)]


LESSON = Lesson(
    name="thresholds",
    part="trees",
    main_control="threshold",
    held_tabs=("prevalence",),
    terms=("outcome",),
    any_case=True,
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
