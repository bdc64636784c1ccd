"""Which of a file's first lines name its columns, and what each column is then called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lib.reading import names
from lib.reading.cells import MISSING, clean, is_date, is_number, is_value, printable
from lib.reading.limits import Refusal

Line = tuple[int, list[str]]
_MOST_HEADER_LINES = 3


@dataclass(frozen=True)
class Header:
    """`lines[main]` has the names. Those above it name groups of columns, and those below give units or more names."""

    lines: list[Line]
    main: int = 0


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def at(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def _is_dashes(row: list[str]) -> bool:
    return not "".join(row).strip("-–—")


def _is_words(row: list[str], below: Sequence[Line]) -> bool:
    """Words above most of the columns of numbers, and no number or date of its own."""
    cells = [clean(cell) for cell in row]
    if any(is_number(cell) or is_date(cell) for cell in cells):
        return False
    # A patient whose only test was haemolysed still has a sex like the others'.
    if any(
        cell not in MISSING and sum(clean(at(other, index)) == cell for _, other in below) > 2
        for index, cell in enumerate(cells)
    ):
        return False
    numeric = [
        cell
        for index, cell in enumerate(cells)
        if 2 * sum(is_value(clean(at(other, index))) for _, other in below) > len(below)
    ]
    # A blank may be the lower half of a name that stands in the line above.
    given = [cell for cell in numeric if cell]
    return 2 * sum(cell not in MISSING and not is_value(cell) for cell in given) > len(given)


def _is_like_data(row: list[str], below: Sequence[Line]) -> bool:
    cells = [clean(cell) for cell in row]
    others = [[clean(cell) for cell in other] for _, other in below if other != row]
    alike = sum(
        is_number(cell) or is_date(cell) or any(at(other, index) == cell for other in others)
        for index, cell in enumerate(cells)
        if cell
    )
    return 2 * alike >= filled(cells)


def _more_header(top: list[Line], position: int) -> list[Line]:
    end = position + 1
    while end < min(len(top), position + _MOST_HEADER_LINES) and (
        _is_dashes(top[end][1]) or _is_words(top[end][1], top[end + 1 :])
    ):
        end += 1
    return top[position + 1 : end]


def find(top: list[Line], chosen: Sequence[int] = ()) -> Header:
    """The first row that is nearly as full as the fuller rows. Titles and merged headings are sparser."""
    if not top:
        raise Refusal("empty")
    if chosen:
        if absent := set(chosen) - {number for number, _ in top}:
            raise Refusal("no_line", line=min(absent))
        return Header([line for line in top if line[0] in chosen])
    usual = np.percentile([filled(cells) for _, cells in top], 90, method="higher")
    if usual < 2:
        raise Refusal("one_column")
    full = [index for index, (_, cells) in enumerate(top) if filled(cells) >= max(2, 0.66 * usual)]
    # Lines that start with # are comments. One of them is the header only if data come straight after.
    first = next((index for index in full if not top[index][1][0].startswith("#")), full[-1])
    for position in [first, *reversed(full[: full.index(first)])]:
        lower = _more_header(top, position)
        if not _is_like_data(top[position][1], top[position + 1 + len(lower) :]):
            above = top[position - 1] if position and top[position - 1][0] + 1 == top[position][0] else None
            # A title stays at the left, while a heading stands over its own columns.
            upper = [above] if above and any(above[1][2:]) and not above[1][0].startswith("#") else []
            return Header([*upper, top[position], *lower], len(upper))
    raise Refusal("no_header", line=top[first][0])


def _titles(header: Header, width: int) -> list[tuple[str, str, list[str]]]:
    """For each column: its name, its group's, and every word above it."""
    rows = [
        [" ".join(printable(at(cells, index)).split()) for index in range(width + 1)]
        for _, cells in header.lines
        if not _is_dashes(cells)
    ] or [[""] * (width + 1)]
    main = min(header.main, len(rows) - 1)
    own, lower = rows[main], rows[main + 1] if main + 1 < len(rows) else None
    titles, group = [], ""
    for index in range(width):
        stack = [row[index] for row in rows if row[index]]
        repeats = own[index] in (own[index + 1], own[index - 1])
        spans = bool(
            lower and lower[index] and (repeats or not own[index] or (lower[index + 1] and not own[index + 1]))
        )
        group = (own[index] if spans else rows[0][index] if main else "") or group
        titles.append((lower[index] if lower and spans else own[index] or next(iter(stack), ""), group, stack))
    return titles


def column_names(header: Header, width: int) -> list[tuple[str, tuple[str, ...]]]:
    """Each column's name, and the other words above it, which also find it. An unnamed column has none."""
    titles = _titles(header, width)
    counts = Counter(name for name, _, _ in titles)
    seen: Counter[str] = Counter()
    named = []
    for position, (title, group, stack) in enumerate(titles, start=1):
        grouped = f"{group} {title}" if title and group not in ("", title) else title
        name = stem = (grouped if counts[title] > 1 else title) or f"#{position}"
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] += 1
        named.append((name, tuple(dict.fromkeys([*stack, grouped])) if title else ()))
    return named


def lacks_row_names(header: Header, body: Sequence[Line], answer: str | None) -> bool | None:
    """True if rows start with a name that the header skips, as R writes them. False if the extra cell is the last."""
    titles = header.lines[header.main][1]
    longer = [cells for _, cells in body if len(cells) == len(titles) + 1]
    if not any(cells[-1] for cells in longer):
        return None
    if answer:
        return answer == "first"

    def differ(index: int) -> bool:
        return len({cells[index] for cells in longer}) == len(longer) > 1

    if len(longer) < 0.9 * len(body) or not differ(0):
        return None
    if names.has(names.NAMES_A_RECORD, titles[0]) and not differ(1):
        raise Refusal("which_extra_column", found=len(titles) + 1, expected=len(titles))
    return True
