"""Rotterdam's women and relapse or death within three years, split as in the app."""

import pandas as pd
from sklearn.model_selection import train_test_split

SEED = 42
women = pd.read_csv("rotterdam.csv")
women.index += 1  # The app's patient numbers.
relapsed, died = women["recur"] == 1, women["death"] == 1
days = women["rtime"].where(relapsed | ~died, women["dtime"])
event = (relapsed | died) & (days <= 1096)
followed = event | (days >= 1096)
hindsight, outcome = women.loc[followed, "age":"er"].join(women["dtime"]), event[followed]
X, y = hindsight.drop(columns="dtime"), outcome
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=SEED)
