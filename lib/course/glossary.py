"""A paper's words, where each is taught, and the search among them. Their meanings are in `glossary.toml`."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from lib.text import LANGUAGES, Text


class GlossaryEntry(NamedTuple):
    """`also` lists other English names, with commas. A translation lists its own after the first in its `name`.

    If it is not `taught`, `page` is only the nearest lesson.
    """

    page: str = ""
    tab: str = ""
    also: str = ""
    taught: bool = True
    view: str = ""

    @property
    def link(self) -> dict[str, str]:
        """The parameters that open it. A tab with several views needs one of them named."""
        return {"tab": self.tab, "view": self.view} if self.view else {"tab": self.tab}


def _untaught(page: str = "", tab: str = "", also: str = "") -> GlossaryEntry:
    return GlossaryEntry(page, tab, also, taught=False)


ENTRIES = {
    "accuracy": GlossaryEntry("imbalance", "measures", "balanced accuracy"),
    "auc": GlossaryEntry(
        "thresholds",
        "threshold",
        "AUROC, ROC curve, area under the curve, ROC, receiver operating characteristic, C-statistic, discrimination",
    ),
    "beeswarm": GlossaryEntry("explanations", "swarm", "summary plot, mean absolute SHAP value"),
    "boosting": GlossaryEntry(
        "boosting", "mend", "XGBoost, LightGBM, CatBoost, GBM, GBDT, AdaBoost, boosting, estimators"
    ),
    "bootstrap": GlossaryEntry("forest", "variety", "bagging"),
    "brier": GlossaryEntry("thresholds", "calibration"),
    "calibration": GlossaryEntry(
        "thresholds",
        "calibration",
        "calibration plot, calibration slope, calibration intercept, O/E ratio, Hosmer-Lemeshow test",
    ),
    "censoring": GlossaryEntry("survival", "counting", "censored, loss to follow-up"),
    "class_weights": GlossaryEntry("imbalance", "balance", "cost-sensitive learning"),
    "complete_cases": GlossaryEntry("imbalance", "missing", "listwise deletion, missing data"),
    "confusion": GlossaryEntry("tree", "read", "2×2 table, false positive, false negative"),
    "cross_validation": GlossaryEntry("overfitting", "depth", "k-fold, internal validation, nested cross-validation"),
    "external": GlossaryEntry("validation", "travel", "temporal validation, generalisability, transportability"),
    "f1": GlossaryEntry("imbalance", "measures", "F1, F-score, F-measure"),
    "feature": GlossaryEntry("tree", "follow", "finding, predictor, input"),
    "feature_selection": GlossaryEntry(
        "paper",
        "write",
        "univariable screening, recursive feature elimination, RFE, stepwise selection, Boruta, candidate variables",
    ),
    "forest": GlossaryEntry("forest", "panel", "RF, ensemble"),
    "gini": GlossaryEntry("splits", "be_the_tree", "Gini, entropy, information gain, splitting criterion"),
    "hyperparameter": GlossaryEntry("boosting", "rounds", "tuning, grid search"),
    "imbalance": GlossaryEntry("imbalance", "balance", "imbalanced data, minority class, rebalancing"),
    "importance": GlossaryEntry(
        "importance",
        "plant",
        "variable importance, impurity importance, permutation importance, Gini importance,"
        " mean decrease in impurity, mean decrease in accuracy",
    ),
    "leakage": GlossaryEntry("leakage", "too_good", "data leakage, target leakage"),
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
    "reporting": _untaught("appraise", "questions", "TRIPOD, PROBAST, risk of bias, applicability"),
    "sample_size": GlossaryEntry("appraise", "numbers", "events per variable, EPV, Riley"),
    "seed": GlossaryEntry("overfitting", "lottery", "random state"),
    "shap": GlossaryEntry("explanations", "patient", "SHAP, Shapley, waterfall plot, force plot, explainable AI"),
    "smote": GlossaryEntry("imbalance", "balance", "oversampling, upsampling, ADASYN"),
    "specificity": GlossaryEntry("tree", "read", "true negative rate"),
    "splines": GlossaryEntry("boosting", "contest", "restricted cubic splines, RCS, non-linear"),
    "test_set": GlossaryEntry("overfitting", "depth", "hold-out, train-test split, training patients, test patients"),
    "threshold": GlossaryEntry("thresholds", "threshold", "cut-off, Youden index"),
    "tree": GlossaryEntry("tree", "read", "CART, recursive partitioning, root, node, terminal node, leaf"),
    "undersampling": GlossaryEntry("imbalance", "balance", "downsampling"),
    "prevalence": GlossaryEntry("thresholds", "prevalence", "pre-test probability, event rate, base rate"),
    "likelihood_ratio": GlossaryEntry(
        "thresholds", "prevalence", "LR, LR+, LR−, PLR, NLR, positive likelihood ratio, negative likelihood ratio"
    ),
    "validation_cohort": GlossaryEntry(
        "validation",
        "why",
        "derivation cohort, development cohort, training cohort, test cohort, validation set",
    ),
    "case_mix": GlossaryEntry("validation", "why", "spectrum bias, dataset shift, covariate shift, domain shift"),
    "recalibration": GlossaryEntry(
        "validation",
        "repair",
        "recalibration in the large, model updating, intercept update, Platt scaling, isotonic regression",
    ),
    "comparator": GlossaryEntry("paper", "referee", "baseline, baseline model, benchmark"),
    "mtry": GlossaryEntry("forest", "variety", "mtry, max_features, √p, findings offered"),
    "interval": GlossaryEntry("tree", "read", "CI, 95% CI, 95% interval"),
    "c_index": GlossaryEntry("survival", "ranking", "concordance index, Harrell's C, comparable pairs"),
    "cox": GlossaryEntry(
        "survival", "models", "proportional hazards, survival analysis, time to event", view="contest"
    ),
    "delong": _untaught("boosting", "doctors"),
    "imputation": _untaught("imbalance", "missing", "multiple imputation, MICE"),
    "lasso": _untaught("paper", "write", "ridge, elastic net, penalised regression"),
    "neural": _untaught("boosting", "contest", "deep learning, multilayer perceptron, MLP, ANN"),
    "nomogram": _untaught(),
    "nri": _untaught("thresholds", "benefit", "NRI, IDI"),
    "optimism": _untaught("overfitting", "depth", "optimism-corrected, bootstrap validation"),
    "svm": _untaught("boosting", "contest", "SVM, k-nearest neighbours, KNN, naive Bayes"),
    "machine_learning": _untaught(
        "tree", "read", "ML, artificial intelligence, AI, supervised learning, classifier, prediction model"
    ),
    "odds_ratio": _untaught(also="OR, adjusted odds ratio"),
    "preprocessing": _untaught(
        "leakage", "lab", "standardisation, normalisation, scaling, one-hot encoding, feature engineering"
    ),
    "clustering": _untaught(also="unsupervised learning, k-means, phenotyping, principal component analysis, PCA"),
    "partial_dependence": _untaught("explanations", "swarm", "PDP, LIME, ICE plot"),
    "propensity": _untaught("impact", "advice", "confounding, inverse probability weighting, IPTW, causal inference"),
    "kaplan_meier": GlossaryEntry("survival", "counting", "KM, survival curve, log-rank test"),
    "hazard_ratio": GlossaryEntry("survival", "models", "HR", view="hazard"),
    "competing_risk": GlossaryEntry(
        "survival", "models", "competing event, Fine-Gray, cumulative incidence", view="competing"
    ),
    "survival_forest": GlossaryEntry("survival", "models", "RSF, survival tree, DeepSurv", view="contest"),
    "time_auc": GlossaryEntry(
        "survival", "models", "time-dependent ROC, integrated Brier score, prediction horizon", view="contest"
    ),
    "drift": GlossaryEntry("impact", "drift", "data drift, concept drift, calibration drift, model monitoring"),
    "silent_run": GlossaryEntry("impact", "advice", "silent trial, silent mode, shadow mode, prospective validation"),
    "impact_study": GlossaryEntry(
        "impact",
        "advice",
        "randomised trial, RCT, cluster-randomised trial, stepped wedge, clinical utility, DECIDE-AI, CONSORT-AI",
    ),
    "alert_fatigue": GlossaryEntry(
        "impact", "week", "alarm fatigue, alert burden, alert rate, number needed to evaluate, NNE"
    ),
    "decision_support": _untaught(
        "impact", "week", "CDS, CDSS, early warning score, deployment, software as a medical device, SaMD"
    ),
    "lead_time": _untaught("impact", "week", "warning time"),
    "automation_bias": _untaught("impact", "advice", "over-reliance, human in the loop"),
    "federated": _untaught(also="distributed learning"),
    "fairness": GlossaryEntry(
        "fairness",
        "threshold",
        "algorithmic bias, equalised odds, equal opportunity, demographic parity, subgroup analysis, equity",
    ),
    "label_bias": GlossaryEntry("fairness", "label", "proxy outcome, label noise"),
    "reference_standard": _untaught("appraise", "questions", "ground truth, gold standard, label, annotation"),
    "cnn": _untaught(also="CNN, ResNet, U-Net, vision transformer, computer vision"),
    "segmentation": _untaught(also="Dice coefficient, Dice score, DSC, intersection over union, IoU"),
    "radiomics": _untaught("paper", "write", "texture analysis, radiomic signature"),
    "saliency": _untaught("explanations", "doubt", "Grad-CAM, heat map, attention map"),
    "reader_study": _untaught("boosting", "doctors", "MRMC, multi-reader multi-case"),
    "transfer": _untaught(also="fine-tuning, pretraining, pretrained, self-supervised learning"),
    "augmentation": _untaught("leakage", "lab"),
    "llm": _untaught(also="LLM, GPT, ChatGPT, foundation model, generative AI, transformer, chatbot"),
    "nlp": _untaught(also="NLP, text mining, BERT, embedding, token"),
    "prompt": _untaught(also="prompt engineering, zero-shot, few-shot, chain of thought"),
    "hallucination": _untaught(also="confabulation"),
    "retrieval": _untaught(also="RAG"),
    "contamination": _untaught("leakage", "too_good", "benchmark contamination, test set contamination"),
}


# A word is never a misspelling of its opposite.
_OPPOSITES = re.findall(
    r"(\w+)/(\w+)",
    "posit/negat over/under upsampl/downsampl intern/extern true/false train/test increas/decreas prospect/retrospect "
    "major/minor 陽/陰 阳/阴 正/負 正/负 過/欠 过/欠 上/下 升/降 內/外 内/外 真/偽 真/假 高/低 前/後 前/后 多/少",
)
# In an abbreviation, one other letter makes another word.
_SHORTEST_TO_GUESS = 5
_CLOSE_SPELLING = 0.8
# Names that a pasted sentence is more likely to use in another sense.
_EVERYDAY_WORDS = ("or", "ml", "hr", "km", "baseline")


def _plain(words: str) -> str:
    """Lower case with no punctuation, and a space round each Chinese character, so that each counts as a word."""
    folded = unicodedata.normalize("NFKC", words).casefold().replace("iz", "is")
    signed = re.sub(r"(?<![a-z])lr ?[-−–](?![a-z])", "lrminus", re.sub(r"(?<![a-z])lr ?\+", "lrplus", folded))
    return " ".join(re.findall(r"[a-z0-9]+|[^\W_]", signed))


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
    if name not in _EVERYDAY_WORDS and re.search(rf"\b{re.escape(name)}s?\b", query):
        return 2
    return int(f" {query}" in f" {name}")


def _likeness(query: str, name: str) -> float:
    if any(a in query and a not in name and b in name for pair in _OPPOSITES for a, b in (pair, pair[::-1])):
        return 0
    return SequenceMatcher(None, name, query).ratio() if min(len(query), len(name)) >= _SHORTEST_TO_GUESS else 0


def named(words: str) -> list[str]:
    """Entries by name, best first. No words find them all."""
    query = _plain(words)
    if not words.strip():
        return sorted(ENTRIES, key=lambda entry: _names(entry)[0])
    closeness = {entry: max(_closeness(name, query) for name in _names(entry)) for entry in ENTRIES if query}
    return sorted(filter(closeness.get, closeness), key=lambda entry: -closeness[entry])


def guessed(text: Text, words: str) -> list[str]:
    """The entry whose name is spelled most nearly so, or else those with these words in their meaning."""
    query = _plain(words)
    likeness = {entry: max(_likeness(query, name) for name in _names(entry)) for entry in ENTRIES}
    enough = max(_CLOSE_SPELLING, *likeness.values())
    near = [entry for entry in ENTRIES if likeness[entry] >= enough]
    return near or [entry for entry in ENTRIES if query and f" {query}" in " " + _plain(text(f"word.{entry}.means"))]


def search(text: Text, words: str) -> list[str]:
    return named(words) or guessed(text, words)


# Its name in earlier releases.
Entry = GlossaryEntry
