from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work
from lib.experiments import paper

_ask = partial(Question, lesson="paper")


def written(on: Opening, shortcuts: tuple[str, ...]) -> Work[paper.Manuscript]:
    return paper.write, (on.study, on.seed, shortcuts)


def _slow_defaults(on: Opening) -> list[Work]:
    chosen = [(), *((shortcut,) for shortcut in paper.SHORTCUTS), paper.CASES[1]]
    return [written(on, shortcuts) for shortcuts in chosen]


LESSON = Lesson(
    name="paper",
    part="papers",
    main_control="pills",
    held_tabs=("referee",),
    terms=("support_week", "risk_call"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_paper", "prediction", right=3),
        _ask("too_many_events", "check", right=2),
        _ask("settling_it", "check", right=3),
        _ask("before_selection", "papers_before", right=1, topic="shortcuts"),
        _ask("after_shortcuts", "papers_after", right=3, topic="shortcuts"),
        _ask("before_shortcuts", "papers_before", right=1, topic="shortcuts", replaced_by="before_selection"),
    ),
)
