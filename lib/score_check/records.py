"""A table and the user's choices, turned into the scored patients or stays. It asks wherever it would have to guess."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lib.audit import suspects
from lib.audit.choices import Choices, Detail
from lib.audit.study import Study, study
from lib.measures.scores import FEWEST, Proportion
from lib.reading.limits import Refusal
from lib.reading.table import FileColumn, Table
from lib.score_check import periods, scale, stays
from lib.score_check.choices import ScoreChoices
from lib.score_check.scale import Scale
from lib.score_check.scored import Scored

MOST_GROUPS = 30


@dataclass(frozen=True, eq=False)
class Records:
    """`span` is how many days the file covers, if it has dates.

    `unscored` counts those with no score. `outcomes` is the share with the outcome among them, and among the rest.
    """

    study: Study
    choices: ScoreChoices
    scale: Scale
    scored: Scored
    unscored: int
    outcomes: tuple[Proportion, Proportion]
    groups: tuple[FileColumn, ...]
    baseline: FileColumn | None
    date: FileColumn | None
    span: float | None
    stays: stays.Stays | None
    notes: tuple[Detail, ...] = ()


def _check_choices(choices: Choices, about: ScoreChoices) -> None:
    if about.claimed_auc is not None and not 0.5 <= about.claimed_auc <= 1:
        raise Refusal("bad_claim")
    by_stay = (about.score_time, about.event_time, about.stay)
    if any(by_stay) and not (about.score_time and about.event_time and (about.stay or choices.patient)):
        raise Refusal("stay_needs")
    if any(by_stay) and (choices.time or choices.horizon):
        raise Refusal("stay_and_horizon")


def _dates(table: Table, name: str | None, trusted: tuple[FileColumn, ...]) -> FileColumn | None:
    if name is None:
        return None
    column = table.find(name)
    if column.doubt:
        raise Refusal("which_dates", column=column.name, example=column.doubt)
    if column.kind == "date" and column.stray_rows:
        raise Refusal("mixed_dates", column=column.name, count=column.stray_rows, example=column.strays[0])
    if column.kind == "date" and column not in trusted:
        for day, count in suspects.placeholders(column).items():
            raise Refusal("date_code", column=column.name, value=column.label(day), count=count)
    return column


def _groups(table: Table, names: tuple[str, ...], outcome: FileColumn) -> tuple[FileColumn, ...]:
    columns = tuple(dict.fromkeys(map(table.find, names)))
    for column in columns:
        if column is outcome:
            raise Refusal("two_roles", column=column.name)
        if column.distinct > MOST_GROUPS:
            raise Refusal("many_groups", column=column.name, count=column.distinct, limit=MOST_GROUPS)
    return columns


def _stay_numbers(found: Study, about: ScoreChoices) -> np.ndarray:
    """A patient's stays may be numbered 1, 2, 3, so a stay is a patient and a number together."""
    people = np.zeros(len(found.table), int) if found.people is None else found.people
    if about.stay is None:
        return pd.factorize(people)[0]
    column = found.table.find(about.stay)
    if blank := int(np.isnan(column.identity).sum()):
        raise Refusal("blank_stays", column=column.name, count=blank)
    numbers = pd.factorize(column.identity)[0]
    return pd.factorize(people * (numbers.max() + 1) + numbers)[0]


def _risks(way: Scale, levels: np.ndarray) -> tuple[np.ndarray, int]:
    """0% and 100% have no log-odds. They are taken for rounding, and moved half way to the most extreme other risk."""
    risks = way.risks(levels)
    certain = (risks <= 0) | (risks >= 1)
    margin = np.minimum(risks, 1 - risks)[~certain].min(initial=0.01) / 2
    return risks.clip(margin, 1 - margin), int(certain.sum())


def _scored_and_not(found: Study, way: Scale, by_stay: stays.Stays | None) -> tuple[Scored, Scored]:
    """Those who have a score, and those who have none. A stay with no known outcome is not counted as lacking one."""
    if by_stay:
        rows, levels, status = by_stay.first_rows, by_stay.highest_of(by_stay.levels), by_stay.status
    else:
        rows, levels = np.arange(len(found.table)), way.sign * way.column.values
        status = np.full(len(rows), np.nan)
        status[found.scored] = found.y
    time, people = found.roles.get("time"), None if found.people is None else found.people[rows]
    everyone = Scored(
        rows,
        (status == 1).astype(int),
        levels,
        (~np.isnan(status)).astype(float),
        counted=~np.isnan(found.status + time.values if time else status),
        patients=people if people is not None and np.bincount(people).max() > 1 else None,
        weigh=found.weights_among if found.censored else None,
    )
    lacking = np.isnan(levels) & everyone.counted if by_stay else np.isnan(levels)
    return everyone.group(~np.isnan(levels)), everyone.group(lacking)


def _notes(records: Records, certain: int) -> Iterator[Detail]:
    found, date = records.study, records.date
    if found.censored:
        yield "estimated_counts", {}
    if records.scored.patients is not None:
        yield "repeats", {}
    elif found.people is None and not records.stays:
        yield "no_repeats", {}
    if records.stays:
        yield "by_stay", {}
    undated = int(np.isnan(date.values[records.scored.rows]).sum()) if date else 0
    counts = (records.stays.left_out if records.stays else {}) | {"certain": certain, "undated": undated}
    yield from ((name, {"count": count}) for name, count in counts.items() if count)


def _by_stay(found: Study, about: ScoreChoices, way: Scale) -> stays.Stays | None:
    scored_at, event_at = (_dates(found.table, name, found.trusted) for name in (about.score_time, about.event_time))
    if not (scored_at and event_at):
        return None
    return stays.of(_stay_numbers(found, about), found.status, way.sign * way.column.values, scored_at, event_at)


def gather(table: Table, choices: Choices, about: ScoreChoices) -> Records:
    _check_choices(choices, about)
    if about.score_time:
        choices = replace(choices, rows="all", no_patient=not choices.patient)
    found = study(table, choices, reserved=(about.score, *about.group))
    column = found.table.find(about.score)
    if column is found.outcome:
        raise Refusal("two_roles", column=column.name)
    is_trusted = column.name in {each.name for each in found.trusted}
    column = scale.in_numbers(column, is_trusted)
    way = Scale(column, scale.kind_of(column, about.score_is), -1 if about.worse == "lower" else 1)
    by_stay = _by_stay(found, about, way)
    (scored, unscored), certain = _scored_and_not(found, way, by_stay), 0
    # The highest of a stay's many risks is not the risk of that stay.
    if way.has_risks and not by_stay:
        risks, certain = _risks(way, scored.levels)
        scored = replace(scored, risks=risks)
    if not scored.is_enough:
        raise Refusal("too_few_scored", limit=FEWEST)
    if about.worse is None and scored.auc and scored.auc.value < 0.5:
        raise Refusal(
            "which_direction", column=column.name, auc=scored.auc.value, lowest=way.label(scored.levels.min())
        )

    date = _dates(found.table, choices.date or about.score_time, found.trusted)
    date = date if date and (choices.date or date.kind == "date") else None
    span = periods.days_covered(date.values) if date and date.kind == "date" and not date.only_years else None
    baseline = found.roles.get("baseline")
    records = Records(
        found,
        replace(about, score=column.name),
        way,
        scored,
        unscored=len(unscored),
        outcomes=(unscored.outcome, scored.outcome),
        groups=_groups(found.table, about.group, found.outcome),
        baseline=baseline and scale.in_numbers(baseline, baseline in found.trusted),
        date=date,
        span=span,
        stays=by_stay,
    )
    return replace(records, notes=(*found.notes, *_notes(records, certain)))
