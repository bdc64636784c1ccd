"""Bad input gets a right result or a question, large files are read as small ones are, and the report keeps secrets."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lib.measures.scores import Proportion
from lib.reading import large, limits
from lib.score_check import report
from lib.score_check.example import admissions
from lib.text import LANGUAGES, Text
from tests.support import MISPRINT

ROWS = admissions(1500)
RISKS, DAYS = ROWS["vendor_risk"], pd.to_datetime(ROWS["admitted"])


def scored(score):
    return ROWS.assign(vendor_risk=score)


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        (scored(RISKS.mask(ROWS.index == 7, 1.7)), [], "1 value is outside 0 to 1, such as 1.7"),
        (scored(RISKS.mask(ROWS.index < 20, 999)), [], "999 in 20 rows"),
        (scored(ROWS["bedside_points"].mask(ROWS.index < 20, 999)), [], "999 in 20 rows"),
        (scored(0.2), [], "same value for everyone"),
        (scored(np.nan), [], "cannot be the score"),
        (scored(ROWS["age_group"]), [], "cannot be the score"),
        (scored((100 * RISKS).round()), [], "--score-is"),
        (scored(1 - RISKS), [], "--worse"),
        (ROWS.assign(sepsis=0), [], "same outcome"),
        (ROWS.head(30), [], "Too few patients"),
        (ROWS.assign(bed=ROWS.index % 500), ["--group=bed"], "500 different values"),
        (
            ROWS.assign(admitted=DAYS.dt.strftime("%d/%m/%Y").where(ROWS.index % 2 == 0, DAYS.dt.strftime("%m/%d/%Y"))),
            ["--date=admitted"],
            "--dates",
        ),
        (ROWS, ["--threshold=20"], "such as 10%"),
        (scored(RISKS.map("{:.1%}".format)), ["--threshold=0.2"], "such as 10%"),
        (scored(ROWS["bedside_points"]), ["--threshold=high"], "one of the scores"),
        (ROWS, ["--alerts-a-day=5"], "--date"),
        (ROWS, ["--alerts-a-day=5", "--threshold=0.2"], "not both"),
        (ROWS, ["--claimed-auc=85"], "between 0.5 and 1"),
        (ROWS, ["--score-time=admitted"], "--event-time"),
        (ROWS, ["--score=sepsis"], "cannot also be"),
    ],
)
def test_a_question_or_refusal_is_one_line_that_names_its_cause(question, rows, flags, cause):
    assert cause in question(rows, *flags)


def test_a_code_for_not_scored_can_be_declared(summary):
    coded = summary(scored(RISKS.mask(ROWS.index < 20, 999)), "--missing-in=vendor_risk=999")
    assert (coded["unscored"], coded["auc"]) == (20, summary(ROWS[20:])["auc"])


def test_risks_of_exactly_0_and_1_are_taken_for_rounding(summary, command):
    rows = scored(RISKS.round(2).mask(ROWS.index == RISKS.idxmax(), 1))
    assert summary(rows)["calibration_slope"] == pytest.approx(summary(ROWS)["calibration_slope"], abs=0.05)
    assert f"moved just inside that range: {rows['vendor_risk'].isin([0, 1]).sum()}" in command(rows)[1]


@pytest.mark.parametrize(
    "rows",
    [
        scored(np.where(ROWS["sepsis"], 0.9, 0.1)),
        scored(np.where(RISKS > 0.2, 0.3, 0.1)),
        scored(-5 + 1e6 * RISKS),
        scored(np.where(ROWS.index == 0, 1, 2)),
        ROWS.assign(admitted=2020 + ROWS.index % 3, age_group=np.nan),
        ROWS.assign(admitted=ROWS["admitted"].mask(ROWS.index == 3, "2052-01-01").mask(ROWS.index == 4)),
    ],
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_odd_scores_give_a_whole_report(command, tmp_path, rows, language):
    flags = (
        "--group=age_group",
        "--date=admitted",
        "--baseline=bedside_points",
        "--worse=higher",
        f"--lang={language}",
    )
    code, printed = command(rows, *flags, f"--html={tmp_path / 'a.html'}")
    page = re.sub(r"<style>.*?</style>", "", (tmp_path / "a.html").read_text(encoding="utf-8"), flags=re.DOTALL)
    assert (code, MISPRINT.search(printed), MISPRINT.search(page)) == (0, None, None)


def test_the_report_keeps_names_as_text_hides_small_counts_and_replaces_no_file(command, question, tmp_path):
    rows = ROWS.assign(age_group=ROWS["age_group"].replace("80 and over", "<img src=x>"), mrn=ROWS.index + 771_000)
    rows.loc[:2, "age_group"] = "Mr Smith"
    threshold, flag = RISKS[ROWS["sepsis"] == 1].nsmallest(4).iloc[-1], f"--html={tmp_path / 'a.html'}"
    assert command(rows, "--group=age_group", f"--threshold={threshold}", flag)[0] == 0
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert [words in page for words in ("&lt;img", "<img", "<script", "Smith", "7710")] == [True, *[False] * 4]
    assert (
        "Missed cases</dt><dd>&lt;5" in page,
        f"Sensitivity</dt><dd>over {int(100 - 500 / ROWS['sepsis'].sum())}%<" in page,
    ) == (True, True)
    assert "exists" in question(rows, flag)


@given(st.integers(0, 400), st.integers(0, 400))
def test_a_share_is_true_and_is_the_same_for_every_count_under_five(count, rest):
    text, part = Text("en", "score_check"), Proportion(count, count + rest)
    said = report.share(text, part).value
    if part.total >= 10 and min(count, rest) < 5:
        assert said == report.share(text, Proportion(0 if count < 5 else part.total, part.total)).value
        bound = int(re.search(r"\d+", said)[0]) / 100
        assert part.value < bound if count < 5 else part.value > bound


MOMENTS = DAYS + pd.to_timedelta(ROWS.index * 57 % 86_400, "s")


@pytest.mark.parametrize(
    "data",
    [
        ROWS.assign(admitted=MOMENTS).to_csv().encode(),
        b"Scores for 2025\n\n"
        + ROWS.assign(admitted=MOMENTS.dt.strftime("%d.%m.%Y %H:%M"))
        .to_csv(index=False, sep=";", decimal=",")
        .encode(),
        scored(RISKS.map("{:.2%}".format).mask(ROWS.index % 50 == 0, "n/a"))
        .to_csv(index=False, sep="\t")
        .encode("utf-16"),
        ROWS.assign(admitted=MOMENTS.dt.strftime("%m/%d/%Y %I:%M:%S %p"), age_group=ROWS["age_group"] + "歲")
        .to_csv(index=False)
        .replace("\n", ",\r\n")
        .encode("utf-8-sig"),
        scored(RISKS.map("{:.2%}".format).str.replace(".", ",").mask(ROWS.index < 400))
        .to_csv(index=False, sep=";")
        .encode()
        + b";;;;\n\n(1500 rows affected)\n",
    ],
    ids=["iso", "german", "percent", "american", "late_with_footer"],
)
def test_a_large_file_is_read_as_a_small_one_is(summary, monkeypatch, data):
    flags = ("--group=age_group", "--date=admitted", "--threshold=20%")
    small = summary(data, *flags)
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    monkeypatch.setattr(large, "_FIRST_BYTES", 8000)
    monkeypatch.setattr(large, "_MOST_TEXTS", 400)
    assert summary(data, *flags) == small


def test_a_large_file_keeps_its_patients_and_the_time_of_day(summary, monkeypatch):
    rows = ROWS.assign(patient=[f"P{row // 3}" for row in ROWS.index], at=MOMENTS.dt.strftime("%m/%d/%Y %I:%M %p"))
    rows["onset"] = (MOMENTS + pd.Timedelta("5h")).where(ROWS["sepsis"] == 1)
    flags = ("--patient=patient", "--score-time=at", "--event-time=onset", "--threshold=0.2")
    small = summary(rows, *flags)
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    monkeypatch.setattr(large, "_FIRST_BYTES", 8000)
    monkeypatch.setattr(large, "_MOST_TEXTS", 400)
    assert (summary(rows, *flags), small["patients"]) == (small, 500)


@pytest.mark.parametrize(
    ("end", "most", "cause"), [("1,2\n", 5000, "Line 1502 has 2 cells"), ("", 1200, "more than 1,200 rows")]
)
def test_a_large_file_is_refused_by_cause(question, monkeypatch, end, most, cause):
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    monkeypatch.setattr(large, "_FIRST_BYTES", 8000)
    monkeypatch.setattr(large, "MOST_ROWS", most)
    assert cause in question((ROWS.to_csv(index=False) + end).encode())


LATER = MOMENTS + pd.Timedelta("5h")


def by_stay(at=MOMENTS, onset=LATER):
    return ROWS.assign(patient=ROWS.index, at=at, onset=onset.where(ROWS["sepsis"] == 1))


STAYS = ("--patient=patient", "--score-time=at", "--event-time=onset")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (by_stay(onset=DAYS), "has the time of day"),
        (by_stay(MOMENTS.dt.tz_localize("UTC"), MOMENTS.dt.tz_localize("Asia/Taipei")), "same time zone"),
        (by_stay(onset=ROWS["bedside_points"]), "must both hold"),
    ],
)
def test_times_that_cannot_be_compared_are_refused(question, rows, cause):
    assert cause in question(rows, *STAYS)


def test_a_missing_time_leaves_out_cases_and_others_alike_and_is_told_once(summary, command):
    rows = by_stay(at=MOMENTS.mask(ROWS.index % 7 == 0))
    assert summary(rows, *STAYS)["auc"] == summary(ROWS[ROWS.index % 7 > 0])["auc"]
    rows = by_stay(onset=LATER.mask(ROWS.index < 500))
    untimed = f"no time for it were left out: {ROWS['sepsis'][:500].sum()}"
    assert (summary(rows, *STAYS)["unscored"], untimed in command(rows, *STAYS)[1]) == (0, True)


def test_shorter_follow_up_does_not_make_the_unscored_look_different(summary):
    chance, rows = np.random.default_rng(0), admissions(8000, is_sound=True)
    lacking = rows.index % 3 == 0
    onset = np.where(rows["sepsis"], chance.uniform(0, 100, 8000), np.inf)
    seen = chance.uniform(0, np.where(lacking, 170, 900))
    rows = rows.assign(
        sepsis=(onset < seen) * 1, days=np.minimum(onset, seen), vendor_risk=rows["vendor_risk"].mask(lacking)
    )
    assert summary(rows, "--time=days", "--horizon=100", "--no-patient")["findings"] == []


def test_the_report_shows_no_lone_patient_and_says_how_odd_scores_were_read(command, tmp_path):
    rows = scored(ROWS["bedside_points"].astype(str)).assign(patient=ROWS.index.where(ROWS.index > 11, 0))
    rows.loc[:11, "age_group"], rows.loc[20, ["vendor_risk", "admitted"]] = "Jain", ("17", "2024-06-01")
    rows.loc[30:39, "vendor_risk"] = "HIGH"
    command(rows, "--patient=patient", "--group=age_group", "--date=admitted", f"--html={tmp_path / 'a.html'}")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert [words in page for words in ("Jain", "2024", ">17</th>", "to 17<", "HIGH")] == [*[False] * 4, True]


def test_a_threshold_in_points_that_finds_almost_nobody_is_a_finding(summary):
    assert summary(scored(ROWS["bedside_points"]), "--threshold=12")["findings"] == ["no_benefit"]


def test_dates_that_give_only_the_month_cover_whole_months(summary):
    rows = ROWS.assign(admitted=[f"2024-0{1 + row % 3}" for row in ROWS.index])
    assert summary(rows, "--date=admitted", "--threshold=0.2")["alerts_a_day"] == pytest.approx(
        (RISKS >= 0.2).sum() / 91
    )
