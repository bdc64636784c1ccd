"""Whether the predicted risks come true here. For a score in points: what happened at each level."""

from dataclasses import dataclass

import numpy as np

from lib.late import scipy
from lib.measures.logistic import fit_logistic
from lib.measures.scores import FEWEST, Estimate, WeightedProportion
from lib.score_check.scored import Scored

MOST_LEVELS = 12
_SEED, _CURVE_POINTS = 42, 40
# Harrell's places for a restricted cubic spline's knots, as quantiles. Four knots need more events than three.
_KNOTS = {3: (0.1, 0.5, 0.9), 4: (0.05, 0.35, 0.65, 0.95)}
_EVENTS_FOR_FOUR_KNOTS = 100


@dataclass(frozen=True)
class LocalCorrection:
    """A new intercept and slope from half the patients. Each pair is before and after, on the other half."""

    observed_expected: tuple[float, float]
    brier: tuple[float, float]


@dataclass(frozen=True, eq=False)
class RiskCheck:
    """`curve` has the predicted risks, the observed ones, and the ends of their interval. None cannot be estimated."""

    predicted: float
    observed: float
    brier: float
    intercept: Estimate | None
    slope: Estimate | None
    curve: tuple[np.ndarray, ...] | None
    correction: LocalCorrection | None


def _line(log_odds: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(log_odds)), log_odds])


def _spline(log_odds: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A restricted cubic spline: straight beyond the outer knots."""
    *inner, before, last = knots

    def cubed(knot: float) -> np.ndarray:
        beyond = np.maximum(log_odds - knot, 0)
        return beyond * beyond * beyond / (last - knots[0]) ** 2

    near, far = cubed(before), cubed(last)
    bends = (cubed(knot) - (near * (last - knot) - far * (before - knot)) / (last - before) for knot in inner)
    return np.column_stack([_line(log_odds), *bends])


def _curve(known: Scored, log_odds: np.ndarray) -> tuple[np.ndarray, ...] | None:
    knots = np.unique(np.quantile(log_odds, _KNOTS[4 if known.events >= _EVENTS_FOR_FOUR_KNOTS else 3]))
    # A few different risks can support only a straight line.
    can_bend = len(knots) > 2 and len(np.unique(log_odds)) > MOST_LEVELS
    fit = fit_logistic(
        _spline(log_odds, knots) if can_bend else _line(log_odds), known.y, known.weights, known.patients
    )
    if fit is None:
        return None
    # The extremes are left out, since they are a few patients' own risks.
    low, high = scipy.special.expit(np.quantile(log_odds, (0.01, 0.99)))
    predicted = np.linspace(low, high, _CURVE_POINTS)
    grid = scipy.special.logit(predicted)
    return predicted, *fit.risks(_spline(grid, knots) if can_bend else _line(grid))


def _brier(known: Scored, risks: np.ndarray) -> float:
    return float(np.average((risks - known.y) ** 2, weights=known.weights))


def _correction(known: Scored, log_odds: np.ndarray) -> LocalCorrection | None:
    people = np.arange(len(known)) if known.patients is None else known.patients
    learns = (np.random.default_rng(_SEED).random(people.max() + 1) < 0.5)[people]
    first, second = known.take(learns), known.take(~learns)
    fit = (
        fit_logistic(_line(log_odds[learns]), first.y, first.weights) if first.is_enough and second.is_enough else None
    )
    if fit is None:
        return None
    before, after = (
        scipy.special.expit(each) for each in (log_odds[~learns], _line(log_odds[~learns]) @ fit.coefficients)
    )
    observed = second.weights @ second.y
    return LocalCorrection(
        (observed / (second.weights @ before), observed / (second.weights @ after)),
        (_brier(second, before), _brier(second, after)),
    )


def check_risks(scored: Scored) -> RiskCheck | None:
    known = scored.known
    if known.risks is None or scored.risks is None:
        return None
    log_odds, given = scipy.special.logit(known.risks), (known.y, known.weights, known.patients)
    shifted, sloped = (
        fit_logistic(np.ones((len(known), 1)), *given, offset=log_odds),
        fit_logistic(_line(log_odds), *given),
    )
    return RiskCheck(
        predicted=float(scored.risks[scored.counted].mean()),
        observed=float(np.average(known.y, weights=known.weights)),
        brier=_brier(known, known.risks),
        intercept=shifted.estimate(0) if shifted else None,
        slope=sloped.estimate(1) if sloped else None,
        curve=_curve(known, log_odds),
        correction=_correction(known, log_odds),
    )


def by_level(scored: Scored) -> list[tuple[float, float, WeightedProportion]]:
    """The lowest and highest level of each band, and the share with the outcome. Many levels are put in bands."""
    known = scored.known
    starts = np.unique(known.levels)
    if len(starts) > MOST_LEVELS:
        starts = np.unique(np.quantile(known.levels, np.arange(MOST_LEVELS) / MOST_LEVELS, method="lower"))
    # A band of a few patients would show their own scores, so it joins the one below.
    for start in starts[:0:-1]:
        above = starts[starts > start].min(initial=np.inf)
        if (
            min(
                known.count_patients((known.levels >= start) & (known.levels < above)),
                known.count_patients(known.levels < start),
            )
            < FEWEST
        ):
            starts = starts[starts != start]
    bands = np.searchsorted(starts, known.levels, side="right") - 1
    chosen = (bands == band for band in range(len(starts)))
    return [(known.levels[rows].min(), known.levels[rows].max(), known.share(known.y == 1, rows)) for rows in chosen]
