"""A part of a page that is sent again looks as if it had been built again."""

import pytest
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.testing.v1 import AppTest

from lib.server import replay
from tests import support


@pytest.fixture(autouse=True)
def _nothing_recorded(monkeypatch):
    monkeypatch.setattr(replay, "_RECORDINGS", replay._Recordings())


def visit(page):
    """As a new visitor."""
    app = AppTest.from_string("import streamlit as st\nst.session_state.page()")
    app.session_state.page = page
    return app.run()


def words(block):
    return [each.value for each in block.markdown]


def test_it_is_built_once_for_each_wording_and_place_and_what_follows_keeps_its_place():
    built = []

    def part(name):
        built.append(name)
        st.markdown(name)
        st.expander("More").markdown(f"more of {name}")

    def page(*names):
        for name in names:
            replay.fixed(part, name)
        st.markdown("end")

    for names in ("ab", "ab", "ac", "b"):
        app = visit(lambda names=names: page(*names))
        assert words(app) == [*(each for name in names for each in (name, f"more of {name}")), "end"]
    assert built == ["a", "b", "c", "b"]


def test_a_part_within_a_part_is_sent_with_it():
    def outer():
        replay.fixed(st.markdown, "inner")
        st.markdown("outer")

    visit(lambda: replay.fixed(st.markdown, "inner"))
    assert [words(visit(lambda: replay.fixed(outer))) for _ in range(2)] == [["inner", "outer"]] * 2


def test_a_part_that_was_cut_short_is_built_again():
    stops = [False, True]

    def part():
        st.markdown("first")
        if stops.pop():
            st.stop()
        st.markdown("second")

    assert [words(visit(lambda: replay.fixed(part))) for _ in range(3)] == [["first"], *[["first", "second"]] * 2]


def test_a_control_is_refused():
    for _ in range(2):
        assert "makes a control" in visit(lambda: replay.fixed(st.button, "Press")).exception[0].message


def test_a_frame_that_is_sent_again_holds_each_visitors_own_content():
    def page(name):
        frame = replay.container(key="frame")
        st.markdown("after")
        frame.markdown(name)

    for name in ("mine", "yours"):
        app = visit(lambda name=name: page(name))
        assert (words(app.main.children[0]), words(app)) == ([name], [name, "after"])


def test_two_frames_with_one_key_are_refused_every_time():
    for _ in range(2):
        assert "same `key=" in visit(lambda: [replay.container(key="twice") for _ in range(2)]).exception[0].message


def test_a_browser_that_has_a_large_part_is_sent_only_its_hash():
    sent = []

    def page(cached):
        context = get_script_run_ctx()
        context.cached_message_hashes, context._enqueue = cached, sent.append
        replay.fixed(st.markdown, "large " * 5000)

    visit(lambda: page(set()))
    visit(lambda: page({sent[0].hash}))
    visit(lambda: page(set()))
    assert [each.WhichOneof("type") for each in sent] == ["delta", "ref_hash", "delta"]
    assert (sent[1].ref_hash, sent[1].metadata.delta_path) == (sent[0].hash, sent[0].metadata.delta_path)


def test_what_is_kept_stays_within_its_bound(monkeypatch):
    monkeypatch.setattr(replay, "_MOST_BYTES", 50_000)
    paragraphs = [f"{number} {'x' * 10_000}" for number in range(20)]
    assert words(visit(lambda: [replay.fixed(st.markdown, each) for each in paragraphs])) == paragraphs
    kept = [message.ByteSize() for each in replay._RECORDINGS.by_key.values() for message in each.messages]
    assert 0 < sum(kept) <= 50_000


def test_the_way_back_takes_any_parameter_and_keeps_it_out_of_what_is_shared():
    app = support.visit("home", support.visit("tree", note="private words", label="mine"))
    [link] = [each.proto for each in app.get("page_link") if each.proto.label.startswith("Continue")]
    assert "note=private+words" in link.query_string
    assert "private words" not in repr(replay._RECORDINGS.by_key)
