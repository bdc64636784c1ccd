"""A bundled table with each patient's number and their place in one seed's splits, to check a page by hand."""

import pandas as pd

from lib.cohorts import bundled, files, patients, splitting, support
from lib.cohorts.case import Case
from lib.cohorts.patients import Cohort, Split
from lib.cohorts.tables import Tables, to_csv
from lib.experiments.validation import AWAY


def _folds(cohort: Cohort, seed: int) -> dict[int, str]:
    held_out = (cohort.ids[rows] for _, rows in splitting.folds(cohort, seed))
    return {patient: str(fold) for fold, ids in enumerate(held_out, start=1) for patient in ids}


def _sides(parts: Split, first: str, second: str) -> dict[int, str]:
    return dict.fromkeys(parts.train.ids, first) | dict.fromkeys(parts.test.ids, second)


def _places(tables: Tables, name: str, seed: int) -> dict[str, dict[int, str]]:
    """Each added column, by patient number."""
    if name == "heart_failure":
        return {"fold": _folds(patients.heart_failure(tables), seed)}
    if name == "rotterdam":
        women = bundled.other("breast").cohort
        return {"split": _sides(splitting.split(women, seed), "train", "test"), "fold": _folds(women, seed)}
    if name == support.NAME:
        months, week = (support.cohort(files.bundled_support(), day) for day in (support.TWO_MONTHS, support.ONE_WEEK))
        split = _sides(splitting.split(months, seed), "train", "test")
        return {"split": split, "fold": _folds(months, seed), "fold_day_7": _folds(week, seed)}
    home, repair = patients.cleveland(tables), dict[int, str]()
    for site in AWAY:
        repair |= _sides(splitting.halves(patients.hospital(tables, site), seed), "correct", "score")
    split = _sides(splitting.split(home, seed), "train", "test")
    return {"split": split, "fold": _folds(home, seed), "repair": repair}


def as_csv(tables: Tables, name: str, seed: int) -> str:
    """A cell is empty for a patient who takes no part in that split."""
    table = files.by_name(tables, files.bundled_support(), files.bundled_breast())[name]
    numbers = pd.Series(table.index + 1, name="patient")
    places = (numbers.map(place).rename(column) for column, place in _places(tables, name, seed).items())
    return to_csv(pd.concat([numbers, *places, table], axis=1))


def own_table(case: Case) -> str:
    """A teacher's patients, as their scripts read them."""
    if case.is_private:
        raise ValueError("a private case has no download")
    everyone = case.hindsight or case.cohort
    return to_csv(pd.DataFrame({name: everyone.measured(name) for name in everyone.features} | {"outcome": everyone.y}))
