"""Reading the other hospitals' rows."""

import numpy as np
import pandas as pd


def with_gaps(rows: pd.DataFrame) -> pd.DataFrame:
    """A blood pressure or cholesterol of zero means "not measured"."""
    return rows.replace({"trestbps": 0, "chol": 0}, np.nan)
