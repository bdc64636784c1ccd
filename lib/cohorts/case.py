"""A case: the patients that the general lessons are taught on, and all that a lesson needs to know about them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lib.cohorts.columns import Column
from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.roles import Roles

HEART = "heart"
OWN = "own"
# Past this many patients, the lessons grow smaller forests, so that a new seed does not take minutes.
LARGE = 1000
# About as many marks as a phone can show.
SAMPLE = 300
# With fewer on either side, some fold or test set would have nobody with that outcome.
FEWEST_EVENTS = 20


@dataclass(frozen=True, eq=False)
class Case:
    """Equal, and hashed, by content.

    `cohort` holds what is known at the moment of prediction. `hindsight` also has the columns known only later,
    and is None if there are none.
    Its title, labels, units, credit, caveat and ways to say the outcome are in the catalogue, as `case_<catalogue>`.
    A teacher's own `words` go over those, by language and then by key.
    """

    name: str
    cohort: Cohort
    roles: Roles
    hindsight: Cohort | None
    catalogue: str = OWN
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        later = self.hindsight.digest if self.hindsight else ""
        about = (self.name, self.cohort.digest, self.roles, later, self.catalogue, self.words)
        return hashlib.sha256(repr(about).encode()).hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Case) and self.digest == other.digest

    @property
    def is_heart(self) -> bool:
        return self.name == HEART

    @property
    def is_private(self) -> bool:
        return self.cohort.private

    @cached_property
    def sample(self) -> "Case":
        """Few enough patients to draw one by one."""
        if len(self.cohort) <= SAMPLE and not self.is_private:
            return self
        return replace(self, cohort=_sample(self.cohort), hindsight=self.hindsight and _sample(self.hindsight))

    @property
    def sample_is_enriched(self) -> bool:
        """Whether the sample has more than its share of the rarer outcome."""
        rarer = min(self.cohort.prevalence, 1 - self.cohort.prevalence)
        return round(rarer * len(self.sample.cohort)) < FEWEST_EVENTS

    def parameter(self, feature: str) -> str:
        """A column's name in a URL. A teacher's column could otherwise be taken for one of the page's settings."""
        return f"x_{feature}" if self.catalogue == OWN else feature


def _sample(cohort: Cohort) -> Cohort:
    """At random, with the outcome in its own proportion. They are numbered afresh, so that no number is a row's."""
    size, generator = min(SAMPLE, len(cohort)), np.random.default_rng(DEFAULT_SEED)
    events = int(np.clip(round(size * cohort.prevalence), FEWEST_EVENTS, size - FEWEST_EVENTS))
    rows = [
        generator.choice(np.flatnonzero(cohort.y == outcome), count, replace=False)
        for outcome, count in ((1, events), (0, size - events))
    ]
    drawn = replace(cohort.take(generator.permutation(np.concatenate(rows))), ids=np.arange(size) + 1, large=False)
    return drawn.refilled_from(drawn)


def _with_round_cuts(column: Column, values: np.ndarray) -> Column:
    """Cuts that a reader might write into a rule: the quartiles and the outer deciles, to two significant figures."""
    if column.codes or column.round_cuts:
        return column
    marks = np.nanquantile(values, (0.1, 0.25, 0.5, 0.75, 0.9), method="lower").tolist()
    rough = {round(float(f"{mark:.2g}"), column.decimals) for mark in marks}
    # Two figures cannot tell apart values such as a pH or a sodium.
    cuts = rough if len(rough) == len(set(marks)) else set(marks)
    return replace(column, round_cuts=tuple(sorted(cuts)))


def ready_to_teach(recorded: Cohort) -> tuple[Cohort, Cohort | None]:
    """A case's `cohort` and `hindsight`, from a table with NaN in its gaps.

    Values are rounded to their column's precision, so that a printed rule sorts patients just as its tree does.
    """
    values = [each.round(column.decimals) for column, each in zip(recorded.columns, recorded.X.T, strict=True)]
    columns = tuple(map(_with_round_cuts, recorded.columns, values))
    whole = replace(recorded, X=np.column_stack(values), columns=columns, large=len(recorded) > LARGE)
    in_time = whole.keep(whole.known_in_time).with_gaps_filled()
    return in_time, whole.with_gaps_filled() if whole.known_later else None
