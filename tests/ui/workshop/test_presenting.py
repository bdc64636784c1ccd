import re
import threading
from dataclasses import replace

import pytest

from lib.charts import phone, projector, workshop
from lib.course import plans, questions, runsheets, slides
from lib.course.plans import Plan
from lib.course.progress import Progress
from lib.experiments import instability
from lib.rooms.results import Participant, Room
from lib.rooms.showing import Showing
from lib.server.shared_results import SharedResults
from lib.story import facts, package
from lib.text import LANGUAGES, Text
from lib.ui import cached
from lib.ui.workshop import exhibits, room
from tests.support import MISPRINT, markup, misprint, press, ran, shared, visit, widget, words
from tests.ui.workshop.test_room import answer, join, key_of

POLL = plans.own_question("<b>Mine?", ["Yes", "No"], after="gather")


@pytest.fixture
def host():
    return press(press(visit("workshop", tab="lead"), "Open a room"), "Present on this screen")


def show(host, key, plan=None):
    room.store().direct(key_of(host), lambda now: replace(now, plan=plan or now.plan, at=key))
    assert room.store().read(key_of(host)).showing.slide.key == key
    return ran(host)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_slide_has_words_for_the_projector_the_teacher_and_a_phone(language, cohort):
    text, answers = Text(language, "workshop"), dict.fromkeys([*questions.QUESTIONS, POLL.name], 1)
    seats = [
        phone.Seat(Progress(room="CDF347", answers=each), instability.ticket(cohort, 1), 0) for each in ({}, answers)
    ]
    for name in plans.NAMES:
        showing = Showing(Plan(name, questions=(POLL,)))
        for slide in showing.slides:
            now = replace(showing, at=slide.key)
            live = Room("CDF347", 1, False, (Participant(1, answers),), frozenset(), now)
            pages = [
                projector.slide(text, live, "a", "b"),
                projector.progress(text, live),
                *(phone.card(text, now, seat) for seat in seats),
            ]
            assert not any(MISPRINT.search(re.sub("<[^>]+>", " ", page)) or "<b>Mine" in page for page in pages), slide
            if slide.kind in ("ask", "tally"):
                assert not any("✓" in page or "tr-why" in page for page in (pages[0], *pages[2:])), slide


def test_a_quiz_that_was_begun_can_be_finished_after_the_room_moves_on(cohort):
    showing, cards = Showing().jumped("deep"), []
    for progress in (Progress(), Progress(chosen={"before_gini": 1})):
        cards.append(
            phone.card(Text("en", "workshop"), showing, phone.Seat(progress, instability.ticket(cohort, 1), 0))
        )
    assert ["./quiz?tab=before" in card for card in cards] == [False, True]


def test_the_plans_name_only_figures_and_frames_that_exist(tables):
    figures = {slide.step for name in plans.NAMES for slide in Showing(Plan(name)).slides if slide.kind == "figure"}
    assert figures == set(exhibits.BY_STEP)
    scenes = package.scenes(Text(), facts.gather(tables, shared))
    assert [scene.name for scene in scenes] == list(slides.SCENES)
    for scene in scenes:
        stops = slides.SCENES[scene.name]
        assert (stops[0] is None) == bool(scene.invitation)
        # A room makes the first scene's guess by a show of hands.
        shows_all = not scene.invitation and scene.name != "meet"
        assert stops[-1] == len(scene.frames) - 1 if shows_all else stops[-1] < len(scene.frames)


@pytest.mark.parametrize(
    ("step", "phrases"),
    [
        ("flowchart", ["62% 26/42", "83% 40/48"]),
        ("cut", ["Gini impurity starts at 0.497", "lowers it by 0.133"]),
        ("rare", ["calls 137 positive", "Of those, 38 had disease", "32/42"]),
        ("panel", ["100% 95/95", "32/42"]),
    ],
)
def test_a_live_figure_gives_the_lessons_own_numbers_with_a_caveat(host, step, phrases):
    page = words(show(host, f"{step}.figure."))
    assert [
        phrase for phrase in (*phrases, "Sensitivity", "Specificity", "not clinical advice") if phrase not in page
    ] == []
    assert not misprint(host)


def test_a_latecomer_lands_on_the_current_step_and_a_wanderer_waits_for_the_reveal(host):
    show(host, "noise.ask.cause")
    late = join(host)
    assert ("A measurement ranks high" in markup(late), late.tabs) == (True, [])
    assert "waits until your teacher" in words(answer(late, 3))
    assert "Right." not in words(late)
    assert "✓ C. This model relies on it to predict 1" in words(press(press(host, "Next"), "Next"))
    assert "Right." in words(ran(late))
    assert "Right. You said C." in markup(visit("workshop", late))


def test_each_phone_shows_its_own_split_and_the_projector_their_spread(host):
    show(host, "dealt.dealt.")
    scores = sorted(re.search(r"right for (\d+%)", words(join(host)))[1] for _ in range(3))
    assert f"accuracy ran from {scores[0]} to {scores[-1]}" in words(press(host, "Next"))


def test_a_plan_is_adapted_saved_and_loaded_in_another_room(monkeypatch):
    def opened():
        return press(visit("workshop", tab="lead"), "Open a room")

    host = ran(widget(opened(), "radio", "plan").set_value("30"))
    widget(host, "text_input", "own_ask").set_value("Mine?")
    assert "2 to 5 different options" in words(press(host, "Add to the plan"))
    widget(host, "text_area", "own_options").set_value("Yes\nNo")
    widget(host, "button_group", "skipped").set_value(["deep"])
    plan = room.store().read(key_of(press(host, "Add to the plan"))).showing.plan
    assert plan == Plan("30", ("deep",), (plans.own_question("Mine?", ["Yes", "No"], after="gather"),))

    second = opened()
    second.file_uploader[0].set_value(("plan.json", plan.dump().encode(), "application/json"))
    assert room.store().read(key_of(ran(second))).showing.plan == plan
    monkeypatch.setenv("TREE_ROUNDS_UPLOADS", "off")
    assert "not a plan" in words(ran(ran(second).text_area[-1].set_value("{")))
    assert (room.store().read(key_of(second)).showing.plan, len(second.file_uploader)) == (plan, 0)


def plan_of(host):
    return room.store().read(key_of(host)).showing.plan


def test_another_plan_is_asked_about_only_when_it_would_interrupt_a_class(host):
    host = ran(widget(visit("workshop", host, tab="lead"), "radio", "plan").set_value("30"))
    assert plan_of(host).name == "30"
    for reply, name in (("Keep this plan", "30"), ("Change the plan", "club")):
        ran(widget(show(host, "deep.figure."), "radio", "plan").set_value("club"))
        assert ("still presenting" in words(host), plan_of(host).name) == (True, "30")
        assert (plan_of(press(host, reply)).name, widget(host, "radio", "plan").value) == (name, name)
        assert "still presenting" not in words(host)


def test_a_loaded_plan_replaces_own_questions_only_when_the_teacher_agrees():
    host = press(visit("workshop", tab="lead"), "Open a room")
    room.store().direct(key_of(host), lambda now: now.planned(Plan(questions=(POLL,))))
    ran(host).file_uploader[0].set_value(("plan.json", Plan("30").dump().encode(), "application/json"))
    assert ("replace your own questions" in words(ran(host)), plan_of(host).questions) == (True, (POLL,))
    assert plan_of(press(host, "Change the plan")) == Plan("30")


def test_an_edited_question_keeps_its_place_and_an_answered_one_its_words():
    host, other = press(visit("workshop", tab="lead"), "Open a room"), plans.own_question("Other?", ["a", "b"])
    room.store().direct(key_of(host), lambda now: now.planned(Plan(questions=(POLL, other))))

    def reworded(ask):
        ran(ran(host).button(key=f"edit_{plan_of(host).questions[0].name}").click())
        widget(host, "text_input", "own_ask").set_value(ask)
        return [each.ask for each in plan_of(press(host, "Save the changes")).questions]

    assert reworded("Better?") == ["Better?", "Other?"]
    code = room.store().join(room.store().read(key_of(host)).code, "ann")
    room.store().answer(code, "ann", {plan_of(host).questions[0].name: 1})
    assert (reworded("Best?"), "cannot change or remove it" in words(host)) == (["Better?", "Other?"], True)


def test_a_phone_says_why_it_has_no_quiz_and_which_mark_the_room_keeps(host):
    learner = visit("quiz")
    for question in questions.select("before"):
        widget(learner, "radio", question.name).set_value(1)
    press(ran(learner), "Show my results")
    code = room.store().read(key_of(show(host, "before.quiz.before"))).code
    said = "already taken this quiz. The room keeps your score from that time: 3/10"
    assert said in words(press(visit("workshop", learner, room=code), "Join"))
    press(visit("quiz", learner), Text("en", "quiz")("erase.confirm"))
    assert said in words(visit("workshop", learner))


def test_a_projectors_figure_does_not_queue_behind_the_participants(host, monkeypatch):
    monkeypatch.setattr(cached, "RESULTS", SharedResults(16))
    queue = threading.Event()
    participants = [cached.WORKER.submit(queue.wait, 30) for _ in range(5)]
    assert "Sensitivity" in words(show(host, "deep.figure."))
    assert not any(job.done() for job in participants)
    queue.set()


def test_the_handout_numbers_its_questions_as_the_key_does_and_says_what_to_do_with_a_paragraph():
    papers = (workshop.questions_paper(Text("en", "workshop"), runsheets.sheet(30), "", key) for key in (False, True))
    handout, key = (re.findall(r"<section><p><b>(\d+)\. (.*?)</b>", paper) for paper in papers)
    assert ([int(number) for number, _ in handout], handout) == (list(range(1, len(handout) + 1)), key)
    assert sum(ask.startswith("Is this invented methods paragraph") for _, ask in handout) == len(
        questions.select("judge")
    )


def test_a_projected_guess_comes_with_its_lessons_scene(host):
    slide = words(show(host, "cut.ask.predict_splits"))
    assert "Gini impurity measures how mixed" in slide.partition(Text("en", "questions")("predict_splits.ask"))[0]
