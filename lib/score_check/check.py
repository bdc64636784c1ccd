"""Every question about a score, answered, and the findings among the answers."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lib.late import scipy
from lib.measures import validation_size
from lib.measures.discrimination import auc_lead, weighted_auc
from lib.measures.scores import Estimate, WeightedProportion, Z, difference
from lib.reading.table import FileColumn
from lib.score_check import periods, risks, slices, ward
from lib.score_check.choices import Alerting
from lib.score_check.records import Records
from lib.score_check.slices import Contrast, Slice

# Counts under this are not shown, and neither is the name of so small a group.
SMALLEST_COUNT = 5
# How often chance alone may raise each kind of finding. They add up to under one run in ten.
_ERROR_RATES = {
    "miscalibration": 0.02,
    "groups": 0.02,
    "drift": 0.02,
    "claim": 0.01,
    "baseline": 0.01,
    "unscored": 0.01,
}
# However many patients there are, smaller errors than these are no finding: in log-odds, the slope, and the AUC.
_SMALL_INTERCEPT, _SMALL_SLOPE_ERROR, _SMALL_AUC = 0.15, 0.15, 0.02
# Points have no net benefit. Their threshold is of no use if it finds under this share of the cases.
_FEW_FOUND = 0.1
_BARS = 20


class Rival(NamedTuple):
    """The score against the one in use, on those who have both. `turned` if the rival's low values are the bad ones."""

    name: str
    size: int
    own: float
    theirs: float
    lead: Estimate
    turned: bool


def _is_clearly(side: int, estimate: Estimate, reference: float, error_rate: float) -> bool:
    """Above `reference` for a `side` of 1, or below it for -1, with the interval widened to that one-sided rate."""
    margin = estimate.value - estimate.low if side > 0 else estimate.high - estimate.value
    return side * (estimate.value - reference) > margin * NormalDist().inv_cdf(1 - error_rate) / Z


def _is_off(estimate: Estimate | None, ideal: float, small: float, error_rate: float) -> bool:
    if estimate is None or abs(estimate.value - ideal) < small:
        return False
    return any(_is_clearly(side, estimate, ideal, error_rate / 2) for side in (1, -1))


@dataclass(frozen=True, eq=False)
class Overall:
    """The answers that do not depend on a threshold."""

    records: Records

    @property
    def auc(self) -> Estimate:
        found = self.records.scored.auc
        assert found, "records.gather refuses too few patients"
        return found

    @cached_property
    def calibration(self) -> risks.RiskCheck | None:
        return risks.check_risks(self.records.scored)

    @cached_property
    def levels(self) -> list[tuple[float, float, WeightedProportion]]:
        return risks.by_level(self.records.scored)

    @cached_property
    def wards(self) -> list[ward.Ward]:
        """For the page's slider."""
        return [ward.at(self.records, step) for step in ward.steps(self.records)]

    @cached_property
    def spread(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The bars' edges, and how many without and with the outcome fall in each. The end bars take the extremes."""
        known = self.records.scored.known
        distinct = np.unique(known.levels)
        low, high = np.quantile(known.levels, (0.01, 0.99), method="nearest")
        if len(distinct) <= 2 * _BARS or low == high:
            low, high = distinct[0], distinct[-1]
        edges = np.linspace(low, high, _BARS + 1)
        if not (distinct % 1).any() and high - low < 2 * _BARS:
            edges = np.arange(low - 0.5, high + 1)
        inside = known.levels.clip(low, high)
        well, ill = (np.histogram(inside, edges, weights=known.weights * (known.y == side))[0] for side in (0, 1))
        return edges, well, ill

    @cached_property
    def rival(self) -> Rival | None:
        column, known, by_stay = self.records.baseline, self.records.scored.known, self.records.stays
        if column is None:
            return None

        def levels(sign: int) -> np.ndarray:
            if by_stay is None:
                return sign * column.values[known.rows]
            return by_stay.highest_of(sign * column.values)[by_stay.of_rows[known.rows]]

        both = ~np.isnan(levels(1))
        shared = known.take(both)
        if not shared.is_enough:
            return None
        turned = weighted_auc(shared.y, levels(1)[both], shared.weights) < 0.5
        theirs = levels(-1 if turned else 1)[both]
        own, rivals = (weighted_auc(shared.y, each, shared.weights) for each in (shared.levels, theirs))
        lead = auc_lead(shared.y, shared.levels, theirs, shared.patients, shared.weights)
        return Rival(column.name, len(shared), own, rivals, lead, turned)

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The number that each of Riley's criteria asks for."""
        known, calibration = self.records.scored.known, self.calibration
        prevalence = float(np.average(known.y, weights=known.weights))
        sizes = {"auc": validation_size.for_auc(min(max(self.auc.value, 0.5), 0.99), prevalence)}
        if known.risks is not None and calibration:
            sizes["ratio"] = validation_size.for_observed_expected(prevalence)
            shift = calibration.intercept.value if calibration.intercept else 0
            if np.ptp(known.risks):
                sizes["slope"] = validation_size.for_slope(scipy.special.logit(known.risks) + shift)
        return sizes

    def worked_out(self) -> "Overall":
        """With the slow answers made now, while it is this visitor's turn."""
        for name in ("calibration", "levels", "wards", "rival"):
            getattr(self, name)
        return self

    @property
    def is_large_enough(self) -> bool:
        return self.records.scored.known.count_patients() >= max(self.sizes.values())

    @property
    def level_is_off(self) -> bool:
        found = self.calibration.intercept if self.calibration else None
        return _is_off(found, 0, _SMALL_INTERCEPT, _ERROR_RATES["miscalibration"] / 2)

    @property
    def slope_is_off(self) -> bool:
        found = self.calibration.slope if self.calibration else None
        return _is_off(found, 1, _SMALL_SLOPE_ERROR, _ERROR_RATES["miscalibration"] / 2)

    @property
    def misses_claim(self) -> bool:
        claim = self.records.choices.claimed_auc
        if claim is None or claim - self.auc.value < _SMALL_AUC:
            return False
        return _is_clearly(-1, self.auc, claim, _ERROR_RATES["claim"])

    @property
    def loses_to_rival(self) -> bool:
        return self.rival is not None and _is_clearly(-1, self.rival.lead, 0, _ERROR_RATES["baseline"])

    @property
    def unscored_differ(self) -> bool:
        without, scored = self.records.outcomes
        return without.total >= SMALLEST_COUNT and _is_off(difference(without, scored), 0, 0, _ERROR_RATES["unscored"])


@dataclass(frozen=True, eq=False)
class ScoreCheck:
    overall: Overall
    alerting: Alerting

    @cached_property
    def threshold(self) -> float:
        return ward.threshold_of(self.records, self.alerting)

    @property
    def records(self) -> Records:
        return self.overall.records

    @cached_property
    def ward(self) -> ward.Ward:
        return ward.at(self.records, self.threshold)

    @cached_property
    def warning(self) -> tuple[float, ...]:
        """The quartiles of the warning time, if the scores are judged by stay and enough cases were found."""
        times = self.records.stays.warning_times(self.threshold) if self.records.stays else ()
        return tuple(np.quantile(times, (0.25, 0.5, 0.75)).tolist()) if len(times) >= SMALLEST_COUNT else ()

    def _slices(self, chosen: dict[str, np.ndarray]) -> list[Slice]:
        parts = {name: self.records.scored.group(rows) for name, rows in chosen.items()}
        return [
            slices.slice_of(name, part, self.threshold)
            for name, part in parts.items()
            if part.count_patients() >= (SMALLEST_COUNT if name else 1)
        ]

    def _groups_in(self, column: FileColumn) -> list[Slice]:
        """Blank cells and tiny groups go together, under no name."""
        scored = self.records.scored
        values = column.values[scored.rows]
        found = np.unique(values[~np.isnan(values)])
        named = [value for value in found if scored.count_patients(values == value) >= SMALLEST_COUNT]
        return self._slices({column.label(value): values == value for value in named} | {"": ~np.isin(values, named)})

    @cached_property
    def groups(self) -> dict[str, list[Slice]]:
        return {column.name: self._groups_in(column) for column in self.records.groups}

    @cached_property
    def periods(self) -> list[Slice]:
        date, scored = self.records.date, self.records.scored
        return self._slices(periods.of(date, scored.rows, scored.events)) if date else []

    @cached_property
    def group_contrasts(self) -> dict[str, list[Contrast]]:
        return {name: slices.each_against_the_rest(parts) for name, parts in self.groups.items()}

    @cached_property
    def group_faults(self) -> dict[str, list[Contrast]]:
        tests = sum(map(len, self.group_contrasts.values()))
        return {
            name: slices.clearest(each, tests, _ERROR_RATES["groups"]) for name, each in self.group_contrasts.items()
        }

    @cached_property
    def period_contrasts(self) -> list[Contrast]:
        return slices.later_against_earlier(self.periods) + slices.each_against_the_rest(self.periods)

    @cached_property
    def drift(self) -> list[Contrast]:
        return slices.clearest(self.period_contrasts, len(self.period_contrasts), _ERROR_RATES["drift"])

    @cached_property
    def findings(self) -> list[str]:
        overall, benefit = self.overall, self.ward.net_benefit
        is_useless = benefit.high < self.ward.simple_benefit if benefit else self.ward.sensitivity.high < _FEW_FOUND
        found = {
            "chance": overall.auc.against(0.5, ".2f") <= 0,
            "claim": overall.misses_claim,
            "miscalibration": overall.level_is_off or overall.slope_is_off,
            "groups": any(self.group_faults.values()),
            "drift": bool(self.drift),
            "baseline": overall.loses_to_rival,
            "no_benefit": self.alerting.is_chosen and is_useless,
            "unscored": overall.unscored_differ,
        }
        return [kind for kind, holds in found.items() if holds]
