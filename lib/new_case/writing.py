"""A draft as the TOML file that its teacher edits."""

import json

from lib.cohorts import own_settings
from lib.new_case.drafting import Draft, DraftColumn
from lib.reading.cells import printable

_OPENING = """\
# A case for Tree Rounds. It works as it stands. Edit the words so that the lessons read better.
# Any words can be given by language: {{ en = "Age", zh-TW = "年齡", zh-CN = "年龄" }}.
# The first stands in for any language that you leave out.
version = {version}

# While this is true, visitors cannot download the rows, follow a real patient, or read rows from a chart.
# The story's marks and very small leaves still show something of single patients.
private = true

# Columns that are not known at the moment of prediction. Only the lesson on leakage uses them.
known_later = {known_later}

# These are worked out from the data, unless you name columns here.
first_cut = ""  # The reader draws their first line on it.
map = []  # Two columns, for the map of a tree's decisions.

[words]
title = {title}
about = ""  # Who the patients are, in a sentence or two.
definition = {definition}  # What counts as the outcome.
outcome = ""  # It completes "Risk of ...", such as "readmission".
had = ""  # It completes "3 of 10 ...", such as "were readmitted".
had_not = ""  # The same for the others, such as "stayed at home".
credit = ""  # Who collected the data.
caveat = {caveat}  # What a reader should not conclude.
"""


def _quoted(words: str, longest: int = own_settings.LONGEST_LABEL) -> str:
    """With nothing unprintable left in it, a JSON string is a TOML string."""
    return json.dumps(printable(words)[:longest], ensure_ascii=False)


def _column(name: str, column: DraftColumn) -> str:
    lines = [f"[columns.{name}]", f"label = {_quoted(column.label)}"]
    if column.levels:
        lines.append(f"levels = [{', '.join(map(_quoted, column.levels))}]  # Reword them, but keep their order.")
    else:
        lines.append('unit = ""')
    if column.power:
        lines.append(f"power_of_ten = {column.power}  # The table's values times this power of ten are your own.")
    return "\n".join(lines)


def toml(draft: Draft, title: str, definition: str, caveat: str) -> str:
    opening = _OPENING.format(
        version=own_settings.VERSION,
        known_later=json.dumps(draft.known_later),
        title=_quoted(title),
        definition=_quoted(definition, own_settings.LONGEST_SENTENCE),
        caveat=_quoted(caveat, own_settings.LONGEST_SENTENCE),
    )
    return "\n".join([opening, *(f"{_column(name, column)}\n" for name, column in draft.columns.items())])
