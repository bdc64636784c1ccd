import numpy as np
import pandas as pd
import pytest

from lib.audit import examples, fitting
from lib.ui import cached, uploads
from tests.audit.wards import as_bytes, as_workbook, lines_of, ward
from tests.reading.test_reading import HEAD, ROWS
from tests.support import press, ran, url, visit, widget, words

pytestmark = pytest.mark.usefixtures("quick_models")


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


def test_no_choice_is_carried_to_the_next_file():
    visits = pd.concat([ward().assign(patient=range(120), sbp=visit) for visit in (1, 2)])
    app = set_to(upload(visit("own_data"), as_bytes(visits)), "selectbox", "outcome", "died")
    app = set_to(app, "selectbox", "patient", "")
    assert "The file has 240 patients" in words(app)
    assert "both a time column and a horizon" in words(set_to(app, "selectbox", "time", "age"))
    app = upload(app, as_bytes(visits))
    assert app.session_state["visit"].typed == {}
    assert "The file has 120 patients" in words(set_to(app, "selectbox", "outcome", "died"))


def test_a_choice_stays_with_its_own_sheet():
    app = upload(visit("own_data"), as_workbook(one=[HEAD, *ROWS], two=[HEAD, *ROWS]))
    app = set_to(set_to(app, "selectbox", "file_sheet", "one"), "text_input", "file_skip_line", "2, 3")
    assert "22 rows" in words(app)
    assert "24 rows" in words(set_to(app, "selectbox", "file_sheet", "two"))
    assert "22 rows" in words(set_to(app, "selectbox", "file_sheet", "one"))


def test_a_code_for_one_column_and_a_blank_that_means_no():
    table = ward()
    table.loc[:8, "sbp"] = 0
    app = upload(visit("own_data"), as_bytes(table.assign(died=table["died"].map({1: "1", 0: ""}))))
    assert "Say whether an empty cell" in words(set_to(app, "selectbox", "outcome", "died"))
    app = ran(app.checkbox[0].check())
    assert f"known for 120, and {table['died'].sum()} of them" in words(app)
    app = set_to(app, "multiselect", "file_coded", ["sbp"])
    assert "sbp: 9 (7.5%)" in words(ran(app.text_input[-1].set_value("0")))


def test_marking_the_columns_settles_the_verdict():
    table = ward(700)
    table["marker"] = (np.random.default_rng(1).normal(size=700) + 2 * table["died"]).round(2)
    app = set_to(upload(visit("own_data"), as_bytes(table)), "selectbox", "outcome", "died")
    order = [each.label.split()[1] for each in app.radio]
    assert (order[:2], len(order)) == (["marker", "age"], 5)
    assert "only if this column is known at the moment of prediction: marker." in words(press(app, "Run the audit"))
    app = ran(ran(app.radio[0].set_value("later")).checkbox[0].check())
    assert [each.label.split()[1] for each in app.radio] == order
    shown = words(press(app, "Run the audit"))
    assert ("This table can support" in shown, "only if" in shown, "--drop=marker" in shown) == (True, False, True)


def test_a_sheet_can_be_chosen():
    app = upload(visit("own_data"), as_workbook(notes=[["Read me"]], data=[HEAD, *ROWS]))
    assert "Choose one of the workbook's sheets" in words(app)
    assert "24 rows" in words(ran(widget(app, "selectbox", "audit_file_sheet").set_value("data")))


def test_a_second_audit_waits_its_turn_and_then_says_so(chosen, monkeypatch):
    monkeypatch.setattr(uploads, "PATIENCE_SECONDS", 0)
    with uploads.TURN:
        assert "busy with other" in words(press(chosen, "Run the audit"))
    assert "Random numbers" in words(press(chosen, "Run the audit"))


def test_uploads_can_be_switched_off(monkeypatch):
    monkeypatch.setenv("TREE_ROUNDS_UPLOADS", "OFF")
    app = visit("own_data")
    assert (len(app.file_uploader), "Uploads are switched off" in words(app)) == (0, True)


def set_to(app, kind, name, value):
    return ran(widget(app, kind, f"audit_{name}").set_value(value))


def test_a_correction_holds_for_one_file_only():
    app = upload(visit("own_data"), b"count;ill\n1.234;0\n987;1\n")
    assert "Choose the decimal mark. You can do that under “Correct how the file was read”." in words(app)
    app = set_to(set_to(app, "selectbox", "file_decimal", "comma"), "selectbox", "file_encoding", "cp950")
    assert "987, 1234" in words(app)
    app = upload(app, "créatinine,ill\n1.234,0\n0.9,1\n".encode())
    assert "créatinine Numbers 0.9, 1.234" in words(app)


def test_a_refused_layout_shows_its_lines_and_can_be_corrected():
    head, *rows = lines_of(ward(30))
    app = upload(visit("own_data"), as_bytes([[1, 2, 3, 4, 5], head, *rows]))
    assert "2 Not read age sbp" in words(app)
    assert "two is not a line number" in words(set_to(app, "text_input", "file_header", "two"))
    assert "30 rows and 5 columns" in words(set_to(app, "text_input", "file_header", "2"))


def test_findings_come_before_the_models_and_a_threshold_needs_no_refit(monkeypatch):
    fits, fit = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda *arguments: fits.append(1) or fit(*arguments))
    app = upload(visit("own_data"), as_bytes(ward().assign(OS_months=range(120, 0, -1), news=lambda t: t["age"] // 9)))
    app = set_to(set_to(app, "selectbox", "outcome", "died"), "selectbox", "baseline", "news")
    assert ("The file has 120 patients" in words(app), "too few patients" in words(app), fits) == (True, True, [])
    app = set_to(press(app, "Run the audit"), "number_input", "threshold", 7.5)
    shown = words(app)
    assert shown.index("Verdict") < shown.index("too few patients") < shown.index("--baseline=news --threshold=0.075")
    assert ("at a threshold of 7.5%" in shown, shown.count("too few patients"), fits) == (True, 1, [1])
