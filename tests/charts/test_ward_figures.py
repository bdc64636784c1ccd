"""The third part's figures, against the CSV files."""

import re

import numpy as np
import pytest
from pytest import approx

from lib.charts import fairness as fairness_charts
from lib.charts import impact as impact_charts
from lib.charts import survival as survival_charts
from lib.charts import survival_models as model_charts
from lib.experiments import fairness, impact, survival, survival_models
from lib.text import Text
from tests.charts.reading import (
    BLUE,
    ORANGE,
    SHAPES,
    count,
    forest_plot,
    grids,
    keyed,
    layer,
    layers,
    near,
    parsed,
    readouts,
    said,
    tick_labels,
    wilson,
)
from tests.support import shared

SURVIVAL, FAIRNESS, IMPACT = (Text("en", page) for page in ("survival", "fairness", "impact"))
GREY = "#7F858F"


def still_well(women, years):
    """Kaplan-Meier, by its definition."""
    times = np.unique(women["years"][women["event"] & (women["years"] <= years)])
    return np.prod([1 - (women["event"] & (women["years"] == t)).sum() / (women["years"] >= t).sum() for t in times])


def height_at(line, x):
    return line["y"][np.searchsorted(line["x"], x, side="right") - 1]


def marks_for(figure, meaning):
    [(symbol, colour)] = [(symbol, colour) for symbol, colour, words in figure.key if words.startswith(meaning)]
    found = layers(figure, "point", shape=SHAPES[symbol], color=colour, filled=symbol not in "△○")
    return {"x": np.concatenate([each["x"] for each in found])}


@pytest.fixture(scope="module")
def trial(breast_cancer):
    return shared(survival.german_trial, breast_cancer)


@pytest.mark.parametrize("horizon", [2, 5])
def test_each_line_is_a_real_woman_in_the_right_band(trial, germany, horizon):
    figure, early = survival_charts.lines_in_time(SURVIVAL, trial, "dropped"), germany[germany["years"] < horizon]
    bands = {ORANGE: early["years"][early["event"]], GREY: early["years"][~early["event"]]}
    bands[BLUE] = np.full(len(germany) - len(early), horizon)
    for (colour, ends), labels in zip(bands.items(), layers(figure, "text", align="left"), strict=True):
        lines = layer(figure, "rule", color=colour)
        drawn = lines["x2"][lines["step"] == horizon - 1]
        assert np.isin(drawn.astype(np.float32), np.float32(ends)).all()
        assert len(drawn) == approx(50 * len(ends) / 686, abs=1.5)
        assert labels["text"][horizon - 1].startswith(f"{len(ends)} ")
    assert readouts(figure)[horizon - 1].endswith(f"{early['event'].sum() / (686 - len(bands[GREY])):.0%}")


def test_each_way_of_counting_looks_different(trial):
    well, dropped, right = (survival_charts.lines_in_time(SURVIVAL, trial, way) for way in survival.COUNTINGS)
    assumed = layer(well, "rule", strokeDash=[2, 3])
    assert (assumed["x2"] == assumed["step"] + 1).all()
    assert [len(layers(each, "rule", opacity=0.2)) for each in (well, dropped, right)] == [0, 1, 0]
    assert [readouts(each)[-1][-3:] for each in (well, dropped, right)] == ["42%", "70%", "51%"]
    [table] = grids(survival_charts.three_risks(SURVIVAL, trial.counted[5], 5))
    assert [row["Risk by year 5"] for row in table.values()] == ["42%", "70%", "51%"]


def test_the_curve_is_built_one_woman_at_a_time(trial, germany):
    figure = survival_charts.curve_by_steps(SURVIVAL, trial)
    assert height_at(keyed(figure, "All 686 women"), 5) == approx(still_well(germany, 5))
    events, censored, line = (
        keyed(figure, "Relapsed or died"),
        keyed(figure, "Censored"),
        keyed(figure, "These 10 women"),
    )
    few = germany.iloc[:0].reindex(range(10))
    few["years"] = np.concatenate([each["x"][each["step"] == 10] for each in (events, censored)])
    few["event"] = np.arange(10) < (events["step"] == 10).sum()
    for step, end in enumerate(np.sort(few["years"]), start=1):
        assert (events["step"] == step).sum() + (censored["step"] == step).sum() == step
        assert [line[axis][line["step"] == step][-1] for axis in "xy"] == near([end, still_well(few, end)])
        assert readouts(figure)[step] == f"{still_well(few, end):.0%} well · {10 - step} still followed"


def test_a_pair_and_the_three_forests(breast_cancer):
    figure = survival_charts.two_women(SURVIVAL, survival.Pair("left_first", (1.5, 4), (False, True), (0.7, 0.4)))
    assert [[*keyed(figure, kind)["x"], *keyed(figure, kind)["y"]] for kind in ("Censored", "Relapsed or died")] == [
        [1.5, 0],
        [4, 1],
    ]
    assert layer(figure, "text")["text"].tolist() == ["Woman A: predicted risk 70%", "Woman B: predicted risk 40%"]
    [table] = grids(survival_charts.forests_compared(SURVIVAL, shared(survival.three_forests, breast_cancer, 42)))
    assert table["Leave them out"] == {"C-index": "0.67 0.64 to 0.71", "Mean predicted risk": "68%"}


def test_each_leaf_has_the_curve_of_the_women_who_reach_it(breast_cancer, rotterdam):
    html = model_charts.survival_tree(SURVIVAL, shared(survival_models.built_and_tested, breast_cancer), 3)
    boxes = [box for box in parsed(html).iter("div") if "tr-node" in box.get("class", "")]
    assert [said(box.find("b")) for box in boxes if "fork" in box.get("class")] == [
        "Positive lymph nodes ≤ 2?",
        "Tumour size: up to 20 mm?",
        "Positive lymph nodes ≤ 5?",
    ]
    rules = ("nodes <= 2 and size == 1", "nodes <= 2 and size > 1", "2 < nodes <= 5", "nodes > 5")
    for box, rule in zip((box for box in boxes if "fork" not in box.get("class")), rules, strict=True):
        women = rotterdam.query(rule)
        assert said(box) == f"Risk {1 - still_well(women, 3):.0%} by year 3 {len(women):,} women"
        assert f"80.0% {1 - still_well(women, 4):.1%}" in box.find("span/span").get("style")
        assert box.find("span/i").get("style") == "width:60%"


def test_the_models_in_germany_and_their_hazard_ratios(breast_cancer, germany):
    result = shared(survival_models.built_and_tested, breast_cancer)
    [table] = grids(model_charts.in_germany(SURVIVAL, result.tested[5], ("forest", "cox")))
    assert list(table["Cox regression"].values()) == ["0.67 0.64 to 0.71", "0.70", "51%"]
    for years, tested in result.tested.items():
        observed = tested.models["forest"].calibration.overall.observed
        assert observed.value == approx(1 - still_well(germany, years), abs=1e-3)
    drawn = forest_plot(model_charts.cox_ratios(SURVIVAL, result))
    assert (drawn["Grade 3"][0], drawn["Grade 3"][1]) == (near(1.354, 1e-3), near([1.175, 1.559], 1e-3))


def test_the_two_risks_of_relapse(breast_cancer, rotterdam):
    figure = model_charts.competing_risks(SURVIVAL, shared(survival_models.competing, breast_cancer))
    older = rotterdam.query("age >= 70")
    wrong = 1 - still_well(older.assign(event=older["recur"] == 1), 10)
    assert keyed(figure, "Deaths treated as censoring")["y"][-1] == approx(wrong)
    assert keyed(figure, "Deaths treated as competing events")["y"][-1] == approx(0.476, abs=1e-3)


def test_two_diagnoses_side_by_side(seriously_ill, ward_risks):
    compromise = fairness.equalised(shared(fairness.by_group, seriously_ill, 42, "dzgroup", False), 40, "sensitivity")
    figure = fairness_charts.side_by_side(FAIRNESS, compromise, True)
    [table] = grids(fairness_charts.what_is_equal(FAIRNESS, compromise))
    for name, code, on_right in (("Heart failure", 2, False), ("Coma", 6, True)):
        group = ward_risks[ward_risks["dzgroup"] == code]
        alert, ill = group["risk"] > int(table["Threshold"][name][:-1]) / 100, group["ill"]
        for meaning, these in {
            "Alert, died": alert & ill,
            "No alert, died": ~alert & ill,
            "Alert, survived": alert & ~ill,
        }.items():
            assert ((marks_for(figure, meaning)["x"] > 10) == on_right).sum() == approx(100 * these.mean(), abs=1)
        shares = {"Sensitivity": alert[ill], "Specificity": ~alert[~ill], "PPV": ill[alert]}
        assert {measure: table[measure][name] for measure in shares} == {
            k: f"{v.mean():.0%}" for k, v in shares.items()
        }
    assert [row["Within 5 percentage points?"] for row in table.values()] == ["No", "Yes", "No", "No"]
    assert [words for *_, words in fairness_charts.side_by_side(FAIRNESS, compromise, False).key] == [
        "Died",
        "Survived",
    ]


def test_each_groups_sensitivity_and_deaths(seriously_ill, ward_risks):
    result = shared(fairness.by_group, seriously_ill, 42, "dzgroup", False)
    drawn, [table] = (
        forest_plot(fairness_charts.sensitivities(FAIRNESS, result)),
        grids(fairness_charts.risks_and_deaths(FAIRNESS, result)),
    )
    deaths = [int(re.search(r"(\d+)% died", label)[1]) for label in drawn]
    assert (len(deaths), deaths) == (8, sorted(deaths))
    for name, code in {"COPD": 3, "Coma": 6}.items():
        group = ward_risks[ward_risks["dzgroup"] == code]
        found = group["risk"][group["ill"]] > 0.4
        assert drawn[f"{name} ({group['ill'].mean():.0%} died)"] == (near(found.mean()), near(wilson(found)))
        assert table[name]["Mean predicted risk"] == f"{group['risk'].mean():.0%}"
        assert count(group["ill"]) in table[name]["Died"]


def test_the_records_and_the_truth(seriously_ill, wards):
    figure = fairness_charts.records_and_truth(FAIRNESS, shared(fairness.under_recorded, seriously_ill, 42, 50))
    women, men = wards.groupby("sex")["ill"].mean()
    expected = {"Women: predicted": women / 2, "Women: recorded deaths": women / 2, "Women: real deaths": women}
    expected |= dict.fromkeys(("Men: predicted", "Men: recorded deaths", "Men: real deaths"), men)
    assert {label: dot for label, (dot, _) in forest_plot(figure).items()} == approx(expected, abs=0.015)
    assert "simulated" in figure.alt


def test_a_week_of_alerts(study, ward_risks):
    alerts = shared(impact.ward_alerts, study, 42).at[30]
    figure, alert, acted, ill = (
        impact_charts.week(IMPACT, alerts, True),
        ward_risks["risk"] > 0.3,
        ward_risks["dnrday"] <= 3,
        ward_risks["ill"],
    )
    for meaning, these in {
        "New alert, died": alert & ~acted & ill,
        "Alert after the team": alert & acted,
        "New alert, survived": alert & ~acted & ~ill,
        "No alert, died": ~alert & ill,
        "No alert, survived": ~alert & ~ill,
    }.items():
        assert len(marks_for(figure, meaning)["x"]) == approx(100 * these.mean(), abs=1)
    assert sum(len(each.data["x"]) for each in figure.marks) == 100
    assert len(marks_for(impact_charts.week(IMPACT, alerts, False), "Alert")["x"]) == approx(100 * alert.mean(), abs=1)


def test_what_monitoring_shows(breast_cancer, rotterdam):
    result = shared(impact.drift, breast_cancer, 42)
    risks, areas, treatment = (impact_charts.monitored(IMPACT, result, each) for each in impact.WATCHED)
    assert list(tick_labels(risks, "x").values()) == ["1978–86", "1987–88", "1989–90", "1991–93"]
    last = rotterdam.query("year >= 1991 and (event or years > 3)")
    assert keyed(risks, "Relapsed or died")["y"][-1] == approx((last["years"] <= 3.001).mean())
    assert keyed(risks, "Mean predicted risk")["y"][1:] == near([0.33, 0.32, 0.34], 0.01)
    assert layer(areas, "point")["y"] == near([each.result.auc.value for each in result.periods])
    assert layer(treatment, "point")["y"][-1] == approx(last.query("nodes > 0").eval("hormon + chemo > 0").mean())


def test_hormone_therapy(breast_cancer, rotterdam, germany):
    result = shared(impact.hormone_therapy, breast_cancer)
    for name, women in {"rotterdam": rotterdam, "gbsg": germany}.items():
        figure = impact_charts.treated_and_not(IMPACT, result.studies[name])
        for meaning, given in {"Hormone therapy": 1, "No hormone therapy": 0}.items():
            assert height_at(keyed(figure, meaning), 4.5) == approx(still_well(women[women["hormon"] == given], 4.5))
    drawn = {label: dot for label, (dot, _) in forest_plot(impact_charts.three_ratios(IMPACT, result)).items()}
    assert drawn == approx({"Rotterdam": 1.28, "Rotterdam, adjusted": 0.69, "German trial": 0.67}, abs=0.005)
