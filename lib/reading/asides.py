"""Rows under the header that are not patients: totals, headings, notes and signatures."""

import re
from collections.abc import Sequence

import numpy as np

from lib.reading.cells import MISSING, YES_NO, clean, is_code, is_value, number
from lib.reading.header import Line, at, filled

_TOTAL = (
    r"\b(?:(?:grand[ -]?|sub[ -]?|sous-)?total[es]?|sum|mean|average|median|(?:zwischen|gesamt)?summe|gesamt|insgesamt"
    r"|mittelwert|moyenne|promedio|(?:sub)?totaal|итого)\b|[合總总小共] ?[計计]|總和|总和|平均值?|합계|소계"
)
SUMMARY = re.compile(_TOTAL)
_ONLY_A_SUMMARY = re.compile(rf"(?:{_TOTAL})\W*(?:\(.*\)\W*)?")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_LIKE_AN_ID = re.compile(r"[a-z_-]*\d[a-z\d_-]*")
_FEW_ROWS, _MOST_SUMMARIES = 6, 4
_CODES = (88, 99, 999, 9999)


class Usual:
    """What a patient's row is like, learned from the first rows."""

    def __init__(self, body: Sequence[Line], width: int) -> None:
        fullness = [filled(cells) for _, cells in body] or [width]
        self.width, self.sparse = width, np.percentile(fullness, 75) / 2
        rows = [cells for _, cells in body if filled(cells) > self.sparse and not SUMMARY.search(self._first(cells)[1])]
        columns = [[clean(at(cells, index)) for cells in rows] for index in range(width)]
        self.of_figures = {index for index, column in enumerate(columns) if self._mostly_figures(column)}
        given = [[cell for cell in column if cell not in MISSING] for column in columns]
        self.yes_no = [
            index
            for index, column in enumerate(given)
            if len(column) > _FEW_ROWS
            and len(set(column)) > 1
            and sum(cell in YES_NO for cell in column) > 0.9 * len(column)
        ]
        self._labels: set[str] = set()
        self._summaries = 0

    @staticmethod
    def _mostly_figures(column: list[str]) -> bool:
        given = [cell for cell in column if cell not in MISSING]
        return sum(is_value(cell) or is_code(cell) for cell in given) > 0.8 * len(given)

    @staticmethod
    def _first(cells: list[str]) -> tuple[int, str]:
        return next((index, clean(cell[:200])) for index, cell in enumerate(cells) if cell)

    def _sums(self, cells: list[str]) -> list[float]:
        """What stands in the yes/no columns and is neither: a count, or a mean."""
        found = (
            number(at(cells, index).replace(",", "."), "point")
            for index in self.yes_no
            if at(cells, index) not in ("0", "1")
        )
        return [value for value in found if value > 0 and value != 1]

    def _is_new(self, label: str) -> bool:
        is_new = label not in self._labels
        self._labels.add(label)
        return is_new

    def judge(self, cells: list[str]) -> tuple[str, bool] | None:
        """Why the row may be no patient, and whether that is sure. If not, it holds only at the table's end."""
        column, label = self._first(cells)
        sparse, sums = filled(cells) <= self.sparse, self._sums(cells)
        is_word = not (label in MISSING or is_value(label) or is_code(label))
        out_of_place = column in self.of_figures and _TWO_LETTERS.search(label) and not _LIKE_AN_ID.fullmatch(label)
        if is_word and SUMMARY.search(label):
            # "Total" is also a kind of gastrectomy, so the rest of the row must agree.
            if sparse or out_of_place or sums:
                return "total", True
            return ("total", False) if _ONLY_A_SUMMARY.fullmatch(label) and self._is_new(label) else None
        if is_word and ((sparse and out_of_place) or (label.startswith("#") and (sparse or out_of_place))):
            return "note", True
        # A 2 or a 99 there may be a patient's own code.
        if any(sparse or value % 1 or (value > 9 and value not in _CODES) for value in sums):
            # More than a few such rows are no summaries: the column was not yes/no after all.
            self._summaries += 1
            return ("total", False) if self._summaries <= _MOST_SUMMARIES else None
        alone = filled(cells) == 1 and self.width > 2
        return ("note", False) if is_word and (alone or (sparse and ":" in label)) else None
