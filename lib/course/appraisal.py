"""Questions for a paper, by the kind of study. Each is worded so that "yes" reassures."""

from typing import NamedTuple


class _Item(NamedTuple):
    lesson: str
    """The lesson that showed why it matters."""
    ours: str
    """The answer for our own forest, as its lesson reports it."""


# For a yes/no prediction.
_USUAL = {
    "cohort": _Item("validation", ours="no"),
    "outcome": _Item("leakage", ours="unclear"),
    "missing": _Item("imbalance", ours="yes"),
    "moment": _Item("leakage", ours="yes"),
    "separation": _Item("leakage", ours="yes"),
    "rebalancing": _Item("imbalance", ours="yes"),
    "events": _Item("overfitting", ours="no"),
    "elsewhere": _Item("validation", ours="no"),
    "calibration": _Item("thresholds", ours="unclear"),
    "threshold": _Item("thresholds", ours="no"),
    "baseline": _Item("forest", ours="yes"),
    "subgroups": _Item("fairness", ours="unclear"),
    "wording": _Item("importance", ours="yes"),
    "helped": _Item("impact", ours="no"),
    "watched": _Item("impact", ours="no"),
}
YES_OR_NO, TIME_TO_EVENT = "yes_no", "survival"
# For each kind of study: the usual question that gives way, and the one in its place with its lesson.
_SWAPS: dict[str, dict[str, tuple[str, str]]] = {
    YES_OR_NO: {},
    TIME_TO_EVENT: {
        "rebalancing": ("censoring", "survival"),
        "calibration": ("horizon", "survival"),
        "threshold": ("competing", "survival"),
    },
    "imaging": {
        "outcome": ("reference", "fairness"),
        "missing": ("images", "leakage"),
        "baseline": ("readers", "boosting"),
    },
    "language": {
        "outcome": ("graded", "fairness"),
        "separation": ("unseen", "leakage"),
        "rebalancing": ("repeatable", "overfitting"),
    },
    "in_use": {
        "separation": ("timely", "impact"),
        "rebalancing": ("burden", "impact"),
        "wording": ("changed_care", "impact"),
    },
}
KINDS = tuple(_SWAPS)
ANSWERS = ("yes", "no", "unclear")


def asked_of(kind: str) -> dict[str, str]:
    """Its questions in order, each with its lesson."""
    return dict(_SWAPS[kind].get(name, (name, item.lesson)) for name, item in _USUAL.items())


LESSON_OF = asked_of(YES_OR_NO)
EVERY_ITEM = tuple(dict.fromkeys(item for kind in KINDS for item in asked_of(kind)))
OUR_ANSWERS = {name: item.ours for name, item in _USUAL.items()}
