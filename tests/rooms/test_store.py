import csv
import io
import json
import os
import sqlite3
import stat
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from lib.course import questions
from lib.rooms import database
from lib.rooms import store as rooms
from lib.rooms.database import RoomError
from lib.rooms.store import Store
from tests.support import ROOT

CHECKS = [each.name for each in questions.select("check")][:5]
CROWD = """
import pathlib, sys
from concurrent.futures import ThreadPoolExecutor
from lib.rooms.store import Store

path, code, *checks = sys.argv[1:]
store = Store(pathlib.Path(path))

def attend(number):
    store.join(code, f"p{number}")
    return [store.answer(code, f"p{number}", {name: number % 3 + 1}) for name in checks][-1]

print(list(ThreadPoolExecutor(100).map(attend, range(100))))
"""


@pytest.fixture
def now():
    return [1e9]


@pytest.fixture
def store(tmp_path, now):
    return Store(tmp_path / "new" / "rooms.sqlite3", lambda: now[0])


@pytest.fixture
def room(store):
    host = store.open("teacher")
    return host, store.read(host).code


def refused(cause):
    return pytest.raises(RoomError, match=f"^{cause}$")


def test_a_hundred_people_from_two_processes_are_neither_lost_nor_doubled(tmp_path):
    store = Store(tmp_path / "rooms.sqlite3")
    host = store.open("teacher")
    command = [sys.executable, "-c", CROWD, store.path, store.read(host).code, *CHECKS]
    # Both processes act for everyone, as after a reload that lands on the other worker.
    processes = [subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in processes)
    assert first == second
    result = store.read(host)
    assert sorted(result.seeds) == sorted(first)
    assert len(set(result.seeds)) == 100
    assert all([share.count for share in result.tally(name).values()] == [34, 33, 33] for name in CHECKS)


def test_the_first_answer_stands_and_nonsense_is_not_stored(store, room):
    host, code = room
    store.join(code, "ann")
    store.answer(code, "ann", {"cause": 1, "censoring": 9, "Ann Smith": 1})
    store.answer(code, "ann", {"cause": 3})
    assert [person.answers for person in store.read(host).participants] == [{"cause": 1}]


def test_a_code_may_be_typed_loosely(store, room):
    code = room[1]
    wide = "".join(chr(ord(character) + 0xFEE0) for character in code)
    assert {store.join(typed, "ann") for typed in (f" {code[:3].lower()}-{code[3:]} ", wide)} == {code}


def test_only_the_facilitators_key_reads_reveals_or_closes(store, room):
    host, code = room
    store.join(code, "ann")
    for key in (code, "ann", "teacher", "", host[:-1]):
        for action in (store.read, store.close, lambda key: store.reveal(key, "cause")):
            with refused("not_host"):
                action(key)
    assert (store.read(host).closed, store.read(host).revealed) == (False, set())
    assert host.encode() not in store.path.read_bytes()


def test_rooms_do_not_see_each_other(store, room):
    other = store.open("someone else")
    store.join(room[1], "ann")
    store.answer(room[1], "ann", {"cause": 1})
    store.reveal(room[0], "cause")
    assert (store.read(other).participants, store.read(other).revealed) == ((), set())
    with refused("ended"):
        store.answer(store.read(other).code, "ann", {"cause": 1})


def test_a_closed_room_keeps_its_results(store, room):
    host, code = room
    store.join(code, "ann")
    store.close(host)
    with refused("closed"):
        store.join(code, "bob")
    with refused("ended"):
        store.answer(code, "ann", {"cause": 1})
    assert len(store.read(host).participants) == 1


def test_an_expired_room_is_erased(store, room, now):
    host, code = room
    store.join(code, "ann")
    store.answer(code, "ann", {"cause": 1})
    now[0] += 3600 * rooms.LIFETIME_HOURS
    with refused("not_host"):
        store.read(host)
    with refused("unknown"):
        store.join(code, "bob")
    with closing(sqlite3.connect(store.path)) as file:
        assert file.execute("SELECT (SELECT count(*) FROM answers) + count(*) FROM participants").fetchone() == (0,)


def test_wrong_codes_lock_out_one_visitor_for_a_while(store, room, now):
    for _ in range(rooms.MAX_WRONG_CODES):
        with refused("unknown"):
            store.join("'; DROP TABLE rooms", "ann")
    with refused("too_many_tries"):
        store.join(room[1], "ann")
    assert store.join(room[1], "bob") == room[1]
    now[0] += 60 * rooms.WRONG_CODE_MINUTES
    assert store.join(room[1], "ann") == room[1]


def test_caps(store, room, monkeypatch):
    monkeypatch.setattr(rooms, "MAX_PARTICIPANTS", 1)
    store.join(room[1], "ann")
    with refused("full"):
        store.join(room[1], "bob")
    assert store.join(room[1], "ann") == room[1]
    for limit, opener in (("MAX_ROOMS_EACH", "teacher"), ("MAX_ROOMS", "someone else")):
        monkeypatch.setattr(rooms, limit, 1)
        with refused("too_many_rooms"):
            store.open(opener)


def test_a_damaged_or_newer_store_is_left_untouched(store, room):
    with closing(sqlite3.connect(store.path)) as file:
        file.execute("PRAGMA user_version = 99")
    with refused("newer_store"):
        store.open("teacher")
    store.path.write_text("not a database" * 100)
    with refused("store"):
        store.open("teacher")
    assert store.path.read_text() == "not a database" * 100


def test_before_and_after_compares_the_same_people_and_the_export_has_no_ids(store, room):
    host, code = room
    right = {each.name: each.right for each in questions.select("after")}
    wrong = {each.name: each.right % 3 + 1 for each in questions.select("before")}
    for learner, answers in {"ann": wrong | right, "bob": wrong, "cat": {}}.items():
        store.answer(store.join(code, learner), learner, answers)
    result = store.read(host)
    assert (result.paired_marks(), result.finished("before")) == ((1, 0, 10), 2)
    exported = result.to_csv(lambda seed: (0.75, "cp"))
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert [row["participant"] for row in rows] == ["1"] * 20 + ["2"] * 10 + ["3"]
    assert sum(row["correct"] == "1" for row in rows) == 10
    assert "ann" not in exported


def crowded(store, room):
    answers = {each.name: 1 for each in questions.select("check")}
    for number in range(20):
        store.answer(store.join(room[1], f"p{number}"), f"p{number}", answers)
    return store.path.read_bytes()


@pytest.mark.parametrize(
    "damage",
    [lambda whole: whole[:-1], lambda whole: whole[:-4096], lambda whole: whole[:-4096] + bytes(4096)],
    ids=["a byte cut off", "a page cut off", "the last page zeroed"],
)
def test_damage_at_the_end_of_a_store_stops_every_write(store, room, damage):
    damaged = damage(crowded(store, room))
    store.path.unlink()
    store.path.write_bytes(damaged)
    for action in (lambda: store.open("other"), lambda: store.reveal(room[0], "cause"), lambda: store.read(room[0])):
        with refused("damaged_store"):
            action()
    assert store.path.read_bytes() == damaged


def test_reading_does_not_wait_for_a_writer(store, room, monkeypatch):
    host, code = room
    seed = store.answer(store.join(code, "ann"), "ann", {"cause": 1})
    monkeypatch.setattr(database, "WAIT_SECONDS", 0)
    with database.transaction(store.path):
        assert (store.read(host).seeds, store.showing(code).at, store.codes([host, "x"])) == ((seed,), "", {host: code})
        assert store.answer(code, "ann", {"cause": 1}) == seed
        with refused("store"):
            store.answer(code, "ann", {"censoring": 1})


def test_a_writer_waits_for_as_long_as_the_queue_is_moving(store, room, monkeypatch):
    def write_slowly(number):
        with database.transaction(store.path) as file:
            file.execute("INSERT INTO reveals VALUES (?, ?)", (room[1], str(number)))
            time.sleep(0.2)

    # The last of the twenty waits twice as long as this.
    monkeypatch.setattr(database, "WAIT_SECONDS", 2)
    with ThreadPoolExecutor(20) as crowd:
        list(crowd.map(write_slowly, range(20)))
    assert store.read(room[0]).revealed == set(map(str, range(20)))


def write_version_1(path):
    with closing(sqlite3.connect(path)) as file:
        file.executescript((ROOT / "tests" / "rooms" / "version_1.sql").read_text(encoding="utf-8"))
    path.chmod(0o644)


def test_a_version_1_store_opens_whole_and_can_present(tmp_path):
    write_version_1(tmp_path / "old.sqlite3")
    store = Store(tmp_path / "old.sqlite3", lambda: 1e9 + 60)
    room, closed = store.read("open-key"), store.read("closed-key")
    assert (room.closed, closed.closed, room.revealed, round(room.hours_left)) == (False, True, {"cause"}, 48)
    assert [person.answers for person in room.participants] == [{"cause": 3, "predict_validation": 1}, {}]
    assert room.to_csv(lambda seed: (0.75, "cp")).splitlines()[:2] == [
        "participant,seed,test_accuracy,root,question,kind,option,correct",
        f"1,{room.seeds[0]},0.7500,cp,predict_validation,prediction,1,0",
    ]
    assert store.answer(room.code, "ann", {"cause": 1}) == room.seeds[0]
    store.direct("open-key", lambda showing: showing.moved(1))
    assert store.showing(room.code).slide.kind == "quiz"
    assert store.read("open-key").participants == room.participants
    assert stat.S_IMODE(store.path.stat().st_mode) == 0o600


def test_the_default_store_is_private_and_takes_over_the_shared_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    write_version_1(tmp_path / "tree-rounds-rooms.sqlite3")
    store = Store(database.default_path(), lambda: 1e9)
    assert len(store.read("open-key").participants) == 2
    assert list(tmp_path.iterdir()) == [store.path.parent]
    assert [stat.S_IMODE(path.stat().st_mode) for path in (store.path.parent, store.path)] == [0o700, 0o600]


def test_a_folder_that_someone_else_put_in_its_place_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "theirs").mkdir()
    (tmp_path / f"tree-rounds-{os.getuid()}").symlink_to(tmp_path / "theirs")
    with refused("store"):
        Store(database.default_path()).open("teacher")
    assert list((tmp_path / "theirs").iterdir()) == []


def test_a_change_is_noticed_where_ctime_is_the_time_of_making():
    def on_windows(modified):
        return Mock(stat=lambda: SimpleNamespace(st_ino=1, st_size=4096, st_ctime_ns=5, st_mtime_ns=modified))

    assert database.fingerprint(on_windows(6)) != database.fingerprint(on_windows(7))
