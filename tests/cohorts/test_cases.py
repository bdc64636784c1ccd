"""The bundled cases against their files, and what holds for any case."""

from statistics import median_low

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from lib.cohorts import breast, bundled, files, roles, splitting
from lib.cohorts.case import ready_to_teach
from lib.cohorts.columns import Column
from lib.cohorts.own import decimals_of
from lib.cohorts.patients import Cohort
from lib.cohorts.tables import DataError
from lib.experiments import grower, models, tree
from lib.new_case import drafting


def test_the_counts_are_the_published_ones(tables):
    counts = {
        name: (len(each.cohort), each.cohort.events) for name in bundled.NAMES for each in [bundled.named(name, tables)]
    }
    assert counts == {"heart": (297, 137), "icu": (4232, 1446), "breast": (2950, 922)}
    german = files.bundled_breast().gbsg
    by_five_years = german["rfstime"] <= 1826.25
    assert german["status"][by_five_years].value_counts().to_dict() == {1: 285, 0: 280}


def test_rotterdams_aucs_are_the_reference_ones():
    case = bundled.other("breast")
    found = [models.five_fold(model, case.cohort).auc for model in ("tree", "logistic")]
    assert found == pytest.approx([0.71, 0.72], abs=0.015)


def test_the_german_sizes_are_cut_where_rotterdams_are():
    tables = files.bundled_breast()
    rotterdam = tables.rotterdam.assign(size=tables.rotterdam["size"].map({1: "<=20", 2: "20-50", 3: ">50"}))
    rebuilt = breast.from_source(rotterdam, tables.gbsg.assign(size=np.resize([20, 21, 50, 51], 686)))
    assert (rebuilt.rotterdam.equals(tables.rotterdam), rebuilt.gbsg["size"][:4].tolist()) == (True, [1, 2, 2, 3])
    with pytest.raises(DataError, match="2982 rows"):
        breast.from_source(rotterdam[1:], tables.gbsg)


def test_gaps_are_filled_inside_each_fold():
    # Each fold's training patients have another median, and the gaps go with the outcome.
    chance = np.random.default_rng(3)
    X, y = chance.integers(0, 1000, (120, 2)).astype(float), chance.integers(0, 2, 120)
    X[(chance.random((120, 2)) < 0.2 + 0.3 * y[:, None])] = np.nan
    cohort = Cohort(("a", "b"), X, y, np.arange(120)).with_gaps_filled()
    folds = splitting.folds(cohort)
    model = make_pipeline(SimpleImputer(strategy=median_low), DecisionTreeClassifier(random_state=42))
    inside = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    assert np.array_equal(models.cross_validate(models.full_tree, cohort, folds).risks, inside)
    parts = splitting.split(cohort)
    filled = parts.test.column("a")[np.isnan(parts.test.measured("a"))]
    assert (
        set(filled)
        == {median_low(pd.Series(X[parts.train.ids, 0]).dropna())}
        != {median_low(pd.Series(X[:, 0]).dropna())}
    )


def follows_its_printed_rules(cohort, depth):
    parts = splitting.split(cohort)
    fitted = tree.fit(parts, depth)
    by_rules = [fitted.root.route(parts.test.findings(row))[-1].risk.value for row in range(len(parts.test))]
    return np.allclose(by_rules, fitted.risks)


@pytest.mark.parametrize("name", bundled.NAMES)
def test_a_bundled_cases_printed_rules_sort_new_patients_as_its_tree_does(name, tables):
    assert follows_its_printed_rules(bundled.named(name, tables).cohort, 12)


@given(st.integers(-14, 14), st.integers(0, 99), st.sampled_from([0, 3, 1000]))
def test_so_do_those_of_a_table_at_any_scale(power, seed, offset):
    chance = np.random.default_rng(seed)
    y = np.arange(100) % 2
    values = drafting._measurement("a", (chance.normal(offset, 1, 100) + y) * 10.0**power).values
    column = Column("a", decimals=decimals_of(values))
    values[chance.random(100) < 0.1] = np.nan
    cohort, _ = ready_to_teach(Cohort(("a",), values[:, None], y, np.arange(100), (column,)))
    assert follows_its_printed_rules(cohort, 8)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 1)), min_size=2, max_size=60), st.integers(2, 8))
def test_the_gains_at_once_are_each_cuts_own_and_the_best_is_always_offered(patients, most):
    values, y = np.array(patients).T
    each = [grower.split_gain(y, values <= cut) for cut in grower.midpoints(values)]
    assert grower.gains(values, y) == pytest.approx(each)
    offered = [grower.split_gain(y, values <= cut) for cut in grower.some_cuts(values, y, most)]
    assert (len(offered) <= most, max(offered, default=0)) == (True, pytest.approx(max(each, default=0)))


def test_the_storys_sample_keeps_the_share_with_the_outcome_and_fills_its_own_gaps():
    case = bundled.other("icu")
    sample = case.sample.cohort
    assert (len(sample), sample.events, case.sample_is_enriched) == (300, round(300 * 1446 / 4232), False)
    assert np.array_equal(sample.X, case.sample.hindsight.keep(sample.features).X)
    measured = sample.measured("alb")
    assert set(sample.column("alb")[np.isnan(measured)]) == {median_low(measured[~np.isnan(measured)])}


def test_parts_go_to_the_strongest_columns_whichever_way_they_point():
    chance, y = np.random.default_rng(0), np.arange(200) % 2
    columns = {
        "noise": chance.normal(size=200),
        "flag": np.where(chance.random(200) < 0.02, 1 - y, y),
        "falls": chance.normal(size=200) - 2 * y,
        "rises": chance.normal(size=200) + y,
        "nearly_constant": np.arange(200) < 3,
    }
    cohort = Cohort(tuple(columns), np.column_stack(list(columns.values())), y, np.arange(200))
    assert roles.worked_out(cohort) == roles.Roles("falls", ("falls", "rises"), "flag", "flag", "falls", "falls")
    assert "nearly_constant" not in roles.varied(cohort)
