"""How many patients it takes to build a regression model: Riley et al., Stat Med 2019;38:1276."""

import math

from lib.measures.scores import Z

_SHRINKAGE, _OPTIMISM, _MARGIN = 0.9, 0.05, 0.05
# Without a better guess, a model is taken to reach this share of the largest possible R².
EXPLAINED = 0.15


def largest_r_squared(prevalence: float) -> float:
    return 1 - math.exp(2 * (prevalence * math.log(prevalence) + (1 - prevalence) * math.log(1 - prevalence)))


def criteria(parameters: int, prevalence: float, r_squared: float | None = None) -> tuple[int, int, int]:
    """The sizes for little shrinkage, little optimism, and a precise overall risk. `r_squared` is Cox and Snell's."""
    largest = largest_r_squared(prevalence)
    expected = r_squared or EXPLAINED * largest

    def size(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - expected / shrinkage)))

    overall = math.ceil((Z / _MARGIN) ** 2 * prevalence * (1 - prevalence))
    return size(_SHRINKAGE), size(expected / (expected + _OPTIMISM * largest)), overall
