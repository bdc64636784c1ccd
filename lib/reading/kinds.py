"""One column's cells as numbers, categories, dates or text, with a record of each cell not taken at face value."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lib.reading import cells, dates, names

MAX_CATEGORIES = 50
# A column is numbers, or dates, if nearly all of it is. The rest is reported, and counts as missing.
NEARLY_ALL = 0.9
# More different numbers than this make a measurement, and no more different words than this are remarks beside it.
_A_HANDFUL = 10
_EXAMPLES = 3
MODELLED = ("number", "yes_no", "category")
# Flags that are units where the column has one of these.
_ALSO_UNITS = {"h": {"min", "mins", "days"}, "l": {"ml"}}
# Units that can share a column. Any other letters after a number are part of a name, as in ward 5A or stage 2b.
_ONE_LETTER_UNITS = ("dwmy", "hms", "cf", "g", "k", "l", "u", "x")


class Note(NamedTuple):
    """What was done with some cells: `what` names its sentence."""

    what: str
    rows: int
    examples: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class FileColumn:
    """`kind` is one of `MODELLED`, "date", "text" or "empty".

    `values` holds the number, a date's day number, or else the cell's rank among the column's texts; NaN is missing.
    `spellings` gives the file's own word for a value, and `strays` the cells that did not fit the column.
    `as_written` tells apart the cells that `values` does not, for use as an identifier.
    `part_of` names the column that held two numbers, and `doubt` is a date that can be read in two ways.
    `by_rank` has the file's word for every rank, where `spellings` keeps only the first few hundred.
    `blank` marks the empty cells, as against those that say "unknown". `only_years` is for dates with no month.
    `in_percent` is for numbers that are written with a percent sign, and `zones` for times with an offset.
    """

    name: str
    kind: str
    values: np.ndarray
    spellings: dict[float, str]
    strays: tuple[str, ...] = ()
    stray_rows: int = 0
    single_words: bool = True
    notes: tuple[Note, ...] = ()
    as_written: np.ndarray | None = None
    part_of: str = ""
    doubt: str = ""
    by_rank: pa.Array | None = None
    blank: np.ndarray | None = None
    only_years: bool = False
    in_percent: bool = False
    zones: frozenset[str] = frozenset()

    @property
    def present(self) -> np.ndarray:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def distinct(self) -> int:
        return len(pd.unique(self.present))

    @cached_property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @property
    def identity(self) -> np.ndarray:
        return self.values if self.as_written is None else self.as_written

    def label(self, value: float) -> str:
        if self.kind == "date":
            return dates.written(value)[:4] if self.only_years else dates.written(value)
        if self.by_rank is not None:
            return self.by_rank[int(value)].as_py()
        return self.spellings.get(value, f"{value:.10g}")

    def take(self, rows: np.ndarray) -> "FileColumn":
        written, blank = (None if each is None else each[rows] for each in (self.as_written, self.blank))
        return replace(self, values=self.values[rows], as_written=written, blank=blank)


def _numbers(figures: Iterable[str], decimal: str) -> np.ndarray:
    return np.array([cells.number(figure, decimal) for figure in figures])


class Texts:
    """A column's distinct cells, so that each is looked at once however often it occurs."""

    def __init__(self, codes: np.ndarray, raw: list[str], missing: Collection[str] = cells.MISSING) -> None:
        self.codes, self.raw, self.cleaned = codes, raw, [cells.clean(cell) for cell in raw]
        self.rows, self.missing = np.bincount(codes, minlength=len(raw)), missing
        self.point = _numbers(self.cleaned, "point")
        # Beside a plus, a minus is a negative test.
        signs = {"-", "–"} if {"+", "++"} & set(self.cleaned) else set()
        coded = np.isin(self.point, _numbers(missing, "point"))
        self.given = np.array([cell not in missing or cell in signs for cell in self.cleaned]) & ~coded
        odd = {at: self.cleaned[at] for at in np.flatnonzero(self.given & np.isnan(self.point)).tolist()}
        odd = {at: cell for at, cell in odd.items() if not cells.is_number(cell)}
        self.dressed = {at: found for at, cell in odd.items() if (found := cells.dressed(cell))}
        self.bracketed = {at: found for at, cell in odd.items() if (found := cells.bracketed(cell))}
        # In a column that has minus signs, brackets mean something else.
        if self.bracketed and any(re.match(r"-[\d.,]*\d", cell) for cell in self.cleaned):
            self.bracketed = {}
        self.dressed |= self.bracketed
        figures = [self.dressed[at].figure if at in self.dressed else cell for at, cell in enumerate(self.cleaned)]
        self.point[list(self.dressed)] = _numbers((figures[at] for at in self.dressed), "point")
        marked = [at for at, figure in enumerate(figures) if "." in figure or "," in figure]
        self.comma = self.point.copy()
        self.comma[marked] = _numbers((figures[at] for at in marked), "comma")
        self.point[~self.given] = self.comma[~self.given] = np.nan
        self.numeric = ~np.isnan(self.point) | ~np.isnan(self.comma)
        self.plain = self.numeric & ~self.where(self.dressed)

    def where(self, positions: Iterable[int]) -> np.ndarray:
        flags = np.zeros(len(self.raw), bool)
        flags[list(positions)] = True
        return flags

    def nearly_all(self, flags: np.ndarray) -> bool:
        return self.rows[flags & self.given].sum() >= NEARLY_ALL * self.rows[self.given].sum()

    def _mostly(self, flags: np.ndarray, plain: np.ndarray) -> bool:
        """Without many different values, "<50" and "2a" are names of categories."""
        others = {self.cleaned[at] for at in np.flatnonzero(self.given & ~flags)}
        remarks = len(others) <= _A_HANDFUL and len(others) < flags.sum() / 2
        return self.nearly_all(plain) or (flags.sum() > _A_HANDFUL and (remarks or self.nearly_all(flags)))

    @cached_property
    def is_codes(self) -> bool:
        """Whole numbers of one length with the likes of T1234 among them. A measurement has no such cells."""
        odd = [self.cleaned[at] for at in np.flatnonzero(self.given & ~self.plain)]
        coded = [cell for cell in odd if cells.is_code(cell) and cell[-1] not in "hl"]
        return 2 * len(coded) > len(odd) and not (self.point[self.plain] % 1).any()

    def _is_lettered(self) -> bool:
        """Names such as 5A and 10B. A stray letter or two in a long list of numbers is only a slip."""
        with_unit = (at for at, found in self.dressed.items() if found.unit)
        letters = {at: found[1] for at in with_unit if (found := re.fullmatch(r"\d+ ?([a-z])", self.cleaned[at]))}
        if any(set(letters.values()) <= set(units) for units in _ONE_LETTER_UNITS):
            return False
        return self.numeric.sum() <= _A_HANDFUL or not self.nearly_all(~self.where(letters))

    @cached_property
    def is_numbers(self) -> bool:
        units = {found.unit for found in self.dressed.values()} - {""}
        is_names = self.is_codes or self._is_lettered()
        return self._mostly(self.numeric, self.plain) and len(units) <= _A_HANDFUL and not is_names

    @cached_property
    def is_dates(self) -> bool:
        flags = np.array([cells.is_date(cell) for cell in self.cleaned])
        # A date that lost its format in a spreadsheet shows as its day number.
        low, high = dates.USUAL_DAY_NUMBERS
        either = flags | (self.point >= low) & (self.point <= high)
        return bool(flags.any()) and self._mostly(either, either)

    def halves(self) -> "list[Texts]":
        """For a column of pairs such as 120/80, its two columns of numbers."""
        pairs = [cells.pair(cell) if "/" in cell else None for cell in self.cleaned]
        flags = np.array([found is not None for found in pairs])
        if flags.sum() <= _A_HANDFUL / 2 or not self._mostly(flags, flags):
            return []
        # A lone number could be either half, so it is marked as not understood.
        rest = [f"{raw} / ?" if numeric else raw for raw, numeric in zip(self.raw, self.numeric, strict=True)]
        sides = ([found[half] if found else raw for found, raw in zip(pairs, rest, strict=True)] for half in (0, 1))
        return [Texts(self.codes, side, self.missing) for side in sides]

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves, as 2.5 or 2,5 does and 2,500 does not."""
        proven = {
            "point": np.isnan(self.comma) & ~np.isnan(self.point),
            "comma": np.isnan(self.point) & ~np.isnan(self.comma),
        }
        return {mark for mark, proof in proven.items() if proof.any()}

    @property
    def doubtful(self) -> np.ndarray:
        return np.flatnonzero(abs(self.point - self.comma) > 0)

    def numbers(self, decimal: str) -> np.ndarray:
        first, second = (self.point, self.comma) if decimal == "point" else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)

    def ranks(self, among: np.ndarray) -> np.ndarray:
        order = {word: rank for rank, word in enumerate(sorted({self.cleaned[at] for at in np.flatnonzero(among)}))}
        return np.array([order.get(cell, np.nan) for cell in self.cleaned], float)

    def note(self, what: str, flags: np.ndarray) -> list[Note]:
        found = np.flatnonzero(flags)
        examples = tuple(self.raw[at] for at in found[:_EXAMPLES])
        return [Note(what, int(self.rows[found].sum()), examples)] if len(found) else []


def _on_another_scale(values: np.ndarray, usual: np.ndarray) -> bool:
    middle, typical = abs(np.median(values)), abs(np.median(usual))
    outside = not usual.min() <= np.median(values) <= usual.max()
    return outside and max(middle, typical) > 1.5 * min(middle, typical)


def _in_another_unit(texts: Texts, values: np.ndarray) -> np.ndarray:
    """Than the commonest. Where one of the two is not written, only the size of the numbers can tell."""
    clashing = {flag for flag, units in _ALSO_UNITS.items() if units & {each.unit for each in texts.dressed.values()}}
    units = np.array(["%" * cell.endswith("%") for cell in texts.cleaned], object)
    for at, found in texts.dressed.items():
        units[at] = found.unit or (found.flag if found.flag in clashing else "")
    groups = {unit: texts.numeric & (units == unit) for unit in sorted(set(units[texts.numeric]))}
    kept: list[str] = []
    other = texts.where([])
    for unit in sorted(groups, key=lambda unit: -texts.rows[groups[unit]].sum()):
        if kept and ((unit and any(kept)) or _on_another_scale(values[groups[unit]], values[groups[kept[0]]])):
            other |= groups[unit]
        else:
            kept.append(unit)
    return other


def _undress(texts: Texts, values: np.ndarray) -> list[Note]:
    other = _in_another_unit(texts, values)
    values[other] = np.nan
    return [
        *texts.note("limits", texts.where(at for at, found in texts.dressed.items() if found.is_limit) & ~other),
        *texts.note(
            "units", texts.where(at for at, found in texts.dressed.items() if found.unit or found.flag) & ~other
        ),
        *texts.note("other_unit", other),
        *texts.note("bracketed", texts.where(texts.bracketed)),
    ]


def _are_day_numbers(name: str, values: np.ndarray) -> bool:
    values, (low, high) = values[~np.isnan(values)], dates.USUAL_DAY_NUMBERS
    if not len(values) or names.has(names.NAMES_A_DATE, name):
        return len(values) > 0 and values.min() > 5000
    numbered = names.has(names.NAMES_A_RECORD, name) or names.has(names.MAY_NAME_A_RECORD, name)
    return len(values) > _A_HANDFUL and low <= values.min() and values.max() <= high and not numbered


def _kind(name: str, texts: Texts, decimal: str) -> str:
    words = {cell for cell, given in zip(texts.cleaned, texts.given, strict=True) if given}
    if not words:
        return "empty"
    if words <= cells.YES_NO.keys() and not words <= {"0", "1"}:
        return "yes_no"
    if texts.is_numbers:
        return "date" if _are_day_numbers(name, texts.numbers(decimal)) else "number"
    if texts.is_dates and not names.is_a_number_for_people(name):
        return "date"
    prose = len(words) > min(MAX_CATEGORIES, max(_A_HANDFUL, texts.rows[texts.given].sum() / 2))
    return "text" if prose else "category"


class _Days(NamedTuple):
    values: np.ndarray
    doubt: str
    notes: Sequence[Note]
    only_years: bool


def _days(texts: Texts, decimal: str, order: str | None) -> _Days:
    written, doubt = dates.from_words(texts.cleaned, order)
    swapped = dates.swapped_by_spreadsheet(texts.cleaned, written)
    written[swapped] = [dates.with_day_and_month_swapped(day) for day in written[swapped]]
    numbered = texts.plain & np.isnan(written)
    values = np.where(numbered, dates.from_numbers(texts.numbers(decimal)), np.where(texts.given, written, np.nan))
    if dates.are_years(values):
        return _Days(dates.from_years(values), "", (), True)
    notes = [*texts.note("day_numbers", numbered & ~np.isnan(values)), *texts.note("swapped", swapped)]
    return _Days(values, "" if doubt is None else texts.raw[doubt], notes, False)


def _first_spellings(texts: Texts, values: np.ndarray) -> pa.Array:
    given = np.flatnonzero(~np.isnan(values))
    return pa.array([texts.raw[at] for at in given[np.unique(values[given], return_index=True)[1]]], pa.string())


def column(name: str, texts: Texts, decimal: str, kind: str | None = None, order: str | None = None) -> FileColumn:
    """`kind` is the user's choice, if any, and `order` that of day, month and year."""
    kind = kind if kind and texts.given.any() else _kind(name, texts, decimal)
    notes: Sequence[Note] = ()
    doubt, as_written, only_years = "", None, False
    if kind == "yes_no":
        values = np.where(texts.given, [cells.YES_NO.get(cell, np.nan) for cell in texts.cleaned], np.nan)
    elif kind == "number":
        values = texts.numbers(decimal)
        if (odd := texts.given & ~texts.plain).any() and not (values[texts.plain] % 1).any():
            as_written = np.where(odd, -0.5 - texts.ranks(odd), values)[texts.codes]
        notes = _undress(texts, values)
    elif kind == "date":
        values, doubt, notes, only_years = _days(texts, decimal, order)
    else:
        values = texts.ranks(texts.given)
    unsaved = np.array([cell == cells.UNSAVED for cell in texts.cleaned])
    worded = ~texts.given & ~unsaved & [cell not in cells.BLANK for cell in texts.cleaned]
    strays = texts.note("strays", texts.given & np.isnan(values) & ~(texts.numeric & (kind == "number")))
    # Backwards, so that the first spelling of a value is the one kept.
    shown = np.flatnonzero(~np.isnan(values) & (kind != "number"))[: 5 * MAX_CATEGORIES][::-1]
    is_ranked = kind in ("category", "text")
    empty = np.array([not cell for cell in texts.cleaned])
    return FileColumn(
        name,
        kind if np.isfinite(values).any() else "empty",
        values[texts.codes],
        {float(values[at]): texts.raw[at] for at in shown},
        strays[0].examples if strays else (),
        strays[0].rows if strays else 0,
        all(" " not in texts.cleaned[at] for at in np.flatnonzero(texts.given)),
        (*texts.note("unsaved", unsaved), *strays, *notes, *texts.note("not_known", worded)),
        as_written,
        doubt=doubt,
        by_rank=_first_spellings(texts, values) if is_ranked else None,
        blank=empty[texts.codes] if empty.any() else None,
        only_years=only_years,
        zones=dates.zones(texts.cleaned) if kind == "date" else frozenset(),
        in_percent=kind == "number" and texts.nearly_all(np.array([cell.endswith("%") for cell in texts.cleaned])),
    )


# Its name in earlier releases.
Column = FileColumn
