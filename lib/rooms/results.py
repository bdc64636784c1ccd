"""A room at one moment, as its facilitator sees it."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from lib.course import questions, runsheets
from lib.course.questions import FORMS, QUESTIONS, Question
from lib.late import scipy
from lib.measures.scores import Estimate, Proportion
from lib.rooms.showing import Showing


@dataclass(frozen=True)
class Participant:
    seed: int
    answers: dict[str, int]


@dataclass(frozen=True)
class Room:
    code: str
    hours_left: float
    closed: bool
    participants: tuple[Participant, ...]
    revealed: frozenset[str]
    showing: Showing = field(default_factory=Showing)

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(person.seed for person in self.participants)

    def tally(self, name: str) -> dict[int, Proportion]:
        given = [person.answers[name] for person in self.participants if name in person.answers]
        own = self.showing.plan.own
        options = range(1, len(own[name].options) + 1) if name in own else QUESTIONS[name].options
        return {option: Proportion(given.count(option), len(given)) for option in options}

    def answered(self, name: str) -> int:
        return sum(name in person.answers for person in self.participants)

    def right(self, name: str) -> Proportion:
        """Counts those who answered an earlier wording too."""
        results = [questions.is_right(QUESTIONS[name], person.answers) for person in self.participants]
        return Proportion(results.count(True), len(results) - results.count(None))

    def finished(self, form: str) -> int:
        return sum(questions.marks(form, person.answers) is not None for person in self.participants)

    def paired(self, forms: tuple[str, str] = FORMS) -> "Room":
        """The room with only those who took both forms. Others would bias the comparison."""
        both = (each for each in self.participants if all(questions.marks(form, each.answers) for form in forms))
        return replace(self, participants=tuple(both))

    def _marks(self, forms: tuple[str, str]) -> np.ndarray:
        marks = [[questions.marks(form, person.answers) for form in forms] for person in self.participants]
        return np.array([(before.count, after.count) for before, after in marks if before and after]).reshape(-1, 2)

    def paired_marks(self, forms: tuple[str, str] = FORMS) -> tuple[int, float, float] | None:
        """How many took both forms, and their mean marks before and after."""
        marks = self._marks(forms)
        return (len(marks), float(marks[:, 0].mean()), float(marks[:, 1].mean())) if len(marks) else None

    def gain(self, forms: tuple[str, str] = FORMS) -> Estimate | None:
        """The mean change in mark, with a paired t interval. None unless the changes differ from one another."""
        changes = np.diff(self._marks(forms)).ravel()
        if len(set(changes)) < 2:
            return None
        gain = Estimate.around(changes.mean(), scipy.stats.t.ppf(0.975, len(changes) - 1) * scipy.stats.sem(changes))
        most = len(questions.select(forms[0]))
        return Estimate(gain.value, max(gain.low, -most), min(gain.high, most))

    def wrong_ideas(self) -> list[tuple[Question, int, Proportion]]:
        """Each wrong option that anyone chose, the one chosen by most people first."""
        ideas = [
            (question, option, share)
            for name, question in QUESTIONS.items()
            for option, share in self.tally(name).items()
            if share.count and option != question.right
        ]
        return sorted(ideas, key=lambda idea: (-idea[2].count, idea[2].total))

    def _answer_rows(self, answers: dict[str, int]) -> Iterator[list[object]]:
        own = self.showing.plan.own
        for name, question in QUESTIONS.items():
            if name in answers:
                yield [name, question.kind, answers[name], int(answers[name] == question.right)]
        for name, asked in own.items():
            if name in answers:
                yield [name, "own", answers[name], int(answers[name] == asked.right) if asked.right else ""]

    def to_csv(self, split_result: Callable[[int], tuple[float, str]]) -> str:
        """A row an answer, and one for anyone who gave none. People are numbered; their ids stay in the store."""
        file = io.StringIO()
        writer = csv.writer(file)
        # The quotation marks keep a spreadsheet from taking a teacher's words for a formula.
        wordings = {name: f"“{question.ask}”" for name, question in self.showing.plan.own.items()}
        columns = ["participant", "seed", "test_accuracy", "root", "question", "kind", "option", "correct"]
        case = runsheets.naming(self.showing.plan.cohort)
        writer.writerow([*columns, "wording", *case] if wordings else [*columns, *case])
        for number, person in enumerate(self.participants, start=1):
            accuracy, root = split_result(person.seed)
            for row in list(self._answer_rows(person.answers)) or [[""] * 4]:
                wording = [wordings.get(str(row[0]), "")] if wordings else []
                writer.writerow([number, person.seed, f"{accuracy:.4f}", root, *row, *wording, *case.values()])
        return file.getvalue()
