"""The report and the record of attendance state what was taught, whatever the plan says afterwards."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from lib.charts import room_papers
from lib.course import plans, record, runsheets, taught
from lib.course.plans import Plan
from lib.rooms.showing import Showing
from lib.rooms.store import Store
from lib.text import Text
from tests.support import ROOT

TEXT = Text("en", "workshop")
MINUTES = {step.name: step.end - step.start for step in runsheets.sheet(30)}


@pytest.fixture
def room(tmp_path):
    store = Store(tmp_path / "rooms.sqlite3")
    key = store.open("teacher")
    store.join(store.read(key).code, "ann")
    return store, key


def present(store, key, plan, skipping=""):
    store.direct(key, lambda now: replace(now, at="").planned(plan).moved(0))
    while (now := store.read(key).showing).slide.kind != "end":
        store.direct(key, Showing.skipped if now.part.name == skipping else lambda now: now.moved(1))


def papers(store, key):
    room = store.read(key)
    kept_by_phone = taught.read(room.showing.taught.for_browser())
    return room_papers.report(TEXT, room), room_papers.attendance_form(TEXT, room.code, "room", 0, kept_by_phone)


def test_another_plan_chosen_afterwards_changes_nothing(room):
    present(*room, Plan("30"))
    before = papers(*room)
    room[0].direct(room[1], lambda now: now.planned(Plan("90")))
    assert papers(*room) == before
    assert all("30 minutes of the plan" in paper and "90 minutes" not in paper for paper in before)


@pytest.mark.parametrize(("plan", "skipping"), [(Plan("30", ("deep",)), ""), (Plan("30"), "deep")])
def test_a_step_that_is_left_out_or_skipped_does_not_count(room, plan, skipping):
    present(*room, plan, skipping)
    for paper in papers(*room):
        assert f"{30 - MINUTES['deep']} minutes of the plan" in paper
        assert (TEXT("deep.title") in paper, TEXT("leak.title") in paper) == (False, True)


@pytest.mark.parametrize("name", plans.NAMES)
def test_skipping_every_step_teaches_no_step_of_one_slide_either(room, name):
    store, key = room
    store.direct(key, lambda now: now.planned(Plan(name)).moved(0))
    for _ in store.read(key).showing.parts:
        store.direct(key, Showing.skipped)
    assert store.read(key).showing.taught.steps == ()


def test_a_glance_at_the_next_plan_adds_nothing(room):
    present(*room, Plan("30"))
    before = papers(*room)
    for change in (lambda now: now.planned(Plan("90")), lambda now: now.jumped("gather"), lambda now: now.moved(1)):
        room[0].direct(room[1], change)
    assert [paper.partition("Started")[0] for paper in papers(*room)] == [
        each.partition("Started")[0] for each in before
    ]


def test_a_rehearsal_in_an_empty_room_and_a_step_shown_twice_add_nothing(tmp_path):
    store = Store(tmp_path / "rooms.sqlite3")
    key = store.open("teacher")
    present(store, key, Plan("90"))
    store.join(store.read(key).code, "ann")
    for _ in range(2):
        present(store, key, Plan("30"))
    assert store.read(key).showing.taught == taught.Taught((("30", 30),), tuple(MINUTES.items()))


def test_everything_that_can_be_taught_fits_an_entry_of_the_browsers_record():
    own = tuple(plans.own_question(f"{number}?", ["a", "b"]) for number in range(plans.MAX_QUESTIONS))
    so_far = taught.Taught()
    for name in plans.NAMES:
        showing = Showing(Plan(name, questions=own))
        so_far = so_far.adding((name, 100), tuple((part.name, part.end - part.start) for part in showing.parts[:-1]))
    assert len(so_far.for_browser()) <= record.MAX_TEXT
    assert taught.read(so_far.for_browser()).minutes == so_far.minutes


def test_an_earlier_releases_record_of_attendance_still_names_its_plan():
    assert "60 minutes" in room_papers.attendance_form(TEXT, "CDF347", "60", 0, taught.read(""))


def test_a_version_2_store_opens_whole_and_keeps_what_its_plan_taught(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite3")) as file:
        file.executescript((ROOT / "tests" / "rooms" / "version_2.sql").read_text(encoding="utf-8"))
    store, own = (
        Store(tmp_path / "old.sqlite3", lambda: 1e9 + 60),
        plans.own_question("Mine?", ["Yes", "No"], 0, "gather"),
    )
    room = store.read("open-key")
    assert (room.showing.plan, room.showing.slide.kind) == (Plan("30", ("deep",), (own,)), "end")
    assert [person.answers for person in room.participants] == [{"cause": 3, own.name: 2}]
    store.direct("open-key", lambda now: now.planned(replace(now.plan, name="90")))
    assert store.read("open-key").showing.taught.plans == (("30", 30 - MINUTES["deep"] + 2),)
