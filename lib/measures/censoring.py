"""Making up for patients whose follow-up ended before the horizon: inverse-probability-of-censoring weights."""

import numpy as np


def censoring_weights(time: np.ndarray, ended: np.ndarray, horizon: float) -> np.ndarray | None:
    """How many patients each one stands for. `ended` marks an event of any kind, a competing one too.

    A patient who was censored before the horizon gets 0, and their weight passes to those still followed. The
    weighted share with the event is then the Kaplan-Meier risk, or with competing events the Aalen-Johansen one.
    None if the last patient still followed was censored, since nobody is left to stand in.
    """
    censored = ~ended & (time < horizon)
    times, lost = np.unique(time[censored], return_counts=True)
    # On a day with both, the events come first, as in a Kaplan-Meier curve.
    followed_on = len(time) - np.searchsorted(np.sort(time), times, side="right")
    if (followed_on == 0).any():
        return None
    still_followed = np.concatenate([[1.0], np.cumprod(followed_on / (followed_on + lost))])
    return np.where(censored, 0.0, 1 / still_followed[np.searchsorted(times, time, side="left")])
