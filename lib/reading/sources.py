"""A file's bytes as rows of text, whatever its format."""

import re
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from lib.reading import limits
from lib.reading.formats import Rows, delimited
from lib.reading.limits import Refusal

ENCODINGS, SEPARATORS = delimited.ENCODINGS, delimited.SEPARATORS
# How each format's files begin. A name's ending is not trusted: hospital systems often call text ".xls".
_SIGNATURES = {
    "xlsx": rb"PK\x03\x04",
    "xls": rb"\xd0\xcf\x11\xe0",
    "spss": rb"\$FL[23]",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
}


@dataclass(frozen=True)
class Options:
    """The user's corrections to the reading. Each has a flag of its own name; see docs/own-data.md."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    separator: str | None = None
    header: tuple[int, ...] = ()
    skip_line: tuple[int, ...] = ()
    keep_line: tuple[int, ...] = ()
    extra_column: str | None = None
    dates: str | None = None
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    as_number: tuple[str, ...] = ()
    as_category: tuple[str, ...] = ()
    as_date: tuple[str, ...] = ()
    as_text: tuple[str, ...] = ()
    missing_in: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """`rows` yields each line's number and cells, and `filled` counts those that hold anything.

    A workbook has a sheet; text has an encoding and a separator.
    """

    rows: Rows
    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    format: str = "text"
    filled: int = 0
    hidden: tuple[str, ...] = ()


def format_of(data: bytes) -> str:
    if len(data) > limits.MAX_BYTES:
        raise Refusal("too_big", limit=limits.MAX_MEGABYTES)
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data)), "text")


def _reader(name: str) -> ModuleType:
    """Imported on first use, so that a server pays only for the formats that it meets."""
    return import_module(f"lib.reading.formats.{name}")


def visibility(data: bytes) -> dict[str, bool]:
    """Whether each of a workbook's sheets is visible. Empty for any other file."""
    name = format_of(data)
    return _reader(name).sheets(data) if name in ("xlsx", "xls") else {}


def _shown(found: dict[str, bool]) -> list[str]:
    return [name for name, visible in found.items() if visible] or list(found)


def sheets(data: bytes) -> list[str]:
    """Those that a reader of the workbook sees. Empty for any other file."""
    return _shown(visibility(data))


def _workbook(data: bytes, name: str, wanted: str | None) -> Source:
    found = visibility(data)
    if not found:
        raise Refusal("not_a_table")
    shown = _shown(found)
    if wanted not in found and (wanted or len(shown) > 1):
        raise Refusal("which_sheet", sheets=shown)
    sheet = wanted or shown[0]
    rows, filled = _reader(name).read(data, sheet)
    hidden = tuple(other for other in found if other not in shown and other != sheet)
    return Source(rows, sheet, format=name, filled=filled, hidden=hidden)


def open_source(data: bytes, options: Options) -> Source:
    name = format_of(data)
    if name in ("xlsx", "xls"):
        return _workbook(data, name, options.sheet)
    if name != "text":
        rows, filled = _reader("statistical").read(data, name, options.encoding)
        return Source(rows, encoding=options.encoding or "", format=name, filled=filled)
    encoding = options.encoding or delimited.detect_encoding(data)
    separator, quote = delimited.dialect(data, encoding, options.separator)
    filled = delimited.count(delimited.rows(data, encoding, separator, quote))
    return Source(delimited.rows(data, encoding, separator, quote), "", encoding, SEPARATORS[separator], filled=filled)
