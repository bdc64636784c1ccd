"""What a lesson declares about itself. Its page, text and script go by the same name."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from lib.cohorts.patients import Cohort, Split
from lib.cohorts.tables import Tables


@dataclass(frozen=True)
class Question:
    """`kind` is "prediction", "check", "judge" or a form of the quiz. Options are numbered from 1.

    Names and option numbers are stored in browsers and rooms. To change a question's meaning, add one with a new name
    and mark the old one `replaced_by` it: nobody is asked it again, and stored answers to it still open and export.
    `topic` pairs the two forms of the quiz.
    """

    name: str
    kind: str
    lesson: str
    right: int
    choices: int = 3
    topic: str = ""
    replaced_by: str = ""

    @property
    def options(self) -> range:
        return range(1, self.choices + 1)


@dataclass(frozen=True)
class Opening:
    """The data that a lesson opens on, before the visitor changes the seed."""

    tables: Tables
    cohort: Cohort
    split: Split
    seed: int


Work = tuple[Callable[..., Any], tuple[Hashable, ...]]
"""An experiment and its arguments, as the page passes them to the cache."""


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """`main_control` names the widget that benchmarks move. Of `terms`, from `term.<name>`, the first is defined
    under the scene and the rest under the tabs.

    `slow_defaults` lists what the tabs open on, first tab first. They are made ahead; see `lib/server/prepared.py`.
    It imports its experiments when it is called, because `home` reads every declaration.
    """

    name: str
    part: str
    main_control: str
    questions: tuple[Question, ...]
    terms: tuple[str, ...] = ()
    slow_defaults: Callable[[Opening], Sequence[Work]] = field(default=lambda opening: ())

    @property
    def script(self) -> str:
        return f"lib.takehome.scripts.{self.name}"
