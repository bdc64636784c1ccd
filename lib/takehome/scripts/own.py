"""A teacher's own patients, split as in the app."""

import pandas as pd
from sklearn.model_selection import train_test_split

SEED = 42
TABLE = "patients.csv"
IN_TIME = ["age"]
KNOWN_LATER = ["length_of_stay"]
table = pd.read_csv(TABLE).dropna(how="all").reset_index(drop=True)
table.index += 1  # The app's patient numbers.
hindsight, outcome = table[IN_TIME + KNOWN_LATER], table["outcome"] == 1
X, y = table[IN_TIME], outcome
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=SEED)
# A gap takes the training patients' median. Of two middle values, that is the lower.
medians = X_train.quantile(0.5, interpolation="lower").fillna(0)
X_train, X_test = X_train.fillna(medians), X_test.fillna(medians)
