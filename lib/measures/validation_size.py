"""How many patients it takes to validate a score: Riley et al., Stat Med 2021;40:4230.

Each function gives the size at which one measure's 95% interval is `width` wide.
"""

import math

import numpy as np

from lib.late import scipy
from lib.measures.scores import Z


def for_observed_expected(prevalence: float, width: float = 0.2) -> int:
    error = math.asinh(width / 2) / Z
    return math.ceil((1 - prevalence) / (prevalence * error**2))


def for_slope(log_odds: np.ndarray, width: float = 0.2) -> int:
    """`log_odds` are a sample of the patients', taken to be well calibrated."""
    risks = scipy.special.expit(log_odds)
    level, mixed, slope = ((risks * (1 - risks) * log_odds**power).mean() for power in range(3))
    return math.ceil(level / ((width / 2 / Z) ** 2 * (level * slope - mixed**2)))


def for_auc(auc: float, prevalence: float, width: float = 0.1) -> int:
    """Newcombe's variance, which is a quadratic in the size."""
    spread = (1 - auc) / (2 - auc) + auc / (1 + auc)
    scale = auc * (1 - auc) / (prevalence * (1 - prevalence) * (width / 2 / Z) ** 2)
    half = scale * spread / 2
    return math.ceil((half + math.sqrt(half**2 + 4 * scale * (1 - spread))) / 2)
