"""What a ward would see at one threshold. An alert is a score at or above it."""

import math
from dataclasses import dataclass

import numpy as np

from lib.measures import decisions
from lib.measures.scores import Estimate, Proportion, WeightedProportion, WeightedScores
from lib.reading.limits import Refusal
from lib.score_check.choices import Alerting
from lib.score_check.records import Records
from lib.score_check.scored import Scored

# With no threshold from the user, the report shows one that finds about this share of the cases.
USUAL_SENSITIVITY = 0.7
_MOST_STEPS = 100


@dataclass(frozen=True)
class Ward:
    """`risk` is the threshold as a risk, if the score is one. Net benefit needs it, to weigh the false alarms."""

    threshold: float
    sensitivity: WeightedProportion
    specificity: WeightedProportion
    ppv: WeightedProportion
    alerted: Proportion
    alerts_a_day: float | None
    risk: float | None

    @property
    def scores(self) -> WeightedScores:
        ill, well = self.sensitivity, self.specificity
        effective = (ill.effective, well.effective, ill.effective + well.effective)
        return WeightedScores(ill.count, ill.rest, well.rest, well.count, effective)

    @property
    def net_benefit(self) -> Estimate | None:
        if self.risk is None:
            return None
        value = decisions.net_benefit(self.scores, self.risk)
        below, above = decisions.net_benefit_margins(self.scores, self.risk)
        return Estimate(value, value - below, value + above)

    @property
    def simple_benefit(self) -> float:
        """Of the better of assessing everyone and assessing nobody."""
        return max(0, decisions.treat_all(self.scores, self.risk or 0))


def error_rates(scored: Scored, threshold: float) -> tuple[WeightedProportion, WeightedProportion]:
    """Sensitivity and specificity."""
    known = scored.known
    alerts = known.levels >= threshold
    return known.share(alerts, known.y == 1), known.share(~alerts, known.y == 0)


def at(records: Records, threshold: float) -> Ward:
    scored, known = records.scored, records.scored.known
    alerted = Proportion(int((scored.levels >= threshold).sum()), len(scored))
    risk = float(records.scale.risks(np.array(threshold))) if records.scale.has_risks else None
    return Ward(
        threshold,
        *error_rates(scored, threshold),
        ppv=known.share(known.y == 1, known.levels >= threshold),
        alerted=alerted,
        alerts_a_day=alerted.count / records.span if records.span else None,
        risk=risk if risk and 0 < risk < 1 else None,
    )


def steps(records: Records) -> list[float]:
    """Round thresholds across the scores. At the lowest score everyone would get an alert, so it is left out."""
    levels = records.scored.levels
    distinct = np.unique(levels)
    if len(distinct) > _MOST_STEPS:
        shares = np.linspace(0, 1, _MOST_STEPS // 2)
        among = (np.quantile(each, shares) for each in (levels, levels[records.scored.y == 1]))
        digits = 2 if np.ptp(distinct) > np.abs(distinct).max() / 2 else 4
        rounded = np.unique([float(f"{level:.{digits}g}") for each in among for level in each])
        distinct = np.append(distinct[0], rounded[(rounded > distinct[0]) & (rounded <= distinct[-1])])
    if records.scale.has_risks:
        distinct = distinct[records.scale.risks(distinct) < 1]
    return distinct[1:].tolist() or [float(levels.max())]


def _within_capacity(records: Records, alerts_a_day: float) -> float:
    """The lowest threshold that raises no more alerts than that."""
    if not 0 < alerts_a_day < math.inf:
        raise Refusal("bad_alerts")
    if records.span is None:
        raise Refusal("alerts_need_dates")
    levels, counts = np.unique(records.scored.levels, return_counts=True)
    daily = counts[::-1].cumsum()[::-1] / records.span
    if daily[-1] > alerts_a_day:
        raise Refusal("too_many_alerts", alerts=float(daily[-1]))
    return float(levels[np.argmax(daily <= alerts_a_day)])


def threshold_of(records: Records, alerting: Alerting) -> float:
    if alerting.threshold is not None and alerting.alerts_a_day is not None:
        raise Refusal("two_thresholds")
    if alerting.threshold is not None:
        return records.scale.level(alerting.threshold)
    if alerting.alerts_a_day is not None:
        return _within_capacity(records, alerting.alerts_a_day)
    known = records.scored.known
    cases, weights = known.levels[known.y == 1], known.weights[known.y == 1]
    return min(steps(records), key=lambda step: abs(np.average(cases >= step, weights=weights) - USUAL_SENSITIVITY))
