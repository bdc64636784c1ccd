"""Who is one patient? The user's answer, or a guess that does no harm, or else a question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lib.audit import people, visits
from lib.audit.choices import Choices, Detail
from lib.audit.repeats import first_of_each
from lib.reading import names
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn, Table


@dataclass(frozen=True, eq=False)
class Patients:
    """`table` has the rows to model, and `of_rows` numbers each one's patient if a column tells.

    `choices` includes what was settled for the user, and `notes` says how. `without_start` were left out by a join.
    """

    table: Table
    choices: Choices
    of_rows: np.ndarray | None = None
    notes: tuple[Detail, ...] = ()
    without_start: int = 0


def _patient_column(table: Table, choices: Choices, outcome: FileColumn, reserved: Sequence[str]) -> FileColumn | None:
    if choices.patient:
        return table.find(choices.patient)
    if choices.no_patient:
        return None
    roles = (choices.baseline, choices.date, choices.site, choices.time, *reserved)
    taken, columns = [outcome, *(table.find(name) for name in roles if name)], list(table.columns.values())
    return people.find([column for column in columns if column not in taken], outcome, columns)


def _numbering_site(table: Table, choices: Choices, patient: FileColumn) -> FileColumn | None:
    """The column of sites, if each numbers its own patients."""
    if choices.ids == "shared":
        return None
    given = [table.find(choices.site)] if choices.site else []
    if choices.ids and given:
        return given[0]
    columns = list(table.columns.values())
    sites = [*given, *(each for each in columns if names.has(names.NAMES_A_GROUP, each.name))]
    site = next((each for each in sites if each is not patient and people.restarts_at(patient, each, columns)), None)
    if site and not choices.ids:
        raise Refusal("which_ids", column=patient.name, site=site.name)
    if choices.ids and not site:
        raise Refusal("ids_need_site")
    return site


def _follow_up(time: np.ndarray, who: np.ndarray, ends: np.ndarray, has_event: np.ndarray) -> np.ndarray:
    """The time in each patient's deciding row, or else their longest. An earlier visit's time cannot date an event."""
    by_patient = pd.Series(time).groupby(who)
    are_visit_times = by_patient.nunique().max() > 1
    longest = np.where(has_event & are_visit_times, np.nan, by_patient.max())
    return np.where(np.isnan(time[ends]), longest, time[ends])


def _joined(table: Table, choices: Choices, who: np.ndarray, ended: np.ndarray) -> Patients:
    """Nothing from a later row is kept but the outcome and its time."""
    visit, time = visits.visit_column(table), table.find(choices.time) if choices.time else None
    first = visits.first_visit(visit, who, ended, choices.first_visit) if visit else None
    outcome, patient = table.find(choices.outcome), table.find(choices.patient or "")
    if choices.blank_means_no and outcome.blank is not None:
        ended = np.where(outcome.blank, 0, ended)
    clock = table.find(choices.date) if choices.date else None
    if clock is None and time and visits.runs_backwards(who, time.values):
        clock = time
    starts = visits.starting_rows(who, visit, first, clock.values if clock else None)
    ends = visits.outcome_rows(who, ended, time.values if time else None)
    taken = {patient: patient.identity[first_of_each(who)]}
    if time:
        taken[time] = _follow_up(time.values, who, ends, ended[ends] == 1)
    short = visits.one_row_each(table, starts, taken).with_column(outcome.take(ends[starts >= 0]))
    notes: list[Detail] = [("one_row_each", {"rows": len(table), "patients": len(short)})]
    if visit and first is not None:
        choices = replace(choices, first_visit=visit.label(first))
        notes.append(("first_visit", {"column": visit.name, "value": visit.label(first)}))
    elif clock:
        notes.append(("earliest", {"column": clock.name}))
    if lost := len(starts) - len(short):
        notes.append(("no_first_visit", {"count": lost}))
    if later := [name for name, each in short.columns.items() if table.columns[name].distinct > each.distinct == 0]:
        notes.append(("later_only", {"columns": later}))
    return Patients(short, choices, np.arange(len(short)), tuple(notes), lost)


def settle(table: Table, choices: Choices, ended: np.ndarray, reserved: Sequence[str] = ()) -> Patients:
    """`ended` is 1 in a row with an event of any kind, 0 in a row with none, and otherwise NaN."""
    outcome, columns = table.find(choices.outcome), list(table.columns.values())
    rows = choices.rows or ("first" if choices.first_visit else None)
    patient = _patient_column(table, choices, outcome, reserved)
    if patient is None:
        if rows == "first":
            raise Refusal("rows_need_patient")
        return Patients(table, choices)
    if patient is outcome:
        raise Refusal("patient_is_outcome")

    notes: list[Detail] = []
    named_by, site = "user", _numbering_site(table, choices, patient)
    if not choices.patient:
        if not choices.ids and people.are_strangers(patient, outcome, visits.visit_column(table), columns):
            raise Refusal("strangers", column=patient.name)
        named_by = "header" if people.is_named(patient) else "guess"
        notes.append(("named_patient" if named_by == "header" else "found_patient", {"column": patient.name}))
    if site:
        notes.append(("ids_by_site", {"column": patient.name, "site": site.name}))
    blanks = None
    if count := int(np.isnan(patient.identity).sum()):
        blanks = choices.blank_ids or people.blank_ids(patient, outcome, columns)
        notes.append((f"blank_{blanks}", {"column": patient.name, "count": count}))

    who = people.of_rows(patient, blanks, site)
    rows = rows or visits.layout(table, who, ended, table.find(choices.time) if choices.time else None, named_by)
    choices = replace(choices, patient=patient.name, no_patient=False, blank_ids=blanks, rows=rows)
    found = _joined(table, choices, who, ended) if rows == "first" else Patients(table, choices, who)
    return replace(found, notes=(*notes, *found.notes))
