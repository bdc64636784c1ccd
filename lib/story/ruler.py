"""A scale along which the patients stand by one finding."""

import math
from dataclasses import dataclass

import numpy as np

from lib.cohorts.patients import Cohort
from lib.story import stage

_MOST_BARS = 27


@dataclass(frozen=True)
class Ruler:
    """A bar holds the values above one of `edges`, up to the next. The end bars also take any that lie beyond them.

    `cuts` are the edges that the line can stand on, starting at `first`, and `ticks` those that are labelled.
    """

    edges: tuple[float, ...]
    cuts: tuple[float, ...]
    first: float
    ticks: tuple[float, ...]

    def bars(self, values: np.ndarray) -> np.ndarray:
        return (np.searchsorted(self.edges, values) - 1).clip(0, len(self.edges) - 2)

    def share(self, edge: float) -> float:
        return self.edges.index(edge) / (len(self.edges) - 1)

    def x(self, edge: float) -> int:
        return stage.across(self.share(edge))

    def stand(self, patients: Cohort, feature: str) -> stage.Places:
        count = len(self.edges) - 1
        return stage.histogram(patients, self.bars(patients.column(feature)), count, wide=54 // count)

    def axis(self) -> list[stage.Shape]:
        return [stage.level(), *(stage.label(self.x(tick), 945, f"{tick:g}") for tick in self.ticks)]


HEART_RATE = Ruler(tuple(range(70, 210, 5)), tuple(range(100, 195, 5)), 115, (100, 140, 180))


def _round_edges(values: np.ndarray, decimals: int) -> list[float]:
    """Over all but the extremes, unless that would leave a single bar."""
    low, high = np.quantile(values, (0.01, 0.99), method="nearest")
    if low == high:
        low, high = values.min(), values.max()
    # In units of the last decimal, so that the arithmetic is exact.
    low, high = round(low * 10**decimals) - 1, round(high * 10**decimals)
    steps = (factor * 10**power for power in range(10) for factor in (1, 2, 5))
    step = next(step for step in steps if math.ceil(high / step) - low // step <= _MOST_BARS)
    first = low // step
    return [at * step / 10**decimals for at in range(first, max(math.ceil(high / step), first + 2) + 1)]


def of(patients: Cohort, feature: str) -> Ruler:
    column = patients.about(feature)
    edges = (
        (column.codes[0] - 1, *column.codes)
        if column.codes
        else _round_edges(patients.column(feature), column.decimals)
    )
    cuts = tuple(edges[1:-1])
    ticks = () if column.codes else cuts[len(cuts) // 8 :: math.ceil(len(cuts) / 3)]
    return Ruler(tuple(edges), cuts, cuts[len(cuts) // 2], ticks)
