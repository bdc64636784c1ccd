from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="imbalance")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.cohorts import files, support
    from lib.experiments import imbalance

    return [(imbalance.comparison, (support.cohort(files.bundled_support(), support.ONE_WEEK), opening.seed))]


LESSON = Lesson(
    name="imbalance",
    part="papers",
    main_control="correction",
    terms=("support_week",),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_imbalance", "prediction", right=1),
        _ask("rebalanced_risk", "check", right=2),
        _ask("f1_elsewhere", "check", right=3),
        _ask("unordered_test", "check", right=1),
        _ask("before_rebalancing", "papers_before", right=1, topic="rebalancing"),
        _ask("after_rebalancing", "papers_after", right=3, topic="rebalancing"),
        _ask("before_precision", "papers_before", right=2, topic="precision"),
        _ask("after_precision", "papers_after", right=1, topic="precision"),
    ),
)
