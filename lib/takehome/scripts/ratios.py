"""Predictive values and likelihood ratios."""

import numpy as np


def ratio_interval(ill: tuple[float, float], well: tuple[float, float]) -> np.ndarray:
    """A likelihood ratio and its 95% interval. Each pair counts those with this result, and those without."""
    pad = 0.5 if 0 in (*ill, *well) else 0
    a, b, c, d = np.array([*ill, *well]) + pad
    centre, error = (a / (a + b)) / (c / (c + d)), np.sqrt(1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))
    low, high = centre * np.exp(np.array([-1.959964, 1.959964]) * error)
    if well[0] == 0:
        return np.array([np.inf, low, np.inf])
    return np.array([(ill[0] / sum(ill)) / (well[0] / sum(well)), low if ill[0] else 0, high])


def predictive_values(found: int, missed: int, alarms: int, cleared: int, prevalence: float) -> None:
    positive = ratio_interval((found, missed), (alarms, cleared))
    negative = ratio_interval((missed, found), (cleared, alarms))
    odds = prevalence / (1 - prevalence)
    ppv, npv = 1 - 1 / (1 + odds * positive), 1 / (1 + odds * negative[[0, 2, 1]])
    print("PPV {:.1%} ({:.1%} to {:.1%})".format(*ppv) if found + alarms else "Nobody tests positive")
    print("NPV {:.1%} ({:.1%} to {:.1%})".format(*npv) if missed + cleared else "Nobody tests negative")
    for name, ratio in {"LR+": positive, "LR-": negative}.items():
        print(name, "{:.2f} ({:.2f} to {:.2f})".format(*ratio) if np.isfinite(ratio[0]) else "cannot be estimated")
