"""A paper's words, where each is taught, and the search among them. Their meanings are in `glossary.toml`."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from lib.text import LANGUAGES, Text


class GlossaryEntry(NamedTuple):
    """`also` lists other English names, with commas. If it is not `taught`, `page` is only the nearest lesson."""

    page: str = ""
    tab: str = ""
    also: str = ""
    taught: bool = True


def _untaught(page: str = "", tab: str = "", also: str = "") -> GlossaryEntry:
    return GlossaryEntry(page, tab, also, taught=False)


ENTRIES = {
    "accuracy": GlossaryEntry("imbalance", "measures", "balanced accuracy"),
    "auc": GlossaryEntry(
        "thresholds", "threshold", "AUROC, ROC curve, area under the curve, C-statistic, discrimination"
    ),
    "beeswarm": GlossaryEntry("explanations", "swarm", "summary plot"),
    "boosting": GlossaryEntry("boosting", "mend", "XGBoost, LightGBM, CatBoost, GBM, GBDT"),
    "bootstrap": GlossaryEntry("forest", "variety", "bagging"),
    "brier": GlossaryEntry("thresholds", "calibration"),
    "calibration": GlossaryEntry("thresholds", "calibration", "calibration slope, calibration intercept"),
    "censoring": GlossaryEntry("leakage", "why", "loss to follow-up"),
    "class_weights": GlossaryEntry("imbalance", "balance", "cost-sensitive learning"),
    "complete_cases": GlossaryEntry("imbalance", "missing", "listwise deletion, missing data"),
    "confusion": GlossaryEntry("tree", "read", "2×2 table, false positive, false negative"),
    "cross_validation": GlossaryEntry("overfitting", "depth", "k-fold, internal validation"),
    "external": GlossaryEntry("validation", "travel", "temporal validation, generalisability"),
    "f1": GlossaryEntry("imbalance", "measures", "F1, F-score, F-measure"),
    "feature": GlossaryEntry("tree", "read", "predictor, input"),
    "feature_selection": GlossaryEntry(
        "paper", "write", "univariable screening, recursive feature elimination, Boruta"
    ),
    "forest": GlossaryEntry("forest", "panel", "RF, ensemble"),
    "gini": GlossaryEntry("splits", "be_the_tree", "entropy, information gain"),
    "hyperparameter": GlossaryEntry("boosting", "rounds", "tuning, grid search"),
    "imbalance": GlossaryEntry("imbalance", "balance", "imbalanced data, minority class, rebalancing"),
    "importance": GlossaryEntry("importance", "plant", "permutation importance, mean decrease in impurity"),
    "leakage": GlossaryEntry("leakage", "too_good"),
    "learning_rate": GlossaryEntry("boosting", "rounds", "early stopping"),
    "log_odds": GlossaryEntry("explanations", "patient", "logit"),
    "logistic": GlossaryEntry("boosting", "contest", "LR"),
    "net_benefit": GlossaryEntry("thresholds", "benefit", "decision curve analysis, DCA"),
    "npv": GlossaryEntry("thresholds", "prevalence", "NPV"),
    "out_of_bag": GlossaryEntry("forest", "panel", "OOB"),
    "overfitting": GlossaryEntry("overfitting", "depth", "underfitting"),
    "precision": GlossaryEntry("imbalance", "measures", "PPV, positive predictive value"),
    "precision_recall": GlossaryEntry("imbalance", "measures", "PR curve, AUPRC, PR-AUC, average precision"),
    "pruning": GlossaryEntry("overfitting", "brakes"),
    "recall": GlossaryEntry("imbalance", "measures", "sensitivity, true positive rate"),
    "reporting": GlossaryEntry("appraise", "questions", "TRIPOD, PROBAST"),
    "sample_size": GlossaryEntry("appraise", "numbers", "events per variable, EPV, Riley"),
    "seed": GlossaryEntry("overfitting", "lottery", "random state"),
    "shap": GlossaryEntry("explanations", "patient", "SHAP, Shapley, waterfall plot, force plot, explainable AI"),
    "smote": GlossaryEntry("imbalance", "balance", "oversampling, ADASYN"),
    "specificity": GlossaryEntry("tree", "read", "true negative rate"),
    "splines": GlossaryEntry("boosting", "contest", "restricted cubic splines, RCS, non-linear"),
    "test_set": GlossaryEntry("overfitting", "depth", "validation set, hold-out"),
    "threshold": GlossaryEntry("thresholds", "threshold", "cut-off, Youden index"),
    "tree": GlossaryEntry("tree", "read", "CART, root, node, leaf"),
    "undersampling": GlossaryEntry("imbalance", "balance", "downsampling"),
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


# Its name in earlier releases.
Entry = GlossaryEntry
