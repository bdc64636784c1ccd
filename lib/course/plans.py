"""A teacher's plan: a run sheet or the story, less the steps that they skip, with their patients and questions.

`docs/stored.md` describes its file.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from lib.cohorts.case import HEART

NAMES = ("story", "30", "60", "90", "club", "committee")
MAX_QUESTIONS = 8
MAX_ASK = 160
MAX_OPTION = 60
MAX_OPTIONS = 5
MAX_FILE_KILOBYTES = 50
_FORMAT, _VERSION = "tree-rounds-plan", 2
_CASE = re.compile(r"[a-z][a-z0-9_-]{0,29}")
_OWN = re.compile(r"own_[0-9a-f]{8}")
_STEP = re.compile(r"[a-z_]{0,30}")


class PlanError(ValueError):
    """`cause` names the message in the catalogue."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass(frozen=True)
class OwnQuestion:
    """`right` is an option's number, from 1, or 0 for a poll. It is asked after the step `after`."""

    ask: str
    options: tuple[str, ...]
    right: int = 0
    after: str = ""

    @property
    def name(self) -> str:
        """From its words, so that an answer can never be counted for another wording."""
        return f"own_{hashlib.sha256(json.dumps([self.ask, self.options]).encode()).hexdigest()[:8]}"


def may_be_own_option(name: str, option: object) -> bool:
    return bool(_OWN.fullmatch(name)) and type(option) is int and 1 <= option <= MAX_OPTIONS


def _tidy(words: str) -> str:
    """One line, with nothing that cannot be stored or sent."""
    return " ".join(re.sub("[\x00-\x1f\ud800-\udfff]", " ", words).split())


def own_question(ask: str, options: list[str], right: int = 0, after: str = "") -> OwnQuestion:
    """Empty lines among the options are left out."""
    question = OwnQuestion(_tidy(ask), tuple(filter(None, map(_tidy, options))), right, after)
    if not 0 < len(question.ask) <= MAX_ASK:
        raise PlanError("ask")
    if not 2 <= len(set(question.options)) == len(question.options) <= MAX_OPTIONS:
        raise PlanError("options")
    if max(map(len, question.options)) > MAX_OPTION:
        raise PlanError("long_option")
    if not 0 <= right <= len(question.options):
        raise PlanError("right")
    return question


@dataclass(frozen=True)
class Plan:
    name: str = "60"
    skipped: tuple[str, ...] = ()
    questions: tuple[OwnQuestion, ...] = ()
    cohort: str = HEART

    @property
    def own(self) -> dict[str, OwnQuestion]:
        return {question.name: question for question in self.questions}

    def adding(self, question: OwnQuestion) -> "Plan":
        """One with the same words is replaced."""
        questions = tuple((self.own | {question.name: question}).values())
        if len(questions) > MAX_QUESTIONS:
            raise PlanError("many_questions")
        return replace(self, questions=questions)

    def replacing(self, name: str, question: OwnQuestion) -> "Plan":
        """In the place of the question of that name, or else last."""
        if name not in self.own:
            return self.adding(question)
        others = self if question.name == name else self.without(question.name)
        changed = (question if each.name == name else each for each in others.questions)
        return replace(self, questions=tuple(changed))

    def without(self, name: str) -> "Plan":
        return replace(self, questions=tuple(each for each in self.questions if each.name != name))

    def dump(self) -> str:
        saved = {"format": _FORMAT, "version": _VERSION, **asdict(self)}
        # Version 1 has no cohort. An earlier release can open such a plan, and refuses one on other patients.
        if self.cohort == HEART:
            saved["version"] = 1
            del saved["cohort"]
        return json.dumps(saved, ensure_ascii=False, indent=1)


def _plan_in(saved: Any) -> Plan:
    def is_step(name: object) -> bool:
        return isinstance(name, str) and bool(_STEP.fullmatch(name))

    def is_case(name: object) -> bool:
        return isinstance(name, str) and bool(_CASE.fullmatch(name))

    match saved:
        case {"format": kind, "version": int(version)} if kind == _FORMAT and version > _VERSION:
            raise PlanError("newer_plan")
        case {"format": kind, "name": name, "skipped": list(skipped), "questions": list(questions)} if (
            kind == _FORMAT
            and str(name) in NAMES
            and all(map(is_step, skipped))
            and is_case(saved.get("cohort", HEART))
        ):
            plan = Plan(str(name), tuple(dict.fromkeys(skipped)), cohort=saved.get("cohort", HEART))
        case _:
            raise PlanError("not_a_plan")
    for question in questions:
        match question:
            case {"ask": str(ask), "options": list(options), "right": int(right), "after": after} if is_step(
                after
            ) and all(isinstance(option, str) for option in options):
                plan = plan.adding(own_question(ask, options, int(right), after))
            case _:
                raise PlanError("not_a_plan")
    return plan


def read(file: bytes) -> Plan:
    if len(file) > 1000 * MAX_FILE_KILOBYTES:
        raise PlanError("large_plan")
    try:
        saved = json.loads(file)
    except (ValueError, RecursionError) as error:
        raise PlanError("not_a_plan") from error
    return _plan_in(saved)
