"""A file with a row for each visit, turned into a row for each patient."""

import re

import numpy as np
import pandas as pd

from lib.audit.repeats import first_of_each
from lib.measures.scores import FEWEST
from lib.reading import cells, names
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn, Table

_FIRST_VISITS = (r"(baseline|基[線线準准])", r"(admission|enrol|inclusion|screening|入院|收案|入组|(day |d)?0$)")


def visit_column(table: Table) -> FileColumn | None:
    named = (each for each in table.columns.values() if names.has(names.NAMES_A_VISIT, each.name))
    return next((each for each in named if each.kind in ("category", "number") and 1 < each.distinct <= 50), None)


def layout(table: Table, people: np.ndarray, event: np.ndarray, time: FileColumn | None, named_by: str = "user") -> str:
    """Returns "all" to use every row that has an outcome, or "first" to join each patient's rows.

    The patient column was named by the "user" or the "header", or else it is a "guess", which never joins rows.
    """
    rows, outcomes = np.bincount(people), np.bincount(people, ~np.isnan(event))
    several = (rows > 1) & (outcomes > 0)
    if not several.any():
        return "all"
    visit = visit_column(table)
    if visit and "redcap" in visit.name.casefold() and named_by != "guess":
        return "first"
    # These may be visits, which end in one outcome, or two eyes, which each have their own.
    if time is not None and pd.Series(time.values).groupby(people).nunique()[several].gt(1).mean() > 0.1:
        raise Refusal("which_times", column=time.name, count=int(several.sum()))
    partly = outcomes[several] < rows[several]
    if partly.mean() <= 0.3 or (partly.mean() < 0.8 and several.sum() < FEWEST):
        return "all"
    if partly.mean() >= 0.8:
        starts = starting_rows(people, visit, first_visit(visit, people, event, None) if visit else None)[several]
        comes_later, one_each = np.isnan(event[starts]) | (starts < 0), outcomes.max() == 1
        if one_each and not comes_later.any():
            return "all"
        if comes_later.mean() >= 0.8 and (named_by == "user" or (named_by == "header" and one_each)):
            return "first"
    raise Refusal("which_rows", count=int(partly.sum()))


def first_visit(visit: FileColumn, people: np.ndarray, event: np.ndarray, chosen: str | None) -> float:
    """The visit that the user names, or that is named like the first, or else that most patients' rows start with."""
    labels = {value: cells.clean(visit.label(value)) for value in np.unique(visit.present).tolist()}
    if chosen is not None:
        found = [value for value, label in labels.items() if label == cells.clean(chosen)]
        if not found:
            raise Refusal("no_visit", column=visit.name, value=chosen, values=list(map(visit.label, labels)))
        return found[0]
    if visit.kind == "number":
        return min(labels)
    starts = pd.Series(visit.values[first_of_each(people)]).value_counts().index.tolist()
    for value in (value for words in _FIRST_VISITS for value in [*starts, *labels] if re.match(words, labels[value])):
        return value
    # An export with the newest row first would otherwise predict the outcome from its own visit.
    if not starts or np.isfinite(event[visit.values == starts[0]]).mean() > 0.5:
        raise Refusal("which_visit", column=visit.name, values=list(map(visit.label, labels)))
    return starts[0]


def runs_backwards(people: np.ndarray, time: np.ndarray) -> bool:
    """Each patient's newest row comes first. Two eyes are in no such order."""
    steps = pd.Series(time).groupby(people).diff()
    return bool((steps < 0).sum() > 9 * (steps > 0).sum())


def starting_rows(
    people: np.ndarray, visit: FileColumn | None, first: float | None, when: np.ndarray | None = None
) -> np.ndarray:
    """Each patient's first row at the first visit, or -1 if they have none. A study's other arms count too.

    `when` puts the rows in order, if the file's own order is not to be used.
    """
    rows = np.arange(len(people)) if when is None else np.argsort(when, kind="stable")
    if visit is not None and first is not None:

        def stem(value: float) -> str:
            return re.sub(r"\W*_?\(?arm[_ ]\d+.*", "", cells.clean(visit.label(value)))

        alike = [value for value in np.unique(visit.present).tolist() if stem(value) == stem(first)]
        rows = rows[np.isin(visit.values[rows], alike)]
    starts = np.full(people.max() + 1, -1)
    starts[people[rows[::-1]]] = rows[::-1]
    return starts


def outcome_rows(people: np.ndarray, event: np.ndarray, time: np.ndarray | None = None) -> np.ndarray:
    """Each patient's earliest row with an event; failing that, their latest with any outcome.

    With no `time`, the file's order decides.
    """
    chosen, time = first_of_each(people), np.arange(len(people)) if time is None else time
    # The last to be written wins, and a row with no time gives way to one that has it.
    latest_last = np.argsort(np.nan_to_num(time, nan=-1), kind="stable")
    earliest_last = np.argsort(time, kind="stable")[::-1]
    for candidates in (latest_last[event[latest_last] == 0], earliest_last[event[earliest_last] == 1]):
        chosen[people[candidates]] = candidates
    return chosen


def one_row_each(table: Table, starts: np.ndarray, taken: dict[FileColumn, np.ndarray]) -> Table:
    """Every column from the starting rows, but for those in `taken`. With no start, a patient is left out."""
    kept = starts >= 0
    values = {
        each: taken[each][kept] if each in taken else each.values[starts[kept]] for each in table.columns.values()
    }
    return table.with_values(values)
