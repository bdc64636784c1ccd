import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lib.charts import room_papers, workshop
from lib.course import plans, questions, runsheets
from lib.course.plans import OwnQuestion, Plan, PlanError
from lib.rooms.database import RoomError
from lib.rooms.results import Participant, Room
from lib.rooms.showing import Showing
from lib.rooms.store import Store
from lib.text import Text

POLL = plans.own_question("=1+1", ["Yes", "No"], after="deep")
TEXT = Text("en", "workshop")


@pytest.fixture
def room(tmp_path):
    store = Store(tmp_path / "rooms.sqlite3")
    host = store.open("teacher")
    return store, host, store.read(host).code


def marked(form, right):
    """A form with its first `right` answers right."""
    return {
        each.name: each.right if at < right else each.right % 3 + 1 for at, each in enumerate(questions.select(form))
    }


def room_of(*answers):
    return Room("CDF347", 1, False, tuple(Participant(*each) for each in enumerate(answers)), frozenset())


@pytest.mark.parametrize("name", plans.NAMES)
def test_next_goes_from_the_join_code_to_the_end_and_asks_before_it_reveals(name):
    showing, seen = Showing(Plan(name)).moved(0), []
    for _ in showing.slides:
        seen.append(showing.slide)
        showing = showing.moved(1)
    assert (seen, len({slide.key for slide in seen})) == (showing.slides, len(seen))
    assert (seen[0].kind, seen[-1].kind, showing.moved(1)) == ("join", "end", showing)
    for asked in (slide for slide in seen if slide.kind == "ask"):
        assert [slide.kind for slide in seen if slide.item == asked.item] == ["ask", "tally", "reveal"]
        assert questions.QUESTIONS[asked.item] in questions.select("prediction", "check", "judge")
        if questions.QUESTIONS[asked.item].kind == "prediction":
            assert [slide.kind for slide in seen if slide.step == asked.step][:4] == [
                "ask",
                "tally",
                "figure",
                "reveal",
            ]
    if name != "story":
        assert [(part.name, part.end) for part in showing.parts[:-1]] == [
            (step.name, step.end) for step in runsheets.sheet(name)
        ]


def test_changing_the_plan_does_not_move_the_room_unless_its_slide_has_gone():
    showing = Showing(Plan("60")).jumped("panel").moved(1)
    assert showing.planned(Plan("60", ("cut",), (POLL,))).slide == showing.slide
    assert showing.planned(Plan("60", ("panel",))).slide.key == "noise.ask.predict_importance"
    assert showing.planned(Plan("club")).slide.kind == "join"
    assert showing.skipped().slide.key == "noise.ask.predict_importance"
    assert [part.name for part in Showing(Plan("30", ("deep",), (POLL,))).parts][1:4] == [
        "flowchart",
        POLL.name,
        "panel",
    ]
    assert [part.name for part in Showing(Plan("club", (), (POLL,))).parts][-2:] == [POLL.name, "end"]


def test_an_explanation_is_held_only_while_its_reveal_is_still_to_come(room):
    store, host, code = room

    def held():
        return [
            name
            for name in ("predict_tree", "cause", "before_gini", "odd_root")
            if store.showing(code).holds_back(name)
        ]

    assert held() == []
    store.direct(host, lambda showing: showing.jumped("flowchart").moved(2))
    assert held() == ["predict_tree", "cause", "before_gini"]
    store.direct(host, lambda showing: showing.moved(1))
    assert held() == ["cause", "before_gini"]
    # A rehearsal leaves nothing revealed.
    store.direct(host, lambda showing: showing.jumped("gather"))
    assert held() == ["predict_tree", "cause", "before_gini"]
    store.direct(host, lambda showing: showing.jumped("leak"))
    assert held() == ["before_gini"]


def test_the_clock_starts_on_leaving_the_join_code_and_outlasts_a_return_to_it(room):
    store, host, code = room
    for now, move in enumerate(["gather", "before", "gather", "deep"], start=1):
        replace(store, clock=lambda now=now: 1000 * now).direct(host, lambda showing, move=move: showing.jumped(move))
    assert store.showing(code).started == 2000 - 60 * runsheets.sheet(60)[0].end


def test_only_the_key_presents_and_phones_are_told_when_the_room_closes(room):
    store, host, code = room
    with pytest.raises(RoomError, match="not_host"):
        store.direct(code, lambda showing: showing.moved(1))
    store.close(host)
    with pytest.raises(RoomError, match="ended"):
        store.showing(code)


def test_a_teachers_question_is_tallied_exported_as_text_and_kept_once_answered(room):
    store, host, code = room
    store.direct(host, lambda showing: showing.planned(Plan(questions=(POLL,))))
    for learner, option in {"ann": 2, "bob": 3}.items():
        store.answer(store.join(code, learner), learner, {POLL.name: option, "own_00000000": 1})
    result = store.read(host)
    assert [str(share) for share in result.tally(POLL.name).values()] == ["0/1", "1/1"]
    rows = list(csv.DictReader(result.to_csv(lambda seed: (0.5, "cp")).splitlines()))
    assert [(row["kind"], row["option"], row["correct"], row["wording"]) for row in rows] == [
        ("own", "2", "", "“=1+1”"),
        ("", "", "", ""),
    ]
    with pytest.raises(RoomError, match="answered"):
        store.direct(host, lambda showing: showing.planned(Plan()))
    assert store.read(host).showing.plan.questions == (POLL,)


def test_before_and_after_counts_only_those_who_took_both_with_a_paired_interval():
    before, after = [3, 5, 4, 7], [6, 6, 9, 7]
    both = [marked("before", first) | marked("after", second) for first, second in zip(before, after, strict=True)]
    result = room_of(*both, marked("before", 0), marked("after", 10), {})
    gain, expected = result.gain(), stats.ttest_rel(after, before).confidence_interval()
    assert (gain.value, gain.low, gain.high) == pytest.approx((2.25, *expected))
    table = workshop.before_and_after(TEXT, result)
    assert (table.count("/4<"), "/5<" in table) == (20, False)
    report = room_papers.report(TEXT, result)
    for words in (
        "Joined: 7. Answered at least one question: 6.",
        "from 4.8 to 7.0",
        "+2.2 (95% interval -1.3 to +5.8)",
    ):
        assert words in report
    assert (room_of(both[0]).gain(), room_of(both[0], both[0]).gain(), room_of().gain()) == (None, None, None)


def test_the_report_names_the_commonest_wrong_ideas_and_their_lessons():
    result = room_of(
        *[{"cause": 2, "censoring": questions.QUESTIONS["censoring"].right}] * 3, {"cause": 3, "small_leaf": 1}
    )
    assert [(question.name, option, str(share)) for question, option, share in result.wrong_ideas()] == [
        ("cause", 2, "3/4"),
        ("small_leaf", 1, "1/1"),
    ]
    assert "<td>3/4</td><td>What matters most?</td>" in room_papers.report(TEXT, result)


words = st.text(st.characters(exclude_categories=("Cc", "Cs", "Z")), min_size=1, max_size=8)
own = st.builds(
    OwnQuestion,
    words,
    st.lists(words, min_size=2, max_size=5, unique=True).map(tuple),
    st.integers(0, 2),
    st.just("deep"),
)
a_plan = st.builds(
    Plan,
    st.sampled_from(plans.NAMES),
    st.just(("cut",)),
    st.lists(own, max_size=3, unique_by=lambda each: each.name).map(tuple),
)


@given(a_plan, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_saved_plan_loads_the_same_even_after_an_editor_has_saved_it(plan, encoding):
    assert plans.read(plan.dump().replace("\n", "\r\n").encode(encoding)) == plan


def file_with(**changes):
    return json.dumps(json.loads(Plan(questions=(POLL,)).dump()) | changes).encode()


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"age,died\n1,0", "not_a_plan"),
        (b"\xff\xfe\xfd", "not_a_plan"),
        (b"[" * 40_000, "not_a_plan"),
        (file_with()[:-9], "not_a_plan"),
        (file_with(name="45"), "not_a_plan"),
        (file_with(skipped=[[]]), "not_a_plan"),
        (file_with(questions=[vars(POLL) | {"options": [1, 2]}]), "not_a_plan"),
        (file_with(version=3), "newer_plan"),
        (b" " * 50_001, "large_plan"),
        (file_with(questions=[vars(replace(POLL, ask=str(number))) for number in range(9)]), "many_questions"),
        (file_with(questions=[vars(replace(POLL, ask="x" * 161))]), "ask"),
        (file_with(questions=[vars(replace(POLL, ask=" "))]), "ask"),
        (file_with(questions=[vars(replace(POLL, options=("Yes", " Yes ")))]), "options"),
        (file_with(questions=[vars(replace(POLL, options=("Yes", "x" * 61)))]), "long_option"),
        (file_with(questions=[vars(replace(POLL, right=3))]), "right"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_plan_is_refused_by_its_cause(file, cause):
    with pytest.raises(PlanError, match=f"^{cause}$"):
        plans.read(file)
    assert f"fault.{cause}" in TEXT


def test_a_question_that_is_edited_while_on_screen_stays_there():
    mended = replace(POLL, ask="Mended?")
    showing = Showing(Plan(questions=(POLL,))).jumped(POLL.name).moved(1).with_question(POLL.name, mended)
    assert (showing.slide.item, showing.slide.kind, showing.plan.questions) == (mended.name, "tally", (mended,))
