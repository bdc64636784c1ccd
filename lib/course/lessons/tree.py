from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="tree")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.experiments import tree

    return [(tree.fit, (opening.split, 3))]


LESSON = Lesson(
    name="tree",
    part="trees",
    main_control="depth",
    terms=("disease", "fluoroscopy"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_tree", "prediction", right=2),
        _ask("small_leaf", "check", right=3),
        _ask("odd_root", "check", right=1),
        _ask("same_class", "check", right=3),
        _ask("before_leaves", "before", right=2, topic="leaves"),
        _ask("after_leaves", "after", right=3, topic="leaves"),
    ),
)
