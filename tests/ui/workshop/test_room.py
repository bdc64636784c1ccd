import os
from pathlib import Path

import pytest

from lib.ui.workshop import room
from tests.support import markup, press, ran, url, visit, widget, words


@pytest.fixture
def host():
    return press(visit("workshop", tab="lead", show="cause"), "Open a room")


def key_of(host):
    return host.session_state["visit"].progress.host


def join(host):
    return press(visit("workshop", room=room.store().read(key_of(host)).code), "Join")


def answer(app, option, name="cause"):
    return ran(widget(visit("importance", app), "radio", name).set_value(option))


def test_a_tally_is_hidden_until_revealed(host):
    answer(answer(join(host), 3), 1)
    answer(join(host), 2)
    page = words(ran(host))
    assert "Joined: 2" in page
    assert "Answered: 2" in page
    assert "1/2" not in page
    assert "✓" not in page
    assert "✓ This model relies on it to predict 1/2" in words(press(host, "Reveal to the room"))


def test_everyone_gets_a_different_split(host):
    scores = sorted(words(join(host)).partition("is right for **")[2][:3] for _ in range(3))
    page = words(press(visit("workshop", host, tab="lead", show="splits"), "Reveal to the room"))
    assert f"from {scores[0]} to {scores[-1]}" in page


def test_neither_identity_is_in_any_url(host):
    learner = answer(join(host), 1)
    second_device = visit("workshop", tab="lead", host=key_of(host))
    assert "Joined: 1" in words(second_device)
    leading = {"tab": "lead", "leading": room.store().read(key_of(host)).code}
    assert (url(learner), url(second_device), url(visit("tree", host))) == ({}, leading, {})
    assert key_of(host) not in markup(host)


def test_a_wrong_code_or_key_is_explained():
    assert "No room has that code" in words(press(visit("workshop", room="NOPE"), "Join"))
    assert "matches no room" in words(visit("workshop", tab="lead", host="guess"))
    assert "matches no room" in words(visit("workshop", tab="lead", host="cut off!"))


def test_lessons_go_on_when_the_room_closes(host):
    learner = join(host)
    press(host, "Close it for good: nobody can join or answer")
    page = words(answer(learner, 3))
    assert "closed or expired" in page
    assert "**Right.**" in page


def test_an_answer_given_while_the_store_is_down_arrives_with_the_next(host):
    learner, path = join(host), Path(os.environ["TREE_ROUNDS_ROOMS"])
    saved = path.read_bytes()
    path.write_bytes(b"broken" * 100)
    assert "cannot be reached" in words(answer(learner, 3))
    path.write_bytes(saved)
    answer(learner, 2, "zero_importance")
    assert room.store().read(key_of(host)).participants[0].answers == {"cause": 3, "zero_importance": 2}


def test_a_replaced_question_is_offered_only_where_it_was_answered(host):
    def offered():
        return "\n".join(widget(ran(host), "selectbox", "show").options)

    old, live = "Which forest will find more cases", room.store().read(key_of(host))
    assert old not in offered()
    room.store().answer(room.store().join(live.code, "early"), "early", {"predict_validation": 3})
    assert old in offered()
    app = press(visit("workshop", host, tab="lead", show="predict_validation"), "Reveal to the room")
    assert "✓ One with 8 common findings 1/1" in words(app)
