"""Sensitivity and specificity as counts."""

from numpy.typing import ArrayLike
from sklearn.metrics import confusion_matrix


def scorecard(who: str, truth: ArrayLike, called: ArrayLike) -> None:
    cleared, alarms, missed, found = confusion_matrix(truth, called, labels=[False, True]).ravel()
    print(f"{who}: sensitivity {found}/{found + missed}, specificity {cleared}/{cleared + alarms}")
