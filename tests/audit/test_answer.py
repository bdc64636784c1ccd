"""The verdict and each figure behind it, against scikit-learn or a count."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from lib.audit import checks, methods, report, verdict
from lib.audit.design import Design
from lib.charts import audit as charts
from lib.measures.discrimination import auc_interval, auc_lead
from lib.text import LANGUAGES, Text
from tests.audit.wards import ENGLISH, audited, inspected, ward
from tests.support import MISPRINT

pytestmark = pytest.mark.usefixtures("quick_models")
LARGE, SMALL = ward(700), ward(150)
NOISE = np.random.default_rng(5).normal(size=700).round(2) + 0.0
TRUTH = (LARGE["age"] - 65) / 25 + 2 * (LARGE["creatinine"] - 1.1)
LEAK = (10 + NOISE + 5 * LARGE["died"]).round(2)
SITES = np.arange(700) % 4
# At site 3 the outcome is turned round.
STRANGE = LARGE.assign(site=SITES, died=LARGE["died"] ^ ((SITES == 3) & (np.arange(700) < 400)))
KNOWN = {"rest_known": True}
DAYS = np.where(LARGE["died"], 5, 20 + np.arange(700) % 80)
CASES = {
    "unfitted none events": (SMALL.assign(died=np.arange(150) < 6), {}),
    "only_leaks only_leaks leaks": (LARGE[["died"]].assign(marker=LEAK), {}),
    "no_signal plain predictors": (LARGE.assign(died=(NOISE > 0).astype(int)), {}),
    "too_few plain without collect": (SMALL, {}),
    "doubts both leaks": (LARGE.assign(marker=LEAK), KNOWN),
    "doubts plain follow_up": (LARGE.assign(followup=DAYS), KNOWN | {"drop": ("followup",)}),
    "doubts plain codes": (LARGE.assign(t=np.where(SITES, DAYS, 999)), KNOWN | {"time": "t", "horizon": 20}),
    "if_known plain without compare": (LARGE, {}),
    "if_known plain alone compare": (LARGE[["died"]].assign(score=TRUTH.round()), {}),
    "enough plain compare": (LARGE, KNOWN),
    "no_benefit plain threshold": (LARGE, KNOWN | {"threshold": 0.02}),
    "enough plain check_baseline": (LARGE.assign(score=TRUTH), KNOWN | {"baseline": "score"}),
    "enough plain validate": (LARGE.assign(score=NOISE), KNOWN | {"baseline": "score"}),
    "too_few plain fell_site": (STRANGE, KNOWN | {"site": "site"}),
}


@pytest.mark.parametrize("expected", CASES)
def test_the_verdict_fits_the_table(expected):
    table, choices = CASES[expected]
    result = audited(table, **choices)
    assert [key.split(".")[1] for key, _ in verdict.sentences(result)] == expected.split()
    for language in LANGUAGES:
        text = Text(language, "own_data")
        page = re.sub(r"<style>.*?</style>|<pre>.*?</pre>", "", charts.download(text, result, "a.csv"), flags=re.DOTALL)
        assert re.search("<h2>(.*?)</h2>", page)[1] == text("section.verdict")
        assert not MISPRINT.search(page)


def test_the_honest_score_is_the_score_of_the_file_without_its_leak():
    leaky, clean = audited(LARGE.assign(marker=LEAK)), audited(LARGE)
    assert leaky.summary()["auc"] > 0.99 > leaky.summary()["auc_without_leaks"] == clean.summary()["auc"]
    for model in ("tree", "boosting", "logistic"):
        assert leaky.fit.performance[model].auc == clean.fit.performance[model].auc
    assert f"AUC is {clean.summary()['auc']:.2f} " in leaky.summary()["verdict"]
    assert audited(LARGE.assign(marker=LEAK), keep=("marker",)).summary()["auc_without_leaks"] > 0.99


@pytest.mark.parametrize("name", ["OS_months", "os.time", "PFS (days)", "DFS", "futime", "生存期", "Überlebenszeit"])
def test_a_survival_time_is_a_suspect(name):
    assert inspected(
        LARGE.assign(**{name: NOISE, "IOP_OS": NOISE, "nipple discharge": NOISE, "dose": NOISE})
    ).leaks == [name]


def test_a_test_done_in_sicker_patients_is_no_leak():
    ordered = np.where(LARGE["died"], 1.3, -1.3) > NOISE
    result = inspected(LARGE.assign(lactate=np.where(ordered, LARGE["sbp"] / 50, np.nan)))
    shares = pd.Series(ordered).groupby(LARGE["died"]).mean()
    assert result.leaks == []
    assert result.findings["selective"] == [("selective", {"column": "lactate", "ill": shares[1], "well": shares[0]})]


def test_rileys_published_example_and_its_assumptions():
    chance = np.random.default_rng(0)
    table = pd.DataFrame(chance.normal(size=(1000, 21)).round(2)).add_prefix("x")
    table = table.assign(ward=chance.choice([*"abcd"], 1000), died=np.arange(1000) < 174)
    size = inspected(table, r_squared=0.288).size
    assert (size.parameters, size.criteria) == (24, approx((623, 662, 221), rel=0.01))
    assert "few_events" not in inspected(table, r_squared=0.288).findings
    usual = inspected(table)
    assert (usual.summary()["patients_needed"], "few_events" in usual.findings) == (approx(2266, rel=0.01), True)
    assert "24 parameters" in report.about_size(ENGLISH, usual)[1]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_baseline_is_no_predictor_and_is_compared_on_the_same_patients(sign):
    score = (sign * (TRUTH + NOISE)).round(2).where(LARGE.index >= 100)
    result = audited(LARGE.assign(score=score), baseline="score")
    found, risks, y = result.fit.baseline, result.fit.honest.risks[100:], LARGE["died"][100:]
    assert result.summary()["auc"] == audited(LARGE).summary()["auc"]
    assert result.summary()["baseline_auc"] == approx(roc_auc_score(y, sign * score[100:]), abs=1e-4)
    assert (found.rows, found.turned, found.forest.value) == (600, sign < 0, approx(roc_auc_score(y, risks)))
    assert found.lead == auc_lead(y.to_numpy(), risks, sign * score[100:].to_numpy())


def test_a_patients_copies_do_not_narrow_an_interval():
    y, risks = LARGE["died"].to_numpy(), TRUTH.to_numpy()
    once, thrice = auc_interval(y, risks), auc_interval(np.tile(y, 3), np.tile(risks, 3), np.tile(np.arange(700), 3))
    assert (thrice.low, thrice.high) == approx((once.low, once.high), abs=2e-4)


def test_travel_tests_on_patients_whom_the_forest_never_saw(monkeypatch):
    splits, encoded = [], Design.encoded

    def noted(design, *sides):
        splits.append([design.rows[side] for side in sides])
        return encoded(design, *sides)

    monkeypatch.setattr(Design, "encoded", noted)
    days = pd.date_range("2020-01-01", periods=700)
    table = STRANGE.assign(seen=days, patient=np.arange(700) % 650)
    result = audited(table, date="seen", site="site", patient="patient", rest_known=True)
    arrivals, journeys = result.fit.arrivals, splits[-6:-1]
    assert [each.label for each in arrivals] == [str(days[475].date()), "0", "1", "2", "3"]
    assert all(not set(table["patient"][train]) & set(table["patient"][test]) for train, test in journeys)
    assert journeys[0][1].tolist() == list(range(475, 650))
    for site, arrival in enumerate(arrivals[1:]):
        assert arrival.performance.auc.value == approx(
            roc_auc_score(table["died"][site == SITES], arrival.performance.risks)
        )
    assert verdict.falls(result.fit)[0].label == "3"
    assert {"seen", "site"}.isdisjoint(column.name for column in result.predictors)


def test_a_threshold_gives_sensitivity_specificity_and_net_benefit():
    result = audited(LARGE, threshold=0.2)
    called, ill = result.fit.honest.risks > 0.2, LARGE["died"] == 1
    found, alarms = (called & ill).sum(), (called & ~ill).sum()
    assert result.summary()["sensitivity"] == f"{found}/{ill.sum()}"
    assert result.summary() == audited(LARGE).at(0.2).summary()
    words = report.about_threshold(ENGLISH, result.fit, 0.2)
    assert f"net benefit is {(found - alarms / 4) / 7:.1f} cases" in words
    assert f"Acting on everyone gives {(ill.sum() - (~ill).sum() / 4) / 7:.1f}," in words
    told = [report.about_threshold(ENGLISH, result.at(risk).fit, risk) for risk in (0.5, 0.97)]
    assert ("forest beats both" in told[0], "beats both" in told[1]) == (True, False)


def test_every_box_of_the_drawn_tree_counts_the_files_own_rows():
    ward_of = np.where(LARGE["died"] & (NOISE > 0) | (NOISE > 1), "icu", np.where(NOISE < -1, "east", "west"))
    table = LARGE.assign(ward=ward_of, smoker=np.where(LARGE["died"] ^ (SITES == 0), "Yes", "No"))
    fit = audited(table).fit
    asked, seen = report.questions(ENGLISH, fit), set()

    def check(node, rows):
        assert (node.risk.count, node.risk.total) == (rows["died"].sum(), len(rows))
        if node.question:
            column, value, lower = re.fullmatch(r"Is (\w+) (\S+?)( or less)?\?", asked[node.path]).groups()
            yes = rows[column] <= float(value) if lower else rows[column] == value
            seen.add(column)
            for child, side in zip(node.children, (yes, ~yes), strict=True):
                check(child, rows[side])

    check(fit.sketch.root, table)
    assert {"ward", "smoker"} < seen


def test_a_yes_no_predictor_of_a_rare_outcome_beats_the_noise():
    chance = np.random.default_rng(0)
    sign = chance.random(1000) < 0.2
    table = ward(1000).assign(sign=sign, died=chance.random(1000) < np.where(sign, 0.25, 0.03))
    drops = {each.column: each.permutation for each in audited(table).fit.importance}
    assert drops.pop("sign") > 0.1 > 0.05 > max(drops.values())


def test_threads_change_no_number():
    early = inspected(SMALL)
    assert checks.complete(early, threads=3).fit.performance == checks.complete(early).fit.performance


def test_the_methods_name_what_was_done():
    table = LARGE.assign(marker=LEAK, score=TRUTH, mrn=range(700))
    words = methods.paragraph(ENGLISH, audited(table, baseline="score", drop=("sodium",), threshold=0.1))
    expected = (
        "were age, sbp, creatinine.",
        "“with suspected leaks”: marker.",
        "identifiers: mrn.",
        "analyst: sodium.",
        "of 10%",
        "25 trees",
    )
    assert [each for each in (*expected, "score was not a predictor") if each not in words] == []
