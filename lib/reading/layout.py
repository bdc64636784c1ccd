"""Finding the table among a sheet's titles, blank rows and footnotes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from lib.reading import header as headers
from lib.reading import limits
from lib.reading.asides import Usual
from lib.reading.header import Header, Line, filled
from lib.reading.limits import Refusal
from lib.reading.sources import Options, Source, open_source

LOOK_AHEAD = limits.SPARE_ROWS
_BATCH_CELLS = 40_000
_ROWS_SHOWN, _ASIDES_SHOWN = 5, 12


class Shown(NamedTuple):
    """A line as the file has it. `role` is "header", "data", or the reason that it was set aside."""

    number: int
    role: str
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """`set_aside` lists the lines that were not blank and yet are not data. `short` lists those with too few cells.

    `aliases` has the other words above a column. `shown` has the first lines, and the first that were set aside.
    """

    columns: dict[str, pd.Series]
    header_line: int
    set_aside: tuple[int, ...]
    short: tuple[int, ...]
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    shown: tuple[Shown, ...] = ()
    row_names: bool = False


def _lines(source: Source) -> Iterator[Line]:
    for number, row in source.rows:
        cells = list(map(str.strip, row))
        if len(cells) > limits.MAX_COLUMNS:
            # One more, for the row names that R adds.
            limits.check_size(columns=filled(cells) - 1)
        if any(cells):
            yield number, cells


def first_lines(data: bytes, options: Options) -> tuple[Shown, ...]:
    """For when no table can be found, so that the user can point to it. Empty if there are not even lines."""
    try:
        lines = islice(_lines(open_source(data, options)), 2 * _ROWS_SHOWN)
        return tuple(Shown(number, "unread", cells) for number, cells in lines)
    except Refusal:
        return ()


def _header(top: list[Line], source: Source, options: Options) -> Header:
    chosen = options.header or ((1,) if source.format in ("spss", "stata") else ())
    header = headers.find([line for line in top if line[0] not in options.skip_line], chosen)
    kept = [index for index, line in enumerate(header.lines) if index > header.main and line[0] in options.keep_line]
    return Header(header.lines[: min(kept, default=None)], header.main)


def titles(source: Source, options: Options) -> dict[str, tuple[str, ...]]:
    """Each named column's name and its other words, from the first lines alone."""
    header = _header(list(islice(_lines(source), LOOK_AHEAD)), source, options)
    named = headers.column_names(header, max(len(cells) for _, cells in header.lines))
    return {name: words for name, words in named if words}


class _Sorter:
    """Passes on the patients' rows, and keeps a record of the rest."""

    def __init__(self, header: Header, width: int, options: Options) -> None:
        self.width, self.skip, self.keep = width, set(options.skip_line), set(options.keep_line)
        self.titles = [cells[: max(i for i, cell in enumerate(cells) if cell) + 1] for _, cells in header.lines]
        self.named = max(map(len, self.titles))
        self.shown = [Shown(number, "header", cells) for number, cells in header.lines]
        self.set_aside: list[int] = []
        self.short: list[int] = []

    def put_aside(self, line: Line, reason: str) -> None:
        self.set_aside.append(line[0])
        if len(self.set_aside) <= _ASIDES_SHOWN:
            self.shown.append(Shown(line[0], reason, line[1]))

    def _judge(self, line: Line, usual: Usual) -> tuple[str, bool] | None:
        number, cells = line
        if number in self.keep:
            return None
        if number in self.skip:
            return "skipped", True
        return ("again", True) if any(cells[: len(row)] == row for row in self.titles) else usual.judge(cells)

    def patients(self, lines: Iterable[Line], usual: Usual) -> Iterator[Line]:
        """A row that only might be a footnote is one if no data follow it."""
        held: list[tuple[Line, str]] = []
        for line in lines:
            reason, sure = self._judge(line, usual) or ("", False)
            if sure:
                self.put_aside(line, reason)
                continue
            held.append((line, reason))
            if not reason or len(held) > LOOK_AHEAD:
                yield from (each for each, _ in held)
                held.clear()
        for line, reason in held:
            self.put_aside(line, reason)

    def squared(self, lines: Iterable[Line], may_end_early: bool) -> Iterator[list[str]]:
        for count, (number, cells) in enumerate(lines):
            if any(cells[self.width :]):
                raise Refusal("ragged", line=number, found=len(cells), expected=self.width)
            if len(cells) < self.named and not may_end_early:
                self.short.append(number)
            if count < _ROWS_SHOWN:
                self.shown.append(Shown(number, "data", cells))
            yield cells[: self.width] + [""] * (self.width - len(cells))


def _columns(rows: Iterator[list[str]], width: int, named: int) -> Iterator[pd.Series]:
    batches, count = [], 0
    while batch := list(islice(rows, max(1, _BATCH_CELLS // width))):
        count += len(batch)
        limits.check_size(count, named)
        # Arrow holds text in a fraction of the space that Python's strings take.
        batches.append([pa.array(column, pa.string()) for column in zip(*batch, strict=True)])
    if not batches:
        raise Refusal("empty")
    return (pd.Series(pd.arrays.ArrowExtensionArray(pa.chunked_array(parts))) for parts in zip(*batches, strict=True))


def find_table(source: Source, options: Options = Options()) -> Grid:  # noqa: B008
    lines = _lines(source)
    top = list(islice(lines, LOOK_AHEAD))
    header = _header(top, source, options)
    header_line, last = header.lines[header.main][0], header.lines[-1][0]
    above = [line for line in top if line[0] < last and line not in header.lines]
    body = [line for line in top if line[0] > last]
    named = max(filled(cells) for _, cells in header.lines)
    limits.check_size(max(0, source.filled - len(top) + len(body)), named)

    # A workbook's rows end at their last cell, so a column without a name can lie beyond the header.
    width = max(len(cells) for _, cells in (top if source.sheet else header.lines))
    row_names = None if source.sheet else headers.lacks_row_names(header, body, options.extra_column)
    if row_names:
        header = Header([(number, ["", *cells]) for number, cells in header.lines], header.main)
    width += row_names is not None
    sorter = _Sorter(header, width, options)
    for line in above:
        sorter.put_aside(line, "title")
    sorter.set_aside += [number for number, _ in header.lines if number != header_line]
    rows = sorter.squared(sorter.patients(chain(body, lines), Usual(body, sorter.named)), bool(source.sheet))
    found = list(zip(headers.column_names(header, width), _columns(rows, width, named), strict=True))
    found = [
        ((name, words), cells) for (name, words), cells in found[bool(row_names) :] if words or (cells != "").any()
    ]
    limits.check_size(columns=len(found))
    return Grid(
        {name: cells for (name, _), cells in found},
        header_line,
        tuple(sorted(sorter.set_aside)),
        tuple(sorter.short),
        dict(naming for naming, _ in found),
        tuple(sorted(sorter.shown)),
        bool(row_names),
    )
