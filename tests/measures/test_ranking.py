"""SHAP values, paired AUCs and precision-recall areas, against other implementations."""

import numpy as np
import pytest
import shap
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from lib.experiments import explanations, prognosis
from lib.measures.decisions import Clinic
from lib.measures.discrimination import auc_lead, corners, precision_recall
from lib.measures.scores import score
from lib.measures.shapley import shap_values


def test_the_lessons_shap_values_are_the_shap_packages(seriously_ill, ward_findings, ward_halves):
    train, test = ward_halves
    with prognosis.one_thread():
        model = prognosis.booster().fit(ward_findings.loc[train.index].to_numpy(), train["ill"])
    explainer, ours = shap.TreeExplainer(model), explanations.explained(seriously_ill, 42)
    shown = ward_findings.loc[test.index[:300]]
    theirs = explainer.shap_values(shown.to_numpy())
    for feature in seriously_ill.features:
        columns = [name in (feature, *(f"{feature}_{code}" for code in range(9))) for name in shown]
        assert ours.of(feature) == approx(theirs[:, columns].sum(axis=1), abs=1e-9)
    assert ours.baseline == approx(explainer.expected_value)
    assert [ours.risk(each) for each in range(300)] == approx(model.predict_proba(shown.to_numpy())[:, 1])


@settings(max_examples=12)
@given(st.integers(0, 999), st.integers(1, 6), st.integers(1, 5))
def test_shap_values_at_any_depth_with_gaps_and_repeated_columns(seed, depth, columns):
    chance = np.random.default_rng(seed)
    X = chance.normal(size=(400, columns)).round(1)
    y = np.sin(3 * X).prod(axis=1) + chance.normal(0, 0.3, 400) > 0
    X[chance.random(X.shape) < 0.2] = np.nan
    with prognosis.one_thread():
        model = prognosis.booster(3, 0.5, depth).fit(X, y)
    assert shap_values(model, X) == approx(shap.TreeExplainer(model).shap_values(X), abs=1e-9)


@pytest.fixture
def two_models():
    chance = np.random.default_rng(1)
    y = (chance.random(400) < 0.3).astype(int)
    first = (y + chance.normal(size=400)).round(1)
    return y, first, first + chance.normal(0, 0.7, 400)


def test_the_paired_interval_is_delongs(two_models):
    y, first, second = two_models
    wins = [np.sign(risks[y == 1][:, None] - risks[y == 0]) / 2 + 0.5 for risks in (first, second)]
    gaps = wins[0] - wins[1]
    margin = 1.959964 * np.sqrt(sum(gaps.mean(axis=axis).var(ddof=1) / gaps.shape[1 - axis] for axis in (0, 1)))
    lead = metrics.roc_auc_score(y, first) - metrics.roc_auc_score(y, second)
    assert list(vars(auc_lead(y, first, second)).values()) == approx([lead, lead - margin, lead + margin])


@pytest.mark.parametrize("prevalence", [0.01, 0.3, 0.5])
def test_precision_and_f1_at_another_prevalence_are_those_of_weighted_patients(two_models, prevalence):
    y, _, risks = two_models
    weight = np.where(y, prevalence / y.sum(), (1 - prevalence) / (1 - y).sum())
    area = precision_recall(*corners(y, risks), prevalence)[1]
    assert area == approx(metrics.average_precision_score(y, risks, sample_weight=weight))
    assert Clinic(score(y, risks), prevalence).f1 == approx(metrics.f1_score(y, risks > 0.5, sample_weight=weight))
    assert score(y, risks).f1 == approx(metrics.f1_score(y, risks > 0.5))
