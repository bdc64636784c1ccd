"""Headers, totals and notes, wherever they stand, leave the clean table."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lib.audit import account
from lib.reading.limits import Refusal
from tests.audit.wards import ENGLISH, as_text, as_workbook, lines_of, opened, said, values, ward

WARD = ward(30)
HEAD, *ROWS = lines_of(WARD)
CLEAN = values(WARD)
ABOVE = {
    "title": [["Ward 7 audit"], ["Exported", "Monday"], []],
    "comments": [
        ["#Age", "Pressure", "Creatinine", "Sodium", "Status"],
        ["#NUMBER", *["NUMBER"] * 4],
        ["#1", 1, 1, 1, 1],
    ],
    "remark": [["# made by the registry, version 2"]],
    "nothing": [],
}
HEADERS = {
    "plain": [HEAD],
    "units": [HEAD, ["years", "mmHg", "mg/dL", "mmol/L", ""]],
    "second names": [HEAD, ["年齡", "收縮壓", "肌酸酐", "鈉", "死亡"]],
    "groups": [["Admission", "", "Laboratory", "", "Outcome"], HEAD],
    "last name above": [["Admission", "", "Laboratory", "", "died"], [*HEAD[:4], ""]],
    "most names above": [["age", "sbp", "Laboratory", "", "died"], ["", "", "creatinine", "sodium", ""]],
    "repeated groups": [["Admission", "Admission", "Lab", "Lab", "died"], [*HEAD[:4], "died"]],
    "three lines": [["Admission", "", "Laboratory", "", "Outcome"], HEAD, ["years", "mmHg", "mg/dL", "mmol/L", ""]],
}
AMONG = [
    ["Subtotal", "", "", "", 7],
    ["小計", "", "", "", 1],
    ["Ward A total", 3000, 30.5, 4000, 12],
    ["", "Zwischensumme", "", "", 3],
    ["Yhteensä", "", "", "", 9],
    ["Ward B"],
    ["# checked to here"],
    [],
]
BELOW = [
    ["合計（30人）", "", "", "", 11],
    ["Mean", 131.5, 1.1, 136.2, 0.4],
    ["製表人：○○○", "", "", "審核：○○○", ""],
    ["Prepared by", "", "Checked by", "", ""],
    ["", "", "", "", 11],
]


@given(
    above=st.sampled_from(list(ABOVE)),
    header=st.sampled_from(list(HEADERS)),
    among=st.dictionaries(st.integers(1, 29), st.sampled_from(AMONG), max_size=3),
    below=st.lists(st.sampled_from(BELOW), max_size=3),
    form=st.sampled_from([",", ";", "\t", "xlsx"]),
)
def test_any_layout_gives_the_clean_table(above, header, among, below, form):
    body = [line for index, row in enumerate(ROWS) for line in ([among[index], row] if index in among else [row])]
    rows = [*ABOVE[above], *HEADERS[header], *body, *below]
    data = as_workbook(data=rows) if form == "xlsx" else as_text(rows, form).encode()
    assert values(data, decimal="point") == CLEAN
    assert len(opened(data, decimal="point").layout.set_aside) == sum(map(bool, rows)) - 31


def test_a_name_under_two_groups_takes_its_groups():
    rows = [["", "Day 1", "", "Day 3", "", ""], ["age", "sbp", "na", "sbp", "na", "died"], *([*r, 1] for r in ROWS)]
    assert list(values(rows)) == ["age", "Day 1 sbp", "Day 1 na", "Day 3 sbp", "Day 3 na", "died"]


def test_either_line_of_names_finds_a_column():
    assert opened([*HEADERS["second names"], *ROWS]).find("死亡").name == "died"


@pytest.mark.parametrize("first", ["#", "#age"])
def test_a_header_that_starts_like_a_comment_is_still_the_header(first):
    assert list(values([["# note"], [first, *HEAD[1:]], *ROWS])) == [first, *HEAD[1:]]


@pytest.mark.parametrize(("separator", "name"), [(",", int), ("\t", "case{}".format), (" ", str)])
def test_a_header_one_short_as_r_writes_it(separator, name):
    rows = [HEAD, *([name(3 * number + 1), *row] for number, row in enumerate(ROWS))]
    data = as_text(rows, separator, quoting=csv.QUOTE_NONNUMERIC).encode()
    assert values(data) == CLEAN
    assert "as in files from R" in said(data)


def test_an_extra_cell_that_could_be_first_or_last_is_asked_about():
    rows = [["id", *HEAD[:4]], *([number, *row] for number, row in enumerate(ROWS))]
    with pytest.raises(Refusal, match="which_extra_column"):
        opened(rows)
    assert values(rows, extra_column="last")["#6"] == CLEAN["died"]
    assert values(rows, extra_column="first")["id"] == CLEAN["age"]


@pytest.mark.parametrize("note", ["a, b, c, d, e, f, g, h,\ni, j, k, l, m, n", "one\n\ntwo, three", "x" * 300_000])
def test_a_long_or_broken_note_is_one_cell(note):
    table = values(WARD.assign(note=["", note, *[""] * 28]))
    assert (table.pop("note").count(-1), table) == (29, CLEAN)


@pytest.mark.parametrize("rows", [(3,), (3, 4), (3, 9)])
def test_stray_quotation_marks_do_not_swallow_patients(rows):
    lines = [",".join(map(str, [*row, '"' if index in rows else "ok"])) for index, row in enumerate([HEAD, *ROWS])]
    with pytest.raises(Refusal, match="open_quote") as refusal:
        opened("\n".join(lines).encode())
    assert refusal.value.values == {"line": 4}


@pytest.mark.parametrize(
    "operations",
    [["Total", "Subtotal", "Total hip replacement", "Wedge", "Partial"] * 6, ["Distal"] * 24 + ["Total"] * 6],
)
def test_total_is_also_an_operation(operations):
    assert len(opened(WARD.assign(operation=operations, asa=[1, 4, 2] * 10)[["operation", "asa", *HEAD]])) == 30


@pytest.mark.parametrize("last", [["Razem", 1800, 4000, 31, 4100, 12], ["SD", 17, 25, 0.3, 6, 0.49], ["```"]])
def test_a_last_row_of_sums_is_no_patient_in_any_language(last):
    assert len(opened([["name", *HEAD], *(["Lin", *row] for row in ROWS), last])) == 30


def test_a_first_patient_with_a_remark_is_no_header():
    assert (
        len(
            opened(
                WARD[["creatinine"]].assign(sex=["M", "F"] * 15, creatinine=["haemolysed", *CLEAN["creatinine"][1:]])
            )
        )
        == 30
    )


def test_the_user_can_overrule_every_line():
    rows = [["a", "b", "c", "d", "e"], ["Ward"], HEAD, *ROWS, ["ninety", "", "", "", 1]]
    assert values(rows, header=(3,)) == CLEAN
    assert values(rows, header=(3,), skip_line=(4,))["age"] == CLEAN["age"][1:]
    assert values(rows, header=(3,), keep_line=(34,))["died"] == [*CLEAN["died"], 1]
    with pytest.raises(Refusal, match="no_line"):
        opened(rows, header=(99,))


def test_the_preview_marks_the_header_and_what_was_set_aside():
    table = opened([["Ward 7"], HEAD, *ROWS[:9], AMONG[0], *ROWS[9:], BELOW[2]])
    _, *shown = account.line_rows(ENGLISH, table.layout.shown)
    roles = {int(number): role for number, role, *_ in shown}
    assert roles == {1: "Title", 2: "Header", **dict.fromkeys(range(3, 8), "Data"), 12: "Total", 34: "Note"}
    assert shown[2][2:] == list(map(str, ROWS[0]))


def test_a_column_that_only_starts_like_yes_or_no_loses_nobody():
    assert len(opened(ward(100).assign(days=[0, 1] * 35 + [30] * 30))) == 100
