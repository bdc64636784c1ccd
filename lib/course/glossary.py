"""A paper's words, where each is taught, and the search among them. Their meanings are in `glossary.toml`."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from lib.text import LANGUAGES, Text


class Entry(NamedTuple):
    """`also` lists other English names, with commas. If it is not `taught`, `page` is only the nearest lesson."""

    page: str = ""
    tab: str = ""
    also: str = ""
    taught: bool = True


def _untaught(page: str = "", tab: str = "", also: str = "") -> Entry:
    return Entry(page, tab, also, taught=False)


ENTRIES = {
    "accuracy": Entry("imbalance", "measures", "balanced accuracy"),
    "auc": Entry("thresholds", "threshold", "AUROC, ROC curve, area under the curve, C-statistic, discrimination"),
    "beeswarm": Entry("explanations", "swarm", "summary plot"),
    "boosting": Entry("boosting", "mend", "XGBoost, LightGBM, CatBoost, GBM, GBDT"),
    "bootstrap": Entry("forest", "variety", "bagging"),
    "brier": Entry("thresholds", "calibration"),
    "calibration": Entry("thresholds", "calibration", "calibration slope, calibration intercept"),
    "censoring": Entry("leakage", "why", "loss to follow-up"),
    "class_weights": Entry("imbalance", "balance", "cost-sensitive learning"),
    "complete_cases": Entry("imbalance", "missing", "listwise deletion, missing data"),
    "confusion": Entry("tree", "read", "2×2 table, false positive, false negative"),
    "cross_validation": Entry("overfitting", "depth", "k-fold, internal validation"),
    "external": Entry("validation", "travel", "temporal validation, generalisability"),
    "f1": Entry("imbalance", "measures", "F1, F-score, F-measure"),
    "feature": Entry("tree", "read", "predictor, input"),
    "feature_selection": Entry("paper", "write", "univariable screening, recursive feature elimination, Boruta"),
    "forest": Entry("forest", "panel", "RF, ensemble"),
    "gini": Entry("splits", "be_the_tree", "entropy, information gain"),
    "hyperparameter": Entry("boosting", "rounds", "tuning, grid search"),
    "imbalance": Entry("imbalance", "balance", "imbalanced data, minority class, rebalancing"),
    "importance": Entry("importance", "plant", "permutation importance, mean decrease in impurity"),
    "leakage": Entry("leakage", "too_good"),
    "learning_rate": Entry("boosting", "rounds", "early stopping"),
    "log_odds": Entry("explanations", "patient", "logit"),
    "logistic": Entry("boosting", "contest", "LR"),
    "net_benefit": Entry("thresholds", "benefit", "decision curve analysis, DCA"),
    "npv": Entry("thresholds", "prevalence", "NPV"),
    "out_of_bag": Entry("forest", "panel", "OOB"),
    "overfitting": Entry("overfitting", "depth", "underfitting"),
    "precision": Entry("imbalance", "measures", "PPV, positive predictive value"),
    "precision_recall": Entry("imbalance", "measures", "PR curve, AUPRC, PR-AUC, average precision"),
    "pruning": Entry("overfitting", "brakes"),
    "recall": Entry("imbalance", "measures", "sensitivity, true positive rate"),
    "reporting": Entry("appraise", "questions", "TRIPOD, PROBAST"),
    "sample_size": Entry("appraise", "numbers", "events per variable, EPV, Riley"),
    "seed": Entry("overfitting", "lottery", "random state"),
    "shap": Entry("explanations", "patient", "SHAP, Shapley, waterfall plot, force plot, explainable AI"),
    "smote": Entry("imbalance", "balance", "oversampling, ADASYN"),
    "specificity": Entry("tree", "read", "true negative rate"),
    "splines": Entry("boosting", "contest", "restricted cubic splines, RCS, non-linear"),
    "test_set": Entry("overfitting", "depth", "validation set, hold-out"),
    "threshold": Entry("thresholds", "threshold", "cut-off, Youden index"),
    "tree": Entry("tree", "read", "CART, root, node, leaf"),
    "undersampling": Entry("imbalance", "balance", "downsampling"),
    "c_index": _untaught("thresholds", "threshold", "concordance index, Harrell's C"),
    "cox": _untaught("leakage", "why", "proportional hazards, hazard ratio, survival analysis"),
    "delong": _untaught("boosting", "doctors"),
    "imputation": _untaught("imbalance", "missing", "multiple imputation, MICE"),
    "lasso": _untaught("paper", "write", "ridge, elastic net, penalised regression"),
    "neural": _untaught("boosting", "contest", "deep learning, multilayer perceptron, MLP, ANN"),
    "nomogram": _untaught(),
    "nri": _untaught("thresholds", "benefit", "NRI, IDI"),
    "optimism": _untaught("overfitting", "depth", "optimism-corrected, bootstrap validation"),
    "svm": _untaught("boosting", "contest", "SVM, k-nearest neighbours, KNN, naive Bayes"),
}


def _plain(words: str) -> str:
    """Lower case with no punctuation, and a space round each Chinese character, so that each counts as a word."""
    folded = unicodedata.normalize("NFKC", words).casefold().replace("iz", "is")
    return " ".join(re.findall(r"[a-z0-9]+|[^\W_]", folded))


@cache
def _names(entry: str) -> tuple[str, ...]:
    """In every language, whichever the page is in."""
    names = [Text(language, "glossary")(f"word.{entry}.name") for language in LANGUAGES]
    parts = (part for name in (*names, ENTRIES[entry].also) for part in re.split("[,(（、]", name))
    return tuple(filter(None, map(_plain, parts)))


def _closeness(name: str, query: str) -> int:
    if name.replace(" ", "") == query.replace(" ", ""):
        return 3
    # A whole sentence from a paper finds each term in it.
    if re.search(rf"\b{re.escape(name)}s?\b", query):
        return 2
    return int(f" {query}" in f" {name}")


def search(text: Text, words: str) -> list[str]:
    """Entries by name, best first. Failing that, by meaning, and then by a near spelling. No words find them all."""
    query = _plain(words)
    if not words.strip():
        return sorted(ENTRIES, key=lambda entry: _names(entry)[0])
    if not query:
        return []
    closeness = {entry: max(_closeness(name, query) for name in _names(entry)) for entry in ENTRIES}
    return (
        sorted(filter(closeness.get, ENTRIES), key=lambda entry: -closeness[entry])
        or [entry for entry in ENTRIES if f" {query}" in " " + _plain(text(f"word.{entry}.means"))]
        or [entry for entry in ENTRIES if get_close_matches(query, _names(entry), cutoff=0.8)]
    )
