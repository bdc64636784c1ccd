"""SHAP values of a boosted model."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from lib.measures.shapley import shap_values
from lib.takehome.scripts.scorecard import scorecard
from lib.takehome.scripts.support import SEED, X, booster, died_by, study


def explain(model: HistGradientBoostingClassifier, patients: pd.DataFrame) -> pd.DataFrame:
    """A column a finding: a category's yes/no columns are added up."""
    values = pd.DataFrame(shap_values(model, patients.to_numpy()), patients.index, patients.columns)
    return values.T.groupby(lambda name: name.partition(":")[0]).sum().T


def print_ranking(values: pd.DataFrame) -> None:
    print(values.abs().mean().nlargest(7).to_string(float_format="{:.2f}".format))


y = died_by(59)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=SEED)

# %% patient: Share out one patient's prediction.
PATIENT = 270
model = booster().fit(X_train, y_train)
values = explain(model, X_test[:300])
row = values.sum(axis=1).round(9).sort_values(kind="stable").index[PATIENT - 1]
log_odds, pushes = model.decision_function(X.loc[[row]])[0], values.loc[row]
print(f"Patient {row}: from {expit(log_odds - pushes.sum()):.0%} to {expit(log_odds):.0%}")
print(pushes[pushes.abs().nlargest(7).index].to_string(float_format="{:+z.2f}".format))
scorecard("Test", y_test, model.predict(X_test))

# %% swarm: Order the rows of a beeswarm.
model = booster().fit(X_train, y_train)
print_ranking(explain(model, X_test[:300]))
scorecard("Test", y_test, model.predict(X_test))

# %% doubt: Explain a small study, with true or shuffled outcomes.
DRAW = 1
SHUFFLED = False
chance = np.random.default_rng([SEED, DRAW])
small, others = np.split(chance.permutation(len(y)), [300])
outcome = chance.permutation(y) if SHUFFLED else y
model = booster().fit(X.iloc[small], outcome[small])
print_ranking(explain(model, X.iloc[small]))
risk = model.predict_proba(X.iloc[others])[:, 1]
scorecard(f"Other patients, AUC {roc_auc_score(outcome[others], risk):.2f}", outcome[others], risk > 0.5)

# %% order: Add a do-not-resuscitate order, and then erase it.
ERASED = True
with_order = X.assign(order=(study["dnrday"] <= 3).astype(float))
model, tested = booster().fit(with_order.loc[X_train.index], y_train), with_order.loc[X_test.index]
print_ranking(explain(model, tested[:300]))
ordered = tested[tested["order"] == 1]
print(f"Mean risk of those with an order: {model.predict_proba(ordered)[:, 1].mean():.0%}")
if ERASED:
    print(f"With the order erased: {model.predict_proba(ordered.assign(order=0))[:, 1].mean():.0%}")
scorecard("Test", y_test, model.predict(tested))
