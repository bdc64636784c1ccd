import pytest

from lib.audit import examples
from lib.ui import cached, uploads
from tests.audit.test_reading import HEAD, ROWS
from tests.audit.wards import as_workbook
from tests.support import press, ran, url, visit, widget, words


def upload(app, data):
    return ran(app.file_uploader[0].set_value(("ward.csv", data, "text/csv")))


@pytest.fixture
def chosen(tables):
    app = upload(visit("own_data"), examples.file(tables, "clean").replace(b"age", b"secret_age"))
    assert "297 rows and 14 columns" in words(app)
    return ran(widget(app, "selectbox", "audit_outcome").set_value("disease"))


def test_a_file_stays_in_its_session_until_cleared(chosen, monkeypatch):
    with monkeypatch.context() as patch:
        for shared in ("quick", "slow", "drawing"):
            patch.setattr(cached, shared, lambda *arguments: pytest.fail("an upload reached a shared cache"))
        app = press(chosen, "Run the audit")
    app = visit("own_data", visit("tree", app), lang="zh-CN")
    assert ("secret_age" in words(app), url(app)) == (True, {"lang": "zh-CN"})
    assert "secret_age" not in words(visit("own_data"))
    app = press(visit("own_data", app, lang="en"), "Clear my file and its results")
    assert "secret_age" not in words(app)
    assert app.session_state["visit"].typed == {}


def test_choices_outlast_a_refused_file(chosen, tables):
    app = upload(chosen, b"%PDF-1.7")
    assert "not a readable CSV" in words(app)
    assert widget(upload(app, examples.file(tables, "clean")), "selectbox", "audit_outcome").value == "disease"


def test_a_sheet_can_be_chosen():
    app = upload(visit("own_data"), as_workbook(notes=[["Read me"]], data=[HEAD, *ROWS]))
    assert "24 rows" in words(ran(widget(app, "selectbox", "audit_sheet").set_value("data")))


def test_a_second_audit_waits_its_turn_and_then_says_so(chosen, monkeypatch):
    monkeypatch.setattr(uploads, "PATIENCE_SECONDS", 0)
    with uploads.TURN:
        assert "busy with other" in words(press(chosen, "Run the audit"))
    assert "Planted noise" in words(press(chosen, "Run the audit"))


def test_uploads_can_be_switched_off(monkeypatch):
    monkeypatch.setenv("TREE_ROUNDS_UPLOADS", "OFF")
    app = visit("own_data")
    assert (len(app.file_uploader), "Uploads are switched off" in words(app)) == (0, True)
