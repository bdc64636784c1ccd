"""The figures of `leakage`, `thresholds`, `validation` and `data`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold, cross_validate

from lib.charts import data, forms, palette
from lib.charts import leakage as leakage_charts
from lib.charts import thresholds as threshold_charts
from lib.charts import validation as validation_charts
from lib.cohorts import patients
from lib.cohorts.columns import HEART_DISEASE, PREDICTOR_SETS
from lib.experiments import leak_lab, leakage, thresholds, validation
from lib.measures.scores import Scores
from lib.text import Text
from tests.charts.reading import (
    BLUE,
    ORANGE,
    assert_two_groups,
    axis,
    bar_chart,
    count,
    forest_plot,
    grids,
    keyed,
    layer,
    layers,
    near,
    readouts,
    span,
    tick_labels,
    titles,
    wilson,
)
from tests.support import SMALLER, shared

LEAKAGE, THRESHOLDS, VALIDATION, DATA = (Text("en", page) for page in ("leakage", "thresholds", "validation", "data"))
FIVE_FOLDS = StratifiedKFold(5, shuffle=True, random_state=42)
SITES = {"Cleveland": "cleveland", "Budapest": "hungarian", "Switzerland": "switzerland", "Long Beach": "va"}
ROC_TITLES = ("False alarms (1 − specificity)", "Sensitivity")


@pytest.fixture(scope="module")
def predictions(split):
    return shared(thresholds.predictions, split, "forest")


def quartiles(values, style="g"):
    return (
        str(len(values)),
        format(values.median(), style),
        f"{values.quantile(0.25):{style}} to {values.quantile(0.75):{style}}",
    )


def test_the_leaks_roc_curves_and_reliance(tables, failure, small_forests):
    cohort = patients.heart_failure(tables)
    known = {"with": cohort.features, "without": leakage.ON_ADMISSION}
    results = {name: leakage.prognosis(cohort, 42, columns) for name, columns in known.items()}
    figure = leakage_charts.roc_curves(LEAKAGE, tuple(results.items()))
    assert titles(figure) == ROC_TITLES
    for name, columns in known.items():
        X, risks, label = failure[list(columns)], np.zeros(len(failure)), f"{name.title()} follow-up time"
        model = RandomForestClassifier(SMALLER[300], random_state=42)
        run = cross_validate(
            model, X, failure["ill"], cv=FIVE_FOLDS, scoring="roc_auc", return_estimator=True, return_indices=True
        )
        for fitted, rows in zip(run["estimator"], run["indices"]["test"], strict=True):
            risks[rows] = fitted.predict_proba(X.iloc[rows])[:, 1]
        line = keyed(figure, label)
        assert np.array([line["x"], line["y"]]) == near(roc_curve(failure["ill"], risks)[:2])
        assert f"{label}: AUC {run['test_score'].mean():.2f}" in [each["text"][0] for each in layers(figure, "text")]
        assert dict(figure.table)[label] == f"{run['test_score'].mean():.2f}"

        shares = pd.Series(np.mean([each.feature_importances_ for each in run["estimator"]], axis=0), columns)
        shares = shares.sort_values(ascending=False).rename(lambda column: LEAKAGE(f"column.{column}"))
        bars = bar_chart(leakage_charts.reliance(LEAKAGE, results[name]))
        assert (list(bars), [length for length, _ in bars.values()]) == (list(shares.index), near(shares))
        marked = [label for label, (_, colour) in bars.items() if colour == palette.SUSPECT]
        assert marked == ["Follow-up time"] * (name == "with")


def test_follow_up(tables, failure):
    figure, days = leakage_charts.follow_up(LEAKAGE, patients.heart_failure(tables)), failure["time"]
    assert_two_groups(figure, failure, days, "Died", "Alive when last seen")
    assert figure.table[1:] == (
        ("Died", *quartiles(days[failure["ill"]])),
        ("Alive when last seen", *quartiles(days[~failure["ill"]])),
    )


@pytest.mark.parametrize(("measure", "title", "shown"), [("auc", "AUC", "0.90"), ("accuracy", "Accuracy", "90%")])
def test_a_trial_draws_two_values_and_nothing_like_an_interval(measure, title, shown):
    wrong, right = (leak_lab.Claim(value, Scores(1, 1, 1, 1)) for value in (0.9, 0.25))
    figure = leakage_charts.trial(LEAKAGE, leak_lab.Trial(measure, wrong, right))
    assert forest_plot(figure) == {"The wrong way": (near(0.9), None), "The right way": (0.25, None)}
    assert (titles(figure)[0], figure.table[1][1], layer(figure, "text", align="right")["text"][0]) == (
        title,
        shown,
        shown,
    )


def test_the_threshold_at_every_step(predictions, tested):
    dots = threshold_charts.risks_and_threshold(THRESHOLDS, predictions)
    roc = threshold_charts.roc_point(THRESHOLDS, predictions, "forest")
    ill, shade, point = tested["ill"], layer(dots, "rect"), layer(roc, "point")
    assert_two_groups(dots, tested, tested["risk"])
    assert np.array([shade["x"], layer(dots, "rule")["x"]]) == near([np.arange(1, 100) / 100] * 2)
    assert (shade["x2"] == 1).all()
    assert shade["step"].tolist() == point["step"].tolist() == list(range(99))
    assert dots.table[0] == roc.table[0] == ("Threshold", "Sensitivity", "Specificity")
    for step, readout in enumerate(readouts(dots)):
        called = tested["risk"] > (step + 1) / 100
        found, cleared = called[ill], ~called[~ill]
        assert readout.splitlines() == [
            f"Sensitivity {count(found)}, specificity {count(cleared)}",
            f"Missed {(~found).sum()}, false alarms {(~cleared).sum()}",
        ]
        assert [point["x"][step], point["y"][step]] == near([1 - cleared.mean(), found.mean()])
        assert ((f"{step + 1}%", count(found), count(cleared)) in dots.table) == (step % 5 == 4)
    curve = layer(roc, "line", color=palette.FOREST)
    assert (titles(roc), np.trapezoid(curve["y"], curve["x"])) == (ROC_TITLES, near(roc_auc_score(ill, tested["risk"])))


def test_the_spread_of_the_risks(predictions, tested):
    figure = threshold_charts.risk_spread(THRESHOLDS, predictions)
    assert_two_groups(figure, tested, tested["risk"])
    assert figure.table[1] == ("Disease", *quartiles(tested["risk"][tested["ill"]], ".0%"))


def test_the_calibration_plot(predictions, tested):
    figure = forms.calibration_plot(THRESHOLDS, predictions.calibration, palette.FOREST)
    fifths = [rows for _, rows in tested.groupby(pd.qcut(tested["risk"], 5))]
    dots, lines = layer(figure, "point"), layer(figure, "rule")
    assert titles(figure) == ("Predicted risk", "Share who had the outcome")
    assert np.column_stack([dots["x"], lines["x"], dots["y"], lines["y"], lines["y2"]]) == near(
        [(rows["risk"].mean(), rows["risk"].mean(), rows["ill"].mean(), *wilson(rows["ill"])) for rows in fifths]
    )
    assert [row[1] for row in figure.table[1:]] == [
        f"{count(rows['ill'])} · {rows['ill'].mean():.0%} ({span(rows['ill'])})" for rows in fifths
    ]
    above = {each["text"][0]: each["y"][0] > each["x"][0] for each in layers(figure, "text")}
    assert above == {"Risk higher than predicted": True, "Risk lower than predicted": False}
    assert (layer(figure, "line")["x"].tolist(), layer(figure, "line")["y"].tolist()) == ([0, 1], [0, 1])


def test_the_icon_array():
    figure = threshold_charts.icon_array(THRESHOLDS, Scores(38, 12, 99, 851))
    assert figure.key == (
        ("▲", ORANGE, "Cases found: 38"),
        ("△", ORANGE, "Cases missed: 12"),
        ("●", BLUE, "False alarms: 99"),
        ("○", BLUE, "Rightly reassured: 851"),
    )
    for symbol, _, meaning in figure.key:
        assert len(keyed(figure, meaning, filled=symbol in "▲●")["x"]) == int(meaning.split()[-1])
    assert len({place for each in figure.marks for place in zip(each.data["x"], each.data["y"], strict=True)}) == 1000


def test_the_decision_curve(predictions, tested):
    figure, at = threshold_charts.decision_curve(THRESHOLDS, predictions, "forest"), np.arange(1, 100) / 100
    worth = np.where(tested["ill"].to_numpy()[:, None], 100, -100 * at / (1 - at))
    model, everyone = (worth * (tested["risk"].to_numpy()[:, None] > at)).mean(axis=0), worth.mean(axis=0)
    for meaning, expected in {"Random forest": model, "Angiogram for all": everyone}.items():
        assert (keyed(figure, meaning)["x"], keyed(figure, meaning)["y"]) == (near(at), near(expected))
    assert axis(figure, "y")["scale"]["domain"] == [-10, 50]
    assert not keyed(figure, "Angiogram for none")["y"].any()
    assert readouts(figure)[19] == f"Model {model[19]:.1f}, angiogram for all {everyone[19]:.1f}"
    assert figure.table[4] == ("20%", f"{model[19]:.1f}", f"{everyone[19]:.1f}")
    assert figure.table[0][1:] == ("Random forest", "Angiogram for all")


@pytest.fixture(scope="module")
def away(everyone, complete):
    eight = list(PREDICTOR_SETS["shared"])
    model = RandomForestClassifier(300, random_state=42).fit(complete[eight], complete["ill"])
    filled = everyone[eight].replace({"trestbps": 0}, np.nan).fillna(complete[eight].median())
    scored = everyone.assign(risk=model.predict_proba(filled)[:, 1])
    return {label: scored[scored["site"] == site] for label, site in SITES.items() if site != "cleveland"}


def test_each_hospitals_results(tables, away):
    journey = shared(validation.journey, tables, 42, "shared")
    drawn = {
        measure: forest_plot(validation_charts.by_hospital(VALIDATION, journey, measure, True))
        for measure in ("sensitivity", "specificity", "auc")
    }
    results = tuple((label, journey.sites[site]) for label, site in SITES.items())
    [table] = grids(validation_charts.ranking_and_level(VALIDATION, results))
    for label, rows in away.items():
        ill, called, area = rows["ill"], rows["risk"] > 0.5, roc_auc_score(rows["ill"], rows["risk"])
        dot, line = drawn["sensitivity"][label]
        assert [dot, *line] == near([called[ill].mean(), *wilson(called[ill])])
        if label == "Switzerland":
            assert drawn["specificity"][f"{label}: too few to tell"] == (None, near(wilson(~called[~ill])))
            assert drawn["auc"][f"{label}: too few to tell"][0] is None
        else:
            assert [drawn["specificity"][label][0], drawn["auc"][label][0]] == near([(~called[~ill]).mean(), area])
            assert table[label]["AUC"] == "{:.2f} {:.2f} to {:.2f}".format(area, *drawn["auc"][label][1])
        assert table[label]["Mean predicted risk"] == f"{rows['risk'].mean():.0%}"
        assert table[label]["Had disease"] == f"{ill.mean():.0%} {count(ill)} {span(ill)}"
    areas = validation_charts.by_hospital(VALIDATION, journey, "auc", True)
    assert layer(areas, "text", align="right")["text"].tolist() == ["0.86", "0.88", "", "0.73"]
    assert layer(areas, "point")["color"].tolist() == [palette.GREY, palette.FOREST, palette.FOREST]
    hidden = forest_plot(validation_charts.by_hospital(VALIDATION, journey, "sensitivity", False))
    assert hidden.pop("Cleveland (internal)")[0] == near(98 / 137)
    assert hidden == {f"{label}: ?": (None, None) for label in away}


def test_case_mix_and_what_is_missing(tables, everyone, names):
    hospitals = validation.hospitals(tables)
    [table], figure = (
        grids(validation_charts.case_mix(VALIDATION, hospitals)),
        validation_charts.missing_map(VALIDATION, hospitals),
    )
    cells, numbers, heading = (
        layer(figure, "rect"),
        layer(figure, "text", align="center"),
        layer(figure, "text", angle=320),
    )
    features = tick_labels(figure, "y")
    for label, site in SITES.items():
        rows = everyone[everyone["site"] == site]
        assert table[label] == {
            "Had disease": f"{rows['ill'].mean():.0%} ({count(rows['ill'])})",
            "Women": f"{(rows['sex'] == 0).mean():.0%}",
            "Median age": f"{rows['age'].median():g}",
            "Cholesterol recorded as 0": str((rows["chol"] == 0).sum()),
        }
        missing = rows[names].replace({"trestbps": 0, "chol": 0}, np.nan).isna().mean()
        column = numbers["x"] == np.round(heading["x"][heading["text"] == label])
        assert dict(zip(map(features.get, numbers["y"][column]), numbers["text"][column], strict=True)) == {
            VALIDATION(f"column.{name}"): f"{share:.0%}" if share >= 0.005 else "" for name, share in missing.items()
        }
        assert np.corrcoef(cells["opacity"][column], missing)[0, 1] == near(1)
        assert [row[figure.table[0].index(label)] for row in figure.table[1:]] == [f"{share:.0%}" for share in missing]


def test_the_learning_curve(cohort, complete, small_forests):
    figure = validation_charts.learning_curve(VALIDATION, validation.learning_curve(cohort, 42, "shared"))
    X, ill, chance = complete[list(PREDICTOR_SETS["shared"])], complete["ill"], np.random.default_rng(42)
    folds = [(chance.permutation(train), test) for train, test in FIVE_FOLDS.split(X, ill)]
    line, band = layer(figure, "line"), layer(figure, "area")
    assert line["x"].tolist() == [30, 50, 80, 120, 180, 237]
    for at in (0, 5):
        smaller = [(train[: int(line["x"][at])], test) for train, test in folds]
        model = RandomForestClassifier(SMALLER[100], random_state=42)
        areas = cross_validate(model, X, ill, cv=smaller, scoring="roc_auc")["test_score"]
        assert [line["y"][at], band["y"][at], band["y2"][at]] == near([areas.mean(), areas.min(), areas.max()])
        assert figure.table[at + 1][1] == f"{areas.mean():.3f}"


def test_the_data_pages_tables(tables, everyone, failure):
    groups = {label: everyone[everyone["site"] == site] for label, site in SITES.items()}
    assert grids(data.cohorts(DATA, tables)) == [
        {
            label: {
                "Patients": str(len(rows)),
                "Had the outcome": f"{rows['ill'].sum()} ({rows['ill'].mean():.0%})",
                "Women": str((rows["sex"] == 0).sum()),
            }
            for label, rows in (groups | {"Faisalabad (heart failure)": failure}).items()
        }
    ]
    gaps = groups["Cleveland"].isna().stack()
    assert grids(data.dropped(DATA, patients.hospital(tables, "cleveland"))) == [
        {f"Patient {number}": {"Missing finding": DATA(f"column.{name}")} for number, name in gaps[gaps].index}
    ]
    [dictionary] = grids(data.dictionary(DATA, HEART_DISEASE))
    assert dictionary["Thallium scan thal"]["Unit or codes"] == "3 = normal; 6 = fixed defect; 7 = reversible defect"
    assert dictionary["Peak heart rate thalach"]["Unit or codes"] == "bpm On the exercise test."


def test_a_columns_distribution(cohort, complete):
    assert_two_groups(data.distribution(DATA, cohort, "chol"), complete, complete["chol"], "Had the outcome", "Did not")
    dots = {label: dot for label, (dot, _) in forest_plot(data.distribution(DATA, cohort, "sex")).items()}
    assert set(layer(data.distribution(DATA, cohort, "sex"), "point")["color"]) == {ORANGE}
    shares = complete["ill"].groupby(complete["sex"]).mean()
    assert dots == {"Female": near(shares[0]), "Male": near(shares[1])}
