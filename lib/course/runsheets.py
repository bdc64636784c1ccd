"""Workshop plans: the steps, where each one opens, and what the room will see there."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from lib.cohorts import files
from lib.cohorts.case import HEART, Case
from lib.cohorts.patients import DEFAULT_SEED
from lib.cohorts.tables import Tables
from lib.course.lesson import Fetch, Opening, result
from lib.course.lessons import (
    boosting,
    explanations,
    fairness,
    forest,
    imbalance,
    impact,
    importance,
    leakage,
    overfitting,
    paper,
    splits,
    survival,
    thresholds,
    tree,
    validation,
)
from lib.experiments.fairness import COMA, HEART_FAILURE, WOMEN
from lib.experiments.importance import NOISE
from lib.experiments.models import forest_size
from lib.experiments.prognosis import MODELS
from lib.experiments.survival import LAST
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
    "ward_before": ("quiz", {"tab": "ward_before"}),
    "censored": ("survival", {"tab": "counting"}),
    "unequal": ("fairness", {"tab": "threshold"}),
    "records": ("fairness", {"tab": "label"}),
    "alerts": ("impact", {"tab": "week"}),
    "drifting": ("impact", {"tab": "drift"}),
    "helps": ("impact", {"tab": "advice"}),
    "decide": ("appraise", {"kind": "in_use"}),
    "ward_after": ("quiz", {"tab": "ward_after"}),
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
CLUB, COMMITTEE = "club", "committee"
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
_HOSPITAL_COMMITTEE = {
    "gather": 3,
    "ward_before": 4,
    "censored": 5,
    "unequal": 8,
    "records": 5,
    "alerts": 8,
    "drifting": 6,
    "helps": 7,
    "decide": 10,
    "ward_after": 4,
}
PART_OF_MEETING = {CLUB: "papers", COMMITTEE: "ward"}
MEETINGS = {CLUB: _JOURNAL_CLUB, COMMITTEE: _HOSPITAL_COMMITTEE}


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
    """`length` is one of `SHEETS`, or of `MEETINGS`."""
    minutes = MEETINGS.get(str(length)) or SHEETS[int(length)]
    return [
        Step(name, end - minutes[name], end) for name, end in zip(minutes, accumulate(minutes.values()), strict=True)
    ]


def borrows_patients(step: str, case: Case | None) -> bool:
    """Whether a step of the first part shows the heart patients, although another case was chosen."""
    return case is not None and (step in ("lab", "travel", "verdict") or (step == "leak" and case.hindsight is None))


def naming(case: str) -> dict[str, str]:
    """The parameter that a link needs, to open on these patients."""
    return {} if case == HEART else {"cohort": case}


def facts(tables: Tables, fetch: Fetch, case: Case | None = None) -> dict[str, Any]:
    """The results that the steps open on. `fetch` gets each from the lessons' own cache."""
    on, heart = Opening.of(tables, case, fetch=fetch), Opening.of(tables, fetch=fetch)
    sweep, noise = result(overfitting.depth_sweep(on), fetch), result(importance.with_noise(on), fetch)
    predictions = result(thresholds.predictions(on), fetch)
    return {
        "tree": result(tree.fitted(on), fetch).test_scores,
        "root": result(splits.search(on), fetch).best.sides,
        "deep": sweep.at(DEEP),
        "best": sweep.best,
        "lottery": result(overfitting.lottery(on), fetch),
        "panel": result(forest.panel(on), fetch).scores(forest_size(on.cohort)),
        "contest": {name: each.scores for name, each in result(forest.contest(on), fetch).models.items()},
        "noise_rank": noise.rank(NOISE),
        "noise_drop": noise.permutation[NOISE],
        "leaky": result(leakage.leaky(on), fetch).validation,
        "honest": result(leakage.honest(on), fetch).validation,
        "lab": result(leakage.trial(on, "selection"), fetch),
        "people": Clinic(predictions.scores[50], RARE / 100).people,
        "calibration": predictions.calibration,
        "journey": result(validation.journey(heart), fetch),
        "borrowed": [step for step in STEPS if borrows_patients(step, case)],
        "appraised": result(thresholds.predictions(heart), fetch).scores[50],
    }


def club_facts(fetch: Fetch) -> dict[str, Any]:
    """The same for the journal club, apart so that neither sheet waits for the other's models."""
    on = Opening.of(files.bundled(), fetch=fetch)
    return {
        "areas": {model: result(boosting.entrant(on, model), fetch).auc for model in MODELS},
        "shuffled": result(explanations.small_study(on, shuffled=True), fetch).tested.auc,
        "balanced": result(imbalance.comparison(on), fetch).models,
        "cheat": result(paper.written(on, ("balance",)), fetch),
    }


def _committee_facts(fetch: Fetch) -> dict[str, Any]:
    on = Opening.of(files.bundled(), fetch=fetch)
    diagnoses, label = result(fairness.by_group(on), fetch).groups, result(fairness.under_recorded(on), fetch)
    return {
        "risks": result(survival.german_trial(on), fetch).counted[LAST].risks,
        "heart_failure": diagnoses[HEART_FAILURE].at(),
        "coma": diagnoses[COMA].at(),
        "recorded": label.recorded.groups[WOMEN],
        "real": label.real.groups[WOMEN],
        "alerts": result(impact.ward_alerts(on), fetch).at[impact.THRESHOLD],
        "latest": result(impact.drift(on), fetch).periods[-1].result.calibration.overall,
        "hormones": result(impact.hormone_therapy(on), fetch).studies,
    }


def facts_for(length: int | str, tables: Tables, fetch: Fetch, case: Case | None = None) -> dict[str, Any]:
    """What that sheet's notes quote."""
    if length == COMMITTEE:
        return _committee_facts(fetch)
    return club_facts(fetch) if length == CLUB else facts(tables, fetch, case)
