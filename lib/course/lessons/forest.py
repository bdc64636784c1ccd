from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="forest")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.experiments import forest, instability

    return [
        (forest.panel, (opening.split,)),
        (forest.comparison, (opening.cohort, opening.seed)),
        (instability.refits, (opening.split,)),
        (forest.diversity, (opening.split,)),
    ]


LESSON = Lesson(
    name="forest",
    part="trees",
    main_control="trees",
    terms=("disease",),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_forest", "prediction", right=3),
        _ask("some_features", "check", right=2),
        _ask("more_trees", "check", right=1),
        _ask("before_voting", "before", right=1, topic="voting"),
        _ask("after_voting", "after", right=2, topic="voting"),
    ),
)
