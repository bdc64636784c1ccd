"""What kind of score a column holds, and which way it runs."""

import math
import re
from dataclasses import dataclass

import numpy as np

from lib.audit import stages, suspects
from lib.reading import cells
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn

# Whole numbers up to this are points, as in NEWS2 or SOFA. Up to 100 they could as well be percentages.
_MOST_POINTS = 30
_NAMES_A_PERCENTAGE = re.compile(r"%|percent|pct|百分", re.IGNORECASE)
# The value that stands for certainty.
_WHOLE = {"risk": 1, "percent": 100}


@dataclass(frozen=True, eq=False)
class Scale:
    """`kind` is "risk", "percent", "points" or "flag". `sign` is -1 if a lower score means a higher risk.

    A level is a score times `sign`, so a higher level always means a higher risk.
    """

    column: FileColumn
    kind: str
    sign: int = 1

    @property
    def has_risks(self) -> bool:
        return self.kind in _WHOLE

    def risks(self, levels: np.ndarray) -> np.ndarray:
        """A chance that runs the other way is the chance of staying well."""
        return levels / _WHOLE[self.kind] + (self.sign < 0)

    def label(self, level: float) -> str:
        value = self.sign * level + 0.0
        return f"{100 * value / _WHOLE[self.kind]:.6g}%" if self.has_risks else self.column.label(value)

    def level(self, typed: str) -> float:
        """Of a threshold in the score's own units. With a percent sign it is a risk, on either scale of risks."""
        words = cells.clean(typed)
        named = {cells.clean(label): value for value, label in self.column.spellings.items()}
        value = named.get(words, cells.number(words.replace(",", "."), "point"))
        if self.kind == "flag" and words in cells.YES_NO:
            value = cells.YES_NO[words]
        if self.has_risks:
            is_percent, whole = words.endswith("%"), _WHOLE[self.kind]
            value = round(value * whole / 100, 12) if is_percent else value
            # On a scale of percentages, a bare 0.1 could mean 10% or 0.1%.
            if not 0 < value < whole or (value < 1 < whole and not is_percent):
                raise Refusal("bad_risk_threshold", value=typed)
        elif (
            math.isnan(value) or words.endswith("%") or (named and value not in named.values() and self.kind != "flag")
        ):
            raise Refusal("bad_score_threshold", value=typed, column=self.column.name)
        return self.sign * value


def in_numbers(column: FileColumn, is_trusted: bool) -> FileColumn:
    """With stages in their order. It refuses what cannot be a score, and a code such as 999 among the scores."""
    column = stages.in_order(column)
    if column.kind not in ("number", "yes_no"):
        raise Refusal("unfit_score", column=column.name)
    if column.distinct < 2:
        raise Refusal("constant_score", column=column.name)
    if not is_trusted:
        # Zero is a real score, however far it lies from the rest.
        for code, count in suspects.placeholders(column).items():
            if code:
                raise Refusal("score_code", column=column.name, value=f"{code:g}", count=count)
    return column


def _likely_kind(column: FileColumn) -> str:
    values = column.present
    is_whole = not (values % 1).any()
    if column.in_percent:
        return "percent"
    if column.distinct == 2 and is_whole:
        return "flag"
    if not is_whole and ((values >= 0) & (values <= 1)).mean() >= 0.9 and not _NAMES_A_PERCENTAGE.search(column.name):
        return "risk"
    if values.min() < 0 or values.max() > 100:
        return "percent" if _NAMES_A_PERCENTAGE.search(column.name) else "points"
    if _NAMES_A_PERCENTAGE.search(column.name) and values.max() > 1:
        return "percent"
    if is_whole and values.max() <= _MOST_POINTS:
        return "points"
    raise Refusal("which_scale", column=column.name, low=column.label(values.min()), high=column.label(values.max()))


def kind_of(column: FileColumn, given: str | None) -> str:
    kind = given or _likely_kind(column)
    if kind in _WHOLE:
        outside = column.present[(column.present < 0) | (column.present > _WHOLE[kind])]
        if len(outside):
            values = {"count": len(outside), "value": column.label(outside[0]), "whole": _WHOLE[kind]}
            raise Refusal("not_risks", column=column.name, **values)
    return kind
