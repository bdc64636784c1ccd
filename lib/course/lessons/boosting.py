from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="boosting")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.cohorts import files, support
    from lib.experiments import boosting, prognosis

    given = (support.cohort(files.bundled_support()), opening.seed)
    return [
        (boosting.mending, given),
        (boosting.run, (*given, boosting.RATES[-1])),
        (boosting.forest_curve, given),
        *((boosting.entrant, (*given, model, "all")) for model in prognosis.MODELS),
    ]


LESSON = Lesson(
    name="boosting",
    part="papers",
    main_control="trees",
    terms=("support", "risk_call"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_boosting", "prediction", right=3),
        _ask("when_to_stop", "check", right=2),
        _ask("fair_rival", "check", right=1),
        _ask("before_contest", "papers_before", right=2, topic="contest"),
        _ask("after_contest", "papers_after", right=1, topic="contest"),
    ),
)
