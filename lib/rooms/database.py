"""The SQLite file behind the rooms. Several threads and processes may share it."""

import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

VERSION = 3
WAIT_SECONDS = 10
SCHEMA = (
    """CREATE TABLE rooms (
        code TEXT PRIMARY KEY, host_digest TEXT NOT NULL UNIQUE, opener TEXT NOT NULL,
        expires REAL NOT NULL, closed INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE participants (
        id INTEGER PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        learner TEXT NOT NULL, seed INTEGER NOT NULL, UNIQUE (room, learner), UNIQUE (room, seed))""",
    """CREATE TABLE answers (
        participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        question TEXT NOT NULL, option INTEGER NOT NULL, PRIMARY KEY (participant, question))""",
    """CREATE TABLE reveals (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, item TEXT NOT NULL, PRIMARY KEY (room, item))""",
    "CREATE TABLE wrong_codes (learner TEXT NOT NULL, tried REAL NOT NULL)",
)
_PRESENTING = (
    "ALTER TABLE rooms ADD plan TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE rooms ADD slide TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE rooms ADD started REAL NOT NULL DEFAULT 0",
)
_TAUGHT = ("ALTER TABLE rooms ADD taught TEXT",)
# What takes a store from each version to the next. A new one is made by taking every step.
_STEPS = (SCHEMA, _PRESENTING, _TAUGHT)
# Each file as it was when last found whole, or last written by this process.
_WHOLE: dict[Path, tuple[int, ...]] = {}
_WRITERS: dict[Path, threading.Lock] = {}


class RoomError(Exception):
    """`cause` names the message in the catalogue."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


def _is_ours(path: Path) -> bool:
    # Windows has no user ids, and each user there has a temporary folder of their own.
    return not path.is_symlink() and (os.name == "nt" or path.stat().st_uid == os.getuid())


def default_path() -> Path:
    """In a temporary folder that only this user can enter. A store from the shared folder is moved in."""
    shared = Path(tempfile.gettempdir())
    path = shared / f"tree-rounds-{'user' if os.name == 'nt' else os.getuid()}" / "rooms.sqlite3"
    if path.parent.is_dir() and _is_ours(path.parent) and path.exists():
        return path
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        if not _is_ours(path.parent):
            raise RoomError("store")
        # The journal first, since a store that was cut off while writing needs it.
        for suffix in ("-journal", ""):
            with suppress(FileNotFoundError):
                if _is_ours(earlier := shared / f"tree-rounds-rooms.sqlite3{suffix}"):
                    earlier.rename(f"{path}{suffix}")
    except OSError as error:
        raise RoomError("store") from error
    return path


def fingerprint(path: Path) -> tuple[int, ...]:
    """Changes when the file does. Windows never changes `st_ctime`, and a restored copy can keep `st_mtime`."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns


def _keep_private(path: Path) -> None:
    """SQLite gives its journal the same permissions."""
    if path.stat().st_mode & 0o077 and _is_ours(path.resolve()):
        path.chmod(0o600)


def _checked_version(database: sqlite3.Connection, path: Path) -> int:
    """SQLite notices damage only in the pages that a statement happens to read, so all are read after a change."""
    [version] = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise RoomError("newer_store")
    if _WHOLE.get(path) != (now := fingerprint(path)):
        [page_size] = database.execute("PRAGMA page_size").fetchone()
        if path.stat().st_size % page_size or database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise RoomError("damaged_store")
        _WHOLE[path] = now
    return version


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as database:
            _keep_private(path)
            yield database
    except (sqlite3.Error, OSError) as error:
        damaged = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_CORRUPT
        raise RoomError("damaged_store" if damaged else "store") from error


def stored_version(path: Path) -> int:
    """0 if there is no store yet. It neither makes nor upgrades one."""
    if not path.exists():
        return 0
    with _connected(path) as database:
        return _checked_version(database, path)


@contextmanager
def _turn_to_write(path: Path) -> Iterator[None]:
    """SQLite keeps no queue for writers, and gives up on one that has waited, even if the others are getting through.

    When a whole room joins at once, the wait can be long. So this gives up only if nobody has written meanwhile.
    """
    turn, last_written = _WRITERS.setdefault(path, threading.Lock()), _WHOLE.get(path)
    while not turn.acquire(timeout=WAIT_SECONDS):
        if _WHOLE.get(path) == last_written:
            raise RoomError("store")
        last_written = _WHOLE.get(path)
    try:
        yield
    finally:
        turn.release()


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """One writer at a time, so that a count checked is still true when it is acted on. Makes the file on first use."""
    with _turn_to_write(path), _connected(path) as database:
        database.execute("PRAGMA foreign_keys = ON")
        database.execute("BEGIN IMMEDIATE")
        for version in range(_checked_version(database, path), VERSION):
            for statement in (*_STEPS[version], f"PRAGMA user_version = {version + 1}"):
                database.execute(statement)
        yield database
        database.execute("COMMIT")
        _WHOLE[path] = fingerprint(path)


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """For reading. It takes the write lock only if the file must first be made or upgraded."""
    with _connected(path) as database:
        database.execute("BEGIN")
        if _checked_version(database, path) == VERSION:
            yield database
            return
    with transaction(path) as database:
        yield database
