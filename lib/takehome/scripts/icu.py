"""SUPPORT's patients and death within two months, split as in the app."""

import pandas as pd
from sklearn.model_selection import train_test_split

SEED = 42
study = pd.read_csv("support.csv")
study.index += 1  # The app's patient numbers.
outcome = (study["death"] == 1) & (study["d_time"] < 60)
# Each value is rounded as a ward would record it.
decimals = dict.fromkeys(study, 0) | dict.fromkeys(["temp", "wblc", "alb", "bili", "crea"], 1) | {"ph": 2}
hindsight = study.loc[:, "age":"cancer"].join(study["d_time"]).round(decimals)
X, y = hindsight.drop(columns="d_time"), outcome
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=SEED)
# A gap takes the training patients' median. Of two middle values, that is the lower.
medians = X_train.quantile(0.5, interpolation="lower").fillna(0)
X_train, X_test = X_train.fillna(medians), X_test.fillna(medians)
