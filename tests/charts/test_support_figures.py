"""The second part's figures, against the CSV file and plain scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from pytest import approx
from scipy.special import expit
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

from lib.charts import boosting as boosting_charts
from lib.charts import data as data_charts
from lib.charts import explanations as shap_charts
from lib.charts import imbalance as charts
from lib.charts import paper as paper_charts
from lib.experiments import boosting, explanations, imbalance, paper, prognosis
from lib.text import Text
from tests.charts.reading import (
    BLUE,
    ORANGE,
    axis,
    bar_chart,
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
    wilson,
)
from tests.support import shared

BOOSTING, SHAP, RARE, PAPER = (Text("en", page) for page in ("boosting", "explanations", "imbalance", "paper"))
FOLDS = StratifiedKFold(5, shuffle=True, random_state=42)


def at_step(marks, step):
    return {name: values[marks["step"] == step] for name, values in marks.items()}


def dots_of(figure):
    return {label: dot for label, (dot, _) in forest_plot(figure).items()}


def test_each_bar_runs_from_the_models_step_to_the_share_who_died(seriously_ill, ward_halves):
    result, train = shared(boosting.mending, seriously_ill, 42), ward_halves[0]
    figure = boosting_charts.mending(BOOSTING, result)
    bands = train.groupby(pd.cut(train["meanbp"], [-1, 40, 55, 70, 85, 100, 115, 130, 999]))
    died, dots = bands["ill"].mean().to_numpy(), layer(figure, "point")
    assert (dots["x"], dots["y"]) == (near(bands["meanbp"].median()), near(died))
    for trees in (0, 1, 20):
        bars, steps = at_step(layer(figure, "rule"), trees), at_step(keyed(figure, "Boosting"), trees)
        assert (bars["y"], bars["y2"]) == (near(steps["y"][np.searchsorted(steps["x"], bars["x"]) - 1]), near(died))
        wrong = 100 * np.average(np.abs(bars["y"] - died), weights=bands.size())
        assert readouts(figure)[trees] == f"Trees: {trees} · Remaining error: {wrong:.1f} points"
    first = at_step(keyed(figure, "Boosting"), 1)
    [jump] = np.flatnonzero(np.diff(first["y"]))
    assert (result.question(1), first["y"][0] > first["y"][-1]) == ((first["x"][jump + 1], "below"), True)


def test_the_rounds_lines_are_the_ones_that_the_key_names(seriously_ill):
    run, forest = shared(boosting.run, seriously_ill, 42, 0.3), shared(boosting.forest_curve, seriously_ill, 42)
    figure = boosting_charts.rounds(BOOSTING, run, forest)
    ends = [keyed(figure, meaning)["y"][-1] for *_, meaning in figure.key]
    assert ends == near([1.000, 0.757, 0.807], 0.001)
    assert [meaning for *_, meaning in figure.key][1:] == ["Boosting, test patients", "Forest, test patients"]
    assert readouts(figure)[5] == "Trees: 50 · Training 0.895 · Test 0.798"


def test_the_contest_and_its_differences(study, seriously_ill, wards):
    entrants = {model: shared(boosting.entrant, seriously_ill, 42, model, "all") for model in prognosis.MODELS}
    result = boosting.contest(seriously_ill, 42, "all", *entrants.values())
    areas = dots_of(boosting_charts.areas(BOOSTING, result))
    assert [areas[name] for name in ("Depth-3 tree", "Logistic regression", "Boosting")] == near(
        [0.69, 0.782, 0.796], 5e-4
    )
    y, lead = wards["ill"].to_numpy(), areas["Boosting"] - areas["Logistic regression"]
    gaps = [
        np.subtract(*(metrics.roc_auc_score(y[rows], entrants[name].risks[rows]) for name in ("boosting", "logistic")))
        for _, rows in FOLDS.split(y, y)
    ]
    margin = 2.776445 * np.sqrt(np.var(gaps, ddof=1) * (1 / 5 + 1 / 4))
    dot, span = forest_plot(boosting_charts.leads(BOOSTING, result))["Logistic regression"]
    assert [dot, *span] == near([lead, lead - margin, lead + margin])
    asked = wards.dropna(subset="prg2m")
    judges = dots_of(boosting_charts.judges(BOOSTING, boosting.bedside(study, entrants["boosting"])))
    assert judges["The doctors"] == approx(metrics.roc_auc_score(asked["ill"], -asked["prg2m"]), abs=1e-4)


def test_a_waterfall_joins_up_from_the_baseline_to_the_patients_risk(seriously_ill, wards):
    result = shared(explanations.explained, seriously_ill, 42)
    for at in (result.by_risk[0], result.by_risk[-1]):
        figure, person = shap_charts.waterfall(SHAP, result, at), wards.loc[result.patients.ids[at]]
        bars, (start, end) = layer(figure, "rect"), layer(figure, "point")["x"]
        assert ([start, *bars["x2"]], expit(end)) == (
            near([*bars["x"], end]),
            approx(result.tested.risks[at], abs=1e-5),
        )
        assert bars["color"].tolist() == np.where(bars["x2"] > bars["x"], ORANGE, BLUE).tolist()
        pushes = dict(zip(layer(figure, "text", align="left")["text"][1:], bars["x2"] - bars["x"], strict=False))
        assert pushes[f"Coma score: {person['scoma']:g} of 100, where 0 is awake"] == approx(
            result.of("scoma")[at], abs=1e-4
        )
    assert result.tested.risks[at] == result.tested.risks[:300].max()


def test_a_beeswarm_has_each_patient_once_a_row_coloured_by_their_own_value(seriously_ill, wards):
    result = shared(explanations.explained, seriously_ill, 42)
    figure, people = shap_charts.beeswarm(SHAP, result, explanations.STACKS), wards.loc[result.patients.ids]
    points = [each for each in figure.marks if each.style["type"] == "point"]
    assert [sum((each.data["step"] == step).sum() for each in points) for step in (0, 2, 5)] == [7, 70, 2100]
    assert layer(figure, "text")["text"][:2].tolist() == ["Coma score", "Age"]
    high, low = at_step(keyed(figure, "High value"), 5), at_step(layer(figure, "point", shape="triangle-down"), 5)
    for marks, row, feature, chosen in [
        (high, 1, "age", people["age"] >= people["age"].quantile(0.75)),
        (low, 1, "age", people["age"] <= people["age"].quantile(0.25)),
        (high, 0, "scoma", people["scoma"] > 0),
    ]:
        assert marks["x"][marks["y"].round() == row] == near(result.of(feature)[chosen])


def test_a_beeswarm_is_thickest_where_most_patients_are(seriously_ill):
    figure = shap_charts.beeswarm(SHAP, shared(explanations.explained, seriously_ill, 42))
    x, y = (np.concatenate([marks[channel] for marks in layers(figure, "point")]) for channel in "xy")
    for row in range(explanations.ROWS):
        across, height = x[y.round() == row], y[y.round() == row] - row
        counts, edges = np.histogram(across, 60, axis(figure, "x")["scale"]["domain"])
        farthest = np.digitize(across[np.abs(height).argmax()], edges) - 1
        assert np.unique(height).size == counts[farthest] == counts.max()
        assert (height == 0).sum() == (counts > 0).sum()


def test_the_winners_and_the_ranking_with_an_order(study):
    assert {
        name: length for name, (length, _) in bar_chart(shap_charts.winners(SHAP, (("age", 13), ("ph", 7)))).items()
    } == {"Age": 13, "Arterial pH": 7}
    result = shared(explanations.orders, study, 42).explanation
    bars = bar_chart(shap_charts.ranking(SHAP, result))
    assert list(bars)[:2] == ["Coma score", "► DNR order"]
    assert bars["► DNR order"][0] == approx(np.abs(result.values[:, -1]).mean(), abs=1e-5)


@pytest.fixture(scope="module")
def week(wards, ward_findings):
    """Each patient's cross-validated risk, plain and with SMOTE."""

    def risks(sampler):
        model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), sampler, LogisticRegression())
        with prognosis.one_thread():
            return cross_val_predict(model, ward_findings, wards["week"], cv=FOLDS, method="predict_proba")[:, 1]

    return pd.DataFrame({"died": wards["week"], "No rebalancing": risks(None), "SMOTE": risks(SMOTE(random_state=42))})


@pytest.fixture(scope="module")
def compared(first_week):
    return shared(imbalance.comparison, first_week, 42)


@pytest.mark.parametrize(("name", "shape"), [("No rebalancing", "circle"), ("SMOTE", "diamond")])
def test_calibration_and_net_benefit_with_and_without_smote(week, compared, name, shape):
    figure, fifths = charts.calibrations(RARE, compared, "smote"), week.groupby(pd.qcut(week[name], 5))
    [colour] = [colour for _, colour, meaning in figure.key if meaning == name]
    dots = layer(figure, "point", shape=shape, color=colour)
    assert (dots["x"], dots["y"]) == (near(fifths[name].mean()), near(fifths["died"].mean()))
    called = week[name] > 0.2
    worth = 100 * ((called & week["died"]).mean() - (called & ~week["died"]).mean() / 4)
    line = keyed(charts.benefits(RARE, compared, "smote"), name)
    assert (line["x"][19], line["y"][19]) == near([0.2, worth])
    area, *rest = grids(charts.side_by_side(RARE, compared, 20))[0][name].values()
    assert [area[:5], *rest] == [
        f"{metrics.roc_auc_score(week['died'], week[name]):.3f}",
        f"{week[name].mean():.0%}",
        f"{worth:.1f}",
    ]


def test_the_dot_the_diamond_and_the_curves(week, compared):
    def point(name, threshold):
        return (week[name] > threshold).groupby(week["died"]).mean().tolist()

    figure = charts.trade(RARE, compared, "smote")
    diamond, dot = layer(figure, "point", shape="diamond"), at_step(layer(figure, "point", filled=True), 8)
    assert [*diamond["x"], *diamond["y"], *dot["x"], *dot["y"]] == near(
        point("SMOTE", 0.5) + point("No rebalancing", 0.09)
    )
    roc = charts.roc_curve(RARE, compared, 9)
    assert [*layer(roc, "point")["x"], *layer(roc, "point")["y"]] == near(point("No rebalancing", 0.09))
    curve = layer(roc, "line", strokeWidth=2)
    assert np.trapezoid(curve["y"], curve["x"]) == approx(0.820, abs=0.003)

    y, risks = week["died"], week["No rebalancing"]
    weighted = {"sample_weight": np.where(y, 0.05 / y.sum(), 0.95 / (~y).sum())}
    figure, precision = charts.precision_curve(RARE, compared, 9), metrics.precision_score(y, risks > 0.09, **weighted)
    area, line = metrics.average_precision_score(y, risks, **weighted), at_step(layer(figure, "line"), 2)
    assert [np.diff(line["x"], prepend=0) @ line["y"], layer(figure, "point")["y"][2]] == near([area, precision])
    assert (readouts(figure)[2], layer(figure, "rule")["y"][2]) == (f"Area: {area:.2f}", approx(0.05))
    table = {name: cells["If 5% die"] for name, cells in grids(charts.by_prevalence(RARE, compared, 9, 5))[0].items()}
    assert [table[name] for name in ("Precision (PPV)", "F1", "Accuracy", "Accuracy of flagging no one")] == [
        f"{precision:.0%}",
        f"{metrics.f1_score(y, risks > 0.09, **weighted):.2f}",
        f"{metrics.accuracy_score(y, risks > 0.09, **weighted):.0%}",
        "95%",
    ]


def test_who_is_measured_and_who_dies(study, wards):
    result, measured = imbalance.gap(study, "pafi"), wards["pafi"].notna()
    rows = forest_plot(charts.deaths(RARE, result, "pafi"))
    for label, flags in {
        "Measured: died within two months": wards["ill"][measured],
        "Not measured: died by day 7": wards["week"][~measured],
    }.items():
        assert [rows[label][0], *rows[label][1]] == near([flags.mean(), *wilson(flags)])
    assert dots_of(charts.kept(RARE, result))["colon cancer"] == approx(measured[wards["dzgroup"] == 5].mean())
    assert str(result.scores.sensitivity) == count(measured[wards["ill"]])


def test_the_abstract_and_its_figure_say_what_was_done(study):
    result = shared(paper.write, study, 42, paper.CASES[1])
    claimed, real = (metrics.roc_auc_score(each.outcomes, each.risks) for each in (result.reported, result.untouched))
    dots = dots_of(paper_charts.claim_and_truth(PAPER, result, True))
    assert [dots["Boosting, as reported"], dots["Boosting, new patients"]] == near([claimed, real])
    assert list(dots_of(paper_charts.claim_and_truth(PAPER, result, False))) == [
        "Boosting, as reported",
        "Regression, as reported",
    ]
    html = parsed(paper_charts.abstract(PAPER, result, "plain", True))
    assert [said(each) for each in html.iter("mark")] == [
        PAPER(f"plain.{name}.foul") for name in ("balance", "handicap")
    ]
    f1 = metrics.f1_score(result.reported.outcomes, result.reported.risks > 0.5)
    assert all(
        words in said(html) for words in ("An exercise", f"AUC was {claimed:.2f}", f"F1 {f1:.2f}", "one random split")
    )
    assert "<mark" not in paper_charts.abstract(PAPER, result, "coy", False)


def test_the_data_page_counts_support_and_leaves_out_what_was_not_measured(tables, seriously_ill, wards):
    text = Text("en", "data")
    row = grids(data_charts.cohorts(text, tables, seriously_ill))[0]["SUPPORT"]
    assert list(row.values()) == ["4232", "1446 (34%)", str((wards["sex"] == 0).sum())]
    marks = keyed(data_charts.distribution(text, seriously_ill, "alb"), "Had the outcome")
    assert np.sort(marks["x"]) == near(np.sort(wards["alb"][wards["ill"]].dropna()))
