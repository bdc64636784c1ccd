"""The flowchart, the scorecard, and the figures of `tree` and `splits`."""

import re

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from lib.charts import flowchart, scorecards, splits, wording
from lib.charts import tree as tree_charts
from lib.charts.plot import Axis
from lib.cohorts import splitting
from lib.experiments import cuts, growth, quirks, tree
from lib.experiments.rules import TreeQuestion
from lib.measures.decisions import Clinic
from lib.measures.scores import Estimate, Proportion, Scores, score
from lib.text import Text, entries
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
    parsed,
    readouts,
    said,
    span,
    titles,
    wilson,
)

TREE, SPLITS = Text("en", "tree"), Text("en", "splits")
WORDS = entries("en", "columns")
COLUMN = {label: key.removeprefix("column.") for key, label in WORDS.items() if key.startswith("column.")}
CODES = [(*key.split(".")[1:], label) for key, label in WORDS.items() if key.startswith("code.")]


def fits(rows, words):
    """Who a condition describes, going by its English alone."""
    if yes_no := [(name, code) for name, code, label in CODES if label == words]:
        return rows[yes_no[0][0]] == int(yes_no[0][1])
    if listed := re.fullmatch(r"([\w ]+): (.*)", words):
        column, labels = COLUMN[listed[1]], listed[2].split(" or ")
        return rows[column].isin([int(code) for name, code, label in CODES if name == column and label in labels])
    above, name, sign, limit = re.fullmatch(r"(?:([\d.]+).* < )?([A-Za-z ]+) ([≤>]) ([\d.]+) .*", words).groups()
    values = rows[COLUMN[name]]
    return (values > float(limit)) if sign == ">" else (values <= float(limit)) & (values > float(above or "-inf"))


def leaf_words(ill):
    call = "▲ Predicts disease" if ill.mean() > 0.5 else "● Predicts no disease"
    return call, f"{count(ill)} had disease Risk {ill.mean():.0%} ({span(ill)})"


def follow_the_arrows(item, rows):
    """Returns how many leaves it checked."""
    box, branches = item.find("div"), item.find("ul")
    assert f"{count(rows['ill'])} had disease" in said(box)
    if branches is None:
        assert said(box) == " ".join(leaf_words(rows["ill"]))
        assert ("tr-ill" in box.get("class")) == (rows["ill"].mean() > 0.5)
        assert f"width:{rows['ill'].mean():.0%};background:{ORANGE}" in [each.get("style") for each in box.iter()]
        return 1
    yes = fits(rows, said(box.find("b")).removesuffix("?"))
    sides = {"Yes": rows[yes], "No": rows[~yes]}
    return sum(follow_the_arrows(branch, sides.pop(branch.find("span").text)) for branch in branches)


@pytest.mark.parametrize("seed", [42, 0, 7])
@pytest.mark.parametrize("depth", [1, 3, 6])
def test_answering_the_flowcharts_questions_leads_to_the_patients_that_it_counts(cohort, complete, seed, depth):
    train, _ = train_test_split(complete, test_size=0.3, stratify=complete["ill"], random_state=seed)
    root = tree.fit(splitting.split(cohort, seed), depth).root
    assert follow_the_arrows(parsed(flowchart.flowchart(TREE, root)).find(".//li"), train) == len(root.leaves())

    [rules], covered = grids(flowchart.written_rules(TREE, root)), 0
    for rule, cells in rules.items():
        here = np.logical_and.reduce([fits(train, words) for words in rule.split("; ")])
        assert tuple(cells.values()) == leaf_words(train["ill"][here])
        covered += here
    assert (covered == 1).all()


def test_yes_is_always_the_first_branch_and_holds_those_who_answer_yes(split, train):
    drawn = parsed(flowchart.flowchart(TREE, growth.growth(split.train).root))
    forks = [[said(item.find("span")) for item in each] for each in drawn.iter("ul") if len(each) == 2]
    assert set(map(tuple, forks)) == {("Yes", "No")}
    root, yes, *_ = (said(each) for each in drawn.iter("div") if "tr-node" in each.get("class", ""))
    assert ("code 4?" in root, count(train["ill"][train["cp"] == 4]) in yes) == (True, True)


def test_a_crowd_has_a_mark_for_each_patient_and_only_the_path_is_lit(split):
    step = growth.growth(split.train).step(2)
    boxes = [
        each
        for each in parsed(flowchart.flowchart(TREE, step.root, frozenset("y"), step.waiting, True)).iter("div")
        if "tr-node" in each.get("class", "")
    ]
    for box in boxes:
        ill, total = map(int, re.search(r"(\d+)/(\d+)", said(box)).groups())
        crowd = {mark.get("style"): mark.text or "" for mark in box.find("span[@class='tr-crowd']")}
        assert crowd == {f"color:{ORANGE}": "▲" * ill, f"color:{BLUE}": "●" * (total - ill)}
    assert [box.get("aria-current") for box in boxes] == [None, None, "step", None, None]
    assert ["Not opened yet" in said(box) for box in boxes] == [False, True, False, True, True]


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ([("chol", 240, True)], "Cholesterol ≤ 240 mg/dL (6.21 mmol/L)"),
        (
            [("chol", 240, True), ("chol", 200, False)],
            "200 mg/dL (5.17 mmol/L) < Cholesterol ≤ 240 mg/dL (6.21 mmol/L)",
        ),
        ([("serum_creatinine", 2, False)], "Creatinine > 2 mg/dL (177 µmol/L)"),
    ],
)
def test_conventional_units_come_with_si_ones(answers, words):
    assert wording.conditions(TREE, [(TreeQuestion(name, cut), yes) for name, cut, yes in answers]) == [words]
    assert wording.axis_title(TREE, "chol") == "Cholesterol (mg/dL; × 0.0259 for mmol/L)"


def test_the_scorecard_and_its_two_by_two_table(tested):
    ill, called = tested["ill"], tested["risk"] > 0.5
    scores = score(ill.to_numpy(int), tested["risk"].to_numpy())
    table = {
        row: {"Called positive": str((who & called).sum()), "Called negative": str((who & ~called).sum())}
        for row, who in {"Disease": ill, "No obstructive disease": ~ill}.items()
    }
    right = {"Sensitivity": called[ill], "Specificity": ~called[~ill], "Accuracy": called == ill}
    cells = {name: f"{flags.mean():.0%} {count(flags)} {span(flags)}" for name, flags in right.items()}
    cells["Sensitivity"] += f" Missed: {(ill & ~called).sum()}"
    cells["Specificity"] += f" False alarms: {(~ill & called).sum()}"

    card = scorecards.scorecard(TREE, scores, "")
    assert grids(card) == [table]
    assert " ".join(f"{name} {cell}" for name, cell in cells.items()) in said(parsed(card))
    board, first, second = grids(scorecards.scoreboard(TREE, [("Other", Scores(1, 2, 3, 4)), ("Forest", scores)], ""))
    assert (board["Forest"], second, first["Disease"]["Called negative"]) == (cells, table, "2")


@pytest.mark.parametrize(("total", "words"), [(0, "nobody in this group"), (9, "too few to tell 0/9"), (10, "0% 0/10")])
def test_a_small_group_gets_no_headline(total, words):
    assert said(parsed(scorecards.measure(TREE, Proportion(0, total)))).startswith(words)
    shown = said(parsed(scorecards.auc(TREE, Estimate(0.8, 0.7, 0.9), Scores(50, 50, 0, total))))
    assert shown == ("0.80" if total == 10 else "too few to tell") + " 0.70 to 0.90"


def test_predictive_values_and_their_intervals():
    [table] = grids(scorecards.predictive_values(TREE, Clinic(Scores(32, 10, 5, 43), 0.05)))
    # SciPy's risk ratio has the same log-scale interval; Bayes' rule turns it into a predictive value's.
    positive, negative = (stats.contingency.relative_risk(ill, 42, well, 48) for ill, well in ((32, 5), (10, 43)))
    up, down = (np.array([each.relative_risk, *each.confidence_interval()]) for each in (positive, negative))
    assert {row: cell for row, cells in table.items() for cell in cells.values()} == {
        "Positive predictive value (PPV)": "{:.1%} {:.1%} to {:.1%}".format(*(up / (up + 19))),
        "Negative predictive value (NPV)": "{0:.1%} {2:.1%} to {1:.1%}".format(*(19 / (down + 19))),
        "Likelihood ratio of a positive result": "{:.2f} {:.2f} to {:.2f}".format(*up),
        "Likelihood ratio of a negative result": "{:.2f} {:.2f} to {:.2f}".format(*down),
    }


def test_an_axis_widens_in_whole_steps_and_only_if_it_must():
    widened = [Axis(0.52, 0.93).covering(values) for values in ([0.6], [0.43, 0.6], [0.96])]
    assert np.array([(each.low, each.high) for each in widened]) == near([(0.52, 0.93), (0.4, 0.93), (0.52, 1)])


def test_leaf_certainty(split, train, names):
    model = DecisionTreeClassifier(max_depth=3, random_state=42).fit(train[names], train["ill"])
    leaves = sorted((ill for _, ill in train["ill"].groupby(model.apply(train[names]))), key=len)
    figure = tree_charts.leaf_certainty(TREE, tree.fit(split, 3).root)
    dots, lines = layer(figure, "point"), layer(figure, "rule")
    assert titles(figure) == ("Training patients in the leaf", "Risk of disease")
    assert np.column_stack([dots["x"], dots["y"], lines["x"], lines["y"], lines["y2"]]) == near(
        [(len(ill), ill.mean(), len(ill), *wilson(ill)) for ill in leaves]
    )
    looks = [(ORANGE, "triangle-up") if ill.mean() > 0.5 else (BLUE, "circle") for ill in leaves]
    assert list(zip(dots["color"], dots["shape"], strict=True)) == looks
    assert [row[0] for row in figure.table[1:]] == [count(ill) for ill in leaves]


def test_disease_by_chest_pain(cohort, complete):
    figure = tree_charts.disease_by_chest_pain(TREE, tree.chest_pain(cohort))
    rows = forest_plot(figure)
    assert len(rows) == 4
    for label, (dot, line) in rows.items():
        ill = complete["ill"][fits(complete, f"Chest pain: {label.partition(' (')[0]}")]
        assert [dot, *line] == near([ill.mean(), *wilson(ill)])
        assert dict(figure.table)[label] == f"{count(ill)} · {ill.mean():.0%} ({span(ill)})"


def test_a_patients_findings():
    assert grids(tree_charts.findings(TREE, (("thal", 7.0), ("oldpeak", 1.4)))) == [
        {"Thallium scan": {"This patient": "reversible defect"}, "ST depression": {"This patient": "1.4 mm"}}
    ]


def mix(ill):
    return 2 * ill.mean() * (1 - ill.mean())


def gains(rows, feature):
    values, ill = np.unique(rows[feature]), rows["ill"].to_numpy()
    sides = {cut: rows[feature].to_numpy() <= cut for cut in (values[1:] + values[:-1]) / 2}
    return {
        cut: mix(ill) - left.mean() * mix(ill[left]) - (~left).mean() * mix(ill[~left]) for cut, left in sides.items()
    }


@pytest.mark.parametrize(
    ("feature", "codes"),
    [
        ("thalach", []),
        ("thal", [("3", "normal"), ("6", "fixed defect"), ("7", "reversible defect")]),
        ("sex", [("0", "Female"), ("1", "Male")]),
    ],
)
def test_the_dot_plot_and_the_gain_curve_at_every_cut(split, train, names, feature, codes):
    search, expected = cuts.search(split.train), gains(train, feature)
    dots, curve = splits.dot_plot(SPLITS, search, feature), splits.gain_curve(SPLITS, search, feature)
    # Codes are jittered, but never as far as a cut.
    assert_two_groups(dots, train, train[feature], tolerance=1e-4 if feature == "thalach" else 0.34)
    for figure in (dots, curve):
        assert layer(figure, "rule")["x"] == near(list(expected))
        assert layer(figure, "rule")["step"].tolist() == list(range(len(expected)))
    assert layer(dots, "rect")["x2"] == near(list(expected))
    assert [(code, words) for code, _, words in dots.key[2:]] == codes
    assert dots.table[0][1:] == ("Left: had disease", "Right: had disease", "Weighted Gini", "Gain")
    for (cut, gain), readout, row in zip(expected.items(), readouts(dots), dots.table[1:], strict=True):
        left, right = train["ill"][train[feature] <= cut], train["ill"][train[feature] > cut]
        assert readout.startswith(f"Left: {count(left)} had disease, Gini {mix(left):.3f}\nRight: {count(right)} ")
        assert row == (f"{cut:g}", count(left), count(right), f"{mix(train['ill']) - gain:.3f}", f"{gain:z.3f}")
    best, own = layers(curve, "line")
    assert best["x"] == near(axis(curve, "x")["scale"]["domain"])
    assert (own["x"], own["y"]) == (near(list(expected)), near(list(expected.values())))
    assert best["y"] == near([max(max(gains(train, name).values()) for name in names)] * 2)


def test_the_league(split, train, names):
    bars = bar_chart(splits.league(SPLITS, cuts.search(split.train), "age"))
    best = sorted(((max(gains(train, name).values()), name) for name in names), reverse=True)
    assert [COLUMN[label] for label in bars] == [name for _, name in best]
    assert [length for length, _ in bars.values()] == near([gain for gain, _ in best])
    assert [label for label, (_, colour) in bars.items() if colour == bars["Age"][1]] == ["Age"]


def test_the_impurity_curves():
    figure = splits.impurity_curves(SPLITS, Proportion(30, 40))
    gini, entropy = layers(figure, "line")
    assert gini["y"] == near(2 * gini["x"] * (1 - gini["x"]))
    assert entropy["y"] == near(stats.entropy([entropy["x"], 1 - entropy["x"]], base=2))
    assert [(dot["x"][0], dot["y"][0]) for dot in layers(figure, "point")] == near([(0.75, 0.375), (0.75, 0.8113)])
    assert [(each["text"][0], each["y"][0]) for each in layers(figure, "text")] == [
        ("Gini", 0.5),
        ("Entropy (bits)", 1),
    ]
    assert (figure.table[0][1:], figure.table[6]) == (("Gini", "Entropy (bits)"), ("50%", "0.500", "1.000"))
    assert layers(splits.impurity_curves(SPLITS, Proportion(0, 0)), "point") == []


def test_the_tables_on_paper():
    patients, choices = grids(splits.six_patients(SPLITS, cuts.search(cuts.SIX_PATIENTS)))
    assert patients == {"Disease": {"42": "No", "48": "No", "55": "No", "61": "Yes", "67": "No", "73": "Yes"}}
    assert list(choices["58"].values()) == ["0/3", "2/3", "0.222", "0.222"]
    [findings] = grids(splits.yes_no_findings(SPLITS))
    assert findings == {
        "Chest pain": {"Yes: had disease": "105/144", "No: had disease": "34/159", "Weighted Gini": "0.364"},
        "Good circulation": {"Yes: had disease": "37/164", "No: had disease": "100/133", "Weighted Gini": "0.360"},
    }


def test_the_thresholds_in_two_units(split, train):
    fitted = DecisionTreeClassifier(max_depth=2, random_state=42).fit(train[["chol"]], train["ill"]).tree_
    [table] = grids(splits.unit_thresholds(SPLITS, quirks.units(split)))
    assert list(table.values()) == [
        {"Cholesterol in mg/dL": f"{cut:.1f}", "Cholesterol in mmol/L": f"{cut / 38.67:.2f}"}
        for cut in sorted(fitted.threshold[fitted.feature >= 0])
    ]


def test_the_reach_of_each_model(split, train):
    figure = splits.reach(SPLITS, quirks.reach(split))
    steps, slope, seen = keyed(figure, "Tree"), keyed(figure, "Logistic regression"), layer(figure, "rect")
    model = DecisionTreeClassifier(max_depth=2, min_samples_leaf=20).fit(train[["age"]].to_numpy(), train["ill"])
    assert steps["y"] == near(model.predict_proba(steps["x"][:, None])[:, 1])
    assert (np.diff(slope["y"]) > 0).all()
    assert np.interp(train["age"], slope["x"], slope["y"]).mean() == near(train["ill"].mean(), 1e-3)
    assert (seen["x"], seen["x2"]) == (train["age"].min(), train["age"].max())
    assert figure.table[-1] == ("100", f"{steps['y'][-1]:.0%}", f"{slope['y'][-1]:.0%}")
