"""Censoring, the C-index and survival models."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeRegressor

from lib.takehome.scripts.follow_up import FINDINGS, cox, cox_terms, germany, kaplan_meier_risk, rotterdam, until

SEED = 42
HORIZON = 5


def weights(women: pd.DataFrame, horizon: float) -> np.ndarray:
    """A censored woman passes her weight to those who are still followed."""
    years, weight = women["years"].to_numpy(), np.ones(len(women))
    censored = ~women["event"].to_numpy() & (years < horizon)
    for woman in sorted(np.flatnonzero(censored), key=lambda woman: years[woman]):
        later = years > years[woman]
        weight[later] += weight[woman] / later.sum()
        weight[woman] = 0
    return weight


def report(name: str, risk: np.ndarray, horizon: float, threshold: float) -> None:
    women, weight = until(germany, horizon), weights(germany, horizon)
    years, event = women["years"].to_numpy(), women["event"].to_numpy()
    comparable = event[:, None] & ((years[:, None] < years) | ((years[:, None] == years) & ~event))
    c_index = ((np.sign(risk[:, None] - risk) + 1) / 2)[comparable].mean()
    found, cleared = weight[event & (risk > threshold)].sum(), weight[~event & (risk <= threshold)].sum()
    ill, well = weight[event].sum(), weight[~event].sum()
    print(f"{name}: sensitivity {found:.0f}/{ill:.0f}, specificity {cleared:.0f}/{well:.0f}")
    print(f"  C-index {c_index:.2f}, mean risk {risk.mean():.0%}")


def log_rank_scores(women: pd.DataFrame) -> pd.Series:
    """Each woman's events, minus those expected in the time that she was followed."""
    each_day = women.groupby("years")["event"].agg(["sum", "size"])
    expected = (each_day["sum"] / each_day["size"][::-1].cumsum()).sort_index().cumsum()
    return women["event"] - women["years"].map(expected)


# %% counting: Count the censored women in three ways.
events = until(germany, HORIZON)["event"]
censored = ~germany["event"] & (germany["years"] < HORIZON)
print(f"Assumed well {events.mean():.0%}, left out {events[~censored].mean():.0%}")
print(f"Kaplan-Meier {kaplan_meier_risk(germany, HORIZON):.0%}")

# %% ranking: Cross-validate a forest for each way of counting.
women = until(germany, 5)
for counting in ("well", "dropped", "kaplan_meier"):
    risk = np.zeros(len(women))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=SEED).split(women, women["event"]):
        known = women.iloc[train]
        weight = weights(known, 5)
        weight = {"well": np.ones(len(known)), "dropped": 1.0 * (weight > 0)}.get(counting, weight)
        known, weight = known[weight > 0], weight[weight > 0]
        forest = RandomForestClassifier(100, min_samples_leaf=10, random_state=42)
        risk[test] = forest.fit(known[FINDINGS], known["event"], weight).predict_proba(women.iloc[test][FINDINGS])[:, 1]
    report(counting, risk, 5, 0.5)

# %% tree: Grow a survival tree in Rotterdam, and test it in Germany.
women = until(rotterdam, 5)
tree = DecisionTreeRegressor(max_depth=2, min_samples_leaf=15, random_state=42)
tree.fit(women[FINDINGS], log_rank_scores(women))
leaves = {leaf: kaplan_meier_risk(group, HORIZON) for leaf, group in women.groupby(tree.apply(women[FINDINGS]))}
print("The leaves' risks:", *(f"{risk:.0%}" for risk in leaves.values()))
risk = np.array([leaves[leaf] for leaf in tree.apply(germany[FINDINGS])])
report("Tree", risk, HORIZON, round(kaplan_meier_risk(rotterdam, HORIZON), 2))

# %% contest: Build a survival forest and a Cox model in Rotterdam, and test them in Germany.
women = until(rotterdam, 5)
survival_forest = RandomForestRegressor(100, min_samples_leaf=15, max_features="sqrt", random_state=42)
survival_forest.fit(women[FINDINGS], log_rank_scores(women))
women = women.sort_values(["years", "event"], ascending=[True, False])
their_leaves, early = survival_forest.apply(women[FINDINGS]), until(women, HORIZON)["event"].to_numpy()
by_forest = []
for her_leaves in survival_forest.apply(germany[FINDINGS]):
    # A Kaplan-Meier risk among those who share her leaves.
    together = their_leaves == her_leaves
    weight = (together / together.sum(axis=0)).sum(axis=1)
    followed, counts = weight[::-1].cumsum()[::-1], early & (weight > 0)
    by_forest.append(1 - np.prod(1 - weight[counts] / followed[counts]))
coefficients = cox(women, cox_terms(women)).params
rates = np.exp(cox_terms(women) @ coefficients)
baseline = sum(1 / rates[women["years"] >= time].sum() for time in women["years"][early])
by_cox = 1 - np.exp(-baseline * np.exp(cox_terms(germany) @ coefficients))
for name, risk in {"Forest": np.array(by_forest), "Cox": by_cox.to_numpy()}.items():
    report(name, risk, HORIZON, round(kaplan_meier_risk(rotterdam, HORIZON), 2))
    area = roc_auc_score(until(germany, HORIZON)["event"], risk, sample_weight=weights(germany, HORIZON))
    print(f"  Time-dependent AUC {area:.2f}")

# %% hazard: Fit Cox regression in Rotterdam, and print its hazard ratios.
fitted = cox(rotterdam, cox_terms(rotterdam))
for name, ratio, (low, high) in zip(FINDINGS, np.exp(fitted.params), np.exp(fitted.conf_int()), strict=True):
    print(f"{name}: {ratio:.2f} ({low:.2f} to {high:.2f})")

# %% competing: Estimate the risk of relapse alone, in women aged 70 or over.
older = until(rotterdam[rotterdam["age"] >= 70], 10)
relapsed = older["event"] & (older["recur"] == 1)
print(f"Deaths as censoring {kaplan_meier_risk(older.assign(event=relapsed), 10):.0%}")
print(f"Deaths as competing events {np.average(relapsed, weights=weights(older, 10)):.0%}")
