from functools import partial

from lib.cohorts import support
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import imbalance

_ask = partial(Question, lesson="imbalance")


def comparison(on: Opening) -> Work[imbalance.Rebalancing]:
    return imbalance.comparison, (support.cohort(on.study, support.ONE_WEEK), on.seed)


def _slow_defaults(on: Opening) -> list[Work]:
    return [comparison(on)]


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
