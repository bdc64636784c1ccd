"""Reading and rewriting the copies in `data/`."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd

from lib.cohorts import breast, support
from lib.cohorts.tables import DataError, Tables, to_csv, validated

DATA = Path(__file__).resolve().parents[2] / "data"
NAMES = ("heart_disease", "heart_failure")
Bundle = Tables | support.Support | breast.BreastTables
"""Tables that are read, checked and rewritten together."""


def read(folder: Path = DATA) -> Tables:
    try:
        return validated(*(pd.read_csv(folder / f"{name}.csv") for name in NAMES))
    except (OSError, ValueError) as error:
        raise DataError(f"the bundled data cannot be read: {error}") from error


@cache
def bundled() -> Tables:
    return read()


def read_support(folder: Path = DATA) -> support.Support:
    try:
        return support.validated(pd.read_csv(folder / f"{support.NAME}.csv"))
    except (OSError, ValueError) as error:
        raise DataError(f"the bundled data cannot be read: {error}") from error


@cache
def bundled_support() -> support.Support:
    """Apart from the heart tables, so that the first lessons never wait for it."""
    return read_support()


def read_breast(folder: Path = DATA) -> breast.BreastTables:
    try:
        return breast.validated(*(pd.read_csv(folder / f"{name}.csv") for name in breast.NAMES))
    except (OSError, ValueError) as error:
        raise DataError(f"the bundled data cannot be read: {error}") from error


@cache
def bundled_breast() -> breast.BreastTables:
    return read_breast()


def by_name(*sources: Bundle) -> dict[str, pd.DataFrame]:
    """Each table under its file's name."""
    tables: dict[str, pd.DataFrame] = {}
    for each in sources:
        if isinstance(each, Tables):
            tables |= {name: getattr(each, name) for name in NAMES}
        elif isinstance(each, breast.BreastTables):
            tables |= {name: getattr(each, name) for name in breast.NAMES}
        else:
            tables[support.NAME] = each.table
    return tables


def write(tables: Bundle, folder: Path = DATA) -> None:
    """Replace all their files or none. Each is renamed into place, so a reader never sees half of one."""
    named = by_name(tables)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        staging = Path(scratch)
        for name, table in named.items():
            (staging / name).write_bytes(to_csv(table).encode())
            if (folder / f"{name}.csv").exists():
                shutil.copy2(folder / f"{name}.csv", staging / f"{name}.old")
        try:
            for name in named:
                (staging / name).replace(folder / f"{name}.csv")
        except BaseException:
            for backup in staging.glob("*.old"):
                backup.replace(folder / f"{backup.stem}.csv")
            raise


def changes(old: Bundle, new: Bundle) -> list[str]:
    """A line a file: which columns differ, and in how many cells."""
    lines = []
    for (name, before), after in zip(by_name(old).items(), by_name(new).values(), strict=True):
        cells = (before.ne(after) & ~(before.isna() & after.isna())).sum()
        changed = ", ".join(f"{column} ({count} cells)" for column, count in cells[cells > 0].items())
        lines.append(f"{name}.csv: {f'changed {changed}' if changed else 'unchanged'}")
    return lines
