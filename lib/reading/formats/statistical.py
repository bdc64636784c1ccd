"""SPSS and Stata files, with their value labels and declared missing values."""

import codecs
import datetime
import io
import re
from collections.abc import Collection
from typing import Any

import pyreadstat

from lib.reading import cells, limits
from lib.reading.formats import Rows, as_text, damage_refused
from lib.reading.limits import Refusal

_READERS: dict[str, Any] = {"spss": pyreadstat.read_sav, "stata": pyreadstat.read_dta}
_CELLS_AT_ONCE = 500_000
# pyreadstat knows only a few spellings of each kind of date.
_DATES = re.compile(r"%-?(td|d)|MOYR|QYR|WKYR")
_TIMESTAMPS = re.compile(r"%-?t[cC]")
# Stata counts these periods from 1960: how many a year has, by the format's letter.
_PERIODS = {"w": 52, "m": 12, "q": 4, "h": 2}


def _part(data: bytes, package: str, **options: object) -> tuple[dict[str, list[Any]], Any]:
    with damage_refused():
        try:
            return _READERS[package](io.BytesIO(data), output_format="dict", **options)
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
                chosen = options.get("encoding")
                raise Refusal("encoding", encoding=chosen) if chosen else Refusal("which_encoding") from error
            raise


def _iconv_name(encoding: str | None) -> str | None:
    if encoding is None:
        return None
    try:
        name = codecs.lookup(encoding).name
    except LookupError as error:
        raise Refusal("encoding", encoding=encoding) from error
    if name.startswith(("utf-16", "utf-32")):
        raise Refusal("encoding", encoding=encoding)
    return name.removesuffix("-sig").replace("_", "-")


def _date_options(formats: Collection[str]) -> dict[str, list[str]]:
    return {
        "extra_date_formats": list(filter(_DATES.match, formats)),
        "extra_datetime_formats": list(filter(_TIMESTAMPS.match, formats)),
    }


def _first_days(values: list[Any], display: str) -> list[Any]:
    """Stata's weeks, months, quarters and half-years, each as the day on which it starts."""
    period = re.match(r"%-?t([wmqh])", display)
    if period is None:
        return values
    in_a_year = _PERIODS[period[1]]

    def first_day(count: float) -> datetime.date:
        years, index = divmod(int(count), in_a_year)
        if period[1] == "w":
            return datetime.date(1960 + years, 1, 1) + datetime.timedelta(weeks=index)
        return datetime.date(1960 + years, 1 + index * 12 // in_a_year, 1)

    with damage_refused():
        return [None if count is None else first_day(count) for count in values]


def _labels(values: list[Any], labels: dict[Any, str]) -> dict[Any, str]:
    """A scale with a label at each end is still a scale. There, only a label for "not known" is used."""
    unlabelled = set(values) - labels.keys() - {None}
    if len(unlabelled) <= len(labels):
        return labels
    return {value: label for value, label in labels.items() if cells.clean(label) in cells.MISSING}


def _rows(data: bytes, package: str, about: Any, encoding: str | None) -> Rows:
    displays = {name: display or "" for name, display in about.original_variable_types.items()}
    options = _date_options(set(displays.values()))
    yield 1, list(about.column_names)
    step, labels = _CELLS_AT_ONCE // max(1, about.number_columns), None
    for start in range(0, limits.MAX_ROWS + 1, step):
        columns, _ = _part(data, package, row_offset=start, row_limit=step, encoding=encoding, **options)
        columns = {name: _first_days(values, displays.get(name, "")) for name, values in columns.items()}
        if labels is None:
            labels = {
                name: _labels(values, about.variable_value_labels.get(name, {})) for name, values in columns.items()
            }
        written = [[labels[name].get(value) or as_text(value) for value in values] for name, values in columns.items()]
        yield from enumerate(map(list, zip(*written, strict=True)), start=start + 2)
        if not written or len(written[0]) < step or start + step == about.number_rows:
            return


def read(data: bytes, package: str, encoding: str | None = None) -> tuple[Rows, int]:
    """The names as line 1 and then the rows, and how many lines the file declares.

    Before version 14, a Stata file does not say which `encoding` its text is in.
    """
    encoding = _iconv_name(encoding)
    _, about = _part(data, package, metadataonly=True, encoding=encoding)
    # Some programs leave the count out. The reader then stops at the limit.
    declared = max(about.number_rows or 0, 0)
    row_bytes = sum(about.variable_storage_width.values())
    limits.check_size(declared, about.number_columns, row_bytes * (declared or limits.MAX_ROWS))
    return _rows(data, package, about, encoding), declared + 1
