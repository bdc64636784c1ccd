"""The audit at a horizon, against scikit-survival and against patients whose whole course is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from lib.audit import report, travel
from lib.cohorts.patients import Cohort
from lib.experiments import models
from lib.measures.calibration import calibration
from lib.measures.censoring import censoring_weights
from lib.measures.discrimination import auc_interval
from lib.measures.scores import score
from lib.reading.limits import Refusal
from tests.audit.wards import ENGLISH, audited, inspected

pytestmark = pytest.mark.usefixtures("quick_models")
FIVE_YEARS = 1826.25
AT_ONE_YEAR = {"time": "days", "horizon": 365, "rest_known": True}


@pytest.fixture(scope="module")
def reference(sksurv):
    return sksurv.datasets, sksurv.metrics, sksurv.nonparametric, sksurv.util


def followed(patients, seed=0, longest=600):
    """`truth` is what full follow-up would have shown at one year."""
    chance = np.random.default_rng(seed)
    marker = chance.normal(size=patients)
    ends, leaves = chance.exponential(500 * np.exp(-marker)), chance.uniform(0, longest, patients)
    table = pd.DataFrame({"marker": marker, "noise": chance.normal(size=patients), "days": np.minimum(ends, leaves)})
    return table.assign(died=(ends <= leaves).astype(int)).round(4), (ends <= 365).astype(int)


def test_the_german_trial_at_five_years(reference):
    findings, outcome = reference[0].load_gbsg2()
    result = audited(findings.assign(days=outcome["time"], died=outcome["cens"]), time="days", horizon=FIVE_YEARS)
    summary = result.summary()
    assert (summary["risk_at_horizon"], summary["events"], result.study.censored) == (approx(0.508, abs=5e-4), 285, 280)
    # With the censored left out, these would be near 70%.
    for run in result.fit.performance.values():
        assert run.calibration.overall.observed.value == approx(0.508, abs=0.002)
        assert run.calibration.overall.predicted == approx(0.52, abs=0.04)
    assert result.fit.sketch.root.risk.value == approx(result.size.share, abs=0.002) == approx(0.508, abs=0.002)
    assert "same risk as those who stayed" in " ".join(report.head_count(ENGLISH, result))


@given(st.lists(st.tuples(st.integers(1, 12), st.integers(0, 2)), min_size=3, max_size=40), st.integers(1, 12))
def test_the_weighted_risk_is_the_cumulative_incidence_ties_and_all(reference, courses, horizon):
    time, end = np.array([*courses, (13, 1), (13, 2)]).T
    weights = censoring_weights(time, end > 0, horizon)
    times, incidence = reference[2].cumulative_incidence_competing_risks(end, time)
    expected = np.append(0, incidence[1])[np.searchsorted(times, horizon, side="right")]
    assert (np.average((end == 1) & (time <= horizon), weights=weights), weights.sum()) == approx((expected, len(time)))


def test_the_auc_and_the_brier_score_are_scikit_survivals(reference):
    _, metrics, _, util = reference
    table, _ = followed(500)
    result = audited(table, **AT_ONE_YEAR)
    risks = np.zeros(500)
    risks[result.study.scored] = result.fit.honest_run("logistic").risks
    outcome, run = util.Surv.from_arrays(table["died"] == 1, table["days"]), result.fit.honest_run("logistic")
    assert run.auc.value == approx(metrics.cumulative_dynamic_auc(outcome, outcome, risks, 365)[0][0], abs=1e-6)
    assert run.calibration.brier == approx(metrics.brier_score(outcome, outcome, 1 - risks, 365)[1][0], abs=1e-6)


def test_weighted_measures_recover_what_full_follow_up_would_show():
    covered = []
    for seed in range(60):
        table, _ = followed(600, seed)
        time, died = table["days"].to_numpy(), table["died"].to_numpy() == 1
        weights = censoring_weights(time, died, 365)
        risks = 1 - np.exp(-365 / 500 * np.exp(table["marker"].to_numpy()))
        y, risks, weights = (each[weights > 0] for each in ((died & (time <= 365)).astype(int), risks, weights))
        scores, fitted = score(y, risks, 0.5, weights), calibration(y, risks, weights)
        covered.append([auc_interval(y, risks, None, weights), scores.sensitivity, scores.specificity, fitted.slope])
    table, truth = followed(100_000)
    called = 1 - np.exp(-365 / 500 * np.exp(table["marker"])) > 0.5
    true = roc_auc_score(truth, table["marker"]), called[truth == 1].mean(), 1 - called[truth == 0].mean()
    for estimates, value in zip(zip(*covered, strict=True), true, strict=False):
        assert np.mean([each.value for each in estimates]) == approx(value, abs=0.015)
        assert np.mean([each.low < value < each.high for each in estimates]) >= 0.88
        assert np.mean([each.high - each.low for each in estimates]) < 5.5 * np.std([each.value for each in estimates])


def test_the_weighted_forest_is_scikit_learns(cohort):
    weights = np.random.default_rng(0).uniform(1, 4, len(cohort))
    ours = models.fit_forest(Cohort(cohort.features, cohort.X, cohort.y, cohort.ids, weights=weights), 10)
    theirs = RandomForestClassifier(10, min_samples_leaf=models.WEIGHTED_LEAF, max_samples=len(cohort), random_state=42)
    assert ours.risk(cohort.X32) == approx(theirs.fit(cohort.X, cohort.y, weights).predict_proba(cohort.X)[:, 1])


def test_a_competing_event_stays_in_and_the_table_counts_at_the_horizon():
    courses = [("death", 10), ("death", 400), ("transplant", 20), ("other", 30), ("waiting", 40), ("waiting", 500)]
    table = pd.DataFrame(courses * 20, columns=["died", "days"]).assign(age=np.arange(120) % 50)
    result = inspected(table, positive=("death",), competing=("transplant", "other"), **AT_ONE_YEAR)
    assert (len(result.study.y), result.summary()["risk_at_horizon"]) == (100, approx(1 / 6, abs=1e-4))
    assert [" | ".join(row) for row in report.outcome_rows(ENGLISH, result)[1:]] == [
        "death, by 365 | Disease | 20",
        "death, after 365 | No disease | 20",
        "other | No disease: a competing event | 20",
        "transplant | No disease: a competing event | 20",
        "waiting, followed to 365 | No disease | 20",
        "waiting, last seen before 365 | Not known (censored) | 20",
    ]
    assert inspected(table, positive=("death",), competing=("transplant", "other")).summary()["risk_at_horizon"] is None
    with pytest.raises(Refusal, match="nobody_followed"):
        inspected(table, positive=("death",), competing=("transplant", "other"), time="days", horizon=600)


def test_a_site_with_shorter_follow_up_makes_up_for_its_own_losses():
    table = pd.concat(
        [followed(900, seed, longest)[0].assign(site=seed) for seed, longest in enumerate((450, 9000, 200))]
    )
    fit = audited(table, site="site", **AT_ONE_YEAR).fit
    short, long, too_short = (each.performance for each in fit.arrivals)
    truth = followed(100_000)[1].mean()
    assert [run.calibration.overall.observed.value for run in (short, long)] == approx([truth, truth], abs=0.05)
    assert (too_short, travel.faults(fit.arrivals, fit.honest)) == (None, [])


@pytest.mark.parametrize("name", ["rfstime", "t1", "days", "Follow-up (d)"])
def test_a_follow_up_time_prompts_for_a_horizon_even_when_dropped(name):
    table = followed(400, longest=3000)[0].rename(columns={"days": name})
    assert inspected(table).leaks == [name]
    said = audited(table, drop=(name,), rest_known=True).summary()["verdict"]
    assert (said.endswith(f"{name}. (--time, --horizon)"), "can support" in said) == (True, False)
    assert "follow_up" not in inspected(table, time=name, horizon=365).findings
    complete = table.assign(**{name: np.where(table["died"], table[name], 3000)})
    assert "follow_up" not in inspected(complete).findings


def test_a_copy_of_the_final_status_is_a_leak_at_any_horizon():
    table = followed(400, longest=9000)[0]
    assert inspected(table.assign(state=table["died"].map({0: "A", 1: "D"})), time="days", horizon=60).leaks == [
        "state"
    ]


def test_a_count_of_days_is_follow_up_under_any_name():
    chance, died = np.random.default_rng(0), np.arange(600) % 5 == 0
    days = np.where(died, chance.exponential(250, 600), chance.uniform(100, 4000, 600)).round()
    result = inspected(followed(600)[0].drop(columns="days").assign(died=died, edrel=days))
    assert (result.leaks, "follow_up" in result.findings) == (["edrel"], True)


def test_times_that_are_missing_on_one_side_put_the_risk_in_doubt():
    table = followed(800)[0]
    lacking = table.index % 2 == 0
    assert "untimed" not in inspected(table.assign(days=table["days"].mask(lacking)), **AT_ONE_YEAR).findings
    one_sided = table.assign(days=table["days"].mask(lacking & (table["died"] == 0)))
    assert "fill in the missing times in days" in audited(one_sided, **AT_ONE_YEAR).summary()["verdict"]
