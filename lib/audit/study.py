"""The user's choices applied to a table: who the patients are, who has the outcome, and what may predict it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lib.audit import outcomes, people, visits
from lib.audit.limits import Refusal
from lib.audit.outcomes import obvious_positive, outcome_values
from lib.audit.repeats import first_of_each
from lib.audit.table import Column, Table

__all__ = ["Choices", "Detail", "Study", "obvious_positive", "outcome_values", "study"]

Detail = tuple[str, dict[str, Any]]
"""A sentence's name in the catalogue, and its values."""
# The kinds of column that can serve for each question.
_SUITABLE = {
    "baseline": ("number", "yes_no"),
    "date": ("date", "number"),
    "site": ("number", "yes_no", "category", "text"),
    "time": ("number",),
}


@dataclass(frozen=True)
class Choices:
    """Each has a flag of its own name; see docs/own-data.md."""

    outcome: str
    positive: tuple[str, ...] = ()
    patient: str | None = None
    drop: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    no_patient: bool = False
    blank_ids: str | None = None
    rows: str | None = None
    first_visit: str | None = None
    keep: tuple[str, ...] = ()
    baseline: str | None = None
    date: str | None = None
    site: str | None = None
    time: str | None = None
    horizon: float | None = None
    threshold: float = 0.5
    r_squared: float | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """`scored` marks the rows that have an outcome, and `y` is theirs. `offered` is what the user left in.

    `table` has the rows to model: those of `source`, or one for each patient. `people` numbers each row's patient.
    `choices` includes what was settled for the user, and `notes` says how. `roles` has the columns of `_SUITABLE`.
    """

    table: Table
    outcome: Column
    positive: tuple[float, ...]
    patient: Column | None
    offered: tuple[Column, ...]
    scored: np.ndarray
    y: np.ndarray
    source: Table | None = None
    choices: Choices = field(default_factory=lambda: Choices(""))
    negative: tuple[float, ...] = ()
    people: np.ndarray | None = None
    roles: dict[str, Column] = field(default_factory=dict)
    trusted: tuple[Column, ...] = ()
    censored: int = 0
    without_start: int = 0
    notes: tuple[Detail, ...] = ()

    @property
    def as_read(self) -> Table:
        return self.source or self.table

    @property
    def events(self) -> int:
        return int(self.y.sum())

    @property
    def minority(self) -> int:
        return min(self.events, len(self.y) - self.events)


def _roles(table: Table, choices: Choices) -> dict[str, Column]:
    roles = {role: table.find(name) for role in _SUITABLE if (name := getattr(choices, role))}
    for role, column in roles.items():
        if column.kind not in _SUITABLE[role] or column.distinct < 2:
            raise Refusal(f"unfit_{role}", column=column.name)
    if "date" in roles and roles["date"].doubt:
        raise Refusal("which_dates", column=roles["date"].name, example=roles["date"].doubt)
    if "time" in roles and roles["time"].present.min() < 0:
        raise Refusal("unfit_time", column=roles["time"].name)
    return roles


def _check_numbers(choices: Choices) -> None:
    if (choices.time is None) != (choices.horizon is None):
        raise Refusal("which_horizon")
    if choices.horizon is not None and not 0 < choices.horizon < math.inf:
        raise Refusal("which_horizon")
    if not 0 < choices.threshold < 1:
        raise Refusal("bad_threshold")


def _with_patient(table: Table, choices: Choices, taken: list[Column]) -> tuple[Choices, list[Detail]]:
    """Settles the patient column, and what a blank in it means."""
    outcome, columns = taken[0], list(table.columns.values())
    notes: list[Detail] = []
    if choices.patient:
        patient: Column | None = table.find(choices.patient)
    elif choices.no_patient:
        patient = None
    elif patient := people.find([each for each in columns if each not in taken], outcome, columns):
        notes.append(("found_patient", {"column": patient.name}))
    if patient is None:
        return choices, notes
    if patient is outcome:
        raise Refusal("patient_is_outcome")
    blanks = None
    if count := int(np.isnan(patient.identity).sum()):
        blanks = choices.blank_ids or people.blank_ids(patient, outcome, columns)
        notes.append((f"blank_{blanks}", {"column": patient.name, "count": count}))
    return replace(choices, patient=patient.name, blank_ids=blanks, no_patient=False), notes


def _by_patient(
    table: Table, choices: Choices, who: np.ndarray, event: np.ndarray
) -> tuple[Table, Choices, list[Detail], int]:
    """Nothing from a later visit is kept but the outcome and its time."""
    visit = visits.visit_column(table)
    first = visits.first_visit(visit, who, event, choices.first_visit) if visit else None
    starts, ends = visits.starting_rows(who, visit, first), visits.outcome_rows(who, event)
    outcome, patient = table.find(choices.outcome), table.find(choices.patient or "")
    taken = {outcome: outcome.values[ends], patient: patient.identity[first_of_each(who)]}
    if choices.time:
        time, longest = table.find(choices.time), np.full(len(ends), np.nan)
        np.fmax.at(longest, who, time.values)
        taken[time] = np.where(np.isnan(time.values[ends]), longest, time.values[ends])
    short = visits.one_row_each(table, starts, taken)
    notes: list[Detail] = [("one_row_each", {"rows": len(table), "patients": len(short)})]
    if visit and first is not None:
        choices = replace(choices, first_visit=visit.label(first))
        notes.append(("first_visit", {"column": visit.name, "value": visit.label(first)}))
    if lost := len(starts) - len(short):
        notes.append(("no_first_visit", {"count": lost}))
    if later := [name for name, each in short.columns.items() if table.columns[name].distinct > each.distinct == 0]:
        notes.append(("later_only", {"columns": later}))
    return short, choices, notes, lost


def study(table: Table, choices: Choices) -> Study:
    _check_numbers(choices)
    source, outcome, roles = table, table.find(choices.outcome), _roles(table, choices)
    positive, negative = outcomes.sides(outcome, choices.positive, choices.negative)
    if outcome in roles.values():
        raise Refusal("two_roles", column=outcome.name)
    labels = [tuple(map(outcome.label, side)) for side in (positive, negative)]
    choices = replace(choices, outcome=outcome.name, positive=labels[0], negative=labels[1])
    choices, notes = _with_patient(table, choices, [outcome, *roles.values()])
    if len(negative) > 1:
        notes.append(("several_well", {"values": list(labels[1])}))

    def events(column: Column) -> np.ndarray:
        return np.select([np.isin(column.values, positive), np.isin(column.values, negative)], [1, 0], np.nan)

    who, lost = None, 0
    if choices.patient:
        who = people.of_rows(table.find(choices.patient), choices.blank_ids)
        rows = choices.rows or ("first" if choices.first_visit else None)
        choices = replace(choices, rows=rows or visits.layout(table, who, events(outcome), roles.get("time")))
    elif choices.rows == "first" or choices.first_visit:
        raise Refusal("rows_need_patient")
    if who is not None and choices.rows == "first":
        table, choices, more, lost = _by_patient(table, choices, who, events(outcome))
        notes, who = notes + more, np.arange(len(table))
        outcome, roles = table.columns[outcome.name], {role: table.columns[each.name] for role, each in roles.items()}

    event, censored = events(outcome), 0
    if choices.horizon is not None:
        event, early = outcomes.at_horizon(event, roles["time"].values, choices.horizon)
        censored = int(early.sum())
        notes.append(("horizon", {"column": roles["time"].name, "horizon": choices.horizon, "count": censored}))
    scored = ~np.isnan(event)
    if unknown := len(table) - int(scored.sum()) - censored:
        notes.append(("no_outcome", {"count": unknown}))
    if len(np.unique(event[scored])) < 2:
        raise Refusal("one_class" if choices.horizon is None else "one_class_by_then", column=outcome.name)

    patient, trusted = table.find(choices.patient) if choices.patient else None, table.find_all(choices.keep)
    left_out = [outcome, *roles.values(), *table.find_all(choices.drop), *[patient] * (patient not in trusted)]
    offered = tuple(column for column in table.columns.values() if column not in left_out)
    return Study(
        table,
        outcome,
        positive,
        patient,
        offered,
        scored,
        event[scored].astype(int),
        source=source,
        choices=choices,
        negative=negative,
        people=who,
        roles=roles,
        trusted=tuple(trusted),
        censored=censored,
        without_start=lost,
        notes=tuple(notes),
    )
