"""The heart-failure patients."""

import pandas as pd

failure = pd.read_csv("heart_failure.csv")
died = failure.pop("DEATH_EVENT") == 1
