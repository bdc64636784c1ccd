"""A few named columns of a text file that is too large for `table.read`.

Its first lines are read as any file's are. That settles the encoding, the separator, the header and the decimal mark.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lib.reading import cells, kinds, table
from lib.reading.dates import DAY_ZERO, time_of_day
from lib.reading.kinds import FileColumn, Note, Texts
from lib.reading.limits import SPARE_ROWS, Refusal
from lib.reading.sources import SEPARATORS, Options

MOST_ROWS = 5_000_000
_FIRST_BYTES, _BLOCK = 200_000, 2**22
# Up to this many different cells, each is read with the same care as in a small file.
_MOST_TEXTS, _FIRST_CELLS = 20_000, 1000
_SECONDS_A_DAY = 86_400
_PLAIN_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_DATE_THEN_TIME = r"(?i)^(?P<day>.*?)(?:[ t,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?P<rest>.*))?$"


def _first_lines(path: Path) -> bytes:
    """It refuses too many lines before any is parsed."""
    with path.open("rb") as file:
        first = file.read(_FIRST_BYTES)
        lines = first.count(b"\n")
        while block := file.read(_BLOCK):
            lines += block.count(b"\n")
            if lines > MOST_ROWS + SPARE_ROWS:
                raise Refusal("too_many_rows", limit=MOST_ROWS)
    # In UTF-16, a line's end has a second byte.
    end = first.rfind(b"\n") + 1
    return first[: end + (first[end : end + 1] == b"\0" and end % 2)]


def _cells(path: Path, sample: table.Table, names: Sequence[str]) -> tuple[dict[str, pa.ChunkedArray], list[int]]:
    """Also the numbers of the lines that were set aside."""
    layout, ragged, footers = sample.layout, [], []
    first = next(line for line in layout.shown if line.role == "data")
    header = [*([""] if layout.row_names else []), *layout.aliases]
    # A separator at the end of each line makes an empty column with no name.
    is_trailing = len(first.cells) == len(header) + 1 and not first.cells[-1]
    header += [""] if is_trailing else []
    if len(header) != len(first.cells) or sample.options.skip_line or sample.options.keep_line:
        raise Refusal("not_plain")

    def note(row: csv.InvalidRow) -> str:
        # A line with no separator is a footer, such as "(110000 rows affected)".
        if row.actual_columns == 1:
            footers.append(row.number)
            return "skip"
        ragged.append(Refusal("ragged_large", line=row.number, found=row.actual_columns, expected=row.expected_columns))
        return "error"

    separator = next(sign for sign, name in SEPARATORS.items() if name == sample.separator)
    try:
        read = csv.read_csv(
            path,
            csv.ReadOptions(
                use_threads=False, skip_rows=first.number - 1, column_names=header, encoding=sample.encoding
            ),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True, invalid_row_handler=note),
            csv.ConvertOptions(include_columns=names, column_types=dict.fromkeys(names, pa.string())),
        )
    except (pa.ArrowInvalid, UnicodeError) as error:
        raise (ragged[0] if ragged else Refusal("encoding", encoding=sample.encoding)) from error
    if len(read) > MOST_ROWS:
        raise Refusal("too_many_rows", limit=MOST_ROWS)
    found = {name: pc.utf8_trim_whitespace(read[name]) for name in names}
    is_filled = reduce(pc.or_, (pc.not_equal(words, "") for words in found.values()))
    return {name: words.filter(is_filled) for name, words in found.items()}, footers


def _distinct(words: pa.ChunkedArray | pa.Array) -> tuple[np.ndarray, pa.Array]:
    encoded = pc.dictionary_encode(words)
    encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
    return encoded.indices.to_numpy(), encoded.dictionary


def _texts(name: str, words: pa.Array, sample: table.Table) -> Texts:
    codes, distinct = _distinct(words)
    return Texts(codes, distinct.to_pylist(), table.not_known(sample.layout, sample.options, name))


def _carefully(name: str, words: pa.Array, sample: table.Table, kind: str | None) -> FileColumn:
    return kinds.column(name, _texts(name, words, sample), sample.decimal, kind, sample.options.dates)


def _numbers(name: str, words: pa.ChunkedArray, sample: table.Table) -> FileColumn:
    """Plain numbers are converted in one go, and the odd cells with care."""
    figures = pc.utf8_rtrim(words, "% ")
    figures = pc.replace_substring(figures, ",", ".") if sample.decimal == "comma" else figures
    plain = pc.match_substring_regex(figures, _PLAIN_NUMBER)
    values = pc.cast(pc.if_else(plain, figures, None), pa.float64()).to_numpy().copy()
    odd = words.filter(pc.invert(plain))
    if pc.count_distinct(odd).as_py() > _MOST_TEXTS:
        raise Refusal("not_plain")
    notes: tuple[Note, ...] = ()
    if len(odd):
        others = _carefully(name, odd, sample, "number")
        values[~plain.to_numpy()], notes = others.values, others.notes
    codes = [cells.number(word, "point") for word in table.not_known(sample.layout, sample.options, name)]
    values[np.isin(values, codes)] = np.nan
    return FileColumn(name, "number", values, {}, notes=notes)


def _times(name: str, words: pa.ChunkedArray, sample: table.Table) -> FileColumn:
    """A million moments have only a few hundred days, which are read with care. The clock is read in one go."""
    with suppress(pa.ArrowInvalid):
        # ISO times, which most systems write, are several times quicker to read.
        moments = pc.cast(pc.if_else(pc.equal(words, ""), None, words), pa.timestamp("ms")).to_numpy()
        days, clock = np.divmod((moments - DAY_ZERO) / np.timedelta64(1, "s"), _SECONDS_A_DAY)
        return FileColumn(name, "date", days + time_of_day(clock // 3600, clock // 60 % 60, clock % 60 // 1), {})
    parts = pc.extract_regex(words, _DATE_THEN_TIME)
    dated = _carefully(name, pc.struct_field(parts, "day"), sample, "date")
    hour, minute, second = (
        pc.cast(pc.utf8_lpad(pc.struct_field(parts, part), 1, "0"), pa.int16()).to_numpy()
        for part in ("hour", "minute", "second")
    )
    rest = pc.struct_field(parts, "rest")
    is_am, is_pm = (pc.match_substring(rest, half, ignore_case=True).to_numpy() for half in ("am", "pm"))
    hour = np.where(is_am | is_pm, hour % 12 + 12 * is_pm, hour)
    return replace(dated, values=dated.values + time_of_day(hour, minute, second))


def _column(name: str, words: pa.ChunkedArray, sample: table.Table, chosen: str | None) -> FileColumn:
    # The file's first lines may all be blank in this column, so its own first cells say what it holds.
    filled = words.filter(pc.not_equal(words, ""))[:_FIRST_CELLS]
    first = _texts(name, filled, sample) if len(filled) else None
    marks = first.marks if first and first.is_numbers and not sample.options.decimal else set()
    sample = replace(
        sample, decimal=min(marks) if len(marks) == 1 else "comma" if sample.decimal == "comma" else "point"
    )
    if first is None or all(
        pc.count_distinct(part).as_py() <= _MOST_TEXTS for part in (words[: 2 * _MOST_TEXTS], words)
    ):
        return _carefully(name, words, sample, chosen)
    seen = kinds.column(name, first, sample.decimal, chosen, sample.options.dates)
    if seen.kind == "date" and first.is_dates:
        return replace(_times(name, words, sample), zones=seen.zones)
    if seen.kind in ("number", "date", "empty") and seen.as_written is None:
        return replace(
            _numbers(name, words, sample), kind="date" if seen.kind == "date" else "number", in_percent=seen.in_percent
        )
    # Identifiers. Only whether two are the same matters.
    codes, distinct = _distinct(pc.utf8_lower(words))
    unknown = pc.is_in(distinct, pa.array(table.not_known(sample.layout, sample.options, name)))
    return FileColumn(name, "text", np.where(unknown.to_numpy(False)[codes], np.nan, codes), {}, by_rank=distinct)


def read(path: Path, options: Options, wanted: Sequence[str]) -> table.Table:
    sample = table.read(_first_lines(path), options)
    names = list(dict.fromkeys(sample.find(name).name for name in wanted))
    if not set(names) <= sample.layout.aliases.keys():
        raise Refusal("not_plain")
    (found, footers), chosen = _cells(path, sample, names), table.chosen_kinds(sample.layout, options)
    columns = {name: _column(name, found.pop(name), sample, chosen.get(name)) for name in names}
    pa.default_memory_pool().release_unused()
    return replace(
        sample, columns=columns, layout=replace(sample.layout, set_aside=(*sample.layout.set_aside, *footers))
    )
