"""Which two-by-two tables could lie behind some rounded figures.

Every figure is a ratio of sums of the four cells, so its rounding bounds the cells linearly, and a linear programme
settles both whether the figures fit and how far a missing one can range.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lib.late import scipy
from lib.measures.typed import Rounded

# Numerator and denominator, as weights on the cells: found, missed, false alarms, cleared.
_RATIOS = {
    name: np.array(weights, float)
    for name, weights in {
        "prevalence": ((1, 1, 0, 0), (1, 1, 1, 1)),
        "sensitivity": ((1, 0, 0, 0), (1, 1, 0, 0)),
        "specificity": ((0, 0, 0, 1), (0, 0, 1, 1)),
        "ppv": ((1, 0, 0, 0), (1, 0, 1, 0)),
        "npv": ((0, 0, 0, 1), (0, 1, 0, 1)),
        "accuracy": ((1, 0, 0, 1), (1, 1, 1, 1)),
        "f1": ((2, 0, 0, 0), (2, 1, 1, 0)),
        "positives": ((1, 0, 1, 0), (1, 1, 1, 1)),
    }.items()
}
FIGURES = tuple(_RATIOS)
# A near fit lets each figure be at least this much further off; the prevalence, by 2% of itself.
NEAR = 0.002
# A mean of ratios over five folds strays from the pooled ratio by at most about this many patients, times their spread.
_STRAY = 6
# With no counts, the smaller group is taken to be this large.
_SMALL_GROUP = 100
_PEOPLE = 1e6
Figures = Mapping[str, Rounded]
Slack = Mapping[str, float]


@dataclass(frozen=True)
class Range:
    """`value` is the best single guess, and means little unless the range is narrow."""

    value: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


def _assumed_groups(prevalence: float) -> tuple[float, float]:
    patients = _SMALL_GROUP / min(prevalence, 1 - prevalence)
    return patients * prevalence, patients * (1 - prevalence)


def fold_slack(given: Figures, groups: tuple[int, int] | None) -> Slack:
    """How much further off each figure may be if it is a mean over folds. The fewer its patients, the further."""
    ill, well = groups or _assumed_groups(given["prevalence"].value if "prevalence" in given else 0.5)
    behind = dict.fromkeys(("sensitivity", "ppv", "f1"), ill) | dict.fromkeys(("specificity", "npv"), well)
    return {
        name: max(NEAR, _STRAY * math.sqrt(figure.value * (1 - figure.value)) / behind[name])
        for name, figure in given.items()
        if name in behind
    }


def _bounds(given: Figures, near: bool, slack: Slack | None) -> list[np.ndarray]:
    """Rows whose product with the cells must not be above zero."""
    rows = []
    for name, figure in given.items():
        top, bottom = _RATIOS[name]
        further = min(NEAR, 0.02 * figure.value) if name == "prevalence" else (slack or {}).get(name, NEAR)
        reach = figure.reach + near * further + 1e-9
        rows += [(figure.value - reach) * bottom - top, top - (figure.value + reach) * bottom]
    # An empty group would satisfy any figure about it.
    groups = {"sensitivity", "specificity", *given}
    return rows + [1 / _PEOPLE - _RATIOS[name][1] for name in sorted(groups)]


def _least(cost: np.ndarray, scale: np.ndarray, bounds: list[np.ndarray]) -> float | None:
    """The least of the ratio `cost` to `scale`. None if no table fits."""
    result = scipy.optimize.linprog(cost, bounds, np.zeros(len(bounds)), [scale], [_PEOPLE])
    return result.fun / _PEOPLE if result.success else None


def fits(given: Figures, near: bool = False, slack: Slack | None = None) -> bool:
    return _least(np.zeros(4), np.ones(4), _bounds(given, near, slack)) is not None


def _equations(values: Mapping[str, float]) -> np.ndarray:
    return np.array([_RATIOS[name][0] - value * _RATIOS[name][1] for name, value in values.items()]).reshape(-1, 4)


def _best_guess(given: Figures) -> dict[str, float]:
    """Every figure of the table that comes nearest, trusting each given one by its precision."""
    trust = np.array([1 / max(figure.reach, 1e-5) for figure in given.values()])
    rows = _equations({name: figure.value for name, figure in given.items()}) * trust[:, None]
    cells = scipy.optimize.nnls(np.vstack([rows, np.full(4, 1e6)]), [*np.zeros(len(rows)), 1e6])[0] + 1e-12
    return {name: top @ cells / (bottom @ cells) for name, (top, bottom) in _RATIOS.items()}


def ranges(given: Figures, slack: Slack | None = None) -> dict[str, Range]:
    """Every figure's range, by a near fit only if there is no exact one. Empty if there is neither."""
    bounds, guess, found = _bounds(given, not fits(given), slack), _best_guess(given), {}
    for name, (top, bottom) in _RATIOS.items():
        low, high = _least(top, bottom, bounds), _least(-top, bottom, bounds)
        if low is not None and high is not None:
            found[name] = Range(float(np.clip(guess[name], low, -high)), max(low, 0), min(-high, 1))
    return found


def can_be_checked(given: Figures) -> bool:
    """Whether some figure follows from the others."""
    cells = np.array([2.0, 3, 7, 17])
    typical = {name: _RATIOS[name][0] @ cells / (_RATIOS[name][1] @ cells) for name in given}
    return bool(given) and np.linalg.matrix_rank(_equations(typical), 1e-9) < len(given)
