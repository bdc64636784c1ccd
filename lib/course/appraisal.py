"""Questions for any paper. Each is worded so that "yes" reassures."""

from typing import NamedTuple


class _Item(NamedTuple):
    lesson: str
    """The lesson that showed why it matters."""
    ours: str
    """The answer for our own forest, as its lesson reports it."""


_ITEMS = {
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
    "subgroups": _Item("validation", ours="unclear"),
    "wording": _Item("importance", ours="yes"),
}
ANSWERS = ("yes", "no", "unclear")
LESSON_OF = {name: item.lesson for name, item in _ITEMS.items()}
OUR_ANSWERS = {name: item.ours for name, item in _ITEMS.items()}
