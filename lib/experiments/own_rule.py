"""Lesson `tree`: the learner's own rule, a count of warning signs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lib.cohorts.columns import Column, describe
from lib.cohorts.patients import Cohort
from lib.experiments.rules import TreeQuestion
from lib.measures.scores import Scores, score


@dataclass(frozen=True)
class Sign:
    """Present when the question gets this answer."""

    question: TreeQuestion
    answer: bool

    def __str__(self) -> str:
        return f"{'to' if self.answer else 'over'}{self.question.cut:g}"


def signs(feature: str | Column) -> list[Sign]:
    column = describe(feature)
    cuts = column.round_cuts or column.codes[:-1]
    return [Sign(TreeQuestion(column.name, cut, column), answer) for answer in (False, True) for cut in cuts]


def rule_scores(patients: Cohort, rule: Sequence[Sign], needed: int) -> Scores:
    present = [(patients.column(sign.question.feature) <= sign.question.cut) == sign.answer for sign in rule]
    return score(patients.y, np.sum(present, axis=0) >= needed)


def contest(yours: Scores, tree: Scores) -> str:
    lead = yours.accuracy.count - tree.accuracy.count
    return "ahead" if lead > 0 else "behind" if lead < 0 else "level"
