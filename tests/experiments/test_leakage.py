import numpy as np
import pandas as pd
import pytest
from pytest import approx

from lib.cohorts import patients
from lib.cohorts.columns import FAILURE_PREDICTORS
from lib.cohorts.tables import validated
from lib.experiments import leak_lab, leakage
from tests.support import shared

SEEDS = (42, 1, 2)


def check_the_leak(tables):
    cohort = patients.heart_failure(tables)
    leaky, honest = (
        shared(leakage.prognosis, cohort, 42, known) for known in (FAILURE_PREDICTORS, leakage.ON_ADMISSION)
    )
    expected = (0.905, 0.768) if tables.failure_is_rounded else (0.904, 0.775)
    assert (leaky.validation.auc, honest.validation.auc) == approx(expected, abs=1e-3)
    assert (leaky.top, leaky.leaks, honest.leaks) == ("time", True, False)
    days = leakage.follow_up(cohort)
    assert (days.auc_alone, str(days.censored_early)) == (approx(0.836, abs=5e-4), "106/203")


def test_follow_up_time_leaks(tables):
    check_the_leak(tables)


def test_it_leaks_in_ucis_unrounded_file_too(tables, uci_files):
    check_the_leak(
        validated(tables.heart_disease, pd.read_csv(uci_files / "heart_failure_clinical_records_dataset.csv"))
    )


@pytest.mark.parametrize(
    ("name", "claimed", "truth"), [("duplicates", 0.99, 0.80), ("oversampling", 0.93, 0.76), ("selection", 0.79, 0.5)]
)
def test_the_wrong_way_inflates_and_the_right_way_does_not(tables, name, claimed, truth):
    trials = [shared(leak_lab.TRIALS[name], tables, seed) for seed in SEEDS]
    assert [trial.regime for trial in trials] == ["inflated"] * len(SEEDS)
    assert np.mean([trial.wrong.value for trial in trials]) == approx(claimed, abs=0.03)
    assert np.mean([trial.right.value for trial in trials]) == approx(truth, abs=0.05)


def test_tuning_on_the_test_set_claims_more_than_a_small_tree_can_do(tables):
    trials = [leak_lab.tuning(tables, seed) for seed in range(8)]
    # Over 200 splits, a depth-3 tree's median test accuracy is 0.789.
    assert np.mean([trial.wrong.value for trial in trials]) > 0.82
    assert np.mean([trial.right.value for trial in trials]) == approx(0.78, abs=0.025)


@pytest.mark.parametrize("seed", SEEDS)
def test_filling_gaps_before_the_split_hardly_matters(tables, seed):
    trial = shared(leak_lab.filling, tables, seed)
    assert trial.wrong.value == approx(trial.right.value, abs=0.01)
