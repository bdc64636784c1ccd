"""A learner's answers and rooms, as their browser's record holds them."""

import json
import re
import secrets
from dataclasses import dataclass, field
from typing import Any

from lib.cohorts.case import HEART
from lib.course import plans
from lib.course.outline import QUIZZES
from lib.course.questions import EVERY_FORM, is_option, marks, select
from lib.course.record import VERSION, Entry, Record, entries_in
from lib.measures.scores import Proportion

TOKEN = re.compile(r"[\w-]{1,64}", re.ASCII)
_FIRST_SITTING = "s0"
_SITTING = re.compile(r"s[0-9a-f]{1,8}")


def _token(value: object) -> str:
    return value if isinstance(value, str) and TOKEN.fullmatch(value) else ""


def _is_answer(name: str, option: object) -> bool:
    return is_option(name, option) or plans.may_be_own_option(name, option)


def _from_version_1(stored: dict[str, Any]) -> dict[str, Entry]:
    """It has no times, so all of it counts as older than anything since."""
    values: dict[str, Any] = {name: stored[name] for name in ("learner", "room", "host") if _token(stored.get(name))}
    if "room" in values:
        values[f"{_FIRST_SITTING}-room-{values['room']}"] = 1
    if "host" in values:
        values[f"led-{values['host']}"] = 1
    for old, new in (("chosen", "chosen"), ("answers", "answer")):
        if isinstance(options := stored.get(old), dict):
            values |= {
                f"{_FIRST_SITTING}-{new}-{name}": each for name, each in options.items() if is_option(name, each)
            }
    return {name: Entry(value, 0) for name, value in values.items()}


@dataclass
class Progress:
    """`chosen` is the latest tap on each question, and `answers` the one that counts, both of the current sitting.

    `room` is the code of the room joined, and `host` the key to the room being led. Changes to these five reach
    `record` at the next `dump` or `merge`.
    """

    learner: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    room: str = ""
    host: str = ""
    chosen: dict[str, int] = field(default_factory=dict)
    answers: dict[str, int] = field(default_factory=dict)
    record: Record = field(default_factory=Record, compare=False, repr=False)

    @property
    def _sitting(self) -> str:
        """A sitting is one go at the questions."""
        name = self.record.text("sitting")
        return name if _SITTING.fullmatch(name) else _FIRST_SITTING

    @property
    def _sittings(self) -> set[str]:
        return {*filter(_SITTING.fullmatch, (name.partition("-")[0] for name in self.record.entries)), self._sitting}

    def _options(self, sitting: str, kind: str) -> dict[str, Any]:
        found = self.record.under(f"{sitting}-{kind}").items()
        return {name: entry.value for name, entry in found if _is_answer(name, entry.value)}

    def _save(self) -> None:
        record, sitting = self.record, self._sitting
        record.offer("learner", self.learner)
        for name, value in (("room", self.room), ("host", self.host)):
            if value != _token(record.get(name)):
                record.put(name, value)
        if self.host and record.get(f"led-{self.host}") is None:
            record.put(f"led-{self.host}", 1)
        for name, option in self.answers.items():
            record.put(f"{sitting}-answer-{name}", option)
        for name, option in self.chosen.items():
            record.put(f"{sitting}-chosen-{name}", option)

    def _load(self) -> None:
        record, sitting = self.record, self._sitting
        self.learner = _token(record.get("learner")) or self.learner
        self.room, self.host = _token(record.get("room")), _token(record.get("host"))
        self.answers = self._options(sitting, "answer")
        self.chosen = self.answers | self._options(sitting, "chosen")
        for form in EVERY_FORM:
            if record.get(f"{sitting}-handed-{form}"):
                self.hand_in(form)

    def _start_sitting(self, sitting: str = "") -> None:
        self.record.put("sitting", sitting or f"s{secrets.token_hex(4)}")
        self._load()

    def commit(self, name: str) -> None:
        self.answers.setdefault(name, self.chosen[name])

    def hand_in(self, form: str) -> None:
        """Its ticks count, once they are all there."""
        if all(question.name in self.chosen for question in select(form)):
            for question in select(form):
                self.commit(question.name)

    def _tested(self, seed: int, case: str) -> str:
        return f"{self._sitting}-tested-{seed}" + ("" if case == HEART else f"_{case}")

    def face_test(self, seed: int, case: str = HEART) -> None:
        """The learner has seen how their own rule does on this split's test patients."""
        self.record.put(self._tested(seed, case), 1)

    def has_faced_test(self, seed: int, case: str = HEART) -> bool:
        return bool(self.record.get(self._tested(seed, case)))

    def send_report(self, case: int, suspected: tuple[str, ...]) -> None:
        """As a referee of one of `paper`'s abstracts."""
        self.record.put(f"{self._sitting}-refereed-{case}", " ".join(suspected))

    def report_on(self, case: int) -> list[str] | None:
        """The shortcuts that were ticked. None if no report has been sent."""
        sent = self.record.get(f"{self._sitting}-refereed-{case}")
        return sent.split() if isinstance(sent, str) else None

    def handed_in_since(self, form: str, when: int) -> bool:
        """`when` is in milliseconds since 1970. Answers that have not reached the record yet are the newest of all."""
        entry = self.record.entries.get(f"{self._sitting}-answer-{select(form)[-1].name}")
        return bool(marks(form, self.answers)) and (entry is None or entry.time >= when)

    def join(self, code: str) -> None:
        """Answers given so far come along, unless they were for another room or include a closing quiz."""
        self._save()
        earlier = next((each for each in self._sittings if self.record.get(f"{each}-room-{code}")), "")
        finished = any(marks(closing, self.answers) for _, closing in QUIZZES.values())
        if earlier or finished or self.record.under(f"{self._sitting}-room"):
            self._start_sitting(earlier)
        self.room = code
        self.record.put(f"{self._sitting}-room-{code}", 1)

    def lose_room(self) -> None:
        """It has ended. A tab in the background may learn that after another has joined the next."""
        self._save()
        self.record.withdraw("room")
        self.room = ""

    def start_again(self) -> None:
        self._save()
        for sitting in self._sittings:
            self.record.erase(sitting)
        self._start_sitting()
        if self.room:
            self.join(self.room)

    def rooms_led(self) -> list[str]:
        """Their keys, oldest first."""
        self._save()
        return list(self.record.under("led"))

    def checks_done(self, lesson: str) -> Proportion:
        """In any sitting."""
        answered = set(self.answers).union(*(self._options(sitting, "answer") for sitting in self._sittings))
        checks = select("check", lesson=lesson)
        return Proportion(sum(check.name in answered for check in checks), len(checks))

    def dump(self) -> str:
        self._save()
        return self.record.dump()

    def merge(self, stored: str) -> None:
        """Take in what the browser kept, in any format that has been released."""
        try:
            record = json.loads(stored)
        except (ValueError, RecursionError):
            return
        if isinstance(record, dict) and record.get("version") in (1, VERSION):
            self._save()
            self.record.merge(entries_in(record) if record["version"] == VERSION else _from_version_1(record))
            self._load()
