"""Kaplan-Meier and the C-index, against scikit-survival and against their definitions."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from lib.measures.decisions import whole_people
from lib.measures.survival import EventTimes, c_index, c_index_lead, comparable, kaplan_meier, log_rank_scores

# Whole years and few risks, so that there are many ties.
PATIENTS = st.lists(st.tuples(st.integers(1, 6), st.booleans(), st.integers(0, 3)), min_size=2, max_size=30)


def unpacked(rows):
    years, event, risks = map(np.array, zip(*rows, strict=True))
    return EventTimes(years.astype(float), event), risks.astype(float)


@given(PATIENTS)
def test_the_curve_and_the_c_index_are_scikit_survivals(sksurv, rows):
    patients, risks = unpacked(rows)
    times, free = sksurv.nonparametric.kaplan_meier_estimator(patients.event, patients.years)
    assert kaplan_meier(patients).at(times + 0.5) == approx(free)
    assert kaplan_meier(patients).risk(0.5) == 0
    assume(comparable(patients).any())
    expected, *pairs, _ = sksurv.metrics.concordance_index_censored(patients.event, patients.years, risks)
    assert (c_index(patients, risks).value, comparable(patients).sum()) == (approx(expected), sum(pairs))


@given(PATIENTS, st.integers(1, 6))
def test_the_weighted_share_is_the_kaplan_meier_risk(rows, horizon):
    patients, _ = unpacked(rows)
    assume((patients.years >= horizon).any())
    weighted = np.average(patients.had_event_by(horizon), weights=patients.weights(horizon))
    assert weighted == approx(kaplan_meier(patients).risk(horizon))


@given(PATIENTS)
def test_a_groups_log_rank_scores_add_up_to_its_observed_minus_its_expected_events(rows):
    patients, risks = unpacked(rows)
    group = risks > 1
    expected = sum(group[patients.years >= time].mean() for time in patients.years[patients.event])
    assert log_rank_scores(patients)[group].sum() == approx(patients.event[group].sum() - expected, abs=1e-9)


def test_the_intervals_are_as_wide_as_the_results_vary_between_studies():
    generator, found = np.random.default_rng(1), []
    for _ in range(300):
        risks, noise = generator.normal(size=(2, 150))
        event_time, lost = generator.exponential(np.exp(-risks)), generator.exponential(1.5, 150)
        patients = EventTimes(np.minimum(event_time, lost), event_time < lost)
        found.append([c_index(patients, risks), c_index_lead(patients, risks, risks + noise)])
    for estimates in zip(*found, strict=True):
        margin = np.mean([each.high - each.value for each in estimates])
        assert margin == approx(1.96 * np.std([each.value for each in estimates]), rel=0.12)


@given(st.lists(st.integers(0, 5000), min_size=1, max_size=6).filter(any))
def test_scaling_to_a_hundred_people_loses_nobody(counts):
    people = whole_people(dict(enumerate(counts)), 100)
    assert sum(people.values()) == 100
    assert all(abs(people[group] - 100 * count / sum(counts)) < 1 for group, count in enumerate(counts))
