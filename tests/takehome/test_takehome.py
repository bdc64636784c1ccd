"""The scripts and the notebook run on their own, and print the app's numbers."""

import io
import re
import subprocess
import sys

import imblearn  # noqa: F401  It extends the forest's class, so it must load before that is replaced.
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from lib import takehome
from lib.cohorts import files, own, patients, splitting, support
from lib.course.outline import ANY_CASE, DECLARED, LESSONS
from lib.experiments import (
    boosting,
    cuts,
    explanations,
    fairness,
    forest,
    importance,
    leakage,
    overfitting,
    paper,
    thresholds,
    tree,
    validation,
)
from lib.measures.decisions import Clinic
from lib.measures.scores import Scores
from lib.takehome import roster
from lib.text import Text
from tests.new_case import odd_tables
from tests.support import FEWER_ROUNDS, ROOT, SMALLER, ran, shared, visit, widget, words

# A count, a percentage or a decimal. What follows "<=" is scikit-learn's own midpoint, which a page may round.
RESULT = re.compile(r"(?<![\w.])(?<!<= )(?<!>  )[+-]?(?:\d+/\d+|\d+(?:\.\d+)?%|\d+\.\d+)")
PAPER = {"found": 17, "missed": 0, "false_alarms": 9, "cleared": 51}
# Each cell of each script, at settings that are not its defaults.
VIEWS = [
    ("tree", "read", {"depth": 5}),
    ("tree", "follow", {"tab": "follow", "group": "missed", "depth": 4}),
    ("tree", "surprise", {"tab": "surprise"}),
    ("tree", "beat", {"tab": "beat", "finding2": "thalach", "sign2": "to140", "needed": 2, "reveal": 1}),
    ("tree", "beat", {"tab": "beat", "finding1": "thal"}),
    ("splits", "be_the_tree", {"feature": "oldpeak", "cut": 1.55, "reveal": 1}),
    ("splits", "impurity", {"tab": "paper", "ill": 7, "well": 31}),
    ("splits", "six", {"tab": "paper", "example": "six"}),
    ("splits", "findings", {"tab": "paper", "example": "findings"}),
    ("splits", "steps", {"tab": "steps", "step": 6}),
    *(("splits", habit, {"tab": "habits", "habit": habit}) for habit in ("units", "one_call", "greedy", "beyond")),
    ("overfitting", "depth", {"depth": 6}),
    ("overfitting", "boundary", {"tab": "boundary", "depth": 7}),
    ("overfitting", "brakes", {"tab": "brakes", "brake": "split", "split": 50}),
    ("overfitting", "brakes", {"tab": "brakes", "brake": "prune"}),
    ("overfitting", "splits", {"tab": "lottery"}),
    ("overfitting", "swap", {"tab": "lottery", "luck": "swap", "swapped": 17, "draw": 3}),
    ("forest", "panel", {"trees": 3}),
    ("forest", "votes", {"tab": "patient", "voted_on": 100}),
    ("forest", "refits", {"tab": "patient", "about": "refits"}),
    ("forest", "sample", {"tab": "variety", "tree": 40}),
    ("forest", "features", {"tab": "variety", "source": "features", "features": 6}),
    ("forest", "errors", {"tab": "variety", "source": "errors", "clones": 1}),
    ("forest", "contest", {"tab": "contest", "measure": "auc"}),
    ("importance", "plant", {"method": "permutation"}),
    ("importance", "plant", {"tab": "values", "levels": 10}),
    ("importance", "plant", {"tab": "writing"}),
    ("importance", "twins", {"tab": "twins", "copies": 1}),
    ("leakage", "too_good", {"age": 0, "sex": 0}),
    ("leakage", "why", {"tab": "why"}),
    *(
        ("leakage", trial, {"tab": "lab", "trial": trial})
        for trial in ("duplicates", "oversampling", "selection", "tuning", "filling")
    ),
    ("thresholds", "threshold", {"model": "logistic", "threshold": 20}),
    ("thresholds", "prevalence", {"tab": "prevalence", "model": "logistic", "threshold": 20, "prevalence": 12}),
    ("thresholds", "calibration", {"tab": "calibration", "model": "logistic"}),
    ("thresholds", "calibration", {"tab": "calibration", "model": "tree"}),
    ("thresholds", "benefit", {"tab": "benefit", "model": "tree", "threshold": 20}),
    ("validation", "travel", {"predictors": "all", "reveal": 1}),
    ("validation", "travel", {}),
    ("validation", "why", {"tab": "why"}),
    ("validation", "repair", {"tab": "repair", "site": "va", "correct": 1}),
    ("validation", "repair", {"tab": "repair", "site": "hungarian"}),
    ("validation", "size", {"tab": "size", "predictors": "all"}),
    ("appraise", "numbers", {"tab": "numbers", "form": "counts", "prevalence": 30}),
    ("appraise", "example", {"tab": "example"}),
    ("boosting", "mend", {"trees": 4}),
    ("boosting", "rounds", {"tab": "rounds", "rounds": 50, "rate": 0.1}),
    ("boosting", "contest", {"tab": "contest", "size": 500}),
    ("boosting", "doctors", {"tab": "doctors", "judge": "together"}),
    ("explanations", "patient", {"patient": 40}),
    ("explanations", "swarm", {"tab": "swarm"}),
    ("explanations", "doubt", {"tab": "doubt", "shuffled": 1, "draw": 3}),
    ("explanations", "order", {"tab": "order", "erased": 1}),
    ("imbalance", "balance", {"threshold": 12}),
    ("imbalance", "threshold", {"tab": "threshold", "threshold": 12, "correction": "under"}),
    ("imbalance", "measures", {"tab": "measures", "threshold": 12, "prevalence": 20}),
    ("imbalance", "missing", {"tab": "missing", "gap": "pafi"}),
    ("paper", "write", {"late": 1, "handicap": 1, "complete": 1, "seeds": 1}),
    ("paper", "write", {"balance": 1, "select": 1}),
    ("survival", "counting", {"horizon": 4}),
    ("survival", "ranking", {"tab": "ranking"}),
    *(("survival", view, {"tab": "models", "view": view, "horizon": 3}) for view in ("tree", "contest", "hazard")),
    ("survival", "competing", {"tab": "models", "view": "competing"}),
    ("fairness", "threshold", {"threshold": 30, "equal": "sensitivity"}),
    ("fairness", "groups", {"tab": "groups", "removed": 1}),
    ("fairness", "heart", {"tab": "groups", "compare": "heart", "place": "hungarian", "predictors": "all"}),
    ("fairness", "heart", {"tab": "groups", "compare": "heart", "place": "cleveland"}),
    ("fairness", "label", {"tab": "label", "unrecorded": 75}),
    ("impact", "week", {"threshold": 30}),
    ("impact", "drift", {"tab": "drift"}),
    ("impact", "advice", {"tab": "advice"}),
]


def smaller_forest(trees, **options):
    """Shrinks a script's forests as `small_forests` does the app's, so a wrong number of trees still shows."""
    return RandomForestClassifier(SMALLER.get(trees, trees), **options)


def shorter_booster(max_iter, **options):
    return HistGradientBoostingClassifier(max_iter=FEWER_ROUNDS.get(max_iter, max_iter), **options)


def with_code(lesson, **query):
    app = visit(lesson, **query)
    app.session_state[f"code_{lesson}"] = True
    return ran(app)


def test_every_cell_is_tried():
    sources = {name: (ROOT / f"{lesson.script.replace('.', '/')}.py").read_text() for name, lesson in DECLARED.items()}
    cells = {(name, view) for name, source in sources.items() for view in re.findall(r"# %% (\w+)", source)}
    assert cells == {(lesson, view) for lesson, view, _ in VIEWS}


@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")
@pytest.mark.parametrize(("lesson", "view", "query"), VIEWS, ids=[f"{lesson}-{view}" for lesson, view, _ in VIEWS])
def test_every_result_that_the_code_prints_is_on_the_open_tab(lesson, view, query, small_forests, monkeypatch, capsys):
    if lesson != "forest" or view in ("refits", "contest"):
        monkeypatch.setattr("sklearn.ensemble.RandomForestClassifier", smaller_forest)
    monkeypatch.setattr("sklearn.ensemble.HistGradientBoostingClassifier", shorter_booster)
    app = with_code(lesson, seed=7, **query)
    for box, patients_in_it in PAPER.items() if view == "numbers" else ():
        app = ran(widget(app, "number_input", box).set_value(patients_in_it))
    code = app.code[0].value
    assert code.partition("\n")[0] == takehome.view_script(lesson, view).partition("\n")[0]
    assert [button.proto.label for button in app.get("download_button")][-1] == "Download this script"
    monkeypatch.chdir(files.DATA)
    exec(code, {"__name__": __name__})
    printed = RESULT.findall(capsys.readouterr().out)
    assert len(printed) >= 2
    assert [each for each in printed if each not in RESULT.findall(words(app))] == []


ON_ANY_CASE = [
    (lesson, view, {name: value for name, value in query.items() if name not in ("finding2", "sign2", "voted_on")})
    for lesson, view, query in VIEWS
    if lesson in ANY_CASE and view not in ("surprise", "findings", *takehome.HEART_ONLY_VIEWS)
]


def printed_but_not_shown(app, folder, monkeypatch, capsys):
    capsys.readouterr()
    monkeypatch.chdir(folder)
    exec(app.code[0].value, {"__name__": __name__})
    printed = RESULT.findall(capsys.readouterr().out)
    assert len(printed) >= 2
    return [each for each in printed if each not in RESULT.findall(words(app))]


@pytest.mark.long
@pytest.mark.parametrize(("lesson", "view", "query"), ON_ANY_CASE, ids=[f"{each[0]}-{each[1]}" for each in ON_ANY_CASE])
def test_and_so_on_a_teachers_table_with_gaps(lesson, view, query, small_forests, monkeypatch, capsys, tmp_path):
    if lesson != "forest" or view in ("refits", "contest"):
        monkeypatch.setattr("sklearn.ensemble.RandomForestClassifier", smaller_forest)
    odd_tables.write(tmp_path, "gaps", private=False)
    monkeypatch.setenv("TREE_ROUNDS_COHORTS", str(tmp_path))
    app = with_code(lesson, cohort="gaps", guess="skip", **query)
    (tmp_path / "downloads").mkdir()
    (tmp_path / "downloads" / "gaps.csv").write_text(roster.own_table(own.read(tmp_path / "gaps.toml", ["en"])))
    assert printed_but_not_shown(app, tmp_path / "downloads", monkeypatch, capsys) == []


@pytest.mark.parametrize("case", ["icu", "breast"])
@pytest.mark.parametrize(
    ("lesson", "query"),
    [
        ("tree", {"depth": 6}),
        ("splits", {"reveal": 1}),
        ("splits", {"tab": "habits"}),
        ("forest", {"trees": 20}),
        ("thresholds", {"model": "logistic"}),
    ],
)
def test_and_so_on_the_bundled_cases(lesson, query, case, monkeypatch, capsys):
    assert printed_but_not_shown(with_code(lesson, cohort=case, **query), files.DATA, monkeypatch, capsys) == []


@pytest.mark.parametrize(("lesson", "tab"), [("appraise", "questions"), ("appraise", "numbers"), ("leakage", "judge")])
def test_a_tab_with_nothing_computed_offers_no_code(lesson, tab):
    app = with_code(lesson, tab=tab)
    assert (len(app.code), "no script to show" in words(app)) == (0, True)


def test_a_script_needs_only_the_downloaded_table_and_carries_nothing_unused(tables, tmp_path):
    code = with_code("tree", seed=7, depth=5).code[0].value
    (tmp_path / "lesson.py").write_text(code)
    files.write(tables, tmp_path)
    output = subprocess.run(
        [sys.executable, "-I", "lesson.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert card("Test", tree.fit(splitting.split(patients.cleveland(tables), 7), 5).test_scores) in output.stdout
    six, tuning = takehome.view_script("splits", "six"), takehome.view_script("leakage", "tuning", SEED=7)
    assert re.findall(r"^(?:def|class|import|from) (\w+)", six, re.MULTILINE) == [
        "numpy",
        "gini",
        "split_gain",
        "midpoints",
    ]
    assert re.findall("SEED = .*", tuning) == ["SEED = 7"]
    assert {"SEED = 7", "LEVELS = 10"} <= set(takehome.script("importance", SEED=7, LEVELS=10).splitlines())


def test_a_page_can_be_checked_by_hand_from_the_table_with_splits(tables, cohort):
    table = pd.read_csv(io.StringIO(roster.as_csv(tables, "heart_disease", 7)), index_col="patient")
    bundled, names = pd.read_csv(files.DATA / "heart_disease.csv"), list(cohort.features)
    assert table.drop(columns=["split", "fold", "repair"]).reset_index(drop=True).equals(bundled)
    parts = splitting.split(cohort, 7)
    train, test = (table[table["split"] == side] for side in ("train", "test"))
    assert (set(train.index), set(test.index)) == (set(parts.train.ids), set(parts.test.ids))
    called = DecisionTreeClassifier(max_depth=2).fit(train[names], train["num"] > 0).predict(test[names])
    assert f"{called[test['num'] > 0].sum()}/{(test['num'] > 0).sum()}" in words(visit("tree", seed=7, depth=2))
    assert table.index[table["fold"] == 2].tolist() == cohort.ids[splitting.folds(cohort, 7)[1][1]].tolist()
    scored = validation.correction(validation.Result(va := patients.hospital(tables, "va"), np.full(len(va), 0.5)), 7)
    assert set(table.index[(table["site"] == "va") & (table["repair"] == "score")]) == set(scored.after.patients.ids)
    failure = pd.read_csv(io.StringIO(roster.as_csv(tables, "heart_failure", 7)))
    assert failure["fold"].value_counts().sort_index().tolist() == [60, 60, 60, 60, 59]


def test_supports_table_with_splits(wards, ward_halves):
    table = pd.read_csv(io.StringIO(roster.as_csv(files.read(), "support", 42)), index_col="patient")
    assert set(table.index[table["split"] == "test"]) == set(ward_halves[1].index)
    for column, outcome in {"fold": "ill", "fold_day_7": "week"}.items():
        _, first = next(StratifiedKFold(5, shuffle=True, random_state=42).split(wards, wards[outcome]))
        assert table.index[table[column] == 1].tolist() == wards.index[first].tolist()


def card(who, scores):
    return f"{who}: sensitivity {scores.sensitivity}, specificity {scores.specificity}"


def expected(lesson, tables):
    """Lines of the notebook, from the app's own experiments."""
    cohort, study = patients.cleveland(tables), files.bundled_support()
    split = splitting.split(cohort)
    match lesson:
        case "tree":
            return [card("Test", tree.fit(split, 3).test_scores)]
        case "splits":
            cut = cuts.search(split.train).best_of["thalach"]
            return [f"{cut.question.feature} <= {cut.question.cut:g}, gain {cut.sides.gain:.3f}"]
        case "overfitting":
            point = shared(overfitting.depth_sweep, split).at(3)
            return [f"training {point.train:.1%}, cross-validated {point.validation:.1%}", card("Test", point.scores)]
        case "forest":
            scores = shared(forest.panel, split).scores(SMALLER[300])
            return [card("Out-of-bag", scores.out_of_bag), card("Test", scores.test)]
        case "importance":
            result = shared(importance.with_noise, cohort, 42, 1000)
            noise = f"random_id {result.impurity['random_id']:.1%} {result.permutation['random_id']:.1%}"
            return [noise, card("Cross-validated", result.validation.scores)]
        case "leakage":
            failure = patients.heart_failure(tables)
            result = shared(leakage.prognosis, failure, 42, failure.features).validation
            return [f"All columns: AUC {result.auc:.2f}", card("All columns", result.scores)]
        case "thresholds":
            result = shared(thresholds.predictions, split, "forest")
            ppv = Clinic(result.scores[50], 0.05).ppv
            return [card("Test", result.scores[50]), f"PPV {ppv:.1%}", f"patients: {result.benefit(50).model:.1f}"]
        case "validation":
            sites = shared(validation.journey, tables, 42, "shared").sites
            areas = [f"AUC {sites[site].auc.value:.2f}" for site in ("hungarian", "va")]
            return [*(card(site, result.scores) for site, result in sites.items()), *areas]
        case "appraise":
            return [f"PPV {Clinic(Scores(32, 10, 5, 43), 0.1).ppv:.1%}"]
        case "boosting":
            result = boosting.entrant(support.cohort(study), 42, "curves", "all")
            return [card(f"With curves, AUC {result.auc.value:.3f}", result.scores), "doctors, AUC 0.803"]
        case "explanations":
            result = explanations.explained(support.cohort(study), 42)
            return [f"scoma {result.importance['scoma']:.2f}", card("Test", result.tested.scores)]
        case "imbalance":
            return ["none: AUC 0.820, mean risk 9%", "smote: AUC 0.818, mean risk 35%"]
        case "paper":
            result = paper.write(study, 42, ("balance",)).untouched
            return [card(f"Untouched, AUC {result.auc.value:.2f}", result.scores)]
        case "survival":
            return ["42%, left out 70% Kaplan-Meier 51%", "C-index 0.67, mean risk 51%"]
        case "fairness":
            return [card("Diagnosis 6", fairness.by_group(support.cohort(study), 42, "dzgroup", False).groups[6].at())]
        case "impact":
            return ["Rotterdam: 1.28", "adjusted: 0.69", "German trial: 0.67"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.long
def test_the_notebook_runs_in_an_empty_folder(tables, tmp_path, small_forests):
    book = nbformat.reads(takehome.notebook(Text(), tables), as_version=4)
    nbformat.validate(book)
    shrink = f"""
import imblearn, sklearn.ensemble
whole = sklearn.ensemble.RandomForestClassifier
sklearn.ensemble.RandomForestClassifier = lambda trees, **options: whole({SMALLER}.get(trees, trees), **options)
longer = sklearn.ensemble.HistGradientBoostingClassifier
sklearn.ensemble.HistGradientBoostingClassifier = lambda max_iter, **options: longer(
    max_iter={FEWER_ROUNDS}.get(max_iter, max_iter), **options
)"""
    book.cells[1].source += shrink
    nbclient.NotebookClient(book, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [
        "".join(output.get("text", "") for output in cell.outputs) for cell in book.cells if cell.cell_type == "code"
    ]
    for lesson, output in zip(LESSONS, outputs[1:], strict=True):
        assert [line for line in expected(lesson, tables) if line not in " ".join(output.split())] == []
