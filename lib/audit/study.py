"""The user's choices applied to a table: who the patients are, who has the outcome, and what may predict it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lib.audit import outcomes, patients, stages
from lib.audit.choices import Choices, Detail
from lib.audit.outcomes import obvious_positive, outcome_values
from lib.measures.censoring import censoring_weights
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn, Table

__all__ = ["Choices", "Detail", "Study", "obvious_positive", "outcome_values", "study"]

# The kinds of column that can serve for each question.
_SUITABLE = {
    "baseline": ("number", "yes_no"),
    "date": ("date", "number"),
    "site": ("number", "yes_no", "category", "text"),
    "time": ("number",),
}


@dataclass(frozen=True, eq=False)
class Study:
    """`scored` marks the rows whose outcome is known, and `y` is theirs. `offered` is what the user left in.

    `table` has the rows to model: those of `source`, or one for each patient. `people` numbers each row's patient.
    `choices` includes what was settled for the user, and `notes` says how. `roles` has the columns of `_SUITABLE`.
    `censored` counts the rows whose follow-up ended before the horizon. They are not scored, but they set the weights.
    """

    table: Table
    outcome: FileColumn
    positive: tuple[float, ...]
    patient: FileColumn | None
    offered: tuple[FileColumn, ...]
    scored: np.ndarray
    y: np.ndarray
    source: Table | None = None
    choices: Choices = field(default_factory=lambda: Choices(""))
    negative: tuple[float, ...] = ()
    people: np.ndarray | None = None
    roles: dict[str, FileColumn] = field(default_factory=dict)
    trusted: tuple[FileColumn, ...] = ()
    censored: int = 0
    without_start: int = 0
    notes: tuple[Detail, ...] = ()
    competing: tuple[float, ...] = ()

    @property
    def as_read(self) -> Table:
        return self.source or self.table

    @property
    def events(self) -> int:
        return int(self.y.sum())

    @property
    def minority(self) -> int:
        return min(self.events, len(self.y) - self.events)

    @cached_property
    def status(self) -> np.ndarray:
        """Each row's outcome as the file gives it, before any horizon: 1, 0 or NaN."""
        return _status(self.outcome, self.positive, self.negative + self.competing, self.choices.blank_means_no)

    def weights_among(self, rows: np.ndarray) -> np.ndarray | None:
        """For these rows of the table, taken as a group of their own. A row that is not scored gets 0.

        None if nobody among them was followed to the horizon.
        """
        weights = self.scored[rows].astype(float)
        if self.censored and self.choices.horizon:
            time = self.roles["time"].values[rows]
            ended = np.isin(self.outcome.values[rows], self.positive + self.competing)
            followed = ~np.isnan(time + self.status[rows])
            found = censoring_weights(time[followed], ended[followed], self.choices.horizon)
            if found is None:
                return None
            weights[followed] = found
        return weights

    @cached_property
    def weights(self) -> np.ndarray | None:
        """How many patients each scored row stands for. None if nobody was censored."""
        found = self.weights_among(np.arange(len(self.table))) if self.censored else None
        return None if found is None else found[self.scored]

    @property
    def risk(self) -> float:
        """The share with the outcome. With a horizon, this is the cumulative incidence."""
        return float(np.average(self.y, weights=self.weights))

    def is_known(self, column: FileColumn) -> bool:
        """The user has said that it is known at the moment of prediction."""
        return self.choices.rest_known or column in self.trusted


def _status(
    outcome: FileColumn, yes: tuple[float, ...], no: tuple[float, ...], blank_means_no: bool = False
) -> np.ndarray:
    is_no = np.isin(outcome.values, no)
    if blank_means_no and outcome.blank is not None:
        is_no |= outcome.blank
    return np.select([np.isin(outcome.values, yes), is_no], [1, 0], np.nan)


def _roles(table: Table, choices: Choices) -> dict[str, FileColumn]:
    return {role: table.find(name) for role in _SUITABLE if (name := getattr(choices, role))}


def _check_roles(roles: dict[str, FileColumn], outcome: FileColumn) -> None:
    for role, column in roles.items():
        if column.name == outcome.name:
            raise Refusal("two_roles", column=outcome.name)
        if column.kind not in _SUITABLE[role] or column.distinct < 2:
            raise Refusal(f"unfit_{role}", column=column.name)
    if "date" in roles and roles["date"].doubt:
        raise Refusal("which_dates", column=roles["date"].name, example=roles["date"].doubt)
    if "time" in roles and roles["time"].present.min() < 0:
        raise Refusal("unfit_time", column=roles["time"].name)


def _check_numbers(choices: Choices) -> None:
    if (choices.time is None) != (choices.horizon is None):
        raise Refusal("which_horizon")
    if choices.horizon is not None and not 0 < choices.horizon < math.inf:
        raise Refusal("which_horizon")
    if not 0 < choices.threshold < 1:
        raise Refusal("bad_threshold")


def _notes(found: Study) -> list[Detail]:
    """How the outcome was counted, and which rows cannot serve for what."""
    choices, time = found.choices, found.roles.get("time")
    notes: list[Detail] = []
    if len(choices.negative) > 1:
        notes.append(("several_well", {"values": list(choices.negative)}))
    if choices.competing:
        notes.append(("competing", {"values": list(choices.competing)}))
    if choices.blank_means_no and found.outcome.blank is not None:
        notes.append(("blank_means_no", {"count": int(found.outcome.blank.sum())}))
    if time:
        notes.append(("horizon", {"column": time.name, "horizon": choices.horizon, "risk": found.risk}))
        if found.censored:
            notes.append(("weighted", {"count": found.censored}))
        if untimed := int((np.isnan(time.values) & ~np.isnan(found.status)).sum()):
            notes.append(("no_time", {"column": time.name, "count": untimed}))
    if unknown := int(np.isnan(found.status).sum()):
        notes.append(("no_outcome", {"count": unknown}))
    return notes


def study(table: Table, choices: Choices, reserved: Sequence[str] = ()) -> Study:
    """`reserved` names columns that have another job, and so are never guessed to identify the patient."""
    _check_numbers(choices)
    source, outcome = table, table.find(choices.outcome)
    if choices.baseline and table.find(choices.baseline) is not outcome:
        table = table.with_column(stages.in_order(table.find(choices.baseline)))
    _check_roles(_roles(table, choices), outcome)
    positive, negative = outcomes.sides(
        outcome, choices.positive, choices.negative, choices.competing, choices.blank_means_no
    )
    competing = tuple(sorted(outcomes.values_of(outcome, choices.competing)))
    ill, well, rival = (tuple(map(outcome.label, side)) for side in (positive, negative, competing))
    choices = replace(choices, outcome=outcome.name, positive=ill, negative=well, competing=rival)

    who = patients.settle(table, choices, _status(outcome, positive + competing, negative), reserved)
    table, choices = who.table, who.choices
    outcome, roles = table.find(choices.outcome), _roles(table, choices)
    event, censored = _status(outcome, positive, negative + competing, choices.blank_means_no), 0
    if choices.horizon is not None:
        time = roles["time"].values
        # After a competing event, the outcome is known for all time.
        known_until = time + np.where(np.isin(outcome.values, competing), np.inf, 0)
        event, unknown = outcomes.at_horizon(event, known_until, choices.horizon)
        censored = int((unknown & ~np.isnan(time)).sum())
    scored = ~np.isnan(event)
    if len(np.unique(event[scored])) < 2:
        raise Refusal("one_class" if choices.horizon is None else "one_class_by_then", column=outcome.name)

    patient, trusted = table.find(choices.patient) if choices.patient else None, table.find_all(choices.keep)
    left_out = [outcome, *roles.values(), *table.find_all(choices.drop)]
    if patient and patient not in trusted:
        left_out.append(patient)
    found = Study(
        table,
        outcome,
        positive,
        patient,
        tuple(column for column in table.columns.values() if column not in left_out),
        scored,
        event[scored].astype(int),
        source=source,
        choices=choices,
        negative=negative,
        people=who.of_rows,
        roles=roles,
        trusted=tuple(trusted),
        censored=censored,
        without_start=who.without_start,
        competing=competing,
    )
    if censored and found.weights is None:
        raise Refusal("nobody_followed", column=roles["time"].name)
    return replace(found, notes=(*who.notes, *_notes(found)))
