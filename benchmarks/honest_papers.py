"""Simulated studies that report what they found, correctly. Any question put to one of them is a false alarm."""

import numpy as np
from numpy.random import Generator
from scipy import stats


def _scores(
    chance: Generator, patients: int, prevalence: float, auc: float, spread: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """Binormal. `spread` is that of the ill, against 1 for the well."""
    events = round(patients * prevalence)
    gap = stats.norm.ppf(auc) * np.hypot(1, spread)
    return chance.normal(gap, spread, events), chance.normal(size=patients - events), gap


def figures_of(found: float, missed: float, alarms: float, cleared: float) -> dict[str, float]:
    """By the textbook's formulas, and with none of the app's code."""
    return {
        "sensitivity": found / (found + missed),
        "specificity": cleared / (cleared + alarms),
        "ppv": found / (found + alarms),
        "npv": cleared / (cleared + missed),
        "accuracy": (found + cleared) / (found + missed + alarms + cleared),
        "f1": 2 * found / (2 * found + missed + alarms),
    }


def _figures(ill: np.ndarray, called: np.ndarray) -> dict[str, float]:
    with np.errstate(invalid="ignore"):
        return figures_of(*(cell.sum() for cell in (ill & called, ill & ~called, ~ill & called, ~ill & ~called)))


def at_a_threshold(
    chance: Generator, patients: int, prevalence: float, folds: int = 1, stratified: bool = True, decimals: int = 3
) -> dict[str, str]:
    """The boxes of a paper that gives the mean of each figure over its folds."""
    sick, well, gap = _scores(chance, patients, prevalence, chance.uniform(0.7, 0.93), 1)
    ill, called = np.arange(patients) < len(sick), np.r_[sick, well] > gap * chance.uniform(0.3, 0.9)
    fold = (np.arange(patients) if stratified else chance.permutation(patients)) % folds
    each = [_figures(ill[fold == number], called[fold == number]) for number in range(folds)]
    means = {name: f"{np.nanmean([one[name] for one in each]):.{decimals}f}" for name in each[0]}
    return means | {"patients": str(patients), "events": str(len(sick))}


def with_delongs_interval(
    chance: Generator, patients: int, prevalence: float, auc: float, spread: float = 1, counted: int = 1
) -> dict[str, str]:
    """Each patient is `counted` that many times in the variance, which is honest only once."""
    sick, well, _ = _scores(chance, patients, prevalence, auc, spread)
    ahead = sick[:, None] > well
    variance = ahead.mean(axis=1).var(ddof=1) / len(sick) + ahead.mean(axis=0).var(ddof=1) / len(well)
    area, margin = ahead.mean(), 1.96 * np.sqrt(variance / counted)
    words = f"{area:.3f} ({area - margin:.3f}-{min(area + margin, 1):.3f})"
    return {"auc": words, "patients": str(patients), "events": str(len(sick))}
