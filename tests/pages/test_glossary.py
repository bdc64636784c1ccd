"""The glossary, as someone who is holding a paper uses it."""

import re
from functools import cache

import pytest

from benchmarks.visitor import tabs_of
from lib.course import glossary, outline
from lib.text import LANGUAGES, Text
from tests.support import ran, visit, widget, words


@pytest.mark.parametrize(
    ("language", "query", "first"),
    [
        ("en", "xgboost", ["boosting"]),
        ("en", " C statistic ", ["auc"]),
        ("en", "Ｆ１-score", ["f1"]),
        ("en", "penalized regression", ["lasso"]),
        ("en", "nomagram", ["nomogram"]),
        ("en", "calib", ["calibration"]),
        ("en", "XGBoost with SMOTE beat six other models, F1 0.54, and SHAP…", ["boosting", "f1", "shap", "smote"]),
        ("en", "hazard ratios", ["hazard_ratio"]),
        ("en", "LR+", ["likelihood_ratio"]),
        ("en", "LR-", ["likelihood_ratio"]),
        ("en", "RFE", ["feature_selection"]),
        ("en", "prevalence", ["prevalence"]),
        ("zh-TW", "陽性預測值", ["precision"]),
        ("zh-TW", "陰性預測值", ["npv"]),
        ("zh-CN", "过采样", ["smote"]),
        ("zh-CN", "欠采样", ["undersampling"]),
        ("zh-CN", "ROC曲线", ["auc"]),
        ("zh-CN", "逻辑回归", ["logistic"]),
        ("zh-CN", "校准曲线", ["calibration"]),
        ("zh-TW", "決策曲線", ["net_benefit"]),
        ("zh-TW", "切點", ["threshold"]),
        ("zh-CN", "敏感性", ["recall"]),
        ("zh-TW", "梯度提升", ["boosting"]),
        ("zh-TW", "过拟合", ["overfitting"]),
        ("zh-CN", "我们用SMOTE处理", ["smote"]),
    ],
)
def test_the_glossary_finds_a_word_as_papers_spell_it(language, query, first):
    assert glossary.search(Text(language, "glossary"), query)[: len(first)] == first


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_entry_has_two_sentences_and_leads_to_a_real_tab(language):
    text = Text(language, "glossary")
    for name, entry in glossary.ENTRIES.items():
        assert len(re.findall(r"\.(?: |$)|。", text(f"word.{name}.means"))) == 2, name
        assert entry.tab in tabs_of(entry.page) if entry.page else not entry.taught


def test_the_glossary_keeps_the_english_and_says_what_is_not_taught():
    app = visit("glossary", lang="zh-CN")
    assert len(app.get("page_link")) == sum(bool(entry.page) for entry in glossary.ENTRIES.values())
    for word in (
        "LASSO",
        "Nomogram",
        "Neural network",
        "Imputation",
        "Optimism",
        "DeLong",
        "NRI",
    ):
        app = ran(widget(app, "text_input", "glossary").set_value(word))
        assert word in app.markdown[1].value
        assert Text("zh-CN", "glossary")("untaught") in app.markdown[1].value
    app = ran(widget(app, "text_input", "glossary").set_value("![zzz](qqq)"))
    assert (app.markdown[1].value, "zzz" in words(app)) == (Text("zh-CN", "glossary")("nothing"), False)
    assert "Gini impurity" in words(visit("data", tab="glossary"))


def test_a_near_spelling_is_marked_as_a_guess():
    text, app = Text("en", "glossary"), visit("glossary")
    marked = [
        text("guessed") in words(ran(widget(app, "text_input", "glossary").set_value(word)))
        for word in ("nomagram", "nomogram")
    ]
    assert marked == [True, False]


@pytest.mark.parametrize(
    ("query", "meant", "opposite"),
    [
        ("postive predictive value", "precision", "npv"),
        ("negatve predictive value", "npv", "precision"),
        ("陽性預估值", "precision", "npv"),
        ("oversamplnig", "smote", "undersampling"),
        ("undersamplnig", "undersampling", "smote"),
        ("internal validaton", "cross_validation", "external"),
    ],
)
def test_no_guess_crosses_to_the_opposite(query, meant, opposite):
    found = glossary.search(Text("en", "glossary"), query)
    assert (meant in found, opposite in found) == (True, False)


def test_a_sign_or_one_letter_makes_another_abbreviation():
    text = Text("en", "glossary")
    assert glossary.search(text, "the LR+ was 5, or 6") == ["likelihood_ratio"]
    assert (glossary.search(text, "RFE"), glossary.search(text, "RFZ")) == (["feature_selection"], [])


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_name_under_in_a_paper_has_an_entry(language):
    lines = " ".join(Text(language, lesson)("names") for lesson in outline.LESSONS)
    terms = re.findall(r"\*([^*]+)\*", re.sub(r"\*\*.*?\*\*", "", lines))
    assert [term for term in terms if not glossary.named(term)] == []
    assert terms or language != "en"


@cache
def entries_named_on(page, tab, **more):
    """In the page's opening words or the tab itself, and not in what the lesson has below every tab."""
    app = visit(page, tab=tab, **more)
    panel = app.tabs[tabs_of(page).index(tab)]
    labels = [each.label for kind in ("radio", "slider", "select_slider", "text_input") for each in panel.get(kind)]
    labels += [option for radio in panel.radio for option in radio.options]
    return glossary.named(" ".join([app.title[0].value, app.markdown[0].value, panel.label, words(panel), *labels]))


def test_each_link_reaches_a_tab_that_shows_the_term():
    taught = {name: entry for name, entry in glossary.ENTRIES.items() if entry.taught}
    assert [name for name, entry in taught.items() if name not in entries_named_on(entry.page, **entry.link)] == []
