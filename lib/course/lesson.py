"""What a lesson declares about itself. Its page, text and script go by the same name."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lib.cohorts import breast, bundled, files, splitting, support
from lib.cohorts.case import Case
from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.cohorts.tables import Tables

T = TypeVar("T")
Work = tuple[Callable[..., T], tuple[Hashable, ...]]
"""An experiment and its arguments. Each lesson's module names its own, as functions of an `Opening`."""
Fetch = Callable[..., Any]
"""Given an experiment and its arguments it returns the result, perhaps from a cache."""


def compute(function: Callable[..., T], *arguments: Hashable) -> T:
    """A `Fetch` with no cache."""
    return function(*arguments)


def result(work: Work[T], fetch: Fetch = compute) -> T:
    function, arguments = work
    return fetch(function, *arguments)


@dataclass(frozen=True)
class Question:
    """`kind` is "prediction", "check", "judge" or a form of the quiz. Options are numbered from 1.

    Names and option numbers are stored in browsers and rooms. To change a question's meaning, add one with a new name
    and mark the old one `replaced_by` it: nobody is asked it again, and stored answers to it still open and export.
    `topic` pairs the two forms of the quiz. A question whose answer depends on a result is asked only on the `cases`
    that it is right for.
    """

    name: str
    kind: str
    lesson: str
    right: int
    choices: int = 3
    topic: str = ""
    replaced_by: str = ""
    cases: tuple[str, ...] | None = None

    def is_asked_on(self, case: str) -> bool:
        return self.cases is None or case in self.cases

    @property
    def options(self) -> range:
        return range(1, self.choices + 1)


@dataclass(frozen=True)
class Opening:
    """The patients and the seed that a lesson opens on. `chosen` is their case, if it is not the heart's."""

    tables: Tables
    cohort: Cohort
    split: Split
    seed: int
    chosen: Case | None = None

    @classmethod
    def of(
        cls, tables: Tables, case: Case | None = None, seed: int = DEFAULT_SEED, fetch: Fetch = compute
    ) -> "Opening":
        cohort = (case or bundled.heart(tables)).cohort
        return cls(tables, cohort, fetch(splitting.split, cohort, seed), seed, case)

    @property
    def case(self) -> Case:
        return self.chosen or bundled.heart(self.tables)

    @property
    def study(self) -> support.Support:
        return files.bundled_support()

    @property
    def breast_cancer(self) -> breast.BreastTables:
        return files.bundled_breast()


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """`main_control` names the widget that benchmarks move. `terms`, from `term.<name>`, are defined under the tabs.
    `held_tabs` would give the prediction's answer away, so they wait for a guess.

    `slow_defaults` lists what the tabs open on, first tab first. They are made ahead; see `lib/server/prepared.py`.
    A lesson for `any_case` follows the visitor's choice of patients.
    """

    name: str
    part: str
    main_control: str
    questions: tuple[Question, ...]
    terms: tuple[str, ...] = ()
    held_tabs: tuple[str, ...] = ()
    any_case: bool = False
    slow_defaults: Callable[[Opening], Sequence[Work]] = field(default=lambda opening: ())

    @property
    def script(self) -> str:
        return f"lib.takehome.scripts.{self.name}"
