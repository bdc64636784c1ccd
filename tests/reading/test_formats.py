"""Workbooks, SPSS and Stata files: what each holds besides its cells, and the limits on each."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from lib.reading import kinds, limits, sources
from lib.reading.formats import statistical, xlsx
from lib.reading.limits import Refusal
from tests.audit.wards import as_workbook, inspected, lines_of, opened, said, values, ward

WARD = ward(40)
HEAD, *ROWS = lines_of(WARD)
CLEAN = values(WARD)


def as_old_workbook(rows, merged=()):
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("old").visibility = 1
    sheet = book.add_sheet("data", cell_overwrite_ok=True)
    for line, row in enumerate(rows):
        for column, cell in enumerate(row):
            style = (
                xlwt.easyxf(num_format_str="yyyy-mm-dd")
                if isinstance(cell, datetime.date)
                else xlwt.Style.default_style
            )
            sheet.write(line, column, cell, style)
    for top, bottom in merged:
        sheet.merge(top, bottom, 0, 0)
    book.save(file)
    return file.getvalue()


def packaged(table, write, folder, **options):
    write(table, str(folder / "file"), **options)
    return (folder / "file").read_bytes()


def test_an_old_workbook_with_dates_merges_and_a_hidden_sheet():
    rows = [
        [number // 2 if number % 2 == 0 else None, *row, datetime.date(2023, 1, 14)] for number, row in enumerate(ROWS)
    ]
    data = as_old_workbook([["patient", *HEAD, "seen"], *rows], [(top, top + 1) for top in range(1, 41, 2)])
    assert values(data) == {"patient": [number // 2 for number in range(40)], **CLEAN, "seen": [44940] * 40}
    assert "Hidden sheets were not read: old." in said(data)


def test_a_hidden_sheet_is_read_only_if_asked_for():
    data = as_workbook(hidden=["old"], old=[HEAD, *ROWS[:9]], data=[HEAD, *ROWS])
    assert (sources.sheets(data), len(opened(data)), len(opened(data, sheet="old"))) == (["data"], 40, 9)


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_labels_and_declared_missing_values(write, tmp_path, monkeypatch):
    monkeypatch.setattr(statistical, "_CELLS_AT_ONCE", 60)
    table = WARD.assign(died=WARD["died"] + 1, pain=np.arange(40) % 11).astype({"sodium": object})
    spss = write is pyreadstat.write_sav
    table.loc[:2, "sodium"] = 999 if spss else "a"
    declared = {"missing_ranges": {"sodium": [999]}} if spss else {"missing_user_values": {"sodium": ["a"]}}
    labels = {"died": {1: "Alive", 2: "Dead"}, "pain": {0: "No pain", 10: "Worst"}}
    data = packaged(table, write, tmp_path, variable_value_labels=labels, **declared)
    assert values(data) == CLEAN | {"sodium": [-1] * 3 + CLEAN["sodium"][3:], "pain": table["pain"].tolist()}
    assert inspected(data, positive=("Dead",)).study.events == WARD["died"].sum()


def test_formulas_with_no_saved_value():
    data = as_workbook(
        data=[[*HEAD, "twice"], *([*row, "=A2*2"] for row in ROWS), ["Total", None, None, None, "=SUM(E:E)"]]
    )
    assert "twice: formulas with no saved value count as missing. Found: 40." in said(data)
    assert (inspected(data).patients, inspected(data).findings["unread"][0][0]) == (40, "unsaved")
    with pytest.raises(Refusal, match=r"^unsaved$"):
        inspected(data, "twice")


def test_a_formula_with_a_saved_value_is_that_value():
    file = io.BytesIO()
    unsaved = zipfile.ZipFile(io.BytesIO(as_workbook(data=[[*HEAD, "two"], *([*row, "=1+1"] for row in ROWS)])))
    with zipfile.ZipFile(file, "w") as saved:
        for name in unsaved.namelist():
            saved.writestr(name, unsaved.read(name).replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    assert values(file.getvalue())["two"] == [2] * 40


@pytest.mark.parametrize("form", ["csv", "xlsx", "xls", "sav", "dta"])
def test_one_row_over_the_limit_is_refused_before_the_rows_are_read(form, tmp_path, monkeypatch):
    table = ward(200)
    rows = [["A title"], *lines_of(table)]
    data = {
        "csv": lambda: rows,
        "xlsx": lambda: as_workbook(data=rows),
        "xls": lambda: as_old_workbook(rows),
        "sav": lambda: packaged(table, pyreadstat.write_sav, tmp_path, compress=True),
        "dta": lambda: packaged(table, pyreadstat.write_dta, tmp_path),
    }[form]()
    monkeypatch.setattr(limits, "MAX_ROWS", 200)
    assert len(opened(data)) == 200
    monkeypatch.setattr(limits, "MAX_ROWS", 199)
    monkeypatch.setattr("lib.reading.layout._columns", lambda *arguments: pytest.fail("the rows were read"))
    with pytest.raises(Refusal, match="too_many_rows"):
        opened(data)


def test_a_compressed_spss_file_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    data = packaged(
        pd.DataFrame({"note": ["x" * 2000] * 600, "died": 1}), pyreadstat.write_sav, tmp_path, compress=True
    )
    monkeypatch.setattr(limits, "MAX_UNPACKED_MEGABYTES", 1)
    monkeypatch.setattr(statistical, "_rows", lambda *arguments: pytest.fail("the rows were read"))
    assert len(data) < 100_000
    with pytest.raises(Refusal, match="unpacks_too_big"):
        opened(data)


def test_the_survey_of_a_sheet_does_not_depend_on_where_its_chunks_end(monkeypatch):
    data = as_workbook(merged=["A2:A3"], data=[[*HEAD, "f"], *([*row, "=1"] for row in ROWS)])
    whole = values(data)
    monkeypatch.setattr(xlsx, "_CHUNK", 37)
    assert (values(data), sources.open_source(data, sources.Options()).filled) == (whole, 41)


@pytest.fixture(scope="module")
def binaries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("binaries")
    packages = (packaged(WARD, write, folder) for write in (pyreadstat.write_sav, pyreadstat.write_dta))
    return [as_workbook(data=[HEAD, *ROWS]), as_old_workbook([HEAD, *ROWS]), *packages]


@given(which=st.integers(0, 3), share=st.floats(0.01, 0.99), patch=st.binary(max_size=4), cut=st.booleans())
def test_a_damaged_file_gives_a_table_or_a_refusal(binaries, which, share, patch, cut):
    data, at = binaries[which], int(share * len(binaries[which]))
    try:
        table = opened(data[:at] + patch + (b"" if cut else data[at + len(patch) :]))
    except Refusal:
        return
    assert {column.kind for column in table.columns.values()} <= {*kinds.MODELLED, "date", "text", "empty"}
    assert len(table) == 40, "a file that lost rows must not pass for whole"


@pytest.mark.parametrize(
    ("write", "display", "stored", "day"),
    [
        (pyreadstat.write_dta, "%tdDD/NN/CCYY", 21_929, "2020-01-15"),
        (pyreadstat.write_dta, "%dD_m_Y", 21_929, "2020-01-15"),
        (pyreadstat.write_dta, "%tcDDmonCCYY_HH:MM", 21_929 * 86_400_000, "2020-01-15"),
        (pyreadstat.write_dta, "%tm", 721, "2020-02-01"),
        (pyreadstat.write_dta, "%tq", 241, "2020-04-01"),
        (pyreadstat.write_dta, "%tw", 3121, "2020-01-08"),
        *((pyreadstat.write_sav, each, 13_797_216_000, "2020-01-01") for each in ("MOYR8", "QYR6", "WKYR10")),
    ],
)
def test_a_packages_date_in_any_display_format(write, display, stored, day, tmp_path):
    data = packaged(WARD.assign(x=float(stored)), write, tmp_path, variable_format={"x": display})
    column = opened(data).columns["x"]
    assert (column.kind, column.label(column.values[0])) == ("date", day)


def test_an_older_stata_file_is_read_in_the_chosen_encoding():
    file = io.BytesIO()
    WARD.assign(ward="abcd").to_stata(file, write_index=False, version=114)
    data = file.getvalue().replace(b"abcd", "內科".encode("cp950"))
    table = opened(data, encoding="cp950")
    assert (table.columns["ward"].label(0), table.options.encoding) == ("內科", "cp950")
    with pytest.raises(Refusal, match=r"^encoding$"):
        opened(data, encoding="no such code")


@pytest.mark.parametrize("old", [False, True])
def test_a_percentage_is_read_as_the_sheet_shows_it(old):
    shares, file = ["<1%" if at % 4 == 0 else at / 100 for at in range(40)], io.BytesIO()
    book = xlwt.Workbook() if old else openpyxl.Workbook()
    sheet = book.add_sheet("data") if old else book.active
    for line, row in enumerate(zip(["stain", *shares], ["age", *WARD["age"].tolist()], strict=True)):
        for column, (cell, style) in enumerate(zip(row, ("0%", '0"%"'), strict=True)):
            if old:
                sheet.write(line, column, cell, xlwt.easyxf(num_format_str=style))
            else:
                sheet.cell(line + 1, column + 1, cell).number_format = style
    book.save(file)
    assert values(file.getvalue()) == {"stain": [at if at % 4 else 1 for at in range(40)], "age": CLEAN["age"]}


@pytest.mark.parametrize(
    "start", ["", "<html>", '<meta charset="utf-8">\n<style>td {}</style>\n', "MIME-Version: 1.0\n"]
)
def test_a_web_page_is_called_one(start):
    with pytest.raises(Refusal, match="web_page"):
        opened((start + WARD.to_html()).encode())
