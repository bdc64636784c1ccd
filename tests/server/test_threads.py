"""One fault must not end the work that everyone depends on."""

from lib.rooms.store import Store
from lib.server import internals, sessions
from lib.ui.workshop import live
from tests.support import visit, words


def fail(*arguments):
    raise KeyError("a fault")


def test_a_failed_drawing_or_reading_leaves_every_other_screen_moving(tmp_path, monkeypatch, caplog):
    store, sent = Store(tmp_path / "rooms.sqlite3"), []
    source = live.Feed(store, Store.read, store.open("teacher"))
    screens = {
        "unreadable": live._Screen(source._replace(read=fail), fail, "", None, live.Drawn("")),
        "broken": live._Screen(source, fail, "", None, live.Drawn("")),
        "sound": live._Screen(source, lambda room: live.Drawn(room.code), "", None, live.Drawn("")),
    }
    monkeypatch.setattr(live, "_screens", screens)
    monkeypatch.setattr(internals, "is_connected", lambda session: True)
    monkeypatch.setattr(internals, "push_html", lambda session, *rest: sent.append(session))
    live._look({})
    assert (sent, "drawing a screen" in caplog.text, "reading a room" in caplog.text) == (["sound"], True, True)


def test_a_session_that_cannot_be_emptied_does_not_keep_the_others(monkeypatch):
    closed = []
    gone = {"broken": sessions._Session(fail, -100), "sound": sessions._Session(lambda: closed.append("sound"), -100)}
    monkeypatch.setattr(sessions, "_sessions", gone)
    assert (sessions._close_expired(1), closed, gone) == (True, ["sound"], {})


def test_a_page_opens_though_its_old_controls_cannot_be_forgotten(monkeypatch):
    monkeypatch.setattr(internals, "forget_gone_controls", fail)
    assert "Read, use and doubt" in words(visit("home"))
