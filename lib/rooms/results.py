"""A room at one moment, as its facilitator sees it."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass

from lib.course import questions
from lib.course.questions import FORMS, QUESTIONS
from lib.measures.scores import Proportion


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

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(person.seed for person in self.participants)

    def tally(self, name: str) -> dict[int, Proportion]:
        given = [person.answers[name] for person in self.participants if name in person.answers]
        return {option: Proportion(given.count(option), len(given)) for option in QUESTIONS[name].options}

    def answered(self, name: str) -> int:
        return sum(name in person.answers for person in self.participants)

    def right(self, name: str) -> Proportion:
        """Counts those who answered an earlier wording too."""
        results = [questions.is_right(QUESTIONS[name], person.answers) for person in self.participants]
        return Proportion(results.count(True), len(results) - results.count(None))

    def finished(self, form: str) -> int:
        return sum(questions.marks(form, person.answers) is not None for person in self.participants)

    def paired_marks(self, forms: tuple[str, str] = FORMS) -> tuple[int, float, float] | None:
        """How many took both forms, and their mean marks before and after. Others would bias the comparison."""
        marks = [[questions.marks(form, person.answers) for form in forms] for person in self.participants]
        pairs = [(before.count, after.count) for before, after in marks if before and after]
        if not pairs:
            return None
        return len(pairs), sum(pair[0] for pair in pairs) / len(pairs), sum(pair[1] for pair in pairs) / len(pairs)

    def to_csv(self, split_result: Callable[[int], tuple[float, str]]) -> str:
        """A row an answer, and one for anyone who gave none. People are numbered; their ids stay in the store."""
        file = io.StringIO()
        writer = csv.writer(file)
        writer.writerow(["participant", "seed", "test_accuracy", "root", "question", "kind", "option", "correct"])
        for number, person in enumerate(self.participants, start=1):
            accuracy, root = split_result(person.seed)
            rows = [
                [name, question.kind, person.answers[name], int(person.answers[name] == question.right)]
                for name, question in QUESTIONS.items()
                if name in person.answers
            ]
            writer.writerows([number, person.seed, f"{accuracy:.4f}", root, *row] for row in rows or [[""] * 4])
        return file.getvalue()
