"""All that the checks and the models found in a study. The verdict is drawn from this."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lib.audit import suspects
from lib.audit.fitting import Fit
from lib.audit.size import Size
from lib.audit.study import Detail, Study
from lib.reading.table import FileColumn


@dataclass(frozen=True, eq=False)
class Evidence:
    """`findings` maps a kind to its details. `alone` is each predictor's AUC by itself.

    `groups` numbers the rows that must share a fold, and `patients` counts the different people in the file.
    """

    study: Study
    duplicates: int
    identifiers: list[str]
    leaks: list[str]
    predictors: list[FileColumn]
    alone: dict[str, float]
    findings: dict[str, list[Detail]]
    fit: Fit | None
    patients: int = 0
    size: Size = field(default_factory=lambda: Size(0, 0, 0, 0, (0, 0, 0)))
    groups: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    @property
    def honest_predictors(self) -> list[FileColumn]:
        return [column for column in self.predictors if column.name not in self.leaks]

    @property
    def leaky_predictors(self) -> list[str]:
        """The other suspects have a role, or are of a kind that no model uses."""
        return [column.name for column in self.predictors if column.name in self.leaks]

    @cached_property
    def _strengths(self) -> dict[str, float]:
        scored, y = self.study.scored, self.study.y
        return {c.name: max(self.alone[c.name], suspects.strength_of_gaps(c, scored, y)[0]) for c in self.predictors}

    def strength(self, name: str) -> float:
        """A predictor's AUC by itself: that of its values, or that of being filled in at all."""
        return self._strengths[name]

    @property
    def to_mark(self) -> list[str]:
        """The columns whose timing the user is asked about: suspected leaks, then the rest from the strongest down."""
        roles = {column.name for column in self.study.roles.values()}
        others = sorted((column.name for column in self.honest_predictors), key=self.strength, reverse=True)
        return [name for name in self.leaks if name not in roles] + others
