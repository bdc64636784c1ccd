"""What laboratories and spreadsheets write in a cell, and what the audit says that it did with it."""

import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lib.audit.study import Choices, study
from lib.reading.limits import Refusal
from tests.audit.wards import as_text, inspected, lines_of, opened, said, values, ward

WARD = ward(60)
LEVELS = WARD["creatinine"].tolist()
DAYS = [datetime.date(2023, 1, 14) + datetime.timedelta(5 * number) for number in range(60)]
DAY_NUMBERS = [44940 + 5 * number for number in range(60)]


def lab(cells, **options):
    return values(WARD.assign(lab=cells), **options)["lab"]


@given(
    limit=st.sampled_from(["", "<", "> ", "≤", ">=", "＜", "less than "]),
    unit=st.sampled_from(["", " mg/dL", "mmol/L", " µmol/L", " x10^9/L", " mL/min/1.73m2", " mm Hg", "°C", "歲"]),
    flag=st.sampled_from(["", " H", " L", " (H)", " ↑", "*", " HH", " 偏高"]),
    every=st.integers(1, 9),
    comma=st.booleans(),
)
def test_a_number_is_found_among_limits_units_and_flags(limit, unit, flag, every, comma):
    figures = [f"{level:.2f}".replace(".", ",") if comma else f"{level:.2f}" for level in LEVELS]
    cells = [f"{limit}{each}{unit}{flag}" if at % every == 0 else each for at, each in enumerate(figures)]
    assert lab(cells) == LEVELS
    told = said(WARD.assign(lab=cells))
    assert ("the limit itself" in told, "units and flags were removed" in told) == (bool(limit), bool(unit or flag))


@pytest.mark.parametrize("word", ["not done", "#DIV/0!", "[Not Available]", "未做", "hämolytisch", "see comment"])
def test_words_among_numbers_are_missing_however_many_and_are_counted(word):
    cells = [word if at % 2 else level for at, level in enumerate(LEVELS)]
    assert lab(cells) == [-1 if at % 2 else level for at, level in enumerate(LEVELS)]
    assert f"count as missing. Found: 30, such as {word}." in said(WARD.assign(lab=cells))


@pytest.mark.parametrize(("usual", "other"), [("mg/dL", "µmol/L"), ("min", "h")])
def test_two_units_are_never_mixed(usual, other):
    cells = [f"88 {other}"] * 5 + [f"{level} {usual}" for level in LEVELS[5:]]
    assert lab(cells) == [-1] * 5 + LEVELS[5:]
    assert inspected(WARD.assign(lab=cells)).findings["unread"][0][0] == "other_unit"


@pytest.mark.parametrize(
    "names", [("<50", "50-69", ">70"), ("1", "2a", "2b"), ("neg", "1+", "2+"), ("T1", "T2", "T3"), ("-", "+", "++")]
)
def test_bands_and_stages_stay_categories(names):
    column = opened(WARD.assign(stage=names * 20)).columns["stage"]
    assert (column.kind, column.distinct) == ("category", 3)


@pytest.mark.parametrize("odd", ["174 umol/L", "110%"])
def test_a_unit_written_only_on_the_exception_is_not_kept_on_the_wrong_scale(odd):
    assert lab([odd, *LEVELS[1:]]) == [-1, *LEVELS[1:]]


def test_a_blood_pressure_is_two_numbers():
    table = WARD.assign(bp=["not done", "130", *(f"{top}/{top - 45} mmHg" for top in WARD["sbp"][2:])])
    read = values(table)
    assert (read["bp [1]"], read["bp [2]"]) == tuple([-1, -1, *(WARD["sbp"][2:] - gap)] for gap in (0, 45))
    assert "each was split in two: bp" in said(table)
    assert len(inspected(table, drop=("BP",)).predictors) == 4


@pytest.mark.parametrize("name", ["admission", "admit_date", "入院日"])
def test_day_numbers_are_dates_and_say_so(name):
    table = WARD.assign(**{name: DAY_NUMBERS})
    column = opened(table).columns[name]
    assert (column.kind, column.label(column.values[0])) == ("date", "2023-01-14")
    assert inspected(table).findings["unread"][0][0] == "day_numbers"
    assert opened(table, as_number=(name,)).columns[name].kind == "number"


@pytest.mark.parametrize(
    "written",
    [
        *(
            lambda day, s=s: day.strftime(s)
            for s in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d")
        ),
        lambda day: f"{day.year - 1911}/{day.month:02}/{day.day:02}",
        lambda day: f"{day.year}年{day.month}月{day.day}日",
        lambda day: str(day) if day.day % 2 else day.toordinal() - 693_594,
    ],
)
def test_any_spelling_of_a_date_is_the_same_day(written):
    assert values(WARD.assign(date=[written(day) for day in DAYS]))["date"] == DAY_NUMBERS


def test_a_doubtful_date_is_asked_about_only_when_it_is_used():
    table = WARD.assign(seen=["01/02/2024", "03/01/2024"] * 30)
    assert inspected(table).patients == 60
    with pytest.raises(Refusal, match="which_dates"):
        inspected(table, date="seen")
    assert [np.diff(values(table, dates=order)["seen"][:2])[0] for order in ("dmy", "mdy")] == [-29, 59]


def test_the_user_can_overrule_a_kind_and_a_word():
    table = WARD.assign(ward=[1.0, 2.0, 999.0] * 20, state=["kept", "lost"] * 30)
    assert opened(table, as_category=("WARD",)).columns["ward"].kind == "category"
    assert values(table, missing=("999",))["ward"][:3] == [1, 2, -1]
    assert [opened(table, not_missing=words).columns["state"].distinct for words in ((), ("Lost",))] == [1, 2]
    with pytest.raises(Refusal, match="two_kinds"):
        opened(table, as_date=("ward",), as_text=("ward",))


def test_taiwanese_windows_has_signs_that_big5_lacks():
    names = ["病歷號", "年齡", "費用€", "體溫～", "恒"]
    table = opened(as_text([names, *lines_of(WARD)[1:]]).encode("cp950"))
    assert (list(table.columns), table.encoding) == (names, "cp950")


@pytest.mark.parametrize("letters", ["AB", "A", "EW", "CD"])
def test_lettered_wards_are_names_and_not_numbers_with_units(letters):
    wards = [f"{5 + at % 12}{letters[at // 12 % len(letters)]}" for at in range(60)]
    column = opened(WARD.assign(ward=wards)).columns["ward"]
    assert (column.kind, [column.label(value) for value in column.values]) == ("category", wards)
    assert lab([f"{weight}g" for weight in range(900, 960)]) == list(range(900, 960))


@pytest.mark.parametrize("sign", ["'--", "---", "/", "..", "??"])
def test_a_sign_for_nothing_leaves_a_few_numbers_numbers(sign):
    assert lab([sign, 1, 2, 3] * 15) == [-1, 1, 2, 3] * 15


def test_brackets_mean_a_negative_number_unless_the_column_has_minus_signs():
    cells = [f"({level})" if at % 2 else level for at, level in enumerate(LEVELS)]
    assert lab(cells) == [-level if at % 2 else level for at, level in enumerate(LEVELS)]
    assert inspected(WARD.assign(lab=cells)).findings["unread"][0][0] == "bracketed"
    assert lab(["(7.5)", "-2.5", "–3.5", *LEVELS[3:]])[:3] == [-1, -2.5, -3.5]


def test_a_code_for_not_known_can_hold_in_one_column():
    table = WARD.assign(**{"a=b": [0, 5] * 30})
    read = values(table, missing_in=("A=B=0",))
    assert (read["a=b"], read["died"]) == ([-1, 5] * 30, WARD["died"].tolist())
    with pytest.raises(Refusal, match="outcome_not_known"):
        study(opened(table, missing=("0",)), Choices("died"))
    with pytest.raises(Refusal, match="bad_missing_in"):
        opened(table, missing_in=("0",))


@pytest.mark.parametrize("typed_into_a_date_cell", [False, True])
def test_a_column_of_years_shows_as_years(typed_into_a_date_cell):
    years = [2015 + at % 5 for at in range(60)]
    cells = [datetime.date(1899, 12, 30) + datetime.timedelta(year) for year in years]
    column = opened(WARD.assign(seen=cells if typed_into_a_date_cell else years), as_date=("seen",)).columns["seen"]
    assert [column.label(value) for value in column.values] == list(map(str, years))


@pytest.mark.parametrize("typed", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_a_spreadsheet_half_swapped_are_put_back_and_reported(typed):
    def saved(day, swap):
        if day.day > 12:
            return day.strftime(typed)
        return day.replace(month=day.day, day=day.month) if swap else day

    table = WARD.assign(date=[saved(day, True) for day in DAYS])
    assert (values(table)["date"], inspected(table).findings["unread"][0][0]) == (DAY_NUMBERS, "swapped")
    mixed = WARD.assign(date=[day if at % 2 else saved(day, False) for at, day in enumerate(DAYS)])
    assert (values(mixed)["date"], "unread" in inspected(mixed).findings) == (DAY_NUMBERS, False)
