from functools import partial

from lib.cohorts.case import HEART
from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import tree

_ask = partial(Question, lesson="tree")


DEPTH = 3


def fitted(on: Opening, depth: int = DEPTH) -> Work[tree.FittedTree]:
    return tree.fit, (on.split, depth)


def _slow_defaults(on: Opening) -> list[Work]:
    return [fitted(on)]


LESSON = Lesson(
    name="tree",
    part="trees",
    main_control="depth",
    held_tabs=("follow", "surprise", "beat"),
    terms=("outcome", "fluoroscopy"),
    any_case=True,
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_tree", "prediction", right=2, cases=(HEART,)),
        _ask("small_leaf", "check", right=3),
        _ask("odd_root", "check", right=1),
        _ask("same_class", "check", right=3),
        _ask("before_leaves", "before", right=2, topic="leaves"),
        _ask("after_leaves", "after", right=3, topic="leaves"),
    ),
)
