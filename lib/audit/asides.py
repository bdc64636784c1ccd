"""Rows under the header that are not patients: totals, headings, notes and signatures."""

import re
from collections.abc import Sequence

import numpy as np

from lib.audit.cells import MISSING, clean, is_code, is_value
from lib.audit.header import Line, at, filled

_TOTAL = (
    r"\b(?:(?:grand[ -]?|sub[ -]?|sous-)?total[es]?|sum|mean|average|median|(?:zwischen|gesamt)?summe|gesamt|insgesamt"
    r"|mittelwert|moyenne|promedio|(?:sub)?totaal|итого)\b|[合總总小共] ?[計计]|總和|总和|平均值?|합계|소계"
)
SUMMARY = re.compile(_TOTAL)
_ONLY_A_SUMMARY = re.compile(rf"(?:{_TOTAL})\W*(?:\(.*\)\W*)?")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_LIKE_AN_ID = re.compile(r"[a-z_-]*\d[a-z\d_-]*")
_FEW_VALUES = 3


class Usual:
    """What a patient's row is like, learned from the first rows."""

    def __init__(self, body: Sequence[Line], width: int) -> None:
        fullness = [filled(cells) for _, cells in body] or [width]
        self.width, self.sparse = width, np.percentile(fullness, 75) / 2
        rows = [cells for _, cells in body if filled(cells) > self.sparse and not SUMMARY.search(self._first(cells)[1])]
        columns = [[clean(at(cells, index)) for cells in rows] for index in range(width)]
        self.of_figures = {index for index, column in enumerate(columns) if self._mostly_figures(column)}
        self.few = {
            index: set(column)
            for index, column in enumerate(columns)
            if len(column) > 2 * _FEW_VALUES and len(set(column)) <= _FEW_VALUES and "" not in column
        }

    @staticmethod
    def _mostly_figures(column: list[str]) -> bool:
        given = [cell for cell in column if cell not in MISSING]
        return sum(is_value(cell) or is_code(cell) for cell in given) > 0.8 * len(given)

    @staticmethod
    def _first(cells: list[str]) -> tuple[int, str]:
        return next((index, clean(cell[:200])) for index, cell in enumerate(cells) if cell)

    def _misfit(self, cells: list[str], but: int) -> bool:
        """Such as a count of 17 in a column of noughts and ones."""
        return any(clean(at(cells, index)) not in values for index, values in self.few.items() if index != but)

    def judge(self, cells: list[str]) -> tuple[str, bool] | None:
        """Why the row may be no patient, and whether that is sure. If not, it holds only at the table's end."""
        column, label = self._first(cells)
        sparse = filled(cells) <= self.sparse
        if not _TWO_LETTERS.search(label) or label in MISSING or is_value(label) or is_code(label):
            unlabelled = column > 0 and sparse and column in self.few and label not in self.few[column] | MISSING
            return ("total", False) if unlabelled else None
        out_of_place = column in self.of_figures and not _LIKE_AN_ID.fullmatch(label)
        if SUMMARY.search(label):
            # "Total" is also a kind of gastrectomy, so the rest of the row must agree.
            if sparse or out_of_place or (_ONLY_A_SUMMARY.fullmatch(label) and self._misfit(cells, column)):
                return "total", True
            return ("total", False) if _ONLY_A_SUMMARY.fullmatch(label) or self._misfit(cells, column) else None
        if (sparse and out_of_place) or (label.startswith("#") and (sparse or out_of_place)):
            return "note", True
        return ("note", False) if (filled(cells) == 1 and self.width > 2) or (sparse and ":" in label) else None
