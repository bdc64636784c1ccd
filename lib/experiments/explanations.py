"""Lesson `explanations`: SHAP values of the boosted model, and what they cannot show."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lib.cohorts import splitting, support
from lib.cohorts.columns import ORDER_BY_DAY_3
from lib.cohorts.patients import Cohort
from lib.cohorts.support import Support
from lib.experiments import prognosis
from lib.experiments.prognosis import Risks, design
from lib.measures.printing import compare
from lib.measures.scores import Proportion, share
from lib.measures.shapley import shap_values

# Patients in a beeswarm, and in a small study.
SHOWN = 300
STACKS = (1, 3, 10, 30, 100, SHOWN)
DRAWS = range(1, 21)
ROWS = 7
ORDER = ORDER_BY_DAY_3.name


@dataclass(frozen=True, eq=False)
class Explanation:
    """`values` has a row for each of `patients` and a column a finding, in log-odds. `tested` is on unseen patients."""

    patients: Cohort
    values: np.ndarray
    baseline: float
    tested: Risks

    @cached_property
    def importance(self) -> dict[str, float]:
        """The mean absolute value, largest first."""
        means = dict(zip(self.patients.features, np.abs(self.values).mean(axis=0).tolist(), strict=True))
        return dict(sorted(means.items(), key=lambda pair: -pair[1]))

    @property
    def top(self) -> str:
        return next(iter(self.importance))

    @cached_property
    def by_risk(self) -> list[int]:
        """The patients' positions, lowest risk first."""
        return np.argsort(self.values.sum(axis=1).round(9), kind="stable").tolist()

    def rank(self, feature: str) -> int:
        return list(self.importance).index(feature) + 1

    def of(self, feature: str) -> np.ndarray:
        return self.values[:, self.patients.features.index(feature)]

    def pushes(self, patient: int) -> dict[str, float]:
        """One patient's values, strongest first."""
        values = zip(self.patients.features, self.values[patient].tolist(), strict=True)
        return dict(sorted(values, key=lambda pair: -abs(pair[1])))

    def log_odds(self, patient: int) -> float:
        return self.baseline + float(self.values[patient].sum())

    def risk(self, patient: int | None = None) -> float:
        """With no patient, at the baseline."""
        return float(1 / (1 + np.exp(-(self.baseline if patient is None else self.log_odds(patient)))))

    def levels(self, feature: str) -> np.ndarray:
        """For each patient: "low", "middle" or "high", by quartile; "missing"; or "category" if it has no order."""
        values, column = self.patients.column(feature), self.patients.about(feature)
        if column.nominal:
            return np.full(len(values), "category")
        low, high = (0, 1) if column.codes else np.nanpercentile(values, [25, 75])
        # Where a quarter or more share one value, both quartiles can be that value.
        is_high = values >= high if high > low else values > high
        return np.select([np.isnan(values), is_high, values <= low], ["missing", "high", "low"], "middle")

    def mean_push(self, feature: str, level: str) -> float | None:
        values = self.of(feature)[self.levels(feature) == level]
        return float(values.mean()) if len(values) else None

    def pattern(self, feature: str) -> str:
        """Which way the high values and the low ones push, on average."""
        low, high = (self.mean_push(feature, level) for level in ("low", "high"))
        if low is None or high is None:
            return "one_sided"
        signs = compare(low, 0, ".2f"), compare(high, 0, ".2f")
        return {(-1, 1): "high_raises", (1, -1): "low_raises", (1, 1): "both_raise"}.get(signs, "mixed")

    def regime(self, shuffled: bool) -> str:
        side = self.tested.auc.against(0.5, ".2f")
        if shuffled:
            return "fluke" if side else "worthless"
        return "works" if side > 0 else "unproven"


def _fit(train: Cohort) -> Any:
    return prognosis.booster().fit(design(train), train.y)


def _explain(model: Any, shown: Cohort, test: Cohort) -> Explanation:
    X = design(shown)
    by_column = shap_values(model, X)
    baseline = model.decision_function(X[:1])[0] - by_column[0].sum()
    # A category's yes/no columns are added up.
    values = by_column @ (prognosis.sources(shown)[:, None] == np.arange(len(shown.features)))
    return Explanation(shown, values, float(baseline), prognosis.risks_of(model, test))


def explained(cohort: Cohort, seed: int) -> Explanation:
    """Of the first test patients, who are in random order."""
    split = splitting.split(cohort, seed)
    with prognosis.one_thread():
        return _explain(_fit(split.train), split.test.take(np.arange(SHOWN)), split.test)


def small_study(cohort: Cohort, seed: int, draw: int, shuffled: bool) -> Explanation:
    """Explains the patients that it learned from, as small papers do, and is tested on all the others.

    The shuffle takes in the whole cohort, so that the test too has nothing to find.
    """
    chance = np.random.default_rng([seed, draw])
    order = chance.permutation(len(cohort))
    everyone = replace(cohort, y=chance.permutation(cohort.y)) if shuffled else cohort
    train = everyone.take(order[:SHOWN])
    with prognosis.one_thread():
        return _explain(_fit(train), train, everyone.take(order[SHOWN:]))


def winners(cohort: Cohort, seed: int) -> tuple[tuple[str, int], ...]:
    """How often each finding comes first in a small study with true outcomes, commonest first."""
    return tuple(Counter(small_study(cohort, seed, draw, False).top for draw in DRAWS).most_common())


@dataclass(frozen=True, eq=False)
class Orders:
    """The test patients with an order by day 3: their deaths, and the model's mean risk with it and with it erased."""

    explanation: Explanation
    died: Proportion
    others_died: Proportion
    risk: float
    risk_if_erased: float


def orders(study: Support, seed: int) -> Orders:
    cohort = support.cohort(study).add(ORDER, study.column("dnrday") <= support.PREDICTION_DAY)
    split = splitting.split(cohort, seed)
    has_order = split.test.column(ORDER) == 1
    ordered = split.test.take(has_order)
    erased = ordered.keep(cohort.features[:-1]).add(ORDER, np.zeros(len(ordered)))
    with prognosis.one_thread():
        model = _fit(split.train)
        risks = (float(prognosis.risks_of(model, each).risks.mean()) for each in (ordered, erased))
        explanation = _explain(model, split.test.take(np.arange(SHOWN)), split.test)
        return Orders(explanation, share(ordered.y), share(split.test.y[~has_order]), *risks)
