"""Cleveland's complete rows, split as in the app."""

import pandas as pd
from sklearn.model_selection import train_test_split

SEED = 42
hospitals = pd.read_csv("heart_disease.csv")
hospitals.index += 1  # The app's patient numbers.
patients = hospitals[hospitals["site"] == "cleveland"].dropna()
X, y = patients.drop(columns=["site", "num"]), patients["num"] > 0
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=SEED)
