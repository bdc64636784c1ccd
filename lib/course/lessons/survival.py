from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import survival, survival_models

_ask = partial(Question, lesson="survival")


def german_trial(on: Opening) -> Work[survival.GermanTrial]:
    return survival.german_trial, (on.breast_cancer,)


def three_forests(on: Opening) -> Work[survival.ThreeForests]:
    return survival.three_forests, (on.breast_cancer, on.seed)


def built_and_tested(on: Opening) -> Work[survival_models.SurvivalModels]:
    return survival_models.built_and_tested, (on.breast_cancer,)


def competing(on: Opening) -> Work[survival_models.Competing]:
    return survival_models.competing, (on.breast_cancer,)


def _slow_defaults(on: Opening) -> list[Work]:
    return [german_trial(on), three_forests(on), built_and_tested(on), competing(on)]


LESSON = Lesson(
    name="survival",
    part="ward",
    main_control="horizon",
    terms=("breast",),
    held_tabs=("ranking",),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_survival", "prediction", right=3),
        _ask("c_index_sensitivity", "check", right=2),
        _ask("doubled_hazard", "check", right=1),
        _ask("died_first", "check", right=3),
        _ask("before_follow_up", "ward_before", right=2, topic="follow_up"),
        _ask("after_follow_up", "ward_after", right=1, topic="follow_up"),
    ),
)
