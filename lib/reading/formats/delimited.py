"""CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import charset_normalizer
import clevercsv

from lib.reading import cells, limits
from lib.reading.formats import Rows
from lib.reading.limits import Refusal

_DETECTED = ["utf_8", "utf_16", "cp1252", "cp950", "gb18030"]
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp950", "big5hkscs", "gb18030", "cp932", "cp949")
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
_NO_TABLE = re.compile(r'[\x00-\x08\x0e-\x19]|\A\s*(%PDF|<\?xml|<!doctype|[{[]\s*["{[])', re.IGNORECASE)
_WEB_PAGE = re.compile(r"\A\s*(<!doctype html|mime-version:)|^\s*(<[^<>]*>\s*){0,30}<(html|table)\b", re.I | re.M)
_AS_R_WRITES = re.compile(r'"[^"]*"( "[^"]*")+\n')
# Follows the last line. A quotation mark left open swallows it.
_END = "\x1a"

csv.field_size_limit(limits.MAX_BYTES + 1)


def detect_encoding(data: bytes) -> str:
    # Short samples, so that a header's few words are not drowned by digits. No limit on mess: to it, tables are messy.
    matches = charset_normalizer.from_bytes(data, steps=5, chunk_size=128, threshold=100, cp_isolation=_DETECTED)
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None:
        raise Refusal("not_a_table" if b"\0" in data[:4096] else "which_encoding")
    return match.encoding.replace("_", "-")


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    try:
        with io.TextIOWrapper(io.BytesIO(data), encoding) as file:
            yield file.readline().lstrip("\ufeff")
            # Old programs end a file with the same sign.
            yield from (line.rstrip(_END) for line in file)
    except (UnicodeError, LookupError) as error:
        raise Refusal("encoding", encoding=encoding) from error


def dialect(data: bytes, encoding: str, separator: str | None) -> tuple[str, str]:
    """The separator, given by name or else detected, and the quotation mark."""
    top = [line[:6000].rstrip("\n") + "\n" for line in islice(_lines(data, encoding), limits.SPARE_ROWS)]
    if _WEB_PAGE.search("".join(top)):
        raise Refusal("web_page")
    if _NO_TABLE.search("".join(top)):
        raise Refusal("not_a_table")
    sample = "".join([line for line in top if not line.startswith("#")] or top)[:30_000]
    if separator is None and _AS_R_WRITES.match(sample):
        return " ", '"'
    allowed = [sign for sign, name in SEPARATORS.items() if name == separator] or list(",;\t|")
    found = clevercsv.Detector().detect(sample, delimiters=allowed, method="consistency") if sample.strip() else None
    return (found and found.delimiter) or max(
        allowed, key=sample.count
    ), "'" if found and found.quotechar == "'" else '"'


def _swallowed_rows(cell: str, separator: str, width: int) -> bool:
    """Between two stray quotation marks lie whole rows, with numbers in them. A note on two lines is not like that."""
    breaks, pieces = cell.count("\n"), cell.replace("\n", separator).split(separator)
    whole = [line.count(separator) == width - 1 for line in cell.split("\n")[1:-1]]
    in_step = cell.count(separator) == breaks * (width - 1) or 2 * sum(whole) > len(whole) > 0
    return breaks > 0 and width > 1 and in_step and 4 * sum(map(cells.is_number, pieces[:100])) >= len(pieces[:100])


def rows(data: bytes, encoding: str, separator: str, quote: str) -> Rows:
    lines = chain(_lines(data, encoding), [_END])
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    start, width = 1, 0
    for row in reader:
        if row == [_END]:
            return
        if reader.line_num > start and (
            row[-1].endswith(_END) or any(_swallowed_rows(cell, separator, width) for cell in row)
        ):
            raise Refusal("open_quote", line=start)
        yield start, row
        start, width = reader.line_num + 1, len(row) or width


def count(lines: Rows) -> int:
    """The rows that hold anything. It stops once the limit is certainly passed."""
    filled = (number for number, row in lines if any(map(str.strip, row)))
    return sum(1 for _ in islice(filled, limits.MAX_ROWS + limits.SPARE_ROWS + 1))
