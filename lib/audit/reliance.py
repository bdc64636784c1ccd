"""Which columns the forest relies on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lib.audit.design import Design
from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.splitting import Folds
from lib.experiments import models
from lib.experiments.importance import shuffled_risks
from lib.measures.discrimination import weighted_auc

RANKED = 15
_MOST_NAMED = 3
# Trees and shuffles for importance. With many rows, fewer of each rank the columns as steadily.
_RANKING, _RANKING_MANY_ROWS = (100, 5), (25, 2)


@dataclass(frozen=True)
class Importance:
    """`column` is None for the planted noise. `permutation` is the AUC lost."""

    column: str | None
    impurity: float
    permutation: float


def _aucs(test: Cohort, risks: np.ndarray) -> np.ndarray:
    """Of every row of `risks`."""
    return np.array([weighted_auc(test.y, each, test.weights) for each in risks.reshape(-1, len(test))])


def importance(design: Design, parts: Folds, many_rows: bool) -> tuple[Importance, ...]:
    """Impurity and permutation importance of the noise, and of the columns that the first fold uses most."""
    # One value a group: copies of a row must stay copies.
    noise = np.random.default_rng(DEFAULT_SEED).random(design.cohort.ids.max() + 1)[design.cohort.ids]
    design = replace(design, cohort=design.cohort.add("noise", noise))
    trees, shuffles = _RANKING_MANY_ROWS if many_rows else _RANKING
    impurities: dict[str, list[float]] = {}
    drops: dict[str, list[float]] = {}
    for train, test in parts:
        part, _ = design.encoded(train, test)
        forest, sources = models.fit_forest(part.train, min(trees, models.FEWER_TREES)), np.array(part.train.features)
        by_part = forest.impurity_importance()
        impurity = {name: by_part[sources == name].sum() for name in design.cohort.features}
        ranked = list(impurities) or [*sorted(design.columns, key=lambda name: -impurity[name])[:RANKED], "noise"]
        intact = _aucs(part.test, forest.risk(part.test.X32)) if np.ptp(part.test.y) else None
        for name in ranked:
            impurities.setdefault(name, []).append(impurity[name])
            if intact is not None:
                shuffled = shuffled_risks(forest, part.test, [np.flatnonzero(sources == name).tolist()], shuffles)
                drops.setdefault(name, []).append(intact[0] - _aucs(part.test, shuffled).mean())
    found = (
        Importance(
            design.columns[name].name if name in design.columns else None,
            float(np.mean(values)),
            float(np.mean(drops.get(name, 0.0))),
        )
        for name, values in impurities.items()
    )
    return tuple(sorted(found, key=lambda each: -each.impurity))


def chief_columns(ranked: Sequence[Importance], among: Collection[str]) -> list[str]:
    """The few whose shuffling costs the most: the first, and any that cost a third as much."""
    found = sorted((each for each in ranked if each.column in among), key=lambda each: -each.permutation)
    chief = found[:1] + [each for each in found[1:_MOST_NAMED] if 3 * each.permutation >= found[0].permutation]
    return [each.column for each in chief if each.column]
