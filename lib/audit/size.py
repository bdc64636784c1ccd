"""Are there enough patients? Riley's criteria, applied to a study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lib.audit.design import width
from lib.audit.study import Study
from lib.measures import sample_size
from lib.measures.printing import compare
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn

_LEAST_R_SQUARED = 0.001


@dataclass(frozen=True)
class Size:
    """`patients` have an outcome, and `events` of them had it on some row. `share` is the risk of that.

    `refuted` is the R² that was assumed, if the models fell short of it. `r_squared` is then theirs.
    """

    patients: int
    events: int
    parameters: int
    r_squared: float
    criteria: tuple[int, int, int]
    share: float = 0.5
    refuted: float | None = None

    @property
    def needed(self) -> int:
        return max(self.criteria)

    def given(self, auc: float) -> "Size":
        """Judged by the weaker of the assumed fit and the one that this AUC stands for."""
        observed = max(_LEAST_R_SQUARED, sample_size.r_squared_of(auc, self.share))
        if compare(observed, self.r_squared, ".3f") >= 0:
            return self
        criteria = sample_size.criteria(self.parameters, self.share, observed)
        return replace(self, r_squared=observed, criteria=criteria, refuted=self.r_squared)


def size(study: Study, predictors: Sequence[FileColumn], people: np.ndarray) -> Size:
    people = people[study.scored]
    patients, events = len(np.unique(people)), len(np.unique(people[study.y == 1]))
    # If everyone had the outcome at some visit, only the rows give a rate.
    share = events / patients if events < patients and study.weights is None else study.risk
    parameters = sum(max(1, width(column) - 1) for column in predictors)
    expected, largest = study.choices.r_squared, sample_size.largest_r_squared(share)
    if expected is not None and not _LEAST_R_SQUARED <= expected < largest:
        raise Refusal("bad_r_squared", largest=largest)
    expected = expected or sample_size.EXPLAINED * largest
    return Size(patients, events, parameters, expected, sample_size.criteria(parameters, share, expected), share)
