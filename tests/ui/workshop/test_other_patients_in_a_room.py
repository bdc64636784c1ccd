"""A room whose plan has other patients: the projector, the phones and the papers all follow it."""

import json
import re
from dataclasses import replace

import pytest

from lib.charts import room_papers
from lib.cohorts import bundled
from lib.course import plans
from lib.course.plans import Plan, PlanError
from lib.experiments import instability
from lib.rooms.results import Participant, Room
from lib.rooms.showing import Showing
from lib.text import Text
from lib.ui.workshop import room
from tests.support import markup, misprint, press, ran, url, visit, widget, words
from tests.ui.workshop.test_presenting import show
from tests.ui.workshop.test_room import key_of


def presenting(case):
    host = press(visit("workshop", tab="lead"), "Open a room")
    return press(ran(widget(host, "radio", "cohort").set_value(case)), "Present on this screen")


def test_a_plan_remembers_its_case_and_one_on_the_heart_is_still_version_1():
    plan = Plan("30", cohort="breast")
    assert (plans.read(plan.dump().encode()), json.loads(plan.dump())["version"]) == (plan, 2)
    released = {"format": "tree-rounds-plan", "version": 1, "name": "30", "skipped": [], "questions": []}
    assert (json.loads(Plan("30").dump()), plans.read(json.dumps(released).encode())) == (released, Plan("30"))
    with pytest.raises(PlanError, match="not_a_plan"):
        plans.read(json.dumps(released | {"cohort": "../x"}).encode())


def test_a_guess_about_the_hearts_result_has_no_slide_on_other_patients():
    def guesses(case):
        return {each.item for each in Showing(Plan("90", cohort=case)).slides if each.item.startswith("predict")}

    assert guesses("icu") == {"predict_overfitting", "predict_thresholds", "predict_filled_gaps"} < guesses("heart")


def test_a_new_room_takes_the_teachers_case():
    host = press(visit("workshop", tab="lead", cohort="icu"), "Open a room")
    assert room.store().read(key_of(host)).showing.plan.cohort == "icu"


def test_every_figure_shows_the_plans_patients_or_says_whose_it_shows():
    host, plan = presenting("breast"), Plan("90", cohort="breast")
    borrowed = []
    for slide in (each for each in Showing(plan).slides if each.kind == "figure"):
        said = words(show(host, slide.key, plan))
        assert misprint(host) is None
        if "uses the heart patients" in said:
            borrowed.append(slide.step)
        else:
            assert ("one tumour bank" in said, re.search("disease|angiogra", said)) == (True, None), slide.step
    assert borrowed == ["lab", "travel"]


def test_a_phone_is_dealt_a_split_of_the_rooms_patients_and_its_links_keep_them():
    host = presenting("icu")
    phone = press(visit("workshop", room=room.store().read(key_of(host)).code), "Join")
    [seed] = room.store().read(key_of(host)).seeds
    ticket = instability.ticket(bundled.other("icu").cohort, seed)
    show(host, "dealt.dealt.")
    assert (str(ticket.scores.sensitivity) in words(ran(phone)), url(phone)["cohort"]) == (True, "icu")
    assert str(ticket.scores.sensitivity) in words(show(host, "dealt.spread.splits"))
    show(host, "deep.figure.")
    assert "cohort=icu" in markup(ran(phone))


def test_changing_the_patients_of_a_live_room_is_asked_about_and_a_missing_case_is_named():
    host = presenting("icu")
    key = key_of(show(host, "deep.figure."))
    host = visit("workshop", host, tab="lead")
    assert "everyone's own score will change" in words(ran(widget(host, "radio", "cohort").set_value("breast")))
    assert room.store().read(key).showing.plan.cohort == "icu"
    room.store().direct(key, lambda now: replace(now, plan=replace(now.plan, cohort="ward7")))
    assert "not on this server" in words(visit("workshop", host, tab="lead"))


def test_the_run_sheet_gives_the_chosen_cases_numbers():
    sheet = words(visit("workshop", tab="plan", cohort="breast", minutes=90))
    assert "finds 136/277 cases. It correctly clears 496/608 who were alive without relapse" in sheet
    assert ("chest pain puzzle" in sheet, sheet.count("This part uses the heart patients")) == (False, 3)


def test_the_report_and_the_export_name_the_case():
    live = Room("CDF347", 1, False, (Participant(1, {}),), frozenset(), Showing(Plan(cohort="icu")))
    heading, row = live.to_csv(lambda seed: (0.5, "age")).split()
    assert (heading.split(",")[-1], row.split(",")[-1]) == ("cohort", "icu")
    assert "Patients: Serious illness." in room_papers.report(Text("en", "workshop", bundled.other("icu")), live)
