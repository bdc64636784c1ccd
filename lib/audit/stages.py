"""A column of named levels, such as stages I to IV, put in order so that it can serve as a score."""

import re
from dataclasses import replace

import numpy as np

from lib.reading import cells
from lib.reading.table import FileColumn

_ROMAN = {numeral: rank for rank, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi"), start=1)}
_STAGE = re.compile(
    r"(?P<before>(?:[^\W\d_]+ |[^\W\d_]{1,2}(?=\d)|第)?)(?P<number>\d+|iv|vi?|i{1,3}) ?(?P<after>[a-e]?\d?)[期級级]?"
)
_GRADES = (
    ("very low",),
    ("low", "mild", "低", "輕度", "轻度"),
    ("intermediate", "moderate", "medium", "中", "中度"),
    ("high", "severe", "高", "重度"),
    ("very high",),
)
_BY_GRADE = {word: rank for rank, words in enumerate(_GRADES) for word in words}


def _places(words: list[str]) -> list[tuple[int, str]] | None:
    grades = [re.sub(r" ?(risk|風險|风险|危)$", "", word) for word in words]
    if set(grades) <= _BY_GRADE.keys():
        return [(_BY_GRADE[grade], "") for grade in grades]
    stages = [found for word in words if (found := _STAGE.fullmatch(word))]
    if len(stages) == len(words) and len({found["before"] for found in stages} - {""}) < 2:
        return [(_ROMAN.get(found["number"]) or int(found["number"]), found["after"]) for found in stages]
    # Two levels need no order, since a score that runs backwards is turned round.
    return [(0, word) for word in words] if len(words) == 2 else None


def in_order(column: FileColumn) -> FileColumn:
    """As numbers, if its levels have an order that anyone would agree on. Otherwise as it is."""
    if column.kind != "category":
        return column
    levels = np.unique(column.present)
    labels = [column.label(level) for level in levels]
    places = _places([cells.clean(label) for label in labels])
    if places is None:
        return column
    ranks = [float(sorted(set(places)).index(place)) for place in places]
    values = np.append(ranks, np.nan)[np.searchsorted(levels, column.values)]
    return replace(column, kind="number", values=values, spellings=dict(zip(ranks, labels, strict=True)), by_rank=None)
