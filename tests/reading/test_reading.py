"""A file as people really save it reads as the clean one does, or is refused by cause."""

import csv
import datetime
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lib.audit import report
from lib.audit.study import Choices, study
from lib.reading import limits
from lib.reading.limits import Refusal
from lib.reading.sources import Options
from lib.reading.table import read
from lib.text import LANGUAGES, Text
from tests.audit.wards import as_text, as_workbook

HEAD = ["age", "creatinine", "platelets", "sex", "seen", "ill"]
ROWS = [
    [
        40 + n,
        None if n == 3 else round(0.8 + n / 8, 3),
        150_000 + 1000 * n,
        ("male", "female")[n % 2],
        datetime.date(2024, 1, n + 1),
        int(n % 3 == 0),
    ]
    for n in range(24)
]


def contents(data, **options):
    columns = read(data, Options(**options)).columns.values()
    return [
        (column.kind.replace("yes_no", "number"), np.nan_to_num(column.values, nan=-1).tolist()) for column in columns
    ]


CLEAN = as_text([HEAD, *ROWS]).encode()


@given(
    separator=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"]),
    marks=st.sampled_from([(".", ""), (".", ","), (",", "."), (",", " "), (",", "")]),
    gap=st.sampled_from(["", "?", "NA", ".", "n/a", " "]),
    words=st.sampled_from([("0", "1"), ("No", "Yes"), ("FALSE", "TRUE"), ("否", "是")]),
    dates=st.sampled_from(["%Y-%m-%d", "%Y/%m/%d %H:%M", "2024年01月%d日"]),
    decor=st.sets(
        st.sampled_from(["title", "blank rows", "blank column", "spaces", "case", "units", "footer", "quotes"])
    ),
)
def test_any_way_of_saving_gives_the_clean_table(separator, ending, encoding, marks, gap, words, dates, decor):
    def number(value):
        return gap if value is None else f"{value:,}".translate(str.maketrans({".": marks[0], ",": marks[1]}))

    rows = [[*map(number, row[:3]), row[3], row[4].strftime(dates), words[row[5]]] for row in ROWS]
    if "case" in decor:
        rows[::2] = [[cell.upper() for cell in row] for row in rows[::2]]
    rows = [HEAD, *[["years", "mg/dL", "per uL", "", "", ""]] * ("units" in decor), *rows]
    if "spaces" in decor:
        rows = [[f" {cell}  " for cell in row] for row in rows]
    if "blank column" in decor:
        rows = [["", *row[:2], "", *row[2:]] for row in rows]
    if "blank rows" in decor:
        rows = [[], *rows[:5], [""] * 6, *rows[5:], []]
    rows = (
        [["Ward 7 audit, 2024"], ["Exported", "Monday"]] * ("title" in decor)
        + rows
        + [["Source: notes"]] * ("footer" in decor)
    )
    quoting = csv.QUOTE_ALL if "quotes" in decor else csv.QUOTE_MINIMAL
    # Two characters are too few to tell one Chinese encoding from another, so there the user names it.
    named = None if encoding.startswith("utf") else encoding
    assert contents(as_text(rows, separator, ending, quoting=quoting).encode(encoding), encoding=named) == contents(
        CLEAN
    )


@pytest.mark.parametrize("times", [1, 200])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("âge créatinine plaquettes sexe entrée décès", "cp1252"),
        ("Größe Kreatinin_µmol Thrombozyten Geschlecht Datum verstorben", "cp1252"),
        ("年齡 肌酸酐 血小板 性別 日期 死亡", "cp950"),
        ("年龄 肌酐 血小板 性别 日期 死亡", "gb18030"),
        ("≤65 ↑↓ ±µ °— ‰ ≥", "utf-8"),
    ],
)
def test_an_encoding_is_told_from_the_header_alone(names, encoding, times):
    assert list(read(as_text([names.split(), *ROWS * times]).encode(encoding)).columns) == names.split()


@pytest.mark.parametrize("dash", ["-", "-----", "—"])
def test_dashes_under_the_header_are_not_a_patient(dash):
    table = read(f"age,disease\n{dash},{dash}\n54,1\n61,0\n".encode())
    assert (table.columns["age"].values.tolist(), table.layout.set_aside) == ([54, 61], (2,))


def test_a_workbook_and_its_sheets():
    data = as_workbook(notes=[["Read me"]], data=[["Ward 7"], [], HEAD, *ROWS])
    assert contents(data, sheet="data") == contents(CLEAN)
    assert contents(as_workbook(only=[["a", "b"], [1.234, "2,5"], [5.678, "3,5"]]))[0] == ("number", [1.234, 5.678])
    with pytest.raises(Refusal, match="which_sheet"):
        read(data)


def test_a_doubtful_decimal_mark_is_asked_about():
    data = b"count;ill\n1.234;0\n987;1\n"
    with pytest.raises(Refusal, match="which_decimal"):
        read(data)
    assert [contents(data, decimal=mark)[0][1][0] for mark in ("point", "comma")] == [1.234, 1234]


def test_what_was_not_taken_at_face_value_is_stated():
    lines = CLEAN.decode().splitlines()
    lines[2], lines[5] = lines[2].replace("41,", "<18,"), lines[5].rpartition(",")[0]
    table = read("\n".join([*lines, lines[0], lines[1], "Total,1,2,,,8"]).encode())
    said = " ".join(report.how_read(Text("en", "own_data"), table))
    assert all(words in said for words in ("25 rows", "such as <18", "or totals: 26, 28", "than the header: 6."))


def test_names_that_repeat_or_are_absent_lose_no_column():
    assert list(read(b",x,x,x (2),ill\n1,2,3,4,0\n2,3,4,5,1").columns) == ["#1", "x", "x (2)", "x (2) (2)", "ill"]


def test_long_ids_stay_distinct():
    assert (
        read(as_text([["id", "ill"], *([10**17 + n, n % 2] for n in range(30))]).encode()).columns["id"].distinct == 30
    )


def bomb():
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/big.xml", "w") as part,
    ):
        for _ in range(limits.MAX_UNPACKED_MEGABYTES + 1):
            part.write(bytes(2**20))
    return file.getvalue()


REFUSED = [
    ("empty", lambda: b""),
    ("empty", lambda: b"age,ill\n\n"),
    ("no_header", lambda: as_text(ROWS).encode()),
    ("no_header", lambda: b"male,yes\nfemale,no\nmale,no\nfemale,yes\n"),
    ("one_column", lambda: b"Dear colleague\nPlease find attached\n"),
    ("not_a_table", lambda: b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"),
    ("not_a_table", lambda: b"%PDF-1.7\n1 0 obj"),
    ("not_a_table", lambda: b'[{"age": 1, "ill": 0}]'),
    ("not_a_table", lambda: as_workbook(data=[HEAD, *ROWS])[:2000]),
    ("ragged", lambda: CLEAN + b"70,1,5,250000,male,2024-02-01,1\n"),
    ("open_quote", lambda: CLEAN.replace(b"female", b'"female', 1)),
    ("too_big", lambda: bytes(limits.MAX_BYTES + 1)),
    ("unpacks_too_big", bomb),
    ("too_many_rows", lambda: b"age,ill\n" + b"50,1\n" * (limits.MAX_ROWS + 1)),
    ("too_many_columns", lambda: as_text([[f"c{n}" for n in range(301)], range(301)]).encode()),
]


@pytest.mark.parametrize(("cause", "make"), REFUSED)
def test_a_refusal_names_its_cause_in_one_line(cause, make):
    with pytest.raises(Refusal, match=f"^{cause}$") as refusal:
        read(make())
    assert all(
        len(report.refusal(Text(language, "own_data"), refusal.value).splitlines()) == 1 for language in LANGUAGES
    )


@given(st.binary(max_size=200) | st.text(',;"\n\r\t a1.是', max_size=80).map(str.encode))
def test_any_bytes_give_a_table_or_a_refusal(data):
    try:
        table = read(data)
    except Refusal as refusal:
        assert f"refusal.{refusal.cause}" in Text("en", "own_data")
    else:
        assert {len(column.values) for column in table.columns.values()} == {len(table)}


@pytest.mark.parametrize(
    ("values", "positive", "expected"),
    [
        ("Yes no YES ?", (), 2),
        ("Yes no YES ?", ("no",), 1),
        ("1 2 2 2", (), "which_positive"),
        ("1 2 2 2", ("2.0",), 3),
        ("ill well Well well", ("ILL",), 1),
        ("0 1 2 3", ("1", "2", "3"), 3),
        ("0 1 0 1", ("7",), "no_value"),
        ("1 1 1 ?", (), "one_class"),
        ("0 1 0 1", ("0", "1"), "one_class"),
        ("1 2 3 4 5 6 7 8 9 10 11", ("1",), "many_outcomes"),
    ],
)
def test_who_has_the_outcome(values, positive, expected):
    table = read(as_text([["age", "Outcome "], *enumerate(values.split())]).encode())
    if isinstance(expected, int):
        assert study(table, Choices("outcome", positive)).events == expected
    else:
        with pytest.raises(Refusal, match=expected):
            study(table, Choices("outcome", positive))
