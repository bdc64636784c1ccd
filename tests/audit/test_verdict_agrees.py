"""Seeded simulations: the verdict says what the rest of the report shows, and no more."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score, roc_curve

from lib.audit import design, report, terminal, travel, verdict
from lib.audit.comparisons import Arrival
from lib.audit.performance import Performance
from lib.charts import audit as charts
from lib.measures import calibration, sample_size
from lib.measures.matching import at_same_specificity
from tests.audit.wards import ENGLISH, audited, inspected, ward

pytestmark = pytest.mark.usefixtures("quick_models")
WARD = ward(700)
TRUTH = (WARD["age"] - 65) / 25 + 2 * (WARD["creatinine"] - 1.1)
NOISE = np.random.default_rng(5).normal(size=700)


def said(result):
    return result.summary()["verdict"]


def weak(patients, columns, slope, seed):
    chance = np.random.default_rng(seed)
    table = pd.DataFrame(chance.normal(size=(patients, columns)).round(2)).add_prefix("x")
    return table.assign(died=(chance.logistic(size=patients) < slope * table["x0"]).astype(int))


def test_an_innocent_name_that_carries_the_score_is_named_with_the_score_without_it():
    table = WARD.assign(k9=(NOISE + 1.6 * WARD["died"]).round(2))
    result, without = audited(table), audited(WARD, rest_known=True).summary()["auc"]
    found = result.fit.unconfirmed
    assert (result.leaks, result.to_mark[0], found.columns) == ([], "k9", ["k9"])
    assert result.summary()["auc"] - 0.1 > found.without.auc.value == approx(without, abs=0.04)
    assert f"prediction: k9. Without it, the forest's AUC is {found.without.auc.value:.2f}" in said(result)
    assert "k9" not in said(audited(table, keep=("k9",)))
    assert " if " not in said(audited(table, keep=("k9", *WARD.columns[:4])))


def test_true_measurements_of_a_tumour_raise_a_question_and_no_alarm():
    result = inspected(load_breast_cancer(as_frame=True).frame, "target", positive=("0",))
    assert (result.leaks, len(result.findings["strong"]) > 11) == ([], True)
    assert report.findings(ENGLISH, result)[0].title.startswith("Question")


def test_an_auc_becomes_the_r_squared_that_patients_with_that_auc_show():
    chance = np.random.default_rng(0)
    y = chance.random(400_000) < 0.2
    marker = chance.normal(size=len(y)) + y
    risks = expit(np.log(0.25) + marker - 0.5)
    gain = np.log(np.where(y, risks / 0.2, (1 - risks) / 0.8)).mean()
    assert sample_size.r_squared_of(roc_auc_score(y, marker), 0.2) == approx(1 - np.exp(-2 * gain), abs=0.002)


@pytest.mark.parametrize("seed", range(3))
def test_a_weak_fit_refutes_the_assumed_one(seed):
    table = weak(1000, 5, 0.6, seed)
    early, result = inspected(table), audited(table, rest_known=True)
    assert early.size.needed < 1000 < result.summary()["patients_needed"]
    assert result.size.r_squared == approx(
        sample_size.r_squared_of(result.summary()["auc"], table["died"].mean()), abs=1e-3
    )
    assert ("too small" in said(result), "few_events" in result.findings) == (True, True)
    assert "this lower value is used" in report.about_size(ENGLISH, result)[1]


def test_a_signal_that_only_the_regression_finds_is_credited_to_it():
    seen = 0
    for seed in range(4):
        result = audited(table := weak(500, 8, 0.45, seed), rest_known=True)
        forest, regression = (round(result.fit.performance[name].auc.low, 2) > 0.5 for name in ("forest", "logistic"))
        assert ("simpler model, logistic regression" in said(result)) == (regression and not forest)
        assert not (regression and "does not support" in said(result))
        if regression and not forest:
            assert result.fit.performance["logistic"].auc.value > audited(table).fit.unconfirmed.without.auc.value
        seen += regression and not forest
    assert seen


def test_a_site_that_ranks_well_but_has_another_risk_is_named():
    sites, chance = np.arange(700) % 7, np.random.default_rng(0)
    table = WARD.assign(site=sites, died=(chance.logistic(size=700) < TRUTH - 1 + 2 * (sites == 4)).astype(int))
    result = audited(table, site="site", rest_known=True)
    observed = table["died"][sites == 4].mean()
    assert "what is different at 4" in said(result)
    assert report.about_travel(ENGLISH, result)[1].endswith(f"but {observed:.0%} had the outcome.")


def test_the_odd_site_is_named_first_though_it_pulls_the_others_predictions():
    table, sites = ward(3000), np.arange(3000) % 3
    odds = (table["age"] - 65) / 15 + 3 * (sites == 1)
    table = table.assign(site=sites, died=(np.random.default_rng(0).logistic(size=3000) < odds).astype(int))
    sentences = verdict.sentences(audited(table, site="site", rest_known=True))
    assert (sentences[0][0], sentences[-1]) == ("support.uneven", ("next.fell_site", {"label": "1"}))


def test_a_code_among_the_years_is_not_tested_as_the_latest():
    result = audited(WARD.assign(year=np.where(NOISE > 0.5, 9999, 2000 + WARD.index % 9)), date="year", rest_known=True)
    assert (result.fit.arrivals, verdict.sentences(result)[-1]) == ((), ("next.codes", {"column": "year"}))


def test_among_twelve_identical_sites_one_is_named_in_about_one_run_in_twenty(monkeypatch):
    for unused in ("slope", "intercept"):
        monkeypatch.setattr(calibration, unused, lambda *arguments: None)
    chance, named = np.random.default_rng(0), []
    for _ in range(200):
        risks = expit(chance.normal(-0.5, 1, (12, 100)))
        y = (chance.random(risks.shape) < risks).astype(int)
        runs = (Performance.of(*pair, np.arange(100)) for pair in zip(y, risks, strict=True))
        arrivals = tuple(Arrival("site", str(at), 100, run, 100 * 11 / 12) for at, run in enumerate(runs))
        named.append(bool(travel.faults(arrivals, Performance.of(y.ravel(), risks.ravel(), np.arange(1200)))))
    assert 0.01 <= np.mean(named) <= 0.08


def test_a_model_no_better_than_a_doctors_yes_or_no_is_seldom_called_better():
    chance, leads, by_auc = np.random.default_rng(0), [], []
    for _ in range(60):
        y = chance.integers(2, size=500)
        model, doctor = y + chance.normal(size=500), y + chance.normal(size=500) > 0.5
        matched = at_same_specificity(y, model, doctor, np.arange(500))
        assert (matched.specificity, matched.rival) == approx((1 - doctor[y == 0].mean(), doctor[y == 1].mean()))
        assert matched.model == approx(np.interp(doctor[y == 0].mean(), *roc_curve(y, model)[:2]), abs=0.03)
        leads.append(matched.lead)
        by_auc.append(roc_auc_score(y, model) > roc_auc_score(y, doctor))
    assert (np.mean(by_auc) > 0.9, np.mean([lead.low < 0 < lead.high for lead in leads]) > 0.88) == (True, True)
    assert np.mean([lead.high - lead.low for lead in leads]) < 5 * np.std([lead.value for lead in leads])


def test_a_yes_no_baseline_is_compared_at_its_own_specificity_and_never_recommended():
    doctor = TRUTH > 0
    result = audited(WARD.assign(doctor=doctor), baseline="doctor", rest_known=True)
    words = " ".join(report.about_baseline(ENGLISH, result))
    sensitivity, specificity = doctor[WARD["died"] == 1].mean(), 1 - doctor[WARD["died"] == 0].mean()
    assert f"its sensitivity is {sensitivity:.0%} and its specificity {specificity:.0%}" in words
    assert (result.fit.baseline.verdict != "ahead", "was not checked" in words) == (True, True)
    assert ("neither has been shown to be fit for use" in said(result), "keep using" in said(result)) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    "levels",
    [
        ("I", "II", "III", "IV"),
        ("Stage 0", "Stage IB", "Stage IIA", "Stage IIB"),
        ("T1", "T2", "T3", "T10"),
        ("Low", "Medium", "High", "Very high"),
    ],
)
def test_named_stages_are_a_baseline_in_their_own_order(levels):
    ranks = pd.qcut(TRUTH + NOISE, 4, labels=False)
    result = audited(WARD.assign(stage=np.array(levels)[ranks]), baseline="stage", rest_known=True)
    assert result.summary()["baseline_auc"] == approx(roc_auc_score(WARD["died"], ranks), abs=1e-4)
    assert (result.fit.baseline.turned, result.fit.baseline.matched.cuts) == (False, 3)


def test_repeats_are_measured_without_the_leak():
    visits = pd.concat([ward(200).assign(patient=range(200), sbp=100 + visit) for visit in range(3)])
    claims = [
        dict(audited(table, rest_known=True).findings["repeats"])["ungrouped"]
        for table in (visits, visits.assign(copy=visits["died"]))
    ]
    assert claims[0] == claims[1]
    assert claims[1]["other"] > claims[1]["forest"] + 0.15


def test_a_site_of_five_is_too_few_to_judge():
    tiny = [*TRUTH[WARD["died"] == 1].nlargest(2).index, *TRUTH[WARD["died"] == 0].nsmallest(3).index]
    result = audited(WARD.assign(site=np.where(WARD.index.isin(tiny), "tiny", np.array(["a", "b"] * 350))), site="site")
    [row] = [
        line for line in "\n".join(terminal.answer(ENGLISH, result, "a")).splitlines() if line.startswith("  Site tiny")
    ]
    assert ("too few to tell" in row, "(" in row) == (True, False)
    assert "<em>too few to tell</em></td>" in charts.results(ENGLISH, result).split("Site tiny</th>")[1][:40]
    assert "to judge their AUC: Site tiny." in " ".join(report.about_travel(ENGLISH, result))


def test_a_perfect_auc_still_has_an_interval():
    y = np.arange(40) % 2
    assert 0.8 < Performance.of(y, 0.2 + y / 2, np.arange(40)).auc.low < 0.9


def test_a_code_in_the_baseline_stops_the_comparison_until_it_is_explained():
    table = WARD.assign(score=np.where((WARD["died"] == 0) & (NOISE > 0), 999, (20 + 3 * TRUTH).round()))
    result = audited(table, baseline="score")
    assert result.findings["placeholders"][0][1] == {
        "column": "score",
        "value": "999",
        "count": (table["score"] == 999).sum(),
    }
    assert (result.summary()["baseline_auc"], verdict.sentences(result)[-1][0]) == (None, "next.codes")
    assert audited(table, baseline="score", keep=("score",), rest_known=True).fit.baseline.turned


@pytest.mark.parametrize("role", ["baseline", "site", "date"])
def test_a_column_with_a_role_can_leak_too(role):
    assert inspected(WARD.assign(x=2000 + WARD["died"]), **{role: "x"}).leaks == ["x"]


def test_rows_with_no_site_or_date_are_counted():
    table = WARD.assign(
        site=(WARD.index % 2).where(WARD.index >= 30), year=(2000 + WARD.index % 8).where(WARD.index >= 7)
    )
    result = audited(table, site="site", date="year", rest_known=True)
    words = " ".join(report.about_travel(ENGLISH, result))
    assert ("30 rows have nothing in site" in words, "7 rows have nothing in year" in words) == (True, True)
    assert [values["column"] for _, values in result.findings["missing"]] == ["site", "year"]


def test_among_very_many_sites_the_largest_is_tested_whole_and_by_name(monkeypatch):
    monkeypatch.setattr(design, "SAMPLE_CELLS", 4 * 300)
    sites = ["Zeta clinic"] * 60 + [f"Clinic {at % 1000}" for at in range(2940)]
    arrivals = audited(ward(3000).assign(site=sites), site="site", rest_known=True).fit.arrivals
    assert (arrivals[-1].label, arrivals[-1].rows) == ("Zeta clinic", 60)
    assert {each.label for each in arrivals} <= set(sites)
