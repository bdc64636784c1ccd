"""Excel workbooks. openpyxl streams the cells, after a quick look at the sheet for what streaming cannot see."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from lib.reading import cells, limits
from lib.reading.formats import Rows, as_shown, as_text, damage_refused, is_percentage, merges

_EXCEL_ROWS = 1_048_576
_CHUNK = 2**20
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_A_VALUE = re.compile(rb"[^>]</(?:\w+:)?[vt]>")
_A_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
# A formula whose result is empty text has t="str", and is not meant here.
_UNSAVED = re.compile(
    rb'c (?![^<>]*t="str")[^<>]*?r="([A-Z]+\d+)"[^<>]*>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</(?:\w+:)?f>)\s*'
    rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</"
)
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


class _Sheet(ReadOnlyWorksheet):
    def _get_size(self) -> None:
        """A declared size is often wrong, and finding an undeclared one reads the whole sheet."""


@dataclass
class _Survey:
    filled_rows: int = 0
    merged: list[merges.Merge] = field(default_factory=list)
    unsaved: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    """Only the list of sheets is read here."""
    with damage_refused(), warnings.catch_warnings():
        # openpyxl's warnings quote the workbook, which must stay out of the server's log.
        warnings.filterwarnings("ignore", module="openpyxl")
        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        with reader.archive:
            limits.check_size(unpacked=sum(part.file_size for part in reader.archive.infolist()))
            reader.read_manifest()
            reader.read_workbook()
            yield reader


def _parts(reader: Any) -> dict[str, tuple[str, bool]]:
    found = reader.parser.find_sheets()
    return {sheet.name: (link.target, sheet.state == "visible") for sheet, link in found if "chart" not in link.Type}


def sheets(data: bytes) -> dict[str, bool]:
    """Each sheet's name, and whether it is visible."""
    with _opened(data) as reader:
        return {name: visible for name, (_, visible) in _parts(reader).items()}


def _survey(xml: IO[bytes]) -> _Survey:
    survey, pending = _Survey(), bytearray()
    while chunk := xml.read(_CHUNK):
        pending += chunk
        if b"row>" not in pending[-len(chunk) - 3 :]:
            continue
        *whole, rest = _ROW_END.split(pending)
        survey.filled_rows += sum(_A_VALUE.search(row) is not None for row in whole)
        limits.check_size(rows=survey.filled_rows - limits.SPARE_ROWS)
        for address in _UNSAVED.findall(b"".join(whole)) if _A_FORMULA.search(pending) else ():
            row, column = coordinate_to_tuple(address.decode())
            survey.unsaved[row].append(column - 1)
        pending = bytearray(rest)
    for found in _MERGE.finditer(pending):
        column, top, _, bottom = range_boundaries(found[1].decode())
        survey.merged.append(merges.Merge(column - 1, top, bottom))
    return survey


def _has_percentages(book: Any) -> bool:
    built_in = (BUILTIN_FORMATS.get(style.numFmtId, "") for style in book._cell_styles)
    return any(map(is_percentage, [*built_in, *book._number_formats]))


def _written(sheet: _Sheet, with_formats: bool) -> Iterator[list[str]]:
    """Looking up each cell's format is slow, so it is done only for a workbook that needs it."""
    for line in islice(sheet.iter_rows(values_only=not with_formats), _EXCEL_ROWS):
        values = [cell.value for cell in line] if with_formats else line
        # One formatted cell far to the right pads a row with thousands of empty ones.
        used = 2 * limits.MAX_COLUMNS
        if len(values) > used and values[used:].count(None) < len(values) - used:
            limits.check_size(columns=len(values))
        if with_formats:
            yield [as_shown(cell.value, cell.number_format) for cell in line[:used]]
        else:
            yield list(map(as_text, values[:used]))


def _rows(data: bytes, name: str, unsaved: dict[int, list[int]]) -> Rows:
    with _opened(data) as reader:
        reader.read_strings()
        apply_stylesheet(reader.archive, reader.wb)
        sheet = _Sheet(reader.wb, name, _parts(reader)[name][0], reader.shared_strings)
        for number, row in enumerate(_written(sheet, _has_percentages(reader.wb)), start=1):
            for column in unsaved.get(number, ()):
                row[column : column + 1] = [cells.UNSAVED]
            yield number, row


def read(data: bytes, name: str) -> tuple[Rows, int]:
    """The sheet's rows, and how many hold anything."""
    with _opened(data) as reader, reader.archive.open(_parts(reader)[name][0]) as xml:
        survey = _survey(xml)
    return merges.filled_down(_rows(data, name, survey.unsaved), survey.merged), survey.filled_rows
