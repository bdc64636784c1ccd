"""How a file was read, or why it was not, in plain text. Nothing here waits for scikit-learn."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from lib.audit.study import Study
from lib.reading.cells import printable
from lib.reading.layout import Shown
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn, Table
from lib.text import Text

LISTED = 12
LONGEST = 60
_COLUMNS_SHOWN, _LONGEST_CELL = 8, 18


def short(value: object, longest: int = LONGEST) -> str:
    """A file's own text, cut to fit, with nothing that a terminal would obey."""
    words = printable(str(value)[: longest + 1])
    return words if len(words) <= longest else words[: longest - 1] + "…"


def listed(text: Text, items: Iterable[object]) -> str:
    shown = list(map(short, items))
    return text.join([*shown[:LISTED], "…"] if len(shown) > LISTED else shown)


def sentence(text: Text, key: str, values: Mapping[str, object]) -> str:
    def shown(value: object) -> object:
        return listed(text, value) if isinstance(value, list) else short(value) if isinstance(value, str) else value

    return text(key, **{name: shown(value) for name, value in values.items()})


def refusal(text: Text, error: Refusal) -> str:
    return sentence(text, f"refusal.{error.cause}", error.values)


def how_read(text: Text, table: Table) -> list[str]:
    layout = table.layout
    lines = [
        text(
            "read.size", rows=len(table), columns=max(len(table.columns), len(layout.aliases)), line=layout.header_line
        )
    ]
    if table.sheet:
        lines.append(text("read.sheet", sheet=short(table.sheet)))
    elif table.format == "text":
        lines.append(text("read.text", encoding=table.encoding.upper(), separator=text(f"separator.{table.separator}")))
        if not table.encoding.lower().startswith("utf"):
            lines.append(text("read.legacy"))
    else:
        lines.append(text("read.package"))
    lines.append(text(f"mark.{table.decimal}"))
    pairs = list(dict.fromkeys(column.part_of for column in table.columns.values() if column.part_of))
    lists = {"hidden": table.hidden, "set_aside": layout.set_aside, "short": layout.short, "pairs": pairs}
    lines += [text(f"read.{name}", items=listed(text, items)) for name, items in lists.items() if items]
    if layout.row_names:
        lines.append(text("read.row_names"))
    return lines + [
        text(f"detail.{note.what}", column=short(column.name), count=note.rows, examples=listed(text, note.examples))
        for column in table.columns.values()
        for note in column.notes
    ]


def line_rows(text: Text, shown: Sequence[Shown]) -> list[list[str]]:
    """The file's own lines, each with its number and what it was taken for. The first row is the heading."""
    widest = max((len(line.cells) for line in shown), default=0)
    width, more = min(widest, _COLUMNS_SHOWN), ["…"] if widest > _COLUMNS_SHOWN else []

    def row(line: Shown) -> list[str]:
        cells = [short(cell, _LONGEST_CELL) for cell in line.cells[:width]]
        return [str(line.number), text(f"role.{line.role}"), *cells, *[""] * (width - len(cells)), *more]

    return [[text("head.line"), text("head.kind"), *[""] * (width + len(more))], *map(row, shown)]


def column_rows(text: Text, table: Table) -> list[list[str]]:
    """The first row is the heading."""

    def sample(column: FileColumn) -> str:
        if column.kind == "date" or (column.kind == "number" and column.distinct > 4):
            return text("range", low=column.label(column.present.min()), high=column.label(column.present.max()))
        return listed(
            text, [*list(column.spellings.values())[::-1][:4]] or map(column.label, np.unique(column.present))
        )

    rows = ([short(c.name), text(f"kind.{c.kind}"), sample(c), str(c.missing)] for c in table.columns.values())
    return [[text("head.column"), text("head.kind"), text("head.values"), text("head.missing")], *rows]


def who_counts(text: Text, study: Study) -> list[str]:
    return [sentence(text, f"settled.{name}", values) for name, values in study.notes]


def _by_horizon(study: Study, rows: np.ndarray, side: str) -> dict[tuple[str, str], np.ndarray]:
    """These rows, which share one value of the outcome, by their follow-up and what it makes them count as."""
    time, horizon = study.roles["time"].values, study.choices.horizon or 0
    if side == "ill":
        parts = {("by_then", "ill"): time <= horizon, ("after", "well"): time > horizon}
    elif side == "well":
        parts = {("followed", "well"): time >= horizon, ("censored", "made_up_for"): time < horizon}
    else:
        parts = {("any_time", side): ~np.isnan(time)}
    parts["no_time", "left_out"] = np.isnan(time)
    return {names: rows & part for names, part in parts.items()}


def outcome_rows(text: Text, study: Study) -> list[list[str]]:
    """Each value in the file, and what it counts as. A horizon divides a value's rows."""
    outcome, missing = study.outcome, np.isnan(study.outcome.values)
    sides = {"ill": study.positive, "well": study.negative, "competing": study.competing}
    side_of = {value: side for side, values in sides.items() for value in values}
    groups = [
        (short(outcome.label(value)), side_of.get(value, "left_out"), outcome.values == value)
        for value in np.unique(outcome.present)
    ]
    groups += [
        (text("head.blank"), "well", missing & (study.status == 0)),
        (text("head.missing"), "left_out", missing & np.isnan(study.status)),
    ]
    lines = []
    for label, side, rows in groups:
        if study.choices.horizon and side != "left_out":
            for (when, counted), part in _by_horizon(study, rows, side).items():
                lines.append((text(f"at_horizon.{when}", value=label, horizon=study.choices.horizon), counted, part))
        else:
            lines.append((label, side, rows))
    body = [[label, text(side), str(rows.sum())] for label, side, rows in lines if rows.any()]
    return [[short(outcome.name), text("head.counted"), text("head.rows")], *body]
