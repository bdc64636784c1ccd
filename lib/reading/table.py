"""A file as typed columns, with a record of how each was read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lib.reading import cells, kinds
from lib.reading.kinds import MODELLED, Column, FileColumn, Texts
from lib.reading.layout import Grid, find_table, titles
from lib.reading.limits import Refusal
from lib.reading.names import is_a_number_for_people
from lib.reading.sources import Options, open_source

__all__ = ["MODELLED", "Column", "FileColumn", "Table", "may_have", "names", "read"]


def _find(name: str, known: Iterable[str], aliases: Mapping[str, tuple[str, ...]]) -> str:
    """By its exact name; else regardless of case and spacing; else by another word above it in the header."""
    known, wanted = list(known), cells.clean(name)
    alike = [each for each in known if cells.clean(each) == wanted]
    alike = alike or [each for each in known if wanted in map(cells.clean, aliases.get(each, ()))]
    if name not in known and len(alike) != 1:
        raise Refusal("no_column", name=name, columns=known)
    return name if name in known else alike[0]


@dataclass(frozen=True, eq=False)
class Table:
    """`options` are those that it was read with, and `hidden` the workbook's hidden sheets."""

    columns: dict[str, FileColumn]
    layout: Grid
    sheet: str
    encoding: str
    separator: str
    decimal: str
    format: str = "text"
    hidden: tuple[str, ...] = ()
    options: Options = field(default_factory=Options)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).values)

    def find(self, name: str) -> FileColumn:
        return self.columns[_find(name, self.columns, self.layout.aliases)]

    def find_all(self, wanted: Iterable[str]) -> list[FileColumn]:
        """The name of a column such as 120/80 stands for both of its halves."""
        found = []
        for name in wanted:
            halves = [
                each
                for each in self.columns.values()
                if each.part_of and cells.clean(each.part_of) == cells.clean(name)
            ]
            found += halves or [self.find(name)]
        return found

    def with_column(self, column: FileColumn) -> "Table":
        """In place of the one that has its name."""
        return replace(self, columns=self.columns | {column.name: column})

    def with_values(self, values: Mapping[FileColumn, np.ndarray]) -> "Table":
        columns = {
            name: replace(each, values=values[each], as_written=None, blank=None) for name, each in self.columns.items()
        }
        return replace(self, columns=columns)


def names(data: bytes, options: Options) -> list[str]:
    return list(titles(open_source(data, options), options))


def may_have(data: bytes, options: Options, name: str) -> bool:
    """From the first lines alone, so that choosing among sheets does not read them all."""
    try:
        found = titles(open_source(data, options), options)
        return bool(_find(name, found, found))
    except Refusal as refusal:
        # A sheet that is too large is the one meant, more likely than not, and its refusal says more.
        return refusal.cause.startswith("too_many")


def chosen_kinds(grid: Grid, options: Options) -> dict[str, str]:
    chosen = {
        "number": options.as_number,
        "category": options.as_category,
        "date": options.as_date,
        "text": options.as_text,
    }
    by_name: dict[str, str] = {}
    for kind, wanted in chosen.items():
        for name in (_find(name, grid.aliases, grid.aliases) for name in wanted):
            if by_name.setdefault(name, kind) != kind:
                raise Refusal("two_kinds", column=name)
    return by_name


def _own_codes(grid: Grid, options: Options) -> dict[str, list[str]]:
    """The codes for "not known" that hold in one column only, by that column."""
    codes: dict[str, list[str]] = {}
    for pair in options.missing_in:
        name, sign, code = pair.rpartition("=")
        if not sign:
            raise Refusal("bad_missing_in", value=pair)
        codes.setdefault(_find(name, grid.aliases, grid.aliases), []).append(code)
    return codes


def not_known(grid: Grid, options: Options, name: str) -> frozenset[str]:
    """The cleaned cells that mean "not known" in this column."""
    more = {cells.clean(word) for word in (*options.missing, *_own_codes(grid, options).get(name, ()))}
    return (cells.MISSING | more) - ({cells.clean(word) for word in options.not_missing} - {""})


def _parts(name: str, column: pd.Series, missing: frozenset[str], whole: bool) -> dict[str, Texts]:
    codes, distinct = pd.factorize(column)
    texts = Texts(codes, distinct.tolist(), missing)
    halves = [] if whole or is_a_number_for_people(name) else texts.halves()
    return {f"{name} [{number}]": half for number, half in enumerate(halves, start=1)} or {name: texts}


def read(data: bytes, options: Options = Options()) -> Table:  # noqa: B008
    source = open_source(data, options)
    grid = find_table(source, options)
    chosen, taken = chosen_kinds(grid, options), set(grid.columns)
    columns, unsettled, marks = {}, {}, set()
    for origin in list(grid.columns):
        kind, missing = chosen.get(origin), not_known(grid, options, origin)
        # Each column's text is let go as soon as it is read.
        parts = _parts(origin, grid.columns.pop(origin), missing, kind is not None or f"{origin} [1]" in taken)
        for name, texts in parts.items():
            numeric = kind == "number" or (kind is None and texts.is_numbers)
            own = texts.marks if numeric else set()
            marks |= own
            if numeric and len(texts.doubtful) and len(own) != 1 and not options.decimal:
                unsettled[name] = texts
            column = kinds.column(name, texts, options.decimal or min(own, default="point"), kind, options.dates)
            columns[name] = replace(column, part_of=origin) if name != origin else column
        pa.default_memory_pool().release_unused()
    # The other columns settle a doubtful one. Failing that, only a semicolon leaves real doubt.
    usual = {"point"} if source.separator != "semicolon" else set()
    evidence = {options.decimal} if options.decimal else marks or usual
    for name, texts in unsettled.items():
        if len(evidence) != 1:
            raise Refusal("which_decimal", column=name, example=texts.raw[texts.doubtful[0]])
        columns[name] = kinds.column(name, texts, min(evidence), chosen.get(name), options.dates)
    decimal = "both" if len(evidence) > 1 else min(evidence, default="point")
    settled = replace(options, sheet=source.sheet or None, encoding=source.encoding or None)
    return Table(
        columns, grid, source.sheet, source.encoding, source.separator, decimal, source.format, source.hidden, settled
    )
