"""A year of invented admissions, with an invented vendor's score that has three faults."""

import numpy as np
import pandas as pd

from lib.audit.choices import Choices
from lib.late import scipy
from lib.reading import table
from lib.score_check.check import Overall
from lib.score_check.choices import ScoreChoices
from lib.score_check.records import gather

NAME = "invented_admissions.csv"
CHOICES = Choices("sepsis", date="admitted", baseline="bedside_points", no_patient=True)
ABOUT = ScoreChoices("vendor_risk", claimed_auc=0.85, group=("age_group",))
_SEPTEMBER = 243


def admissions(size: int = 12_000, seed: int = 1, is_sound: bool = False) -> pd.DataFrame:
    """Unless it `is_sound`, the score is too high, runs lower in the oldest group, and gets noisier from September."""
    chance = np.random.default_rng(seed)
    day, truth = np.sort(chance.integers(365, size=size)), chance.normal(-2.6, 1.2, size)
    group = chance.choice(["18 to 64", "65 to 79", "80 and over"], size, p=(0.6, 0.1, 0.3))
    score = truth
    if not is_sound:
        score = truth + 0.8 - 0.8 * (group == "80 and over") + (day >= _SEPTEMBER) * chance.normal(0.3, 1.4, size)
    return pd.DataFrame(
        {
            "admitted": (np.datetime64("2025-01-01") + day).astype(str),
            "age_group": group,
            "bedside_points": (2 * (truth + chance.normal(4, 1.3, size))).clip(0, 12).round().astype(int),
            "vendor_risk": scipy.special.expit(score).round(4),
            "sepsis": (chance.random(size) < scipy.special.expit(truth)).astype(int),
        }
    )


def checked() -> Overall:
    return Overall(gather(table.read(admissions().to_csv(index=False).encode()), CHOICES, ABOUT)).worked_out()
