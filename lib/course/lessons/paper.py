from functools import partial

from lib.course.lesson import Lesson, Opening, Question, Work

_ask = partial(Question, lesson="paper")


def _slow_defaults(opening: Opening) -> list[Work]:
    from lib.cohorts import files
    from lib.experiments import paper

    chosen = [(), *((shortcut,) for shortcut in paper.SHORTCUTS), paper.CASES[1]]
    return [(paper.write, (files.bundled_support(), opening.seed, shortcuts)) for shortcuts in chosen]


LESSON = Lesson(
    name="paper",
    part="papers",
    main_control="pills",
    terms=("support_week", "risk_call"),
    slow_defaults=_slow_defaults,
    questions=(
        _ask("predict_paper", "prediction", right=3),
        _ask("too_many_events", "check", right=2),
        _ask("settling_it", "check", right=3),
        _ask("before_shortcuts", "papers_before", right=1, topic="shortcuts"),
        _ask("after_shortcuts", "papers_after", right=3, topic="shortcuts"),
    ),
)
