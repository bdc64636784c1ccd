"""How many patients it takes to build a regression model: Riley et al., Stat Med 2019;38:1276."""

import math

from lib.measures.scores import Z

_SHRINKAGE, _OPTIMISM, _MARGIN = 0.9, 0.05, 0.05
# Without a better guess, a model is taken to reach this share of the largest possible R².
_EXPLAINED = 0.15


def criteria(parameters: int, prevalence: float, r_squared: float | None = None) -> tuple[int, int, int]:
    """The sizes for little shrinkage, little optimism, and a precise overall risk. `r_squared` is Cox and Snell's."""
    largest = 1 - math.exp(2 * (prevalence * math.log(prevalence) + (1 - prevalence) * math.log(1 - prevalence)))
    expected = r_squared or _EXPLAINED * largest

    def size(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - expected / shrinkage)))

    overall = math.ceil((Z / _MARGIN) ** 2 * prevalence * (1 - prevalence))
    return size(_SHRINKAGE), size(expected / (expected + _OPTIMISM * largest)), overall
