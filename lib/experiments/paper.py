"""Lesson `paper`: one small study, run with or without each shortcut, and then tried on untouched patients."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lib.cohorts import support
from lib.cohorts.support import Support
from lib.experiments import prognosis
from lib.experiments.imbalance import sampler
from lib.experiments.prognosis import Risks
from lib.late import sklearn
from lib.measures.discrimination import auc
from lib.measures.printing import compare
from lib.measures.scores import Estimate, Proportion, gap, share

SHORTCUTS = ("late", "balance", "select", "seeds", "handicap", "complete")
# The shortcuts hidden in each abstract that the reader referees.
CASES = {
    1: ("balance", "handicap"),
    2: ("late", "complete"),
    3: ("select", "seeds"),
    4: (),
    5: ("balance", "select", "complete"),
    6: ("late", "seeds", "handicap"),
}
PATIENTS, TEST_SHARE = 800, 0.3
# Invented, and pure noise. Among 20 real findings alone, screening has too little choice to leak much.
MARKERS = 1000
KEPT = 20
TRIES = 20
_ROUNDS, _RATE = 50, 0.2
_HANDICAP = ("age", "sex", "num_co")


@dataclass(frozen=True, eq=False)
class Manuscript:
    """`rival` is the regression that the paper reports. `fair_rival` had the model's own predictors.

    `candidates` counts the columns screened, and `noise_kept` the invented markers among those chosen.
    """

    shortcuts: tuple[str, ...]
    died: Proportion
    candidates: int
    noise_kept: int
    reported: Risks
    rival: Risks
    untouched: Risks
    fair_rival: Risks

    @property
    def inflation(self) -> Estimate:
        return gap(self.reported.auc, self.untouched.auc)

    @property
    def regime(self) -> str:
        side, leaks = self.inflation.against(0, ".2f"), set(self.shortcuts) - {"handicap"}
        if side > 0:
            return "inflated" if leaks else "lucky"
        if side < 0:
            return "modest"
        return "hidden" if leaks else "holds"

    @property
    def boast(self) -> str:
        return "beat" if compare(self.reported.auc.value, self.rival.auc.value, ".2f") > 0 else "did_not"


@dataclass(frozen=True, eq=False)
class _Attempt:
    """One split's work. `prepare` fills and scales the `kept` columns as the training patients taught it to."""

    train: np.ndarray
    test: np.ndarray
    kept: np.ndarray
    prepare: Any
    learned_from: tuple[np.ndarray, np.ndarray]
    scored_on: tuple[np.ndarray, np.ndarray]
    model: Any


def _score(model: Any, X: np.ndarray, y: np.ndarray) -> Risks:
    return Risks(y, model.predict_proba(X)[:, 1])


def _screen(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The columns that differ most between the outcomes, each taken alone."""
    gaps = np.flatnonzero(np.isnan(X).any(axis=0))
    filled = X.copy()
    filled[:, gaps] = np.where(np.isnan(X[:, gaps]), np.nanmedian(X[:, gaps], axis=0), X[:, gaps])
    varying = np.flatnonzero(np.ptp(filled, axis=0))
    return varying[np.argsort(-sklearn.feature_selection.f_classif(filled[:, varying], y)[0])[:KEPT]]


def _attempt(X: np.ndarray, y: np.ndarray, shortcuts: tuple[str, ...], split_seed: int) -> _Attempt:
    train, test = sklearn.model_selection.train_test_split(
        np.arange(len(y)), test_size=TEST_SHARE, stratify=y, random_state=split_seed
    )
    kept = _screen(X, y) if "select" in shortcuts else _screen(X[train], y[train])
    prepare = prognosis.filling(sklearn.preprocessing.StandardScaler()).fit(X[train][:, kept])
    ready = prepare.transform(X[:, kept])
    if "balance" in shortcuts:
        # Real patients keep their side, so that this shortcut is the only change. SMOTE appends its own rows.
        ready, outcomes = sampler("smote").fit_resample(ready, y)
        made_up = sklearn.model_selection.train_test_split(
            np.arange(len(y), len(outcomes)), test_size=TEST_SHARE, random_state=split_seed
        )
        first, second = (np.concatenate(rows) for rows in zip((train, test), made_up, strict=True))
        learned_from, scored_on = (ready[first], outcomes[first]), (ready[second], outcomes[second])
    else:
        learned_from, scored_on = sampler("smote").fit_resample(ready[train], y[train]), (ready[test], y[test])
    model = prognosis.booster(_ROUNDS, _RATE).fit(*learned_from)
    return _Attempt(train, test, kept, prepare, learned_from, scored_on, model)


def _reported_auc(attempt: _Attempt) -> float:
    X, y = attempt.scored_on
    return auc(y, attempt.model.predict_proba(X)[:, 1])


def write(study: Support, seed: int, shortcuts: tuple[str, ...]) -> Manuscript:
    cohort, chance = support.cohort(study, support.ONE_WEEK), np.random.default_rng(seed)
    order = chance.permutation(len(cohort))
    rows, others = order[:PATIENTS], order[PATIENTS:]
    findings = prognosis.design(cohort)
    stay = [study.column("slos")[rows]] if "late" in shortcuts else []
    X = np.column_stack([findings[rows], chance.normal(size=(PATIENTS, MARKERS)), *stay])
    if "complete" in shortcuts:
        whole = ~np.isnan(X).any(axis=1)
        X, rows = X[whole], rows[whole]
    y, real = cohort.y[rows], findings.shape[1]

    def on_day_3(column: int) -> np.ndarray:
        """For the untouched patients. Their length of stay is not known yet, so it is filled like any gap."""
        if column < real:
            return findings[others, column]
        return chance.normal(size=len(others)) if column < real + MARKERS else np.full(len(others), np.nan)

    with prognosis.one_thread():
        tries = range(TRIES if "seeds" in shortcuts else 1)
        best = max((_attempt(X, y, shortcuts, split_seed) for split_seed in tries), key=_reported_auc)
        fair = prognosis.regression().fit(*best.learned_from)
        rival = _score(fair, *best.scored_on)
        if "handicap" in shortcuts:
            few = cohort.keep(_HANDICAP).X[rows]
            rival = _score(
                prognosis.MODELS["logistic"]().fit(few[best.train], y[best.train]), few[best.test], y[best.test]
            )
        untouched = (
            best.prepare.transform(np.column_stack([on_day_3(column) for column in best.kept])),
            cohort.y[others],
        )
        return Manuscript(
            shortcuts=shortcuts,
            died=share(y),
            candidates=X.shape[1],
            noise_kept=int(((best.kept >= real) & (best.kept < real + MARKERS)).sum()),
            reported=_score(best.model, *best.scored_on),
            rival=rival,
            untouched=_score(best.model, *untouched),
            fair_rival=_score(fair, *untouched),
        )


def referee(hidden: tuple[str, ...], suspected: tuple[str, ...]) -> dict[str, str]:
    """A mark for each shortcut that is hidden or suspected."""
    marks = {(True, True): "found", (True, False): "missed", (False, True): "innocent"}
    return {name: marks[name in hidden, name in suspected] for name in SHORTCUTS if name in hidden + suspected}


# Its name in earlier releases.
Paper = Manuscript
