"""What facilitators and participants can do. Of participants, it holds only random ids, option numbers and seeds."""

import hashlib
import secrets
import sqlite3
import time
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from lib.course import plans, taught
from lib.course.plans import Plan
from lib.course.questions import is_option
from lib.rooms.database import RoomError, snapshot, transaction
from lib.rooms.results import Participant, Room
from lib.rooms.showing import Showing

LIFETIME_HOURS = 48
MAX_ROOMS = 200
MAX_ROOMS_EACH = 5
MAX_PARTICIPANTS = 300
MAX_WRONG_CODES = 10
WRONG_CODE_MINUTES = 10
SEEDS = 10_000
# No vowels, so no words; and nothing that reads as another character from the back of a room.
ALPHABET = "CDFGHJKMNPRTWX34679"
CODE_LENGTH = 6


def tidy(code: str) -> str:
    """A code as people type it: in lower case, with spaces, or full-width from a Chinese keyboard."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code[:40]))).upper()


def _digest(host: str) -> str:
    return hashlib.sha256(host.encode(errors="replace")).hexdigest()


def _count(database: sqlite3.Connection, rows: str, *values: object) -> int:
    return database.execute(f"SELECT count(*) FROM {rows}", values).fetchone()[0]


def _answers(database: sqlite3.Connection, participant: int) -> dict[str, int]:
    return dict(database.execute("SELECT question, option FROM answers WHERE participant = ?", (participant,)))


def _showing(database: sqlite3.Connection, code: str) -> Showing:
    query = "SELECT plan, slide, started, taught FROM rooms WHERE code = ?"
    plan, at, started, so_far = database.execute(query, (code,)).fetchone()
    recorded = None if so_far is None else taught.read(so_far)
    try:
        return Showing(plans.read(plan.encode()) if plan else Plan(), at, started, recorded)
    except plans.PlanError as error:
        raise RoomError("newer_store") from error


@dataclass(frozen=True)
class Store:
    path: Path
    clock: Callable[[], float] = time.time

    def _sweep(self, database: sqlite3.Connection) -> None:
        database.execute("DELETE FROM rooms WHERE expires <= ?", (self.clock(),))
        database.execute("DELETE FROM wrong_codes WHERE tried <= ?", (self.clock() - 60 * WRONG_CODE_MINUTES,))

    def _hosted(self, database: sqlite3.Connection, host: str) -> tuple[str, float, int]:
        query = "SELECT code, expires, closed FROM rooms WHERE host_digest = ? AND expires > ?"
        if room := database.execute(query, (_digest(host), self.clock())).fetchone():
            return room
        raise RoomError("not_host")

    def _seated(self, database: sqlite3.Connection, code: str, learner: str) -> tuple[int, int]:
        query = """SELECT id, seed FROM participants JOIN rooms ON room = code
                   WHERE code = ? AND learner = ? AND expires > ? AND NOT closed"""
        if seat := database.execute(query, (code, learner, self.clock())).fetchone():
            return seat
        raise RoomError("ended")

    def open(self, opener: str) -> str:
        """Returns the facilitator's key. Only its digest is kept."""
        host = secrets.token_urlsafe(24)
        with transaction(self.path) as database:
            self._sweep(database)
            if (
                _count(database, "rooms") >= MAX_ROOMS
                or _count(database, "rooms WHERE opener = ?", opener) >= MAX_ROOMS_EACH
            ):
                raise RoomError("too_many_rooms")
            while not _count(database, "rooms WHERE host_digest = ?", _digest(host)):
                code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
                room = (code, _digest(host), opener, self.clock() + 3600 * LIFETIME_HOURS)
                database.execute(
                    "INSERT OR IGNORE INTO rooms (code, host_digest, opener, expires) VALUES (?, ?, ?, ?)", room
                )
        return host

    def join(self, code: str, learner: str) -> str:
        """Returns the room's code. Joining again changes nothing."""
        code = tidy(code)
        with transaction(self.path) as database:
            self._sweep(database)
            if _count(database, "wrong_codes WHERE learner = ?", learner) >= MAX_WRONG_CODES:
                raise RoomError("too_many_tries")
            room = database.execute("SELECT closed FROM rooms WHERE code = ?", (code,)).fetchone()
            if room is None:
                database.execute("INSERT INTO wrong_codes VALUES (?, ?)", (learner, self.clock()))
            elif room[0]:
                raise RoomError("closed")
            elif not _count(database, "participants WHERE room = ? AND learner = ?", code, learner):
                taken = {seed for [seed] in database.execute("SELECT seed FROM participants WHERE room = ?", (code,))}
                if len(taken) >= MAX_PARTICIPANTS:
                    raise RoomError("full")
                seed = secrets.randbelow(SEEDS)
                while seed in taken:
                    seed = secrets.randbelow(SEEDS)
                database.execute("INSERT INTO participants VALUES (NULL, ?, ?, ?)", (code, learner, seed))
        # Outside the transaction, so that the wrong try is kept.
        if room is None:
            raise RoomError("unknown")
        return code

    def answer(self, code: str, learner: str, answers: Mapping[str, int]) -> int:
        """The first answer to a question stands, so sending them all again is harmless. Returns the learner's seed."""
        with snapshot(self.path) as database:
            participant, seed = self._seated(database, code, learner)
            own = _showing(database, code).plan.own
            given = _answers(database, participant)
        new = [
            (name, option)
            for name, option in answers.items()
            if name not in given and (is_option(name, option) or (name in own and 0 < option <= len(own[name].options)))
        ]
        if new:
            with transaction(self.path) as database:
                participant, seed = self._seated(database, code, learner)
                database.executemany(
                    "INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", [(participant, *row) for row in new]
                )
        return seed

    def answers(self, code: str, learner: str) -> dict[str, int]:
        """Those that the room keeps of one participant."""
        with snapshot(self.path) as database:
            participant, _ = self._seated(database, code, learner)
            return _answers(database, participant)

    def reveal(self, host: str, item: str) -> None:
        with transaction(self.path) as database:
            database.execute("INSERT OR IGNORE INTO reveals VALUES (?, ?)", (self._hosted(database, host)[0], item))

    def close(self, host: str) -> None:
        """Nobody more can join or answer. The results stay until the room expires."""
        with transaction(self.path) as database:
            database.execute("UPDATE rooms SET closed = 1 WHERE code = ?", (self._hosted(database, host)[0],))

    def read(self, host: str) -> Room:
        with snapshot(self.path) as database:
            code, expires, closed = self._hosted(database, host)
            seats = database.execute("SELECT id, seed FROM participants WHERE room = ? ORDER BY id", (code,))
            people = {number: Participant(seed, {}) for number, seed in seats}
            query = "SELECT id, question, option FROM answers JOIN participants ON participant = id WHERE room = ?"
            for number, question, option in database.execute(query, (code,)):
                people[number].answers[question] = option
            showing = _showing(database, code)
            revealed = frozenset(
                item for [item] in database.execute("SELECT item FROM reveals WHERE room = ?", (code,))
            )
        hours_left = (expires - self.clock()) / 3600
        return Room(code, hours_left, bool(closed), tuple(people.values()), revealed, showing)

    def codes(self, hosts: list[str]) -> dict[str, str]:
        """The code of each of these keys' rooms that still exists."""
        with snapshot(self.path) as database:
            codes = dict(database.execute("SELECT host_digest, code FROM rooms WHERE expires > ?", (self.clock(),)))
        return {host: codes[_digest(host)] for host in hosts if _digest(host) in codes}

    def showing(self, code: str) -> Showing:
        """What the room's phones should show."""
        with snapshot(self.path) as database:
            if not _count(database, "rooms WHERE code = ? AND expires > ? AND NOT closed", code, self.clock()):
                raise RoomError("ended")
            return _showing(database, code)

    def direct(self, host: str, change: Callable[[Showing], Showing]) -> None:
        """Changes what is shown, starting from what is stored, so that two devices can both press Next."""
        with transaction(self.path) as database:
            code, _, closed = self._hosted(database, host)
            before = _showing(database, code)
            after = change(before)
            answers = "answers JOIN participants ON participant = id WHERE room = ? AND question = ?"
            if any(_count(database, answers, code, name) for name in before.plan.own.keys() - after.plan.own):
                raise RoomError("answered")
            started = after.started or (self.clock() if after.at else 0)
            # However long the join code was up, or ago the rehearsal was, the lesson starts on time.
            if (before.index, after.index) == (0, 1):
                started = self.clock() - 60 * after.part.start
            attended = bool(_count(database, "participants WHERE room = ?", code))
            so_far = before.taught if closed else before.taught_by(after, attended)
            values = (after.plan.dump(), after.at, started, so_far.dump(), code)
            database.execute("UPDATE rooms SET plan = ?, slide = ?, started = ?, taught = ? WHERE code = ?", values)
