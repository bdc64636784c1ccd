"""A teacher's own case: NAME.toml and NAME.csv, in a folder that the deployer chose."""

import io
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lib.cohorts import bundled, own_settings, roles
from lib.cohorts.case import FEWEST_EVENTS, Case, ready_to_teach
from lib.cohorts.columns import Column
from lib.cohorts.own_settings import CaseError, CaseSettings, ColumnSettings, Words
from lib.cohorts.patients import Cohort
from lib.cohorts.roles import Roles

FEWEST_PATIENTS, MOST_PATIENTS, MOST_COLUMNS = 100, 10_000, 40
# scikit-learn's trees work in single precision, which cannot tell apart values with many more digits.
MOST_DIGITS, MOST_DECIMALS = 5, 4
OUTCOME = "outcome"
_MAX_MEGABYTES = 8
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")
# The bundled cases and tables, and what `cohort=` means on the pages `data` and `appraise`.
_TAKEN = (*bundled.NAMES, "heart_disease", "heart_failure", "support", "rotterdam", "gbsg", "yes", "no", "unclear")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise CaseError("its name must start with a letter, and have up to 30 small letters, digits, - or _")
    if name in _TAKEN:
        raise CaseError("the app uses that name already")


def check_size(patients: int, columns: int) -> None:
    if not FEWEST_PATIENTS <= patients <= MOST_PATIENTS:
        raise CaseError(f"the lessons need {FEWEST_PATIENTS} to {MOST_PATIENTS:,} patients, and there are {patients:,}")
    if columns > MOST_COLUMNS:
        raise CaseError(f"the lessons take up to {MOST_COLUMNS} columns, and there are {columns}")


def decimals_of(values: np.ndarray) -> int | None:
    """None if they have more digits than a tree can use."""
    largest = np.abs(values).max()
    for decimals in range(MOST_DECIMALS + 1):
        if largest * 10**decimals <= 10**MOST_DIGITS and np.allclose(values.round(decimals), values, 0, 1e-9):
            return decimals
    return None


def _numbers(file: bytes, names: Collection[str]) -> pd.DataFrame:
    if len(file) > _MAX_MEGABYTES * 2**20:
        raise CaseError(f"its table is over {_MAX_MEGABYTES} MB")
    try:
        table = pd.read_csv(io.BytesIO(file), dtype=str).dropna(how="all")
    except ValueError as error:
        raise CaseError("its table cannot be read. Write it again with the cohort command") from error
    check_size(len(table), len(names))
    if OUTCOME not in table:
        raise CaseError(f"its table has no column named {OUTCOME}. Write it again with the cohort command")
    for name in names:
        if name not in table:
            raise CaseError(f"columns.{name} is not in its table")
    table = table[[*names, OUTCOME]]
    numbers = table.apply(pd.to_numeric, errors="coerce").astype(float)
    for row, column in np.argwhere(table.notna() & ~np.isfinite(numbers))[:1]:
        raise CaseError(f"row {row + 1} of its table has no number for {table.columns[column]}")
    return numbers


def _column(name: str, given: ColumnSettings, values: np.ndarray, known_later: bool) -> Column:
    measured = values[~np.isnan(values)]
    if not len(measured):
        raise CaseError(f"columns.{name} is empty in its table")
    codes = tuple(range(len(given.levels)))
    if codes and not np.isin(measured, codes).all():
        raise CaseError(f"columns.{name}.levels must have a name for each code in its table, counting from 0")
    if (decimals := decimals_of(measured)) is None:
        raise CaseError(f"columns.{name} has over {MOST_DIGITS} digits. Write it again with the cohort command")
    low, high = float(measured.min()), float(measured.max())
    return Column(name, low, high, codes, decimals, nominal=len(codes) > 2, known_later=known_later)


def _recorded(settings: CaseSettings, file: bytes) -> Cohort:
    # Those known later come last, in the teacher's order, since the lesson on leakage draws the first of them.
    names = [*(name for name in settings.columns if name not in settings.known_later), *settings.known_later]
    table = _numbers(file, names)
    if not table[OUTCOME].isin((0, 1)).all():
        raise CaseError(f"the column {OUTCOME} of its table must hold 0 or 1 in every row")
    y = table[OUTCOME].to_numpy(int)
    if min(y.sum(), len(y) - y.sum()) < FEWEST_EVENTS:
        raise CaseError(
            f"there are too few events. The lessons need {FEWEST_EVENTS} patients with the outcome and "
            f"{FEWEST_EVENTS} without, and there are {y.sum():,} and {len(y) - y.sum():,}"
        )
    columns = tuple(
        _column(name, settings.columns[name], table[name].to_numpy(), name in settings.known_later) for name in names
    )
    return Cohort(tuple(names), table[names].to_numpy(), y, np.arange(len(y)) + 1, columns, private=settings.private)


def _roles(settings: CaseSettings, cohort: Cohort) -> Roles:
    varied = roles.varied(cohort)
    if len(varied) < 2:
        raise CaseError("the lessons need two columns that vary between patients, and that are not in known_later")
    for key, names in (("first_cut", [settings.first_cut]), ("map", settings.map)):
        if any(name and name not in varied for name in names):
            raise CaseError(f"{key} names a column that hardly varies, or that is in known_later")
    found = roles.worked_out(cohort)
    return replace(found, first_cut=settings.first_cut or found.first_cut, map=settings.map or found.map)


def _entries(settings: CaseSettings, name: str, language: str) -> dict[str, str]:
    """The teacher's words, under the catalogue's keys."""

    def said(words: Words) -> str:
        return words.get(language) or next(iter(words.values()), "")

    entries = {"say.title": name} | {f"say.{key}": said(words) for key, words in settings.words.items() if words}
    for key, phrase in (("ill", "say.had"), ("well", "say.had_not")):
        if phrase in entries:
            entries[key] = entries[phrase][0].upper() + entries[phrase][1:]
    for column, given in settings.columns.items():
        label = entries[f"column.{column}"] = said(given.label)
        scale = f"× 10{str(given.power_of_ten).translate(_SUPERSCRIPTS)}" if given.power_of_ten else ""
        entries[f"unit.{column}"] = f"{scale} {said(given.unit)}".strip()
        for code, level in enumerate(given.levels):
            # Either of two levels is shown without its column's label.
            entries[f"code.{column}.{code}"] = f"{label}: {said(level)}" if len(given.levels) == 2 else said(level)
    return entries


def from_files(name: str, toml: bytes, table: bytes, languages: Collection[str]) -> Case:
    check_name(name)
    settings = own_settings.read(toml, languages)
    if len(settings.columns) - len(settings.known_later) < 2:
        raise CaseError("the lessons need two columns that are not in known_later")
    cohort, hindsight = ready_to_teach(_recorded(settings, table))
    words = {language: _entries(settings, name, language) for language in languages}
    return Case(name, cohort, _roles(settings, cohort), hindsight, words=words)


def read(path: Path, languages: Collection[str]) -> Case:
    """`path` is the TOML file's."""

    def start_of(file: Path) -> bytes:
        try:
            with file.open("rb") as opened:
                return opened.read(_MAX_MEGABYTES * 2**20 + 1)
        except OSError as error:
            raise CaseError(f"{file.name} cannot be opened: {error.strerror}") from error

    return from_files(path.stem, start_of(path), start_of(path.with_suffix(".csv")), languages)
