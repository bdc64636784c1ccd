"""Lesson `forest`: one forest taken apart, and compared with simpler models."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lib.cohorts.patients import Cohort, Split
from lib.experiments.models import RECIPES, CrossValidation, fit_forest, five_fold, fold_margin, forest_size
from lib.experiments.tree import MOST_LISTED
from lib.measures.printing import compare
from lib.measures.scores import Estimate, Proportion, Scores, score, share

TREE_COUNTS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 250, 300)
# Odd, so that a vote cannot tie.
GRID_TREES = 25
# From here on the out-of-bag curve wobbles rather than climbs.
SETTLED = 50
# How a lead is printed: in percentage points of accuracy, or in AUC.
_LEAD_STYLES = {"accuracy": ".1f", "auc": ".3f"}


@dataclass(frozen=True)
class PanelScores:
    train: Scores
    out_of_bag: Scores
    test: Scores


@dataclass(frozen=True)
class Ballot:
    """Each tree's vote on one patient, and whether it learned from them."""

    votes: tuple[bool, ...]
    seen: tuple[bool, ...]
    has_disease: bool

    @property
    def everyone(self) -> Proportion:
        return share(np.array(self.votes))

    @property
    def strangers(self) -> Proportion:
        return share(np.array(self.votes)[~np.array(self.seen)])


@dataclass(frozen=True, eq=False)
class Panel:
    """Every tree's vote on every patient. The first k rows are the forest of k trees, so nothing is refitted.

    A tree votes with its leaf's majority. Fully grown leaves are pure, unless patients share every finding.
    """

    split: Split
    draws: np.ndarray
    train_votes: np.ndarray
    test_votes: np.ndarray

    @cached_property
    def out_of_bag(self) -> list[Scores]:
        """By number of trees, scoring only the patients whom some tree has left out."""
        unseen = self.draws == 0
        voters, for_disease = unseen.cumsum(axis=0), (self.train_votes * unseen).cumsum(axis=0)
        return [
            score(self.split.train.y[count > 0], votes[count > 0] / count[count > 0])
            for votes, count in zip(for_disease, voters, strict=True)
        ]

    def out_of_bag_risks(self, trees: int) -> np.ndarray:
        """For each training patient; NaN where none of these trees left them out."""
        unseen = self.draws[:trees] == 0
        voters = unseen.sum(axis=0)
        return (self.train_votes[:trees] * unseen).sum(axis=0) / np.where(voters, voters, np.nan)

    def scores(self, trees: int) -> PanelScores:
        return PanelScores(
            score(self.split.train.y, self.train_votes[:trees].mean(axis=0)),
            self.out_of_bag[trees - 1],
            score(self.split.test.y, self.test_votes[:trees].mean(axis=0)),
        )

    def regime(self, trees: int) -> str:
        if self.out_of_bag[trees - 1].patients < len(self.split.train):
            return "uncovered"
        return "settling" if trees < SETTLED else "settled"

    @cached_property
    def settled_range(self) -> tuple[float, float]:
        accuracies = [scores.accuracy.value for scores in self.out_of_bag[SETTLED - 1 :]]
        return min(accuracies), max(accuracies)

    @cached_property
    def patients(self) -> list[int]:
        """Row numbers of the first training patients."""
        return sorted(self.split.train.ids.tolist())[:MOST_LISTED]

    def ballot(self, patient: int) -> Ballot:
        index = self.split.train.ids.tolist().index(patient)
        votes, seen = self.train_votes[:, index], self.draws[:, index] > 0
        return Ballot(tuple(votes.tolist()), tuple(seen.tolist()), bool(self.split.train.y[index]))

    def left_out(self, tree: int) -> Proportion:
        return share(self.draws[tree - 1] == 0)

    def repeated(self, tree: int) -> int:
        return int((self.draws[tree - 1] > 1).sum())

    @property
    def expected_left_out(self) -> float:
        patients = len(self.split.train)
        return (1 - 1 / patients) ** patients

    @cached_property
    def agreement(self) -> float:
        """How often two different trees give a test patient the same vote."""
        trees, yes = len(self.test_votes), self.test_votes.sum(axis=0)
        return float((1 - 2 * yes * (trees - yes) / (trees * (trees - 1))).mean())

    @cached_property
    def lone_accuracy(self) -> float:
        return float((self.test_votes == self.split.test.y).mean())


def tree_counts(trees: int) -> tuple[int, ...]:
    """The stops on the way to a forest of this many."""
    return tuple(count for count in TREE_COUNTS if count <= trees)


def panel(split: Split, features: int | str = "sqrt") -> Panel:
    forest = fit_forest(split.train, forest_size(split.train), features)
    return Panel(split, forest.draws, forest.votes(split.train) > 0.5, forest.votes(split.test) > 0.5)


@dataclass(frozen=True, eq=False)
class Diversity:
    """A panel for each number of findings that a split may choose from."""

    panels: dict[int, Panel]


def feature_choices(cohort: Cohort) -> tuple[int, ...]:
    """One, two, the forest's usual square root, half of the findings, and all of them."""
    total = len(cohort.features)
    return tuple(sorted({1, min(2, total), usual_features(cohort), max(1, total // 2), total}))


def usual_features(cohort: Cohort) -> int:
    return math.isqrt(len(cohort.features))


def diversity(split: Split) -> Diversity:
    return Diversity({features: panel(split, features) for features in feature_choices(split.train)})


@dataclass(frozen=True, eq=False)
class Comparison:
    models: dict[str, CrossValidation]

    @cached_property
    def leads(self) -> dict[str, Estimate]:
        """The forest's lead in accuracy over each rival."""
        return {rival: self.lead(rival) for rival in self.models if rival != "forest"}

    def by_fold(self, model: str, measure: str) -> np.ndarray:
        return self.models[model].fold_auc if measure == "auc" else self.models[model].fold_accuracy

    def lead(self, rival: str, measure: str = "accuracy") -> Estimate:
        """The forest minus the rival: in AUC, or in percentage points of accuracy."""
        gaps = (1 if measure == "auc" else 100) * (self.by_fold("forest", measure) - self.by_fold(rival, measure))
        return Estimate.around(gaps.mean(), fold_margin(gaps))

    def verdict(self, rival: str, measure: str = "accuracy") -> str:
        return self.lead(rival, measure).side(0, _LEAD_STYLES[measure])


def comparison(cohort: Cohort, seed: int) -> Comparison:
    return Comparison({name: five_fold(name, cohort, seed) for name in RECIPES})


@dataclass(frozen=True, eq=False)
class Errors:
    """`wrong` has a row a tree and a column a test patient, hardest first."""

    wrong: np.ndarray
    vote_wrong: np.ndarray
    lone: Scores
    together: Scores

    @property
    def typical_errors(self) -> float:
        return float(self.wrong.sum(axis=1).mean())

    @property
    def vote_errors(self) -> int:
        return int(self.vote_wrong.sum())

    @property
    def regime(self) -> str:
        return "fewer" if compare(self.vote_errors, self.typical_errors, ".0f") < 0 else "no_fewer"


def errors(forest: Panel, clones: bool) -> Errors:
    """The first trees' mistakes; or, with `clones`, those of the first tree copied as many times."""
    first, outcomes = forest.test_votes[:GRID_TREES], forest.split.test.y
    votes = first[[0] * GRID_TREES] if clones else first
    hardest_first = np.argsort(-(first != outcomes).sum(axis=0), kind="stable")
    wrong = (votes != outcomes)[:, hardest_first]
    return Errors(
        wrong=wrong,
        vote_wrong=wrong.mean(axis=0) > 0.5,
        lone=score(outcomes, votes[0]),
        together=score(outcomes, votes.mean(axis=0)),
    )
