"""A tree as a clinician reads it: questions, and the training patients who reach each one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from lib.cohorts.columns import Column, describe
from lib.measures.scores import Proportion, Scores, by_majority


@dataclass(frozen=True)
class TreeQuestion:
    """Is `feature` at most `cut`?"""

    feature: str
    cut: float
    described: Column | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "described", self.column)

    @property
    def column(self) -> Column:
        return self.described or describe(self.feature)


def recordable(feature: str | Column, threshold: float) -> TreeQuestion:
    """Cut at the last recordable value on the yes side: a threshold of 147.5 bpm becomes 147.

    The comparison is made in single precision, as scikit-learn makes it, so nobody changes sides.
    """
    column = describe(feature)
    nearest = round(threshold, column.decimals)
    fits = np.float32(nearest) <= np.float64(threshold)
    return TreeQuestion(
        column.name, nearest if fits else round(nearest - 10**-column.decimals, column.decimals), column
    )


@dataclass(frozen=True)
class Node:
    """A leaf has no question. `path` spells the answers that lead here: "" is the root, "yn" is yes then no."""

    path: str
    risk: Proportion
    question: TreeQuestion | None = None
    children: tuple["Node", ...] = ()

    @property
    def calls_disease(self) -> bool:
        return 2 * self.risk.count > self.risk.total

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if node.question is None]

    @property
    def scores(self) -> Scores:
        """On the patients that the tree was grown from."""
        return by_majority([leaf.risk for leaf in self.leaves()])

    def route(self, findings: Mapping[str, float]) -> list["Node"]:
        """The nodes that a patient passes, ending in their leaf."""
        if self.question is None:
            return [self]
        yes, no = self.children
        return [self, *(yes if findings[self.question.feature] <= self.question.cut else no).route(findings)]

    def answers(self, path: str) -> list[tuple[TreeQuestion, bool]]:
        """The questions on the way to `path`, and whether each was answered yes."""
        if not path or self.question is None:
            return []
        return [(self.question, path[0] == "y"), *self.children[path[0] == "n"].answers(path[1:])]


# Its name in earlier releases.
Question = TreeQuestion
