"""Lesson `splits`: every question that a tree could ask first, and examples small enough for paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lib.cohorts.patients import Cohort
from lib.experiments.grower import both_sides, midpoints, some_cuts
from lib.experiments.rules import TreeQuestion
from lib.measures.impurity import Division
from lib.measures.printing import compare
from lib.measures.scores import Proportion, Scores, by_majority, share

MOST_CUTS = 200
# The counts at every cut would spell out each patient's value and outcome.
_PRIVATE_CUTS = 10


@dataclass(frozen=True)
class Cut:
    question: TreeQuestion
    sides: Division

    @property
    def scores(self) -> Scores:
        return by_majority([self.sides.yes, self.sides.no])


@dataclass(frozen=True, eq=False)
class Search:
    """Each predictor's candidate cuts, by the value cut at."""

    patients: Cohort
    cuts: dict[str, dict[float, Cut]]

    @cached_property
    def best_of(self) -> dict[str, Cut]:
        """Largest gain first."""
        best = [max(cuts.values(), key=lambda cut: cut.sides.gain) for cuts in self.cuts.values()]
        return {cut.question.feature: cut for cut in sorted(best, key=lambda cut: -cut.sides.gain)}

    @property
    def best(self) -> Cut:
        return next(iter(self.best_of.values()))

    @cached_property
    def best_by_entropy(self) -> dict[str, Cut]:
        best = [max(cuts.values(), key=lambda cut: cut.sides.information_gain) for cuts in self.cuts.values()]
        return {cut.question.feature: cut for cut in sorted(best, key=lambda cut: -cut.sides.information_gain)}

    @property
    def entropy_winner(self) -> Cut:
        return next(iter(self.best_by_entropy.values()))

    @property
    def criteria_agree(self) -> Proportion:
        return share(np.array([self.best_of[name] == self.best_by_entropy[name] for name in self.cuts]))

    def opening_cut(self, feature: str) -> float:
        """Off centre, to leave the learner something to find."""
        return list(self.cuts[feature])[len(self.cuts[feature]) // 5]

    def standing(self, cut: Cut) -> str:
        def prints_like(other: Cut) -> bool:
            return compare(cut.sides.gain, other.sides.gain, ".3f") == 0

        if prints_like(self.best):
            return "winner" if cut == self.best else "tied"
        return "best_here" if prints_like(self.best_of[cut.question.feature]) else "beatable"


def _best_by_entropy(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The one cut, or none if the values are all alike."""
    counts = ((part, size) for size, cases in both_sides(values, y) for part in (cases, size - cases))
    after = -np.sum([part * np.log2(part.clip(1) / size) for part, size in counts], axis=0)
    return midpoints(values)[np.argsort(after, kind="stable")[:1]]


def search(patients: Cohort) -> Search:
    """A column with very many values keeps a spread of its cuts, with the best by each measure among them."""

    def cut(feature: str, at: float) -> Cut:
        yes = patients.column(feature) <= at
        sides = Division(share(patients.y[yes]), share(patients.y[~yes]))
        return Cut(TreeQuestion(feature, at, patients.about(feature)), sides)

    def candidates(feature: str) -> list[float]:
        values, most = patients.column(feature), _PRIVATE_CUTS if patients.private else MOST_CUTS
        kept = np.union1d(some_cuts(values, patients.y, most), _best_by_entropy(values, patients.y))
        return kept.round(patients.about(feature).decimals + 1).tolist()

    found = {name: {at: cut(name, at) for at in candidates(name)} for name in patients.features}
    return Search(patients, {name: cuts for name, cuts in found.items() if cuts})


# Invented.
SIX_PATIENTS = Cohort(
    features=("age",),
    X=np.array([[42.0], [48], [55], [61], [67], [73]]),
    y=np.array([0, 0, 0, 1, 0, 1]),
    ids=np.arange(6),
)
# StatQuest's teaching counts.
FINDINGS = {
    "chest_pain": Division(Proportion(105, 144), Proportion(34, 159)),
    "circulation": Division(Proportion(37, 164), Proportion(100, 133)),
}
FIRST_FINDING = min(FINDINGS, key=lambda name: FINDINGS[name].after)
# A branch of that example, and an illustrative further split of it.
LAST_BRANCH = Division(Proportion(7, 33), Proportion(6, 82))
