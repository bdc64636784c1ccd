"""Merged cells. A workbook stores the value in the top one alone, though a reader sees it beside every row."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lib.reading.formats import Rows


class Merge(NamedTuple):
    """Columns count from 0, and lines from 1."""

    column: int
    top: int
    bottom: int


def filled_down(rows: Rows, merged: Iterable[Merge]) -> Rows:
    starting: dict[int, list[Merge]] = defaultdict(list)
    for merge in merged:
        starting[merge.top].append(merge)
    running: dict[int, tuple[int, str]] = {}
    for number, row in rows:
        running = {column: held for column, held in running.items() if held[0] >= number}
        if any(row):
            for column, (_, value) in running.items():
                row += [""] * (column + 1 - len(row))
                row[column] = value
        for merge in starting.get(number, ()):
            if merge.column < len(row):
                running[merge.column] = merge.bottom, row[merge.column]
        yield number, row
