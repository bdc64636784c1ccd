"""One module a family of files. Each turns bytes into numbered rows of text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from lib.reading.limits import Refusal

Rows = Iterator[tuple[int, list[str]]]


def as_text(value: object) -> str:
    if isinstance(value, float):
        # A stored 1.234 is a decimal for certain; the extra zero stops it looking like a thousand and more.
        written = repr(value).removesuffix(".0")
        return written + "0" if re.fullmatch(r"-?\d+\.\d{3}", written) else written
    return "" if value is None else str(value)


def as_shown(value: object, number_format: str) -> str:
    """A workbook stores 30% as 0.3, which would clash with a typed "<1%" in the same column."""
    if type(value) in (int, float) and is_percentage(number_format):
        return as_text(round(100 * cast(float, value), 10)) + "%"
    return as_text(value)


def is_percentage(number_format: str) -> bool:
    """A sign in quotation marks, or after a backslash, is only printed."""
    return "%" in number_format and "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


@contextmanager
def damage_refused() -> Iterator[None]:
    """A damaged file can fail in any of a library's layers, each with errors of its own."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Refusal("not_a_table") from error
