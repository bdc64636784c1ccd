"""Time to an event: Kaplan-Meier curves, and the C-index."""

from dataclasses import dataclass

import numpy as np

from lib.late import scipy
from lib.measures.censoring import censoring_weights
from lib.measures.scores import Estimate, Z


@dataclass(frozen=True, eq=False)
class EventTimes:
    """For each patient, the `years` until the `event`, or until they were last seen without it."""

    years: np.ndarray
    event: np.ndarray

    def __len__(self) -> int:
        return len(self.years)

    def take(self, rows: np.ndarray) -> "EventTimes":
        return EventTimes(self.years[rows], self.event[rows])

    def until(self, horizon: float) -> "EventTimes":
        """As if the study had stopped there."""
        return EventTimes(np.minimum(self.years, horizon), self.had_event_by(horizon))

    def had_event_by(self, horizon: float) -> np.ndarray:
        return self.event & (self.years <= horizon)

    def censored_before(self, horizon: float) -> np.ndarray:
        return ~self.event & (self.years < horizon)

    def weights(self, horizon: float) -> np.ndarray:
        """With these, a plain share of the patients is the Kaplan-Meier risk."""
        weights = censoring_weights(self.until(horizon).years, self.had_event_by(horizon), horizon)
        if weights is None:
            raise ValueError("nobody was followed to the horizon")
        return weights


@dataclass(frozen=True, eq=False)
class SurvivalCurve:
    """The share still free of the event, from each of `years` until the next. It starts at 0 years."""

    years: np.ndarray
    free: np.ndarray

    def at(self, years: np.ndarray | float) -> np.ndarray:
        return self.free[np.searchsorted(self.years, years, side="right") - 1]

    def risk(self, horizon: float) -> float:
        return float(1 - self.at(horizon))


def kaplan_meier(patients: EventTimes) -> SurvivalCurve:
    times = scipy.stats.CensoredData.right_censored(patients.years, ~patients.event)
    curve = scipy.stats.ecdf(times).sf
    return SurvivalCurve(np.append(0, curve.quantiles), np.append(1, curve.probabilities))


def log_rank_scores(patients: EventTimes) -> np.ndarray:
    """Each patient's events, minus those expected in the time that they were followed (by Nelson and Aalen)."""
    times, position = np.unique(patients.years, return_inverse=True)
    followed = len(patients) - np.searchsorted(np.sort(patients.years), times)
    return patients.event - np.cumsum(np.bincount(position, patients.event) / followed)[position]


def comparable(patients: EventTimes) -> np.ndarray:
    """`[i, j]` is true if i had the event while j was known to be free of it."""
    first, second = patients.years[:, None], patients.years
    return patients.event[:, None] & ((first < second) | ((first == second) & ~patients.event))


def _concordance(patients: EventTimes, risks: np.ndarray) -> tuple[float, np.ndarray]:
    """Harrell's C, and how far each patient moves it. The squares of those add up to its variance."""
    pairs = comparable(patients)
    credit = pairs * (np.sign(risks[:, None] - risks) + 1) / 2
    value = credit.sum() / pairs.sum()
    surplus = credit - value * pairs
    return float(value), (surplus.sum(axis=0) + surplus.sum(axis=1)) / pairs.sum()


def c_index(patients: EventTimes, risks: np.ndarray) -> Estimate:
    value, influence = _concordance(patients, risks)
    return Estimate.around(value, Z * float(np.linalg.norm(influence)))


def c_index_lead(patients: EventTimes, risks: np.ndarray, rival: np.ndarray) -> Estimate:
    """The first C-index minus the second, on the same patients."""
    (ours, our_influence), (theirs, their_influence) = (_concordance(patients, each) for each in (risks, rival))
    return Estimate.around(ours - theirs, Z * float(np.linalg.norm(our_influence - their_influence)))
