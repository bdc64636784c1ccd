"""Each pitfall is planted in a clean cohort and found; the clean cohort is only too small."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from lib.audit import design, examples, fitting, report
from lib.audit.__main__ import main
from lib.audit.checks import audit
from lib.audit.study import Choices, study
from lib.charts import audit as charts
from lib.cohorts.files import DATA
from lib.reading.table import read
from lib.text import LANGUAGES, Text


@pytest.fixture
def clean(cohort):
    return pd.DataFrame(cohort.X, columns=cohort.features).assign(disease=cohort.y)


@pytest.fixture
def chance():
    return np.random.default_rng(0)


@pytest.fixture
def checks_only(monkeypatch):
    monkeypatch.setattr(fitting, "fit", lambda *arguments: None)


pytestmark = pytest.mark.usefixtures("quick_models")


def run(table, **choices):
    result = audit(study(read(table.to_csv(index=False).encode()), Choices("disease", **choices)))
    for language in LANGUAGES:
        assert "nan" not in charts.download(Text(language, "own_data"), result, "file.csv").split()
    return result


def test_cleveland_is_clean_whatever_the_order_of_its_columns(clean):
    result = run(clean)
    assert list(result.findings) == ["few_events"]
    assert result.summary()["auc"] == approx(0.895, abs=0.015)
    assert run(clean[clean.columns[::-1]]).summary()["auc"] == result.summary()["auc"]
    noise = next(each for each in result.fit.importance if each.column is None)
    assert noise.impurity > 0.05 > 0.01 > noise.permutation


def test_copies_are_counted_and_kept_together(clean, chance):
    copied = clean.iloc[[*range(297), *chance.integers(297, size=728)]]
    result = run(copied)
    assert result.duplicates == copied.duplicated().sum() == 728
    assert result.fit.performance["ungrouped"].auc.value > 0.98 > 0.93 > result.summary()["auc"]


def test_visits_are_kept_together_unless_the_user_says_that_there_are_none(clean, chance):
    visits = pd.concat(
        [clean.assign(patient_id=range(297), chol=clean["chol"] + chance.normal(0, 3, 297)) for _ in range(3)]
    )
    warned, grouped = run(visits, no_patient=True), run(visits, patient="patient_id")
    assert "repeated_ids" in warned.findings
    assert ("visits", {"count": 594}) in grouped.findings["repeats"]
    assert warned.summary()["auc"] > 0.98 > 0.93 > grouped.summary()["auc"]


def test_rows_that_match_by_chance_are_separate_people(clean):
    result = run(clean[["sex", "cp", "exang", "disease"]])
    assert (list(result.findings), "ungrouped" in result.fit.performance) == (["few_events", "lookalikes"], False)


def test_each_kind_of_leak(clean, chance, checks_only):
    ill, noise = clean["disease"] == 1, chance.normal(size=297)
    planted = {
        "marker": (noise + 4 * ill, "values"),
        "either_end": (np.where(ill, 6 * np.sign(noise), 0), "values"),
        "cpr_minutes": (np.where(ill & (noise > 0), 1 + noise, 0), "one_sided"),
        "went_to": (
            np.where(
                ill & (noise > 0), np.where(noise > 0.7, "morgue", "coroner"), np.where(noise > -1, "home", "rehab")
            ),
            "one_sided",
        ),
        "cause": ([f"cause number {at}" if flag else "none given" for at, flag in enumerate(ill)], "one_sided"),
        "rtime": (np.where(ill, 300, 900) * chance.exponential(size=297), "follow_up"),
        "ward": (np.where(ill ^ (noise > 2), "cardiac", "general"), "values"),
        "stent_mm": (np.where(ill & (noise > -0.3), 3 + noise, np.nan), "gaps"),
        "stented": (ill & (noise > 0), "one_sided"),
        "LengthOfStay": (noise, "name"),
        "住院天數": (noise, "name"),
        "Discharge date": (np.full(297, "2024-01-05"), "name"),
    }
    innocent = dict.fromkeys(("prothrombin time", "family history of sudden death", "glucose"), noise)
    innocent["exercise time"] = 9 - 2 * ill + noise
    result = run(clean.assign(**{name: values for name, (values, _) in planted.items()}, **innocent))
    assert {values["column"]: why for why, values in result.findings["leaks"]} == {
        name: f"leak_{why}" for name, (_, why) in planted.items()
    }
    assert next(iter(result.findings)) == "leaks"
    assert run(clean.assign(marker=planted["marker"][0]), drop=("MARKER",)).leaks == []


def test_identifiers_free_text_and_placeholders(clean, chance, checks_only):
    table = clean.assign(
        seq=chance.permutation(297),
        MRN=chance.integers(10**5, 10**6, 297),
        tag=[f"AB-{number}" for number in range(297)],
        notes=[f"seen on day {number} and well" for number in range(297)],
        platelets=chance.integers(100_000, 450_000, 297),
        visits=chance.poisson(3, 297),
    )
    table.loc[:19, "chol"], table.loc[:4, "thalach"], table.loc[:29, "trestbps"] = 0, 999, np.nan
    result = run(table)
    assert result.identifiers == ["seq", "MRN", "tag"]
    assert [column.name for column in result.predictors][13:] == ["platelets", "visits"]
    assert [tuple(values.values()) for _, values in result.findings["placeholders"]] == [
        ("chol", "0", 20),
        ("thalach", "999", 5),
    ]
    assert result.findings["missing"][0][1]["count"] == 30


def test_too_few_events_fit_no_model(clean):
    result = run(pd.concat([clean.query("disease == 0"), clean.query("disease == 1").head(6)]))
    assert (list(result.findings), result.summary()["auc"]) == (["strong", "few_events", "imbalance"], None)


def test_gaps_and_categories_are_learned_inside_the_folds_and_noise_scores_as_chance(chance):
    table = pd.DataFrame({f"c{n}": chance.choice([*"abcdefghijklmnop", ""], 400) for n in range(6)})
    table = table.assign(
        lab=np.where(chance.random(400) < 0.3, np.nan, chance.random(400)), disease=chance.integers(2, size=400)
    )
    result = run(table)
    assert result.leaks == []
    assert [each.auc.value for each in result.fit.performance.values()] == approx([0.5] * 4, abs=0.08)


def test_a_sample_is_declared(clean, monkeypatch):
    monkeypatch.setattr(design, "SAMPLE_CELLS", 13 * 150)
    assert "random sample of 150 of the 297 rows" in report.about_fit(Text("en", "own_data"), run(clean))


def test_a_reversed_outcome_shows_as_younger_patients(clean, checks_only):
    _, (label, ill, well), *_ = report.contrast_rows(Text("en", "own_data"), run(clean, positive=("0",)))
    assert (label, float(ill) < float(well)) == ("age, mean", True)


def test_the_messy_example_is(tables):
    assert {"repeats", "identifiers", "placeholders", "missing"} <= set(examples.audited(tables, "messy").findings)


def test_the_command(tmp_path, capsys):
    arguments = [str(DATA / "heart_failure.csv"), "--outcome", "death_event"]
    assert main([*arguments, "--json", "--html", str(tmp_path / "report.html")]) == 0
    summary = json.loads(capsys.readouterr().out)
    expected = {
        "rows": 299,
        "events": 96,
        "duplicates": 0,
        "identifiers": [],
        "suspected_leaks": ["time"],
        "auc": approx(0.9, abs=0.02),
    }
    assert {key: summary[key] for key in expected} == expected
    assert len(summary["numeric_columns"]) == 13
    assert "Without these columns, the forest" in (tmp_path / "report.html").read_text()
    assert main([*arguments, "--drop", "time", "sex"]) == 0
    printed = capsys.readouterr().out
    assert "Sensitivity" in printed
    assert "suspected leaks" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv", "--outcome", "x"], "No such file"),
        ([str(DATA / "heart_failure.csv"), "--outcome", "dea\nth"], "no column named dea th"),
        ([str(DATA / "heart_disease.csv"), "--outcome", "num"], "0, 1, 2, 3, 4. (--positive)"),
    ],
)
def test_a_refusal_exits_2_with_one_line(arguments, cause, capsys):
    assert main(arguments) == 2
    out, error = capsys.readouterr()
    assert (out, len(error.splitlines()), cause in error) == ("", 1, True)
