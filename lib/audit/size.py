"""Are there enough patients? Riley's criteria, applied to a study."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lib.audit.design import width
from lib.audit.limits import Refusal
from lib.audit.study import Study
from lib.audit.table import Column
from lib.measures import sample_size


@dataclass(frozen=True)
class Size:
    """`patients` have an outcome, and `events` of them had it on some row."""

    patients: int
    events: int
    parameters: int
    r_squared: float
    criteria: tuple[int, int, int]

    @property
    def needed(self) -> int:
        return max(self.criteria)


def size(study: Study, predictors: Sequence[Column], people: np.ndarray) -> Size:
    people = people[study.scored]
    patients, events = len(np.unique(people)), len(np.unique(people[study.y == 1]))
    # If everyone had the outcome at some visit, only the rows give a rate.
    share = events / patients if events < patients else float(study.y.mean())
    parameters = sum(max(1, width(column) - 1) for column in predictors)
    expected, largest = study.choices.r_squared, sample_size.largest_r_squared(share)
    if expected is not None and not 0.001 <= expected < largest:
        raise Refusal("bad_r_squared", largest=largest)
    expected = expected or sample_size.EXPLAINED * largest
    return Size(patients, events, parameters, expected, sample_size.criteria(parameters, share, expected))
