"""The columns that play a part in the lessons, and how they are chosen when nobody names them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.cohorts.patients import Cohort

# A column needs this many patients away from its commonest value, or some split would find it constant.
FEWEST_DIFFERENT = 20
# With fewer different values, a measurement makes a poor picture.
_FEWEST_VALUES = 8


@dataclass(frozen=True)
class Roles:
    """Each names a column. `units` and `trend` need a measurement, and are empty if there is none."""

    first_cut: str
    """The reader draws their first line on it."""
    map: tuple[str, ...]
    """The two axes of the decision map."""
    twin: str
    """It is copied, to hide its importance."""
    sign: str
    """The reader's own rule starts from it."""
    units: str
    """A tree is grown on it in two units."""
    trend: str
    """A tree is asked about values beyond its range."""


def _strength(cohort: Cohort, name: str) -> float:
    """The gap between the two groups' mean ranks. It orders columns as their AUCs do, whichever way they point."""
    ranks = pd.Series(cohort.column(name)).rank().to_numpy()
    return abs(ranks[cohort.y == 1].mean() - ranks[cohort.y == 0].mean())


def varied(cohort: Cohort) -> list[str]:
    """The columns that can play a part, strongest first."""

    def different(name: str) -> int:
        return len(cohort) - np.unique(cohort.column(name), return_counts=True)[1].max()

    names = [name for name in cohort.features if different(name) >= FEWEST_DIFFERENT]
    return sorted(names, key=lambda name: -_strength(cohort, name))


def worked_out(cohort: Cohort) -> Roles:
    """It needs two `varied` columns."""
    strongest = varied(cohort)
    measurements = [
        name
        for name in strongest
        if not cohort.about(name).codes and len(np.unique(cohort.column(name))) >= _FEWEST_VALUES
    ]
    drawable = list(dict.fromkeys([*measurements, *strongest]))
    measurement = measurements[0] if measurements else ""
    return Roles(drawable[0], tuple(drawable[:2]), strongest[0], strongest[0], measurement, measurement)
