"""How much a model owes to the luck of its sample: other splits, swapped patients, refits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.cohorts.splitting import split
from lib.experiments import tree
from lib.experiments.models import small_forest, small_tree
from lib.measures.scores import Proportion, Scores, score, share

SEEDS = range(200)
REFITS = 20


@dataclass(frozen=True)
class Ticket:
    """The depth-3 tree on one split."""

    seed: int
    root_feature: str
    scores: Scores

    @property
    def accuracy(self) -> float:
        return self.scores.accuracy.value


@lru_cache(maxsize=2048)
def ticket(cohort: Cohort, seed: int) -> Ticket:
    """Kept, because a workshop room asks again each time someone joins."""
    fitted = tree.fit(split(cohort, seed), 3)
    return Ticket(seed, fitted.root_feature, fitted.test_scores)


@dataclass(frozen=True, eq=False)
class Lottery:
    """Tickets run from the worst test accuracy to the best."""

    tickets: tuple[Ticket, ...]

    @property
    def worst(self) -> Ticket:
        return self.tickets[0]

    @property
    def typical(self) -> Ticket:
        return self.tickets[len(self.tickets) // 2]

    @property
    def best(self) -> Ticket:
        return self.tickets[-1]

    @cached_property
    def roots(self) -> dict[str, int]:
        return dict(Counter(ticket.root_feature for ticket in self.tickets).most_common())


def lottery(cohort: Cohort, seeds: Sequence[int] = SEEDS) -> Lottery:
    return Lottery(tuple(sorted((ticket(cohort, seed) for seed in seeds), key=lambda ticket: ticket.accuracy)))


@dataclass(frozen=True, eq=False)
class Swap:
    """Both trees are scored on the test patients who stayed out of training."""

    before: tree.FittedTree
    after: tree.FittedTree

    @cached_property
    def new_questions(self) -> frozenset[str]:
        asked = {node.path: node.question for node in self.before.root.walk()}
        return frozenset(n.path for n in self.after.root.walk() if n.question and asked.get(n.path) != n.question)

    @property
    def changed_calls(self) -> Proportion:
        return share((self.before.risks > 0.5) != (self.after.risks > 0.5))

    @property
    def regime(self) -> str:
        return "root" if "" in self.new_questions else "branches" if self.new_questions else "same"


def swap(parts: Split, patients: int, draw: int) -> Swap:
    generator = np.random.default_rng(draw)
    leaving, joining = generator.permutation(len(parts.train))[:patients], generator.permutation(len(parts.test))
    newcomers, rest = parts.test.take(joining[:patients]), parts.test.take(joining[patients:])
    swapped = parts.train.take(np.arange(len(parts.train)))
    swapped.X[leaving], swapped.y[leaving], swapped.ids[leaving] = newcomers.X, newcomers.y, newcomers.ids
    if swapped.gaps is not None:
        swapped.gaps[leaving] = newcomers.gaps
    return Swap(tree.fit(Split(parts.train, rest), 3), tree.fit(Split.of(swapped, rest), 3))


@dataclass(frozen=True, eq=False)
class Refits:
    """By model, a row a refit and a column a test patient."""

    test: Cohort
    risks: dict[str, np.ndarray]

    @cached_property
    def patients(self) -> list[int]:
        return sorted(self.test.ids.tolist())[: tree.MOST_LISTED]

    def of(self, model: str, patient: int) -> np.ndarray:
        return self.risks[model][:, self.test.ids.tolist().index(patient)]

    def span(self, model: str, patient: int) -> tuple[float, float]:
        return float(self.of(model, patient).min()), float(self.of(model, patient).max())

    def typical_span(self, model: str) -> float:
        return float(np.median(np.ptp(self.risks[model], axis=0)))

    def crossing(self, model: str) -> Proportion:
        """The patients whom one refit calls positive and another negative."""
        risks = self.risks[model]
        return share((risks.min(axis=0) <= 0.5) & (risks.max(axis=0) > 0.5))

    def first_scores(self, model: str) -> Scores:
        return score(self.test.y, self.risks[model][0])


def refits(parts: Split) -> Refits:
    """Each refit learns from a bootstrap sample: the study as it might have been run again."""
    samples = np.random.default_rng(DEFAULT_SEED).integers(len(parts.train), size=(REFITS, len(parts.train)))
    recipes = {"tree": small_tree, "forest": small_forest}
    risks: dict[str, list[np.ndarray]] = {name: [] for name in recipes}
    for rows in samples:
        again = Split.of(parts.train.take(rows), parts.test)
        for name, fit in recipes.items():
            risks[name].append(fit(again.train, again.test))
    return Refits(parts.test, {name: np.array(values) for name, values in risks.items()})
