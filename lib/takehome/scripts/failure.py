"""The heart-failure patients."""

import pandas as pd

hindsight = pd.read_csv("heart_failure.csv")
outcome = hindsight.pop("DEATH_EVENT") == 1
