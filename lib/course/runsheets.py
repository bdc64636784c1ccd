"""Workshop plans: the steps, where each one opens, and what the room will see there."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from lib.cohorts import files, patients, splitting, support
from lib.cohorts.patients import DEFAULT_SEED
from lib.cohorts.tables import Tables
from lib.experiments import (
    boosting,
    cuts,
    explanations,
    forest,
    imbalance,
    importance,
    instability,
    leak_lab,
    leakage,
    overfitting,
    paper,
    prognosis,
    thresholds,
    tree,
    validation,
)
from lib.experiments.models import TREES
from lib.measures.decisions import Clinic

DEEP = 10
RARE = 5
# A step's page and its settings.
STEPS: dict[str, tuple[str, dict[str, object]]] = {
    "gather": ("workshop", {"tab": "lead"}),
    "before": ("quiz", {"tab": "before"}),
    "flowchart": ("tree", {"tab": "read"}),
    "beat": ("tree", {"tab": "beat"}),
    "cut": ("splits", {"tab": "be_the_tree"}),
    "deep": ("overfitting", {"depth": DEEP}),
    "dealt": ("workshop", {"tab": "lead", "show": "splits"}),
    "panel": ("forest", {"tab": "panel"}),
    "contest": ("forest", {"tab": "contest"}),
    "noise": ("importance", {"tab": "plant"}),
    "leak": ("leakage", {"tab": "too_good"}),
    "lab": ("leakage", {"tab": "lab", "trial": "selection"}),
    "rare": ("thresholds", {"tab": "prevalence", "prevalence": RARE}),
    "risks": ("thresholds", {"tab": "calibration"}),
    "travel": ("validation", {"reveal": 1, "predictors": "all"}),
    "verdict": ("appraise", {"tab": "example"}),
    "after": ("quiz", {"tab": "after"}),
    "papers_before": ("quiz", {"tab": "papers_before"}),
    "newer": ("boosting", {"tab": "contest"}),
    "shap": ("explanations", {"tab": "doubt"}),
    "smote": ("imbalance", {"tab": "balance"}),
    "precision": ("imbalance", {"tab": "measures"}),
    "shortcuts": ("paper", {"tab": "write"}),
    "own_paper": ("appraise", {"tab": "numbers"}),
    "papers_after": ("quiz", {"tab": "papers_after"}),
}
# Minutes for each step.
SHEETS = {
    30: {"gather": 3, "flowchart": 6, "deep": 6, "panel": 5, "leak": 7, "verdict": 3},
    60: {
        "gather": 2,
        "before": 5,
        "flowchart": 5,
        "cut": 4,
        "deep": 5,
        "dealt": 4,
        "panel": 5,
        "noise": 5,
        "leak": 6,
        "rare": 5,
        "risks": 4,
        "travel": 5,
        "after": 5,
    },
    90: {
        "gather": 3,
        "before": 6,
        "flowchart": 6,
        "beat": 5,
        "cut": 5,
        "deep": 6,
        "dealt": 6,
        "panel": 5,
        "contest": 4,
        "noise": 5,
        "leak": 7,
        "lab": 4,
        "rare": 6,
        "risks": 4,
        "travel": 6,
        "verdict": 6,
        "after": 6,
    },
}
CLUB = "club"
_JOURNAL_CLUB = {
    "gather": 3,
    "papers_before": 4,
    "newer": 7,
    "shap": 7,
    "smote": 7,
    "precision": 5,
    "shortcuts": 9,
    "own_paper": 14,
    "papers_after": 4,
}


@dataclass(frozen=True)
class Step:
    name: str
    start: int
    end: int

    @property
    def page(self) -> str:
        return STEPS[self.name][0]

    @property
    def settings(self) -> dict[str, object]:
        return {**STEPS[self.name][1], "seed": DEFAULT_SEED}


def sheet(length: int | str) -> list[Step]:
    """`length` is one of `SHEETS`, or `CLUB`."""
    minutes = _JOURNAL_CLUB if length == CLUB else SHEETS[int(length)]
    return [
        Step(name, end - minutes[name], end) for name, end in zip(minutes, accumulate(minutes.values()), strict=True)
    ]


def facts(tables: Tables, fetch: Callable[..., Any]) -> dict[str, Any]:
    """The results that the steps open on. `fetch(function, *arguments)` gets each from the lessons' own cache."""
    cohort, failure, seed = patients.cleveland(tables), patients.heart_failure(tables), DEFAULT_SEED
    split = fetch(splitting.split, cohort, seed)
    sweep, panel = fetch(overfitting.depth_sweep, split), fetch(forest.panel, split).scores(TREES)
    noise = fetch(importance.with_noise, cohort, seed, importance.NOISE_LEVELS[-1])
    return {
        "tree": fetch(tree.fit, split, 3).test_scores,
        "root": fetch(cuts.search, split.train).best.sides,
        "deep": sweep.at(DEEP),
        "best": sweep.best,
        "lottery": fetch(instability.lottery, cohort),
        "panel": panel,
        "contest": {name: result.scores for name, result in fetch(forest.comparison, cohort, seed).models.items()},
        "noise_rank": noise.rank(importance.NOISE),
        "noise_drop": noise.permutation[importance.NOISE],
        "leaky": fetch(leakage.prognosis, failure, seed, failure.features).validation,
        "honest": fetch(leakage.prognosis, failure, seed, leakage.ON_ADMISSION).validation,
        "lab": fetch(leak_lab.selection, tables, seed),
        "people": Clinic(panel.test, RARE / 100).people,
        "calibration": fetch(thresholds.predictions, split, "forest").calibration,
        "journey": fetch(validation.journey, tables, seed, "all"),
    }


def club_facts(fetch: Callable[..., Any]) -> dict[str, Any]:
    """The same for the journal club, apart so that neither sheet waits for the other's models."""
    study, seed = files.bundled_support(), DEFAULT_SEED
    cohort = support.cohort(study)
    return {
        "areas": {model: fetch(boosting.entrant, cohort, seed, model, "all").auc for model in prognosis.MODELS},
        "shuffled": fetch(explanations.small_study, cohort, seed, 1, True).tested.auc,
        "balanced": fetch(imbalance.comparison, support.cohort(study, support.ONE_WEEK), seed).models,
        "cheat": fetch(paper.write, study, seed, ("balance",)),
    }
