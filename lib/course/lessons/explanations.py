from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="explanations")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.cohorts import files, support
    from lib.experiments import explanations

    study, seed = files.bundled_support(), opening.seed
    cohort = support.cohort(study)
    return [
        (explanations.explained, (cohort, seed)),
        *((explanations.small_study, (cohort, seed, 1, shuffled)) for shuffled in (False, True)),
        (explanations.orders, (study, seed)),
        (explanations.winners, (cohort, seed)),
    ]


LESSON = Lesson(
    name="explanations",
    part="papers",
    main_control="patient",
    terms=("support", "risk_call"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_explanations", "prediction", right=2),
        _ask("red_on_the_left", "check", right=3),
        _ask("shap_and_treatment", "check", right=1),
        _ask("before_shap", "papers_before", right=3, topic="shap"),
        _ask("after_shap", "papers_after", right=2, topic="shap"),
    ),
)
