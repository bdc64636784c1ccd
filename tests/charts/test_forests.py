"""The figures of `overfitting`, `forest` and `importance`."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from lib.charts import forest as forest_charts
from lib.charts import importance as importance_charts
from lib.charts import overfitting as overfitting_charts
from lib.charts import palette
from lib.experiments import forest, importance, instability, overfitting
from lib.text import Text
from tests.charts.reading import (
    BLUE,
    ORANGE,
    bar_chart,
    forest_plot,
    keyed,
    layer,
    layers,
    near,
    readouts,
    tick_labels,
    titles,
)
from tests.support import SMALLER, shared

OVERFITTING, FOREST, IMPORTANCE = (Text("en", page) for page in ("overfitting", "forest", "importance"))
FIVE_FOLDS = StratifiedKFold(5, shuffle=True, random_state=42)


def small_tree(depth=3, **options):
    return DecisionTreeClassifier(max_depth=depth, random_state=42, **options)


@pytest.fixture(scope="module")
def panel(split):
    return shared(forest.panel, split)


@pytest.fixture(scope="module")
def votes(woods, tested, names):
    """A row a tree, and a column a test patient."""
    return np.array([each.predict(tested[names].to_numpy()) == 1 for each in woods.estimators_])


@pytest.mark.parametrize(
    ("brake", "option", "steps"),
    [("depth", "depth", (0, 2, 11)), ("leaf", "min_samples_leaf", (0, 5)), ("split", "min_samples_split", (6,))],
)
def test_the_sweep_curve(split, train, names, brake, option, steps):
    sweep = (
        shared(overfitting.depth_sweep, split) if brake == "depth" else shared(overfitting.brake_sweep, split, brake)
    )
    figure, X, y = overfitting_charts.sweep_curve(OVERFITTING, sweep, brake), train[names].to_numpy(), train["ill"]
    dashed, solid = layer(figure, "line", strokeDash=[5, 4]), layer(figure, "line", strokeWidth=2.5)
    band, best = layer(figure, "area"), layer(figure, "point", filled=True)
    for step in steps:
        setting = int(tick_labels(figure, "x")[step])
        model = small_tree(**{"depth": None, option: setting}).fit(X, y)
        own = model.score(X, y)
        folds = cross_val_score(model, X, y, cv=RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=42))
        mean, deviation = folds.mean(), folds.std()
        drawn = [dashed["y"][step], solid["y"][step], band["y"][step], band["y2"][step]]
        assert drawn == near([own, mean, mean - deviation, mean + deviation])
        readout = f"{model.get_n_leaves()} leaves\nAccuracy: training {own:.0%}, unseen {mean:.0%}"
        assert readouts(figure)[step] == readout
        assert figure.table[step + 1][1:] == (str(model.get_n_leaves()), f"{own:.1%}", f"{mean:.1%} ± {deviation:.1%}")
    assert (best["x"], best["y"]) == (solid["y"].argmax(), solid["y"].max())
    labels = {each["text"][0]: (int(each["x"][0]), each["y"][0]) for each in layers(figure, "text") if "x" in each}
    for name, line in {"Training patients": dashed, "Unseen patients": solid}.items():
        assert line["y"][labels[name][0]] == labels[name][1]


def test_before_a_guess_only_the_training_curve_is_drawn(split, train, names):
    figure = overfitting_charts.training_curve(OVERFITTING, shared(overfitting.depth_sweep, split))
    own = [
        small_tree(depth).fit(train[names], train["ill"]).score(train[names], train["ill"]) for depth in range(1, 13)
    ]
    assert (layer(figure, "line")["x"].tolist(), layer(figure, "line")["y"]) == (list(range(1, 13)), near(own))
    assert readouts(figure)[2] == f"7 leaves\nAccuracy: training {own[2]:.0%}"
    assert figure.table[3] == ("3", "7", f"{own[2]:.1%}")


@pytest.mark.parametrize("who", ["train", "test"])
def test_the_map_shades_each_patient_as_the_tree_calls_them(split, train, tested, who):
    figure = overfitting_charts.decision_map(OVERFITTING, overfitting.decision_maps(split), who)
    rows, two = train if who == "train" else tested, ["thalach", "oldpeak"]
    assert titles(figure) == ("Peak heart rate (bpm)", "ST depression (mm)")
    for meaning, group in {"Disease": rows[rows["ill"]], "No obstructive disease": rows[~rows["ill"]]}.items():
        marks = keyed(figure, meaning)
        assert np.column_stack([marks["x"], marks["y"]]) == near(group[two])
    x, y = rows[two].to_numpy(np.float32).T[:, :, None]
    for depth in (1, 3, 12):
        model = small_tree(depth).fit(train[two], train["ill"])
        for colour, called in {ORANGE: model.predict(rows[two]), BLUE: ~model.predict(rows[two])}.items():
            box = layer(figure, "rect", fill=colour)
            inside = (box["x"] < x) & (x <= box["x2"]) & (box["y"] < y) & (y <= box["y2"]) & (box["step"] == depth - 1)
            assert inside.sum(axis=1).tolist() == called.tolist()
        own, new = (f"{model.score(each[two], each['ill']):.0%}" for each in (train, tested))
        assert readouts(figure)[depth - 1] == f"Accuracy: training {own}, test {new}"
        assert figure.table[depth] == (str(depth), own, new)


def test_the_lottery_has_a_dot_for_each_split(cohort, complete, names):
    accuracies, roots = [], Counter()
    for seed in range(40):
        train, test = train_test_split(complete, test_size=0.3, stratify=complete["ill"], random_state=seed)
        model = small_tree().fit(train[names], train["ill"])
        accuracies.append(model.score(test[names], test["ill"]))
        roots[OVERFITTING(f"column.{names[model.tree_.feature[0]]}")] += 1
    lottery = instability.lottery(cohort, range(40))
    figure = overfitting_charts.ticket_spread(OVERFITTING, lottery, instability.ticket(cohort, 7))
    dots = layer(figure, "point")
    assert dots["x"] == near(sorted(accuracies))
    assert len(set(zip(dots["x"], dots["y"], strict=True))) == 40
    assert [layer(figure, kind)["x"][0] for kind in ("rule", "text")] == near([accuracies[7]] * 2)
    assert dict(figure.table[1:]) == {f"{value:.1%}": str(times) for value, times in Counter(accuracies).items()}
    bars = bar_chart(overfitting_charts.root_tally(OVERFITTING, lottery))
    assert {label: length for label, (length, _) in bars.items()} == roots


def test_the_out_of_bag_curve(panel, woods, train, names):
    figure = forest_charts.out_of_bag_curve(FOREST, panel)
    line, positions, covered = layer(figure, "line"), layer(figure, "rule")["x"].tolist(), {}
    unseen = np.array([~np.isin(np.arange(len(train)), rows) for rows in woods.estimators_samples_])
    said = np.array([each.predict(train[names].to_numpy()) for each in woods.estimators_]) * unseen
    for trees in range(1, 301):
        voters = unseen[:trees].sum(axis=0)
        right = ((2 * said[:trees].sum(axis=0) > voters) == train["ill"])[voters > 0]
        covered[trees] = len(right)
        assert (line["x"][trees - 1], line["y"][trees - 1]) == (trees, near(right.mean()))
        if trees in positions:
            step = positions.index(trees)
            assert readouts(figure)[step].endswith(f"scored: {len(right)}\nOut-of-bag accuracy {right.mean():.0%}")
            assert figure.table[step + 1] == (str(trees), str(len(right)), f"{right.mean():.1%}")
    assert line["y"][-1] == near(woods.oob_score_)
    shade = layer(figure, "rect")
    assert [shade["x"][0] <= trees <= shade["x2"][0] for trees in covered] == [n < len(train) for n in covered.values()]


def test_the_ballot(panel, woods, train, names):
    row = int(np.argmin(abs(woods.oob_decision_function_[:, 1] - 0.3)))
    figure = forest_charts.ballot(FOREST, panel, train.index[row])
    for_disease = np.array([each.predict(train[names].to_numpy()[[row]])[0] == 1 for each in woods.estimators_])
    seen = np.array([row in rows for rows in woods.estimators_samples_])
    assert [each[:2] for each in figure.key] == [("▲", ORANGE), ("●", BLUE)]
    for label, solid, group in (("never saw", True, for_disease[~seen]), ("learned from", False, for_disease[seen])):
        drawn = [len(keyed(figure, vote, filled=solid)["x"]) for vote in ("Votes disease", "Votes no disease")]
        assert drawn == [group.sum(), (~group).sum()]
        assert (f"Trees that {label} this patient", *map(str, drawn)) in figure.table
    assert figure.table[0][1:] == ("Votes disease", "Votes no disease")
    assert len({place for each in figure.marks for place in zip(each.data["x"], each.data["y"], strict=True)}) == 300


def test_one_patients_refitted_risks(split, train, tested, names, small_forests):
    figure = forest_charts.refit_risks(FOREST, instability.refits(split), tested.index[5])
    samples = [train.iloc[rows] for rows in np.random.default_rng(42).integers(len(train), size=(20, len(train)))]
    models = {"Depth-3 tree": small_tree(), "Random forest": RandomForestClassifier(SMALLER[100], random_state=42)}
    for (name, model), rings, label in zip(
        models.items(), layers(figure, "point"), layers(figure, "text"), strict=True
    ):
        risks = [model.fit(rows[names], rows["ill"]).predict_proba(tested[names])[5, 1] for rows in samples]
        assert (label["text"][0], rings["x"]) == (name, near(risks))
        assert (abs(rings["y"] - label["y"]) < 0.7).all()
        assert dict(figure.table)[name] == f"{min(risks):.0%} to {max(risks):.0%}"


def test_the_bootstrap_sample(panel, woods):
    figure, times = forest_charts.bootstrap_sample(FOREST, panel, 9), Counter(woods.estimators_samples_[8])
    numbers, empty = layer(figure, "text"), layer(figure, "point", filled=False)
    assert dict(zip(18 * numbers["y"] + numbers["x"], numbers["text"].astype(int), strict=True)) == times
    assert set(18 * empty["y"] + empty["x"]) == set(range(207)) - set(times)
    assert layer(figure, "point", filled=True)["x"].tolist() == numbers["x"].tolist()
    assert figure.table[1:3] == (("0", str(207 - len(times))), ("1", str(list(times.values()).count(1))))


def test_agreement_between_trees(split, votes, tested):
    figure = forest_charts.agreement(FOREST, shared(forest.diversity, split), 6)
    agree = np.mean([first == second for first, second in combinations(votes, 2)])
    right = ((tested["risk"] > 0.5) == tested["ill"]).mean()
    dashed, solid = layer(figure, "line", strokeDash=[5, 4]), layer(figure, "line", strokeWidth=2.5)
    assert (dashed["x"].tolist(), layer(figure, "rule")["x"]) == ([1, 2, 3, 6, 13], 6)
    assert [dashed["y"][2], solid["y"][2]] == near([agree, right])
    labels = {each["text"][0]: each["y"][0] for each in layers(figure, "text")}
    assert labels == {"Two trees agree": dashed["y"][0], "The forest is right": solid["y"][0]}
    assert figure.table[3] == ("3", f"{agree:.0%}", f"{right:.0%}")


@pytest.mark.parametrize("clones", [False, True])
def test_the_error_grid(panel, votes, tested, clones):
    figure = forest_charts.error_grid(FOREST, forest.errors(panel, clones))
    wrong = votes[[0] * 25 if clones else slice(25)] != tested["ill"].to_numpy()
    squares, vote = layer(figure, "rect", color=palette.GREY), layer(figure, "rect", color=palette.FOREST)
    assert np.bincount(squares["y"].astype(int)).tolist() == wrong.sum(axis=1).tolist()
    columns = np.bincount(squares["x"].astype(int), minlength=90)
    assert (columns if not clones else np.sort(columns)[::-1]).tolist() == sorted(wrong.sum(axis=0), reverse=True)
    assert (
        squares["y2"].max()
        < vote["y"][0]
        < next(at for at, label in tick_labels(figure, "y").items() if label == "Their vote")
    )
    assert vote["x"].tolist() == np.flatnonzero(columns > 12).tolist()
    assert figure.table[-2:] == (("25", str(wrong[-1].sum())), ("Their vote", str(len(vote["x"]))))


@pytest.mark.parametrize(
    ("measure", "scoring", "title"), [("accuracy", "accuracy", "Accuracy"), ("auc", "roc_auc", "AUC")]
)
def test_the_contest(cohort, complete, names, small_forests, measure, scoring, title):
    figure = forest_charts.contest(FOREST, forest.comparison(cohort, 42), measure)
    models = {
        "Fully grown tree": small_tree(None),
        "Depth-3 tree": small_tree(),
        "Random forest": RandomForestClassifier(SMALLER[300], random_state=42),
    }
    assert (titles(figure)[0], list(forest_plot(figure))) == (title, [*models, "Logistic regression"])
    for name, model in models.items():
        folds = cross_val_score(model, complete[names], complete["ill"], cv=FIVE_FOLDS, scoring=scoring)
        dot, line = forest_plot(figure)[name]
        assert [dot, *line] == near([folds.mean(), folds.min(), folds.max()])
        style = "{:.2f} ({:.2f} to {:.2f})" if measure == "auc" else "{:.0%} ({:.0%} to {:.0%})"
        assert dict(figure.table)[name] == style.format(folds.mean(), folds.min(), folds.max())


def test_both_rankings(cohort, complete, names, small_forests):
    result = importance.with_noise(cohort, 42, 1000)
    X = complete[names].assign(random_id=np.random.default_rng(42).integers(0, 1000, len(complete)))
    by_fold = {"impurity": [], "permutation": []}
    for train, test in FIVE_FOLDS.split(X, complete["ill"]):
        values, ill = X.to_numpy(), complete["ill"].to_numpy()
        model = RandomForestClassifier(SMALLER[300], random_state=42).fit(values[train], ill[train])
        shuffled = permutation_importance(model, values[test], ill[test], n_repeats=10, random_state=42)
        by_fold["impurity"].append(model.feature_importances_)
        by_fold["permutation"].append(shuffled.importances_mean)
    labels = ["► Random ID" if name == "random_id" else IMPORTANCE(f"column.{name}") for name in X]
    for method, folds in by_fold.items():
        figure = importance_charts.ranking(IMPORTANCE, result, method, ("random_id",))
        bars = bar_chart(figure)
        in_order = np.array(folds)[:, [labels.index(label) for label in bars]]
        assert [length for length, _ in bars.values()] == near(in_order.mean(axis=0))
        assert (np.diff(in_order.mean(axis=0)) <= 1e-12).all()
        assert [label for label, (_, colour) in bars.items() if colour == palette.SUSPECT] == ["► Random ID"]
    lines = layer(figure, "rule")
    assert (lines["x"], lines["x2"]) == (near(in_order.min(axis=0)), near(in_order.max(axis=0)))
    top = in_order[:, 0]
    assert figure.table[1][1] == f"{top.mean():.1%} ({top.min():z.1%} to {top.max():.1%})"
