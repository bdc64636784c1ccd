"""Which lessons will make their point on a teacher's patients, and why the others will not."""

from lib.cohorts.case import Case
from lib.course.outline import ANY_CASE
from lib.experiments import models
from lib.measures.printing import as_printed
from lib.measures.scores import FEWEST

PAGES = ("story", *ANY_CASE)
_TEST_SHARE = 0.3
# Cross-validated AUCs. Outside these, a model is all but perfect, or hardly better than a guess.
_HIGHEST, _LOWEST = 0.98, 0.6
_RARE = 0.1
Doubt = tuple[tuple[str, ...], str]
"""The pages that it affects, and the reason."""


def _doubts(case: Case) -> list[Doubt]:
    cohort, found = case.cohort, list[Doubt]()
    rarer = min(cohort.events, len(cohort) - cohort.events)
    run = models.five_fold("forest", cohort)
    measured = (
        f"A forest has a cross-validated AUC of {run.auc:.2f}, with a sensitivity of {run.scores.sensitivity} "
        f"and a specificity of {run.scores.specificity}."
    )
    if (tested := round(_TEST_SHARE * rarer)) < FEWEST:
        reason = f"There are too few events. A test set has about {tested} patients with the rarer outcome."
        found.append((("story", "tree", "overfitting", "forest", "thresholds"), reason))
    if rarer < _RARE * len(cohort):
        reason = "One outcome is rare, so giving everyone the other is nearly as accurate as any model."
        found.append((("story", "tree", "overfitting", "forest", "importance"), reason))
    if as_printed(run.auc, ".2f") >= _HIGHEST:
        reason = f"{measured} That leaves almost nothing to doubt. If it surprises you, look for a leak."
        found.append((("story", "overfitting", "leakage", "thresholds"), reason))
    elif as_printed(run.auc, ".2f") < _LOWEST:
        reason = f"{measured} So there is almost no pattern to find."
        found.append((("story", "tree", "forest", "importance", "thresholds"), reason))
    if case.hindsight is None:
        found.append(
            (("leakage",), "No column is marked as known only later (--later), so it uses the heart-failure patients.")
        )
    return found


def _sentence(doubt: Doubt) -> str:
    return f"Will teach less well: {', '.join(doubt[0])}. {doubt[1]}"


def doubts(case: Case) -> list[str]:
    return list(map(_sentence, _doubts(case)))


def report(case: Case) -> list[str]:
    """In English, for the teacher. Every page runs; this says which are worth showing."""
    found = _doubts(case)
    sound = [page for page in PAGES if not any(page in pages for pages, _ in found)]
    return [*([f"Will work: {', '.join(sound)}."] if sound else []), *map(_sentence, found)]
