"""The general lessons on other patients: every control works, and every page speaks of those patients."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from benchmarks.visitor import tabs_of
from lib.cohorts import bundled, splitting
from lib.course.outline import ANY_CASE
from lib.experiments import overfitting
from lib.text import LANGUAGES, Text
from tests.new_case import odd_tables
from tests.pages.test_every_control import explore
from tests.support import ROOT, misprint, press, ran, shared, url, visit, widget, words

VIEWS = [(page, tab) for page in ANY_CASE for tab in tabs_of(page) if tab not in ("surprise", "lab", "judge")]
OF_THE_HEART = re.compile(
    r"coronary|angiogra|cleveland|chest pain|cholesterol|calcified|heart failure,|\bdisease\b|<[a-z_]+>"
    r"|冠狀|冠状|冠心|攝影|造影|克里夫蘭|克利夫兰|胸痛|膽固醇|胆固醇|鈣化|钙化|有病(?!人)|無病|患病(?!率)",
    re.IGNORECASE,
)


def open_view(page, tab, **query):
    app = visit(page, tab=tab, **query)
    assert misprint(app) is None
    return app


@pytest.mark.parametrize(("case", "language"), [("icu", "en"), ("breast", "zh-TW"), ("breast", "en"), ("icu", "zh-CN")])
@pytest.mark.parametrize(("page", "tab"), [("home", ""), *VIEWS])
def test_a_bundled_case_runs_every_control_and_says_nothing_of_the_heart(page, tab, case, language):
    app = open_view(page, tab, cohort=case, lang=language)
    assert url(app)["cohort"] == case
    assert OF_THE_HEART.findall(words(app)) == []
    if language == "en":
        explore(app)
        assert OF_THE_HEART.findall(words(app)) == []


@pytest.mark.parametrize(
    ("name", "language", "private"),
    [
        pytest.param(
            name, list(LANGUAGES)[index % 3], bool(index % 2), marks=() if name == "gaps" else pytest.mark.long
        )
        for index, name in enumerate(odd_tables.ODD)
    ],
)
def test_an_odd_table_runs_every_control(name, language, private, tmp_path, monkeypatch, small_forests):
    assert odd_tables.write(tmp_path, name, private=private) == 0
    monkeypatch.setenv("TREE_ROUNDS_COHORTS", str(tmp_path))
    for page, tab in [("home", ""), ("story", ""), *VIEWS]:
        app = open_view(page, tab, cohort=name, lang=language, guess="skip")
        assert url(app)["cohort"] == name
        explore(app)
        assert max([len(each.options) for each in app.get("select_slider")], default=0) <= 510


def test_the_case_travels_like_the_seed_and_outlasts_pages_that_have_a_cohort_of_their_own():
    app = ran(widget(visit("home"), "radio", "cohort").set_value("breast"))
    assert url(app) == {"cohort": "breast"}
    assert "2065 training patients" in words(visit("tree", app))
    visit("data", app, tab="columns", cohort="support")
    assert (url(app)["cohort"], "Coma score" in words(app)) == ("support", True)
    assert "cohort" not in url(visit("appraise", app))
    assert "Cleveland" in words(visit("validation", app))
    assert url(visit("tree", app))["cohort"] == "breast"
    app = ran(widget(app, "selectbox", "cohort").set_value("heart"))
    assert (url(app), "207 training patients" in words(app)) == ({}, True)


def test_a_case_that_the_server_lacks_means_the_heart():
    app = visit("tree", cohort="ward7")
    assert (url(app), "207 training patients" in words(app), "Guess above" in words(app)) == ({}, True, True)


def test_a_guess_that_depends_on_the_hearts_result_is_not_asked_and_holds_nothing_back():
    def guesses(page):
        app = visit(page, cohort="icu")
        return [
            each.key.partition("__")[0] for each in app.radio if each.key.startswith("predict")
        ], "Guess above" in words(app)

    assert [guesses(page) for page in ("tree", "splits", "forest", "importance", "leakage")] == [([], False)] * 5
    assert guesses("overfitting") == (["predict_overfitting"], True)


@pytest.mark.parametrize("name", ["icu", "breast"])
def test_the_guess_on_depth_is_right_for_the_cases_that_ask_it(name):
    sweep = shared(overfitting.depth_sweep, splitting.split(bundled.other(name).cohort))
    assert sweep.best.setting <= 6
    assert sweep.best.validation > max(sweep.points[0].validation, sweep.points[-1].validation + 0.015)


def test_a_tab_about_the_heart_says_so_or_is_left_out():
    assert [tab.label for tab in visit("tree", cohort="icu").tabs] == [
        "The flowchart",
        "Follow a patient",
        "Write your own rule",
    ]
    assert "uses the heart patients" in words(visit("leakage", cohort="icu", tab="lab"))
    assert "uses the heart patients" not in words(visit("leakage", tab="lab"))


def test_the_page_says_how_gaps_are_filled_only_where_there_are_gaps():
    said = [Text()("term.gaps") in words(visit("tree", cohort=case)) for case in ("heart", "icu", "breast")]
    assert said == [False, True, False]
    assert "not measured, so filled in" in words(visit("tree", cohort="icu", tab="follow", depth=6))


def test_test_patients_seen_on_one_case_are_still_unseen_on_another():
    app = press(visit("tree", tab="beat"), "Lock in my rule and reveal the test patients")
    assert "already seen" not in words(visit("tree", app, tab="beat", cohort="breast", reveal=0))
    assert "already seen" in words(visit("tree", app, tab="beat", cohort="heart", reveal=0))


def charted(app):
    """Every number in every chart's data."""
    tables = (
        pa.ipc.open_stream(each.data.data).read_pandas()
        for chart in app.get("vega_lite_chart")
        for each in chart.proto.datasets
    )
    return np.concatenate([table.select_dtypes("number").to_numpy().ravel() for table in tables])


@pytest.mark.parametrize("private", [True, False])
def test_private_rows_cannot_be_followed_downloaded_or_read_from_a_chart(private, tmp_path, monkeypatch, small_forests):
    chance = np.random.default_rng(0)
    table = odd_tables.plain()
    for name in ("age", "lactate", "stay"):
        table[name] = (table[name] + chance.random(len(table))).round(3)
    odd_tables.write(tmp_path, "ward", table, private=private)
    monkeypatch.setenv("TREE_ROUNDS_COHORTS", str(tmp_path))
    for page, query, column in (
        ("splits", {"feature": "age"}, "age"),
        ("overfitting", {"tab": "boundary"}, "age"),
        ("leakage", {"tab": "why"}, "stay"),
    ):
        found = np.isin(table[column].to_numpy(np.float32), charted(visit(page, cohort="ward", **query))).mean()
        assert found < 0.1 if private else found > 0.6, page
    assert ("This patient" not in words(visit("tree", cohort="ward", tab="follow", group="all"))) == private
    assert ("One patient's votes" not in [tab.label for tab in visit("forest", cohort="ward").tabs]) == private
    assert (not visit("story", cohort="ward").get("download_button")) == private
    app = visit("tree", cohort="ward")
    app.session_state["code_tree"] = True
    assert len(ran(app).get("download_button")) == (1 if private else 2)
    assert ("A leaf with very few patients still shows" in words(app)) == private


def test_a_table_with_no_later_column_borrows_the_heart_failure_patients(tmp_path, monkeypatch):
    odd_tables.write(tmp_path, "ward", odd_tables.plain().drop(columns="stay"), ("--outcome", "died"))
    monkeypatch.setenv("TREE_ROUNDS_COHORTS", str(tmp_path))
    said = words(visit("leakage", cohort="ward"))
    total = len(pd.read_csv(ROOT / "data" / "heart_failure.csv"))
    assert ("no column that is known only later" in said, f"among {total} patients" in said) == (True, True)


def test_a_slip_in_one_case_is_named_on_the_first_page_and_the_others_run(tmp_path, monkeypatch):
    for name in ("one", "two"):
        odd_tables.write(tmp_path, name, odd_tables.plain())
    odd_tables.edit(tmp_path / "one.toml", "title =", "titel =")
    monkeypatch.setenv("TREE_ROUNDS_COHORTS", str(tmp_path))
    app = visit("home")
    assert "one.toml is left out: words.titel is not a key" in app.text[0].value
    assert widget(app, "radio", "cohort").options == ["Heart disease", "Serious illness", "Breast cancer", "two"]
