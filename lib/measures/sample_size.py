"""How many patients it takes to build a regression model: Riley et al., Stat Med 2019;38:1276."""

import math
from statistics import NormalDist

import numpy as np

from lib.measures.scores import Z

_SHRINKAGE, _OPTIMISM, _MARGIN = 0.9, 0.05, 0.05
# Without a better guess, a model is taken to reach this share of the largest possible R².
EXPLAINED = 0.15


def largest_r_squared(prevalence: float) -> float:
    return 1 - math.exp(2 * (prevalence * math.log(prevalence) + (1 - prevalence) * math.log(1 - prevalence)))


def r_squared_of(auc: float, prevalence: float) -> float:
    """The Cox-Snell R² of a model with this AUC, if its log-odds are normal in both groups.

    Riley et al., Stat Med 2021;40:859 simulate this; here it is integrated.
    """
    apart = math.sqrt(2) * NormalDist().inv_cdf(min(auc, 0.9999))
    points, masses = np.polynomial.hermite_e.hermegauss(60)
    masses, start = masses / masses.sum(), math.log(prevalence / (1 - prevalence))
    # The mean log-likelihood of each group, whose log-odds lie either side of the starting odds.
    ill = -masses @ np.logaddexp(0, -(start + apart * points + apart**2 / 2))
    well = -masses @ np.logaddexp(0, start + apart * points - apart**2 / 2)
    fitted = prevalence * ill + (1 - prevalence) * well
    return 1 - (1 - largest_r_squared(prevalence)) / math.exp(2 * fitted)


def criteria(parameters: int, prevalence: float, r_squared: float | None = None) -> tuple[int, int, int]:
    """The sizes for little shrinkage, little optimism, and a precise overall risk. `r_squared` is Cox and Snell's."""
    largest = largest_r_squared(prevalence)
    expected = r_squared or EXPLAINED * largest

    def size(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - expected / shrinkage)))

    overall = math.ceil((Z / _MARGIN) ** 2 * prevalence * (1 - prevalence))
    return size(_SHRINKAGE), size(expected / (expected + _OPTIMISM * largest)), overall
