"""Each region's own terms, and the words that mislead a clinician there."""

import re

import pytest

from lib.course.appraisal import EVERY_ITEM
from lib.text import FOLDER, Text, entries

# English, Traditional, Simplified.
TERMS = [
    ("sensitivity", "敏感度", "灵敏度"),
    ("specificity", "特異度", "特异度"),
    ("prevalence", "盛行率", "患病率"),
    ("likelihood ratio", "概似比", "似然比"),
    ("probability", "機率", "概率"),
    ("confidence interval", "信賴區間", "置信区间"),
    ("discrimination", "鑑別力", "区分度"),
    ("calibration", "校準", "校准"),
    ("net benefit", "淨效益", "净获益"),
    ("overfitting", "過擬合", "过拟合"),
    ("leakage", "資料洩漏", "数据泄漏"),
    ("data set", "資料集", "数据集"),
    ("variable", "變數", "变量"),
    ("missing value", "遺漏值", "缺失值"),
    ("Gini impurity", "Gini 不純度", "基尼不纯度"),
    ("out-of-bag", "袋外", "袋外"),
    ("permutation importance", "排列重要性", "置换重要性"),
    ("logistic regression", "邏輯斯迴歸", "logistic 回归"),
    ("bias", "偏誤", "偏倚"),
    ("censoring", "設限", "删失"),
    ("training set", "訓練集", "训练集"),
    ("test set", "測試集", "测试集"),
    ("hyperparameter", "超參數", "超参数"),
    ("confusion matrix", "混淆矩陣", "混淆矩阵"),
    ("gradient boosting", "梯度提升", "梯度提升"),
    ("class imbalance", "類別不平衡", "类别不平衡"),
]
# The other region's terms, and words that mean something else on a ward.
AVOIDED = {
    "zh-TW": "靈敏度 患病率 似然比 概率 置信 數據 缺失值 變量 基尼 偏倚 區分度 淨獲益 置換重要性 刪失 "
    "分組 訓練組 測試組 (?<!研究)世代 保留未用 煞車 混雜 病例 撤除",
    "zh-CN": "敏感度 盛行率 概似比 机率 信赖区间 资料集 遗漏值 变数 偏误 逻辑斯 鉴别力 净效益 排列重要性 设限 "
    "显影 混杂 切分 (?<!完整)病例 并非随机缺失 一例都不错",
}
HAN, WIDE = "[\u4e00-\u9fff]", "[，。：；？！、（）「」『』]"


def catalogue(language):
    files = sorted(path.stem for path in (FOLDER / "en").glob("*.toml"))
    return {f"{file}: {key}": entry for file in files for key, entry in entries(language, file).items()}


def having(language, pattern):
    return [key for key, entry in catalogue(language).items() if re.search(pattern, entry, re.IGNORECASE)]


@pytest.mark.parametrize(("english", "traditional", "simplified"), TERMS, ids=[row[0] for row in TERMS])
def test_wherever_the_english_has_a_term_each_region_has_its_own(english, traditional, simplified):
    prose = {key: re.sub(r"\{.*?\}", "", entry) for key, entry in catalogue("en").items()}
    places = {key for key, entry in prose.items() if re.search(rf"\b{english}\b", entry, re.IGNORECASE)}
    for language, term in {"zh-TW": traditional, "zh-CN": simplified}.items():
        assert having(language, term)
        assert places - set(having(language, term)) == set(), language


@pytest.mark.parametrize("language", AVOIDED)
def test_no_misleading_word_is_used(language):
    assert {word: found for word in AVOIDED[language].split() if (found := having(language, word))} == {}


@pytest.mark.parametrize(("language", "word"), [("en", r"\bhealth(y|ier)"), ("zh-TW", "健康"), ("zh-CN", "健康")])
def test_patients_without_obstructive_disease_are_not_called_healthy(language, word):
    assert set(having(language, word)) <= {"case_heart: term.outcome", "data: cohorts", "own_data: reversed"}


@pytest.mark.parametrize("language", AVOIDED)
def test_no_stray_space_or_doubled_quotation_mark(language):
    assert having(language, f"{HAN} {HAN}|(?<![|#-]) {WIDE}|{WIDE} (?![|])|「[^」]*「|“[^”]*“") == []
    assert not re.search("[「“]", Text(language)("code.cp.4")) or not having(language, "[「“]{(question|best|gini)")


@pytest.mark.parametrize("language", AVOIDED)
def test_yes_is_never_the_answer_to_a_negative_question(language):
    asked = {item: Text(language, "appraise")(f"{item}.ask") for item in EVERY_ITEM}
    assert {item: ask for item, ask in asked.items() if re.search("[不未沒没]|避免", ask)} == {}


@pytest.mark.parametrize("language", ["en", *AVOIDED])
def test_a_value_in_mg_per_dl_comes_with_mmol_per_l(language):
    assert set(having(language, r"\d mg/dL")) - set(having(language, "mmol/L")) == set()
