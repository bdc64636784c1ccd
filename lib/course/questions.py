"""Every lesson's questions in one register, and the marking of them."""

from collections.abc import Mapping
from functools import lru_cache

from lib.cohorts.case import HEART
from lib.course.lesson import Question
from lib.course.outline import DECLARED, QUIZZES
from lib.measures.scores import Proportion

FORMS = QUIZZES["trees"]
EVERY_FORM = tuple(form for forms in QUIZZES.values() for form in forms)
_KINDS = ("prediction", "check", "judge", *EVERY_FORM)

# By kind and then by lesson, which is the order of a room's export. Replaced questions are here too.
QUESTIONS = {
    question.name: question
    for kind in _KINDS
    for lesson in DECLARED.values()
    for question in lesson.questions
    if question.kind == kind
}


@lru_cache(maxsize=512)
def _asked(kinds: tuple[str, ...], lesson: str | None, case: str) -> tuple[Question, ...]:
    asked = (each for each in QUESTIONS.values() if not each.replaced_by and each.is_asked_on(case))
    return tuple(each for each in asked if each.kind in kinds and lesson in (None, each.lesson))


def select(*kinds: str, lesson: str | None = None, case: str = HEART) -> list[Question]:
    """The questions that are asked today, on these patients."""
    return list(_asked(kinds, lesson, case))


_REPLACED = [each for each in QUESTIONS.values() if each.replaced_by]
TOPICS = tuple(question.topic for question in select(FORMS[0]))


def is_option(name: str, option: object) -> bool:
    return name in QUESTIONS and type(option) is int and option in QUESTIONS[name].options


def as_answered(question: Question, answers: Mapping[str, int]) -> Question | None:
    """The question if it has an answer, or else an earlier one that it replaced and that has."""
    if question.name in answers:
        return question
    earlier = (as_answered(each, answers) for each in _REPLACED if each.replaced_by == question.name)
    return next(filter(None, earlier), None)


def is_right(question: Question, answers: Mapping[str, int]) -> bool | None:
    """Each answer is marked by the key of the wording that it was given to. None if there is no answer."""
    answered = as_answered(question, answers)
    return answers[answered.name] == answered.right if answered else None


def marks(form: str, answers: Mapping[str, int]) -> Proportion | None:
    """None until the whole form is answered."""
    results = [is_right(question, answers) for question in select(form)]
    return None if None in results else Proportion(results.count(True), len(results))
