"""Who the patients are, which of their rows count, and whose outcome is known."""

import numpy as np
import pandas as pd
import pytest

from lib.audit.report import outcome_rows
from lib.reading.limits import Refusal
from tests.audit.wards import ENGLISH, as_workbook, audited, inspected, lines_of, ward

WARD = ward()
NUMBERS = np.random.default_rng(1).choice(np.arange(100_000, 999_999), 120, replace=False)


def seen_again(ids, name, times=2, table=WARD):
    return pd.concat(
        [table.assign(sbp=table["sbp"] + 3 * visit, **{name: ids}) for visit in range(times)], ignore_index=True
    )


def in_patient_order(table, name):
    return table.sort_values(name, kind="stable").reset_index(drop=True)


def same_patients(result, ids):
    return np.array_equal(pd.factorize(result.groups)[0], pd.factorize(np.asarray(ids))[0])


@pytest.mark.parametrize("name", ["chart_no", "病歷號", "Potilas", "x7", "Clinic No"])
@pytest.mark.parametrize("lettered", [0, 5, 60, 120])
def test_a_patient_number_is_found_under_any_name_and_is_no_predictor(name, lettered):
    table = seen_again([f"T{number}" if at < lettered else str(number) for at, number in enumerate(NUMBERS)], name)
    result = inspected(table)
    assert (result.patients, result.identifiers, len(result.predictors)) == (120, [name], 4)
    assert same_patients(result, table[name])
    assert result.study.notes[0] == (
        "named_patient" if name in ("chart_no", "病歷號") else "found_patient",
        {"column": name},
    )


def test_keeping_a_patient_together_takes_away_the_flattery(quick_models):
    table = seen_again(NUMBERS, "x7")
    assert audited(table, no_patient=True).summary()["auc"] > 0.9 > 0.8 > audited(table).summary()["auc"]


def test_a_named_patient_column_tells_apart_what_is_not_a_number():
    ids = [*map(str, NUMBERS[:116]), "新1", "新2", "12 kg", "12"]
    assert inspected(seen_again(ids, "who"), patient="who").patients == 120


def test_columns_that_follow_from_others_are_no_patients():
    table = ward(600).assign(
        born=lambda t: 2024 - t["age"],
        band=lambda t: t["age"] // 10,
        site_id=np.arange(600) % 70,
        region=np.arange(600) % 70 % 3,
        platelets=np.random.default_rng(0).integers(100, 450, 600) * 1000,
    )
    assert (inspected(table).patients, inspected(table).study.patient) == (600, None)


def test_two_plausible_patient_columns_are_asked_about():
    table = seen_again(NUMBERS, "patient_id").assign(subject_id=[*range(120), *range(110), *range(200, 210)])
    with pytest.raises(Refusal, match="which_patient") as refusal:
        inspected(table)
    assert refusal.value.values == {"columns": ["patient_id", "subject_id"]}
    assert inspected(table, patient="patient_id").patients == 120


def test_a_code_that_fixes_the_age_but_not_the_outcome_is_asked_about():
    table = seen_again(NUMBERS, "x7").assign(died=np.random.default_rng(0).integers(2, size=240))
    with pytest.raises(Refusal, match="which_patient"):
        inspected(table)
    assert inspected(table, no_patient=True).patients == 240


@pytest.mark.parametrize("form", ["merged", "merged with the outcome", "blank"])
def test_a_patient_written_once_beside_several_rows(form):
    table = in_patient_order(seen_again(np.arange(1, 121), "PATIENT_ID", 3), "PATIENT_ID")
    rows = lines_of(
        table[["PATIENT_ID", "died", "age", "sbp"]].assign(PATIENT_ID=table["PATIENT_ID"].where(table.index % 3 == 0))
    )
    letters = {"merged": "A", "merged with the outcome": "AB", "blank": ""}[form]
    merged = [f"{letter}{top}:{letter}{top + 2}" for letter in letters for top in range(2, 362, 3)]
    result = inspected(as_workbook(merged=merged, data=rows))
    assert (len(result.study.y), result.patients, result.size.events) == (360, 120, WARD["died"].sum())
    assert same_patients(result, table["PATIENT_ID"])
    assert ("visits", {"count": 240}) in result.findings["repeats"]


def test_blank_ids_with_nothing_to_go_on_are_asked_about():
    table = WARD.assign(who=np.where(np.arange(120) % 4 == 3, np.nan, NUMBERS))
    with pytest.raises(Refusal, match="which_blank_ids"):
        inspected(table, patient="who")
    assert [inspected(table, patient="who", blank_ids=answer).patients for answer in ("above", "separate")] == [90, 120]


def redcap(name="record_id"):
    start = WARD.assign(**{name: range(120)}, redcap_event_name="baseline_arm_1", died=np.nan)
    later = start.assign(age=np.nan, sodium=np.nan, sbp=60 + 100 * WARD["died"], echo=WARD["died"])
    middle = later.assign(redcap_event_name="6_months_arm_1", died=WARD["died"] * (WARD.index % 2))
    return pd.concat(
        [start, middle, later.assign(redcap_event_name="12_months_arm_1", died=WARD["died"])], ignore_index=True
    )


@pytest.mark.parametrize("arranged", ["by visit", "by patient", "backwards", "in two arms", "with no visit column"])
def test_an_outcome_on_a_later_row_joins_the_first_visit_and_nothing_else_does(arranged):
    table = redcap()
    other_arm = (
        table["redcap_event_name"]
        .str.replace("arm_1", "arm_2")
        .where(table["record_id"] % 2 == 0, table["redcap_event_name"])
    )
    table = {
        "by visit": table,
        "by patient": in_patient_order(table, "record_id"),
        "backwards": table[::-1],
        "in two arms": table.assign(redcap_event_name=other_arm),
        "with no visit column": table.drop(columns="redcap_event_name"),
    }[arranged]
    if arranged == "with no visit column":
        with pytest.raises(Refusal, match="which_rows"):
            inspected(table)
    result = inspected(table, patient="record_id" if arranged == "with no visit column" else None)
    order = np.argsort(result.study.patient.values)
    found = {column.name: column.values[order].tolist() for column in result.predictors if column.kind == "number"}
    assert found | {"died": result.study.y[order].tolist()} == WARD.to_dict("list")
    assert ("later_only", {"columns": ["echo"]}) in result.study.notes
    assert (result.summary()["rows"], result.patients, result.leaks) == (360, 120, [])


def test_a_patient_with_no_first_visit_is_left_out_and_counted():
    result = inspected(redcap()[5:])
    assert (len(result.study.y), result.patients) == (115, 120)
    assert ("no_first_visit", {"count": 5}) in result.study.notes


def test_the_user_can_choose_the_visit_or_every_row():
    assert "sbp" in inspected(redcap(), first_visit="6_months_arm_1").leaks
    assert len(inspected(redcap(), rows="all").study.y) == 240
    with pytest.raises(Refusal, match="no_visit"):
        inspected(redcap(), first_visit="week 2")


def test_an_outcome_on_some_of_the_rows_is_asked_about():
    table = seen_again(NUMBERS, "patient")
    table.loc[:59, "died"] = np.nan
    with pytest.raises(Refusal, match="which_rows"):
        inspected(table)


@pytest.mark.parametrize("word", ["Unknown", "lost to follow-up", "不詳", "[Not Available]"])
def test_an_unknown_outcome_is_left_out_and_counted(word):
    result = inspected(WARD.assign(died=[word] * 20 + ["Yes" if died else "No" for died in WARD["died"][20:]]))
    assert result.study.y.tolist() == WARD["died"][20:].tolist()
    assert ("no_outcome", {"count": 20}) in result.study.notes


@pytest.mark.parametrize(
    ("no", "yes", "other"),
    [
        ("Nein", "Ja", "weiß nicht"),
        ("0", "1", "9"),
        ("No", "Yes", "Moved"),
        ("Home", "Died", "Not sure"),
        ("痊癒", "死亡", "不清楚"),
    ],
)
def test_a_third_outcome_is_never_taken_for_no_disease_in_silence(no, yes, other):
    table = WARD.assign(died=[other] * 20 + [yes if died else no for died in WARD["died"][20:]])
    with pytest.raises(Refusal, match="which_negative"):
        inspected(table, positive=(yes,))
    assert [len(inspected(table, positive=(yes,), negative=well).study.y) for well in ((no,), (no, other))] == [
        100,
        120,
    ]


def test_the_outcome_at_a_horizon():
    cases = pd.DataFrame({"died": [1, 1, 1, 0, 0, 0, 1], "days": [10, 30, 31, 29, 30, 90, None]})
    table = ward(70).assign(**pd.concat([cases] * 10, ignore_index=True))
    result = inspected(table, time="days", horizon=30)
    assert (result.study.y[:5].tolist(), len(result.study.y), result.study.censored) == ([1, 1, 0, 0, 0], 50, 10)
    assert result.findings["censored"] == [("censored", {"count": 10, "share": 10 / 60})]
    assert ("no_time", {"column": "days", "count": 10}) in result.study.notes
    assert "days" not in [column.name for column in result.predictors]
    assert "censored" not in inspected(table.dropna(), time="days", horizon=20).findings


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"time": "age"}, "which_horizon"),
        ({"time": "age", "horizon": float("nan")}, "which_horizon"),
        ({"time": "age", "horizon": 1}, "one_class_by_then"),
        ({"time": "word", "horizon": 1}, "unfit_time"),
        ({"baseline": "word"}, "unfit_baseline"),
        ({"date": "word"}, "unfit_date"),
        ({"site": "same"}, "unfit_site"),
        ({"baseline": "died"}, "two_roles"),
        ({"threshold": 20}, "bad_threshold"),
        ({"r_squared": 0.9}, "bad_r_squared"),
        ({"rows": "first"}, "rows_need_patient"),
        ({"negative": ("1",)}, "both_sides"),
    ],
)
def test_a_choice_that_cannot_work_names_its_cause(choices, cause):
    with pytest.raises(Refusal, match=f"^{cause}$"):
        inspected(WARD.assign(word=["a", "b", "c"] * 40, same=1), **choices)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("patient_id", [f"{2001 + at // 10}-{at % 10 + 1:02}" for at in range(120)]),
        ("patient_id", [f"{at + 1}/23" for at in range(120)]),
        ("patient_id", [f"{1 + at // 40}.{11 + 2 * (at % 40)}" for at in range(120)]),
        ("x7", 40_000 + 37 * np.arange(120)),
    ],
)
def test_an_id_that_looks_like_something_else(name, ids):
    result = inspected(seen_again(ids, name).assign(rownames=range(240)))
    assert (result.patients, len(result.predictors)) == (120, 4)


def test_strangers_who_share_a_number_are_asked_about():
    table = WARD.assign(patient_id=list(range(30)) * 4)
    with pytest.raises(Refusal, match="strangers"):
        inspected(table)
    assert [inspected(table, **answer).patients for answer in ({"no_patient": True}, {"patient": "patient_id"})] == [
        120,
        30,
    ]


def test_ditto_marks_belong_to_the_patient_above():
    table = in_patient_order(seen_again(NUMBERS, "patient"), "patient")
    assert (
        inspected(table.assign(patient=table["patient"].astype(str).where(table.index % 2 == 0, "〃"))).patients == 120
    )


def visits_named(first, last):
    start = WARD.assign(id=range(120), visit=first, died=np.nan)
    return pd.concat([start.assign(visit=last, age=np.nan, died=WARD["died"]), start], ignore_index=True)


def test_the_first_visit_is_never_the_outcomes_own_unasked():
    assert inspected(visits_named("Screening", "6 months from baseline")).study.choices.first_visit == "Screening"
    with pytest.raises(Refusal, match="which_visit"):
        inspected(visits_named("Aufnahme", "Tag 30"))


def test_a_time_at_each_visit_gives_each_patients_follow_up():
    rows = [WARD.assign(id=range(120), day=day, died=WARD["died"] * (day == 365)) for day in (0, 30, 365)]
    with pytest.raises(Refusal, match="which_times"):
        inspected(pd.concat(rows), time="day", horizon=365, patient="id")
    result = inspected(pd.concat(rows), time="day", horizon=365, rows="first")
    assert (result.study.censored, result.study.y.tolist()) == (0, WARD["died"].tolist())


def test_several_values_for_no_disease_are_named():
    result = inspected(WARD.assign(died=["Home", "Rehab", "Died"] * 40), positive=("Died",))
    assert result.study.notes == (("several_well", {"values": ["Home", "Rehab"]}),)


def test_the_table_of_outcomes_says_what_each_value_counts_as():
    table = WARD.assign(died=["Home"] * 60 + ["Died"] * 30 + ["Moved"] * 20 + [""] * 10)
    _, *rows = outcome_rows(ENGLISH, inspected(table, positive=("Died",), negative=("Home",)))
    expected = ["Died Disease 30", "Home No disease 60", "Moved Left out 20", "Missing Left out 10"]
    assert [" ".join(row) for row in rows] == expected
