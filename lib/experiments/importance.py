"""Lesson `importance`: two ways to rank predictors, and how each is fooled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.splitting import folds
from lib.experiments.models import CrossValidation, Forest, fold_splits, usual_forest
from lib.measures.printing import as_printed
from lib.measures.scores import Proportion, share

NOISE = "random_id"
NOISE_LEVELS = (2, 10, 100, 1000)
SHUFFLES = 10
# A large cohort's folds are steady with fewer.
_FEWER_SHUFFLES = 3
ORIGINAL = "ca"
COPIES = (0, 1, 3)
COPY_ERROR = 0.05
# In printed points of accuracy, a drop under this counts as none. A finding is hidden if it keeps under this share.
_NEGLIGIBLE, _HIDDEN_SHARE = 1, 0.6


def shuffles(cohort: Cohort) -> int:
    return _FEWER_SHUFFLES if cohort.large else SHUFFLES


def _orders(patients: int, repeats: int) -> np.ndarray:
    """The row orders that `permutation_importance(random_state=42)` uses: each shuffle acts on the last."""
    generator = np.random.RandomState(np.random.RandomState(DEFAULT_SEED).randint(np.iinfo(np.int32).max + 1))
    step, orders = np.arange(patients), [np.arange(patients)]
    for _ in range(repeats):
        generator.shuffle(step)
        orders.append(orders[-1][step])
    return np.array(orders[1:])


def shuffled_risks(
    forest: Forest, test: Cohort, groups: Sequence[Sequence[int]], repeats: int = SHUFFLES
) -> np.ndarray:
    """Risks by group, shuffle and patient, with each group of columns shuffled together. One pass through the trees."""
    orders = _orders(len(test), repeats)
    patients, variants, places, count = np.arange(len(test)), [test.X32], [], len(test)
    for columns in groups:
        values = test.X32[:, columns]
        # A shuffle often hands a patient a value that they had already, so each different row is predicted once.
        _, donors, kinds = np.unique(values, axis=0, return_index=True, return_inverse=True)
        changed = kinds[orders] != kinds
        pairs, position = np.unique((kinds[orders] * len(test) + patients)[changed], return_inverse=True)
        rows = test.X32[pairs % len(test)]
        rows[:, columns] = values[donors[pairs // len(test)]]
        place = np.tile(patients, (repeats, 1))
        place[changed] = count + position
        variants.append(rows)
        places.append(place)
        count += len(rows)
    return forest.risk(np.vstack(variants))[np.array(places)]


@dataclass(frozen=True, eq=False)
class _Ranking:
    """`by_fold` (impurity) has a row a fold and a column a feature."""

    features: tuple[str, ...]
    by_fold: np.ndarray

    @cached_property
    def impurity(self) -> dict[str, float]:
        return self._ranked(self.by_fold.mean(axis=0))

    def _ranked(self, values: np.ndarray) -> dict[str, float]:
        return {self.features[index]: float(values[index]) for index in np.argsort(-values, kind="stable")}

    def rank(self, feature: str, method: str = "impurity") -> int:
        return list(getattr(self, method)).index(feature) + 1

    def below(self, feature: str) -> list[str]:
        """The features that impurity importance puts under this one."""
        return list(self.impurity)[self.rank(feature) :]


@dataclass(frozen=True, eq=False)
class ByImpurity(_Ranking):
    """It needs no shuffling, and so takes half the time of `Importances`."""

    validation: CrossValidation


@dataclass(frozen=True, eq=False)
class Importances(_Ranking):
    """`drops` (accuracy lost to each shuffle) has a row a fold and a column a feature."""

    drops: np.ndarray
    validation: CrossValidation
    joint_drop: float
    together: tuple[str, ...] = (ORIGINAL,)

    @cached_property
    def permutation(self) -> dict[str, float]:
        return self._ranked(self.drops.mean(axis=(0, 2)))

    def fold_range(self, feature: str) -> tuple[float, float]:
        by_fold = self.drops[:, self.features.index(feature)].mean(axis=1)
        return float(by_fold.min()), float(by_fold.max())

    def is_near_zero(self, feature: str) -> bool:
        return abs(as_printed(self.permutation[feature], ".1%")) < _NEGLIGIBLE

    @property
    def findings(self) -> list[str]:
        """Without the planted noise, by permutation importance."""
        return [feature for feature in self.permutation if feature != NOISE]

    @property
    def negligible(self) -> Proportion:
        return share(np.array([self.is_near_zero(feature) for feature in self.findings]))

    @property
    def idlest(self) -> str:
        """The finding whose shuffling changes least."""
        return min(self.findings, key=lambda feature: abs(self.permutation[feature]))


def importances(cohort: Cohort, seed: int, together: Sequence[str] = ()) -> Importances:
    """Five forests; each is asked on its held-out fold. `together` names columns to shuffle as one as well."""
    groups = [[index] for index in range(len(cohort.features))] + [[cohort.features.index(name) for name in together]]
    parts = folds(cohort, seed)
    impurity, drops, risks = [], [], []
    for part in fold_splits(cohort, parts):
        forest = usual_forest(part.train)
        risks.append(forest.risk(part.test.X32))
        shuffled = ((shuffled_risks(forest, part.test, groups, shuffles(cohort)) > 0.5) == part.test.y).mean(axis=2)
        drops.append(((risks[-1] > 0.5) == part.test.y).mean() - shuffled)
        impurity.append(forest.impurity_importance())
    lost = np.array(drops)
    return Importances(
        features=cohort.features,
        by_fold=np.array(impurity),
        drops=lost[:, :-1],
        validation=CrossValidation.gather(cohort, parts, risks),
        joint_drop=float(lost[:, -1].mean()),
        together=tuple(together),
    )


def random_ids(patients: int, levels: int) -> np.ndarray:
    return np.random.default_rng(DEFAULT_SEED).integers(0, levels, patients)


def with_noise(cohort: Cohort, seed: int, levels: int) -> Importances:
    return importances(cohort.add(NOISE, random_ids(len(cohort), levels)), seed)


def noise_by_impurity(cohort: Cohort, seed: int, levels: int) -> ByImpurity:
    """The same five forests as `with_noise`."""
    planted, parts = cohort.add(NOISE, random_ids(len(cohort), levels)), folds(cohort, seed)
    impurity, risks = [], []
    for part in fold_splits(planted, parts):
        forest = usual_forest(part.train)
        risks.append(forest.risk(part.test.X32))
        impurity.append(forest.impurity_importance())
    return ByImpurity(planted.features, np.array(impurity), CrossValidation.gather(planted, parts, risks))


def with_copies(cohort: Cohort, seed: int, copies: int, twin: str = ORIGINAL) -> Importances:
    """Invented second readings of one column: the same value, redrawn for about one patient in twenty."""
    generator, original = np.random.default_rng(DEFAULT_SEED), cohort.measured(twin)
    names = [f"copy_{number + 1}" for number in range(copies)]
    for name in names:
        redrawn = generator.random(len(cohort)) < COPY_ERROR
        cohort = cohort.add(name, np.where(redrawn, generator.permutation(original), original))
    return importances(cohort, seed, together=[twin, *names])


def masking(alone: Importances, copied: Importances) -> str:
    if copied.features == alone.features:
        return "alone"
    before, now = (as_printed(result.permutation[copied.together[0]], ".1%") for result in (alone, copied))
    return "hidden" if now < _HIDDEN_SHARE * before and round(before - now, 1) >= _NEGLIGIBLE else "unclear"
