"""The command's numbers, against published values and plain pandas and scikit-learn."""

import shlex

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from lib.measures import validation_size
from lib.score_check.__main__ import main
from lib.score_check.example import admissions
from tests.support import ROOT

ROWS = admissions(4000)
ILL = ROWS["sepsis"] == 1


def test_the_adnex_table(summary):
    path = ROOT.parent / "shared" / "data" / "adnex" / "data_case_study.txt"
    if not path.exists():
        pytest.skip("The ADNEX case study is not in ../shared/data/adnex")
    found = summary(path.read_bytes(), "--score=pmalwo", "--outcome=Outcome1", "--threshold=0.1")
    published = {"patients": 894, "events": 434, "auc": 0.9114, "brier": 0.1326, "net_benefit": 0.4427}
    published |= {"sensitivity": 414 / 434, "specificity": 296 / 460, "ppv": 414 / 578}
    assert {name: found[name] for name in published} == approx(published, abs=5e-5)
    calibration = [found[name] for name in ("observed_expected", "calibration_intercept", "calibration_slope")]
    assert (calibration, found["findings"]) == (approx([1.228, 0.810, 0.934], abs=5e-4), ["miscalibration"])


def test_the_published_cox_model_on_the_german_trial(summary):
    """McLernon et al., Ann Intern Med 2023;176:105. The baseline hazard is Breslow's, in Rotterdam."""
    built, trial = (pd.read_csv(ROOT / "data" / f"{name}.csv") for name in ("rotterdam", "gbsg"))

    def hazard(women):
        nodes = women["nodes"].clip(upper=built["nodes"].quantile(0.99))
        bend = (nodes**3 - (nodes - 1).clip(lower=0) ** 3 * 9 / 8 + (nodes - 9).clip(lower=0) ** 3 / 8) / 81
        size = women["size"] - built["size"].min()
        return np.exp(
            0.342 * (size == 1) + 0.574 * (size == 2) + 0.304 * nodes - 0.811 * bend + 0.362 * (women["grade"] == 3)
        )

    time = built["rtime"].where((built["recur"] == 1) | (built["death"] == 0), built["dtime"])
    events, weights = time[(built["recur"] | built["death"]).astype(bool) & (time <= 1826.25)], hazard(built)
    baseline = sum(1 / weights[time >= at].sum() for at in events)
    rows = trial.assign(vendor_risk=1 - np.exp(-baseline * hazard(trial)), sepsis=trial["status"])
    found = summary(rows, "--time=rfstime", "--horizon=1826.25", "--no-patient")
    assert (found["auc"], found["observed_expected"]) == approx((0.68, 1.018), abs=0.004)
    assert (found["patients"], found["events"]) == (686, 285)
    assert (
        found["observed_expected"]
        > 1.15 * ((rows["status"] == 1) & (rows["rfstime"] <= 1826.25)).mean() / rows["vendor_risk"].mean()
    )


def test_every_measure_and_each_group_and_month(summary):
    found = summary(ROWS, "--threshold=20%", "--group=age_group", "--date=admitted", "--baseline=bedside_points")
    alerts, risks = ROWS["vendor_risk"] >= 0.2, ROWS["vendor_risk"]
    slope = LogisticRegression(C=np.inf, tol=1e-9).fit(logit(risks).to_frame(), ILL).coef_[0, 0]
    expected = {
        "auc": roc_auc_score(ILL, risks),
        "baseline_auc": roc_auc_score(ILL, ROWS["bedside_points"]),
        "brier": ((risks - ILL) ** 2).mean(),
        "calibration_slope": slope,
        "ppv": ILL[alerts].mean(),
        "net_benefit": ((alerts & ILL).sum() - (alerts & ~ILL).sum() / 4) / len(ROWS),
        "alerts_a_day": alerts.sum() / 365,
    }
    assert {name: found[name] for name in expected} == approx(expected, abs=1e-4)
    assert expit(logit(risks) + found["calibration_intercept"]).mean() == approx(ILL.mean(), abs=1e-5)
    for parts, by in ((found["groups"]["age_group"], ROWS["age_group"]), (found["periods"], ROWS["admitted"].str[:7])):
        for part, (name, rows) in zip(parts, ROWS.groupby(by), strict=True):
            ill, alerted = ILL[rows.index], alerts[rows.index]
            assert (part["name"], part["events"]) == (name, ill.sum())
            assert [
                part[each] for each in ("sensitivity", "specificity", "alerted", "auc", "observed_expected")
            ] == approx(
                [
                    alerted[ill].mean(),
                    1 - alerted[~ill].mean(),
                    alerted.mean(),
                    roc_auc_score(ill, rows["vendor_risk"]),
                    ill.sum() / rows["vendor_risk"].sum(),
                ],
                abs=1e-5,
            )


SAME = ("auc", "brier", "calibration_slope", "sensitivity", "specificity", "net_benefit")


@pytest.mark.parametrize(
    ("score", "flags"),
    [
        (ROWS["vendor_risk"].map("{:.2%}".format), ["--threshold=20"]),
        ((100 * ROWS["vendor_risk"]).round(2), ["--score-is=percent", "--threshold=20%"]),
        ((1 - ROWS["vendor_risk"]).round(4), ["--worse=lower", "--threshold=0.8"]),
        (ROWS["vendor_risk"].astype(str).str.replace(".", ","), ["--threshold=0,2"]),
    ],
)
def test_other_ways_to_write_a_risk(summary, score, flags):
    plain, other = summary(ROWS, "--threshold=0.2"), summary(ROWS.assign(vendor_risk=score), *flags)
    assert [other[name] for name in SAME] == approx([plain[name] for name in SAME], abs=1e-5)


@pytest.mark.parametrize(
    ("score", "threshold", "kind", "lowest"),
    [
        (ROWS["bedside_points"], "5", "points", 5),
        (pd.cut(ROWS["bedside_points"], [-1, 2, 4, 6, 99], labels=["I", "II", "III", "IV"]), "iii", "points", 5),
        (np.where(ROWS["bedside_points"] >= 5, "Yes", "No"), None, "flag", 5),
    ],
)
def test_points_stages_and_flags_have_no_calibration(summary, command, score, threshold, kind, lowest):
    rows, flags = ROWS.assign(vendor_risk=score), [f"--threshold={threshold}"] if threshold else []
    found = summary(rows, *flags)
    assert (found["score_is"], found["brier"], found["calibration_slope"]) == (kind, None, None)
    assert found["sensitivity"] == approx((ROWS["bedside_points"][ILL] >= lowest).mean(), abs=1e-6)
    if kind == "flag":
        assert (
            f"{ILL[ROWS['bedside_points'] >= 5].mean():.0%} (" in command(rows)[1].partition("Yes ")[2].splitlines()[0]
        )


def test_the_capacity_sets_the_lowest_threshold_that_fits(summary):
    threshold = summary(ROWS, "--alerts-a-day=2", "--date=admitted")["threshold"]
    below = ROWS["vendor_risk"][ROWS["vendor_risk"] < threshold].max()
    assert (ROWS["vendor_risk"] >= threshold).sum() <= 730 < (ROWS["vendor_risk"] >= below).sum()


def test_copying_each_patient_four_times_narrows_no_interval(summary):
    once = ROWS.assign(patient=ROWS.index)
    alone, copied = (summary(rows, "--patient=patient", "--threshold=0.2") for rows in (once, pd.concat([once] * 4)))
    assert (copied["rows"], copied["patients"]) == (16_000, 4000)
    for name, interval in alone["intervals"].items():
        assert copied["intervals"][name] == approx(interval, abs=0.002), name


def test_a_stay_counts_by_its_highest_score_before_the_event(summary, command):
    chance, stays = np.random.default_rng(0), pd.DataFrame({"patient": range(300), "sepsis": [0, 0, 1] * 100})
    stays["onset"] = (pd.Timestamp("2025-03-01") + pd.to_timedelta(chance.integers(0, 30, 300), "h")).where(
        stays["sepsis"] == 1
    )
    rows = stays.merge(pd.DataFrame({"at": pd.date_range("2025-03-01", periods=12, freq="4h")}), how="cross")
    late = rows["at"] >= rows["onset"]
    rows["vendor_risk"] = (chance.uniform(0, 0.5, len(rows)) + 0.1 * rows["sepsis"]).round(3).mask(late, 0.99)
    flags = ("--patient=patient", "--score-time=at", "--event-time=onset", "--threshold=0.45")
    found, timely = summary(rows.sample(frac=1, random_state=0), *flags), rows[~late]
    highest = timely.groupby("patient")[["vendor_risk", "sepsis"]].max()
    alerted = timely[timely["vendor_risk"] >= 0.45]
    warning = ((alerted["onset"] - alerted["at"]) / pd.Timedelta("1h")).groupby(alerted["patient"]).max().median()
    assert (found["patients"], found["unscored"], found["brier"]) == (len(highest), 300 - len(highest), None)
    assert found["auc"] == approx(roc_auc_score(highest["sepsis"], highest["vendor_risk"]), abs=1e-6)
    assert (found["median_warning"], found["unscored"] > 0) == (approx(warning, abs=1e-4), True)
    assert f"not made before the event were left out: {late.sum()}" in command(rows, *flags)[1]


def test_a_competing_event_is_no_event(summary):
    rows = ROWS.assign(
        sepsis=np.where(ILL, "sepsis", np.where(ROWS.index % 5, "none", "died")), days=3 + ROWS.index % 9
    )
    rows.loc[rows["sepsis"] == "none", "days"] = 30
    found = summary(rows, "--positive=sepsis", "--competing=died", "--time=days", "--horizon=20", "--no-patient")
    assert (found["analysed"], found["auc"]) == (4000, approx(roc_auc_score(ILL, ROWS["vendor_risk"]), abs=1e-6))


@pytest.mark.parametrize(("lacking", "differ"), [(ROWS.index % 10 == 0, False), (ILL & (ROWS.index % 3 == 0), True)])
def test_rows_with_no_score_are_counted_and_compared(summary, lacking, differ):
    found = summary(ROWS.assign(vendor_risk=ROWS["vendor_risk"].mask(lacking)))
    assert (found["unscored"], found["analysed"]) == (lacking.sum(), (~lacking).sum())
    assert ("unscored" in found["findings"]) == differ


def test_rileys_sizes():
    """As the package pmvalsampsize gives them."""
    log_odds = stats.norm(-5, 2.5).ppf((np.arange(200_000) + 0.5) / 200_000)
    assert (validation_size.for_observed_expected(0.018, 1), validation_size.for_auc(0.8, 0.018)) == approx(
        (905, 4252), rel=0.003
    )
    assert validation_size.for_slope(log_odds) == approx(4550, rel=0.02)


def test_the_printed_command_repeats_the_check(command, capsys):
    printed = command(ROWS, "--group=age_group", "--date=admitted", "--alerts-a-day=3", "--claimed-auc=0.8")[1]
    assert main(shlex.split(printed.splitlines()[-1])[4:]) == 0
    assert capsys.readouterr().out == printed
