"""A fair comparison with a yes/no call, or with a score of few levels, whose ties would lose it any contest of AUCs."""

from dataclasses import dataclass

import numpy as np

from lib.measures.scores import Estimate, Z

_RESAMPLES = 300


@dataclass(frozen=True)
class Matched:
    """Means over the rival's `cuts`: its specificity, its sensitivity, and the model's at that same specificity."""

    cuts: int
    specificity: float
    rival: float
    model: float
    lead: Estimate


def _curve(outcomes: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False-alarm rates and sensitivities, from the highest level down."""
    well, ill = (np.bincount(levels, weights * (outcomes == side))[::-1].cumsum() for side in (0, 1))
    return np.append(0, well / well[-1]), np.append(0, ill / ill[-1])


def at_same_specificity(
    outcomes: np.ndarray, risks: np.ndarray, rival: np.ndarray, patients: np.ndarray, weights: np.ndarray | None = None
) -> Matched:
    """The interval comes from resampling patients, so it allows for the cut-off being matched on these same ones."""
    ours, theirs, people = (np.unique(each, return_inverse=True)[1] for each in (risks, rival, patients))
    weights = np.ones(len(outcomes)) if weights is None else weights

    def compared(counted: np.ndarray) -> tuple[float, float, float]:
        alarms, found = (rates[1:-1] for rates in _curve(outcomes, theirs, counted))
        return 1 - alarms.mean(), found.mean(), np.interp(alarms, *_curve(outcomes, ours, counted)).mean()

    # Random weights in place of random draws, so that no resample lacks an outcome.
    chance, count = np.random.default_rng(0), people.max() + 1
    again = np.array([compared(weights * chance.exponential(size=count)[people]) for _ in range(_RESAMPLES)])
    specificity, rivals, models = map(float, compared(weights))
    lead = Estimate.around(models - rivals, Z * (again[:, 2] - again[:, 1]).std(ddof=1))
    return Matched(int(theirs.max()), specificity, rivals, models, lead)
