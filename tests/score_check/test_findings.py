"""By simulation: a sound score seldom gets a finding, and the example's faults are nearly always found."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from lib.audit.choices import Choices
from lib.reading import table
from lib.score_check import example, report
from lib.score_check.check import Overall, ScoreCheck
from lib.score_check.choices import Alerting, ScoreChoices
from lib.score_check.records import gather
from lib.text import Text

CHOICES, ABOUT = (
    Choices("sepsis", date="admitted", no_patient=True),
    ScoreChoices("vendor_risk", group=("age_group", "ward")),
)


def runs(size, count, is_sound):
    """The file is read once. Each run then puts new numbers in its columns."""
    first = example.admissions(size).assign(ward=np.arange(size) % 8)
    source = table.read(first.to_csv(index=False).encode())
    for seed in range(count):
        rows = example.admissions(size, seed, is_sound)
        values = {name: rows[name].to_numpy(float) for name in ("sepsis", "vendor_risk")}
        values["age_group"] = pd.factorize(rows["age_group"], sort=True)[0].astype(float)
        values["admitted"] = (pd.to_datetime(rows["admitted"]) - pd.Timestamp("1899-12-30")).dt.days.to_numpy(float)
        for name, column in values.items():
            source = source.with_column(replace(source.columns[name], values=column))
        yield ScoreCheck(Overall(gather(source, CHOICES, ABOUT)), Alerting("15%"))


def checked(rows, choices=CHOICES, threshold="15%", **about):
    source = table.read(rows.to_csv(index=False).encode())
    return ScoreCheck(Overall(gather(source, choices, ScoreChoices("vendor_risk", **about))), Alerting(threshold))


@pytest.mark.parametrize("size", [600, 3000, 12_000])
def test_a_sound_score_gets_a_false_finding_in_at_most_one_run_in_ten(size):
    assert np.mean([bool(result.findings) for result in runs(size, 100, is_sound=True)]) <= 0.1


def test_the_three_faults_are_found_in_nine_runs_of_ten():
    results = list(runs(12_000, 30, is_sound=False))
    assert np.mean([{"miscalibration", "groups", "drift"} <= set(result.findings) for result in results]) >= 0.9
    missed_in = [
        each.name for result in results for each in result.group_faults["age_group"] if each.measure == "sensitivity"
    ]
    assert (set(missed_in), len(missed_in) >= 27) == ({"80 and over"}, True)


def test_the_intervals_of_the_intercept_and_slope_cover_the_truth():
    fits = [result.overall.calibration for result in runs(2000, 100, is_sound=True)]
    for name, truth in (("intercept", 0), ("slope", 1)):
        assert 0.89 <= np.mean([getattr(fit, name).low <= truth <= getattr(fit, name).high for fit in fits]) < 1


def test_the_curve_follows_a_known_error_and_a_correction_mends_it_on_other_patients():
    rows = example.admissions(30_000, is_sound=True)
    rows["vendor_risk"] = expit(logit(rows["vendor_risk"]) + 1).round(5)
    found = checked(rows).overall.calibration
    predicted, observed, low, high = found.curve
    truth = expit(logit(predicted) - 1)
    assert (np.abs(observed - truth).max() < 0.04, ((low < truth) & (truth < high)).mean() > 0.7) == (True, True)
    (before, after), brier = found.correction.observed_expected, found.correction.brier
    assert (before < 0.55, abs(after - 1) < 0.1, after != pytest.approx(1, abs=1e-4), brier[1] < brier[0]) == (
        True,
    ) * 4


@pytest.mark.parametrize(
    ("size", "change", "findings", "ending"),
    [
        (12_000, {}, [], "silent run"),
        (500, {}, [], "too few patients"),
        (12_000, {"claimed_auc": 0.9}, ["claim"], "worse than claimed"),
    ],
)
def test_the_answer_is_three_sentences_and_never_says_to_switch_it_on(size, change, findings, ending):
    result = checked(example.admissions(size, is_sound=True), **change)
    said = report.verdict(Text("en", "score_check"), result)
    assert (result.findings, len(said), ending in said[-1], "switch" in " ".join(said)) == (findings, 3, True, False)


def test_a_better_baseline_is_a_finding_whichever_way_it_runs():
    rows = example.admissions(6000, is_sound=True)
    rows = rows.assign(usual=-rows["vendor_risk"], vendor_risk=rows["bedside_points"])
    result = checked(rows, replace(CHOICES, baseline="usual"), "5")
    assert (result.findings, result.overall.rival.turned, result.overall.rival.lead.high < 0) == (
        ["baseline"],
        True,
        True,
    )


def test_a_small_group_is_called_that_and_a_tiny_one_is_not_named():
    rows = example.admissions(3000, is_sound=True)
    rows.loc[:29, "age_group"], rows.loc[30:32, "age_group"] = "children", "Mr Smith"
    said = " ".join(report.groups(Text("en", "score_check"), checked(rows, group=("age_group",))))
    assert "Too small to judge: children, Others or not recorded." in said
