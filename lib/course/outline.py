"""Every page, in the order of the menu. A page's name is its file's name and its URL."""

from importlib import import_module

from lib.course.lesson import Lesson

LESSONS = (
    "tree",
    "splits",
    "overfitting",
    "forest",
    "importance",
    "leakage",
    "thresholds",
    "validation",
    "appraise",
    "boosting",
    "explanations",
    "imbalance",
    "paper",
    "survival",
    "fairness",
    "impact",
)
MINUTES_A_LESSON = 10

DECLARED: dict[str, Lesson] = {name: import_module(f"lib.course.lessons.{name}").LESSON for name in LESSONS}


def _lessons_in(part: str) -> tuple[str, ...]:
    return tuple(name for name in LESSONS if DECLARED[name].part == part)


# `appraise` is declared as a lesson is, with questions and a script, but it is a tool and has no number.
NUMBERED = tuple(name for name in LESSONS if DECLARED[name].part != "tools")
PARTS = {DECLARED[name].part: _lessons_in(DECLARED[name].part) for name in NUMBERED}
# The forms of the quiz that goes with each part of the course.
QUIZZES = {
    "trees": ("before", "after"),
    "papers": ("papers_before", "papers_after"),
    "ward": ("ward_before", "ward_after"),
}
PARTS["more"] = ("appraise", "own_data", "score_check", "workshop", "glossary", "quiz", "data")
OPENING = ("home", "story")
# Learn, Appraise a paper, Check your data, Teach.
DOORS = ("home", "appraise", "own_data", "workshop")
# The lessons that follow the visitor's choice of patients.
ANY_CASE = tuple(name for name in LESSONS if DECLARED[name].any_case)
PAGES = (*OPENING, *NUMBERED, *PARTS["more"])


def after(page: str, route: tuple[str, ...] = PAGES) -> str | None:
    return route[route.index(page) + 1] if page in route[:-1] else None
