import json
import shutil
import subprocess

from hypothesis import given
from hypothesis import strategies as st

from lib.course import papers, questions
from lib.course.progress import Progress
from lib.course.record import Entry, Record
from tests.support import ROOT, need

# As written by format version 1. Every later release must read it whole.
VERSION_1 = (
    '{"version": 1, "learner": "abc", "room": "CDF347", "host": "k-1", "chosen": {"cause": 3}, "answers": {"cause": 1}}'
)
# The same for version 2.
VERSION_2 = """{"version": 2, "entries": {"learner": ["abc", 0], "room": ["CDF347", 5], "host": ["k-1", 6],
    "led-k-0": [1, 2], "led-k-1": [1, 6], "sitting": ["s1a", 4], "s0": [null, 4], "s1a-room-CDF347": [1, 5],
    "s1a-answer-cause": [1, 7], "s1a-chosen-cause": [3, 8], "p0123abcd-typed-title": ["Sepsis", 9],
    "p0123abcd-item-moment": [3, 9]}}"""
WHOLE = Progress("abc", "CDF347", "k-1", {"cause": 3}, {"cause": 1})


def opened(*stored):
    progress = Progress()
    for each in stored:
        progress.merge(each)
    return progress


def sat(form, option=1):
    progress = Progress(chosen={each.name: option for each in questions.select(form)})
    progress.hand_in(form)
    return progress


def test_a_version_1_record_opens_whole_and_again_once_it_is_rewritten():
    rewritten = opened(VERSION_1).dump()
    assert opened(VERSION_1) == opened(rewritten) == WHOLE
    assert (json.loads(rewritten)["version"], opened(rewritten).rooms_led()) == (2, ["k-1"])


def test_a_version_2_record_opens_whole():
    progress = opened(VERSION_2)
    [paper] = papers.kept(progress.record)
    assert (progress, progress.rooms_led()) == (WHOLE, ["k-0", "k-1"])
    assert (paper.typed("title"), paper.answers["moment"]) == ("Sepsis", "unclear")
    assert json.loads(progress.dump()) == json.loads(VERSION_2)


def test_the_first_answer_counts_even_when_the_browser_brings_it_late():
    progress = Progress(chosen={"cause": 2, "censoring": 3}, answers={"cause": 2, "censoring": 3})
    progress.merge(VERSION_1)
    assert (progress.answers, progress.chosen) == ({"cause": 1, "censoring": 3}, {"cause": 2, "censoring": 3})


def test_a_stale_tab_brings_back_neither_a_room_nor_erased_answers():
    first, stale = opened(VERSION_1), opened(VERSION_1).dump()
    first.host = "k-2"
    first.start_again()
    first.merge(stale)
    assert (first.host, first.rooms_led(), first.answers, first.room) == ("k-2", ["k-1", "k-2"], {}, "CDF347")
    assert "cause" not in first.dump()


def test_a_change_outlasts_a_value_from_a_browser_whose_clock_is_ahead():
    ahead = {"room": Entry("AAA", 10**14)}
    record = Record()
    record.merge(ahead)
    record.put("room", "BBB")
    record.merge(ahead)
    assert record.get("room") == "BBB"


def test_a_tab_that_learns_late_of_a_rooms_end_does_not_leave_the_next_room():
    first, stale = opened(VERSION_1), opened(VERSION_1)
    first.join("BBB")
    joined = first.dump()
    stale.lose_room()
    assert (opened(VERSION_1, stale.dump()).room, opened(joined, stale.dump()).room) == ("", "BBB")


def test_a_new_room_starts_a_new_sitting_and_the_old_one_is_kept():
    progress = sat("before")
    progress.answers["cause"] = 1
    brought = dict(progress.answers)
    progress.join("AAA")
    assert progress.answers == brought
    progress.room = ""
    progress.join("BBB")
    assert (progress.answers, progress.chosen, str(progress.checks_done("importance"))) == ({}, {}, "1/2")
    progress.join("AAA")
    assert progress.answers == brought


def test_someone_who_has_finished_the_course_alone_can_still_sit_a_rooms_quiz():
    progress = sat("after")
    progress.join("AAA")
    assert progress.answers == {}


def test_a_form_handed_in_by_the_browser_counts_only_when_it_is_whole():
    entries = {f"s0-chosen-{each.name}": [1, 1] for each in questions.select("before")} | {"s0-handed-before": [1, 2]}
    part = dict(list(entries.items())[1:])
    assert [len(opened(json.dumps({"version": 2, "entries": each})).answers) for each in (entries, part)] == [10, 0]


def test_a_links_answers_open_as_a_paper_and_never_overwrite_the_readers_own():
    record = opened(VERSION_2).record
    assert papers.linked(record, {"paper": "p0123abcd", "moment": "yes"}).answers["moment"] == "unclear"
    first, again = (papers.linked(record, {"moment": "YES", "events": "no", "cohort": "7"}) for _ in range(2))
    assert (first.id, len(papers.kept(record))) == (again.id, 2)
    assert {item: answer for item, answer in first.answers.items() if answer} == {"moment": "yes", "events": "no"}
    record.erase(first.id)
    assert papers.linked(record, {"moment": "yes", "events": "no"}).answers["events"] == "no"
    record.erase("p0123abcd")
    assert papers.linked(record, {"paper": "p0123abcd", "moment": "yes"}) is None


NAMES = st.sampled_from(["host", "sitting", "s0", "s0-answer-cause", "s0-chosen-cause", "s0-handed-before", "learner"])
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 5) | st.text(max_size=5) | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["cause", "x"]), inner),
)
damaged = st.fixed_dictionaries(
    {"version": st.just(1)} | dict.fromkeys(("learner", "room", "host", "chosen", "answers"), junk)
) | st.fixed_dictionaries(
    {"version": st.just(2), "entries": junk | st.dictionaries(NAMES, junk | st.tuples(junk, st.integers(-1, 5)))}
)


@given(st.text() | damaged.map(json.dumps))
def test_a_damaged_record_leaves_only_valid_progress(stored):
    progress = opened(stored)
    assert all(questions.is_option(*pair) for pair in [*progress.answers.items(), *progress.chosen.items()])
    assert progress.learner.isascii()
    assert progress.learner
    assert opened(progress.dump()) == progress


@st.composite
def tabs(draw):
    """What three tabs wrote, each at a different time."""
    writes = draw(st.lists(st.tuples(st.integers(0, 2), NAMES, st.integers(1, 3)), max_size=12))
    written = [{}, {}, {}]
    for time, (tab, name, value) in enumerate(writes):
        written[tab][name] = Entry(None if name == "s0" else value, time)
    return written


def merged(written):
    record = Record()
    for entries in written:
        record.merge(entries)
    return record.entries


@given(tabs())
def test_tabs_agree_in_whatever_order_they_merge(written):
    assert merged(written) == merged(written[::-1]) == merged(written * 2)


def test_the_browser_merges_as_the_server_does():
    cases = []
    given(tabs())(lambda written: cases.append(written))()
    script = (ROOT / "lib" / "ui" / "record" / "scripts" / "record.js").read_text(encoding="utf-8")
    script += f"""globalThis.addEventListener = () => {{}};
        for (const written of {json.dumps(cases)}) {{
            const record = openRecord();
            written.forEach(record.take);
            console.log(record.dump());
        }}"""
    node = need(shutil.which("node"), "Node.js is not on the PATH")
    lines = subprocess.run([node, "--input-type=module"], input=script, capture_output=True, text=True).stdout
    assert [json.loads(line) for line in lines.splitlines()] == [
        json.loads(Record(merged(each)).dump()) for each in cases
    ]
