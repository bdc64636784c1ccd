"""Invented patients, and the ways to save and audit them."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd

from lib.audit import checks, report
from lib.audit.study import Choices, study
from lib.reading.sources import Options
from lib.reading.table import read
from lib.text import Text

ENGLISH = Text("en", "own_data")


def ward(patients=120, seed=0):
    chance = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": chance.integers(30, 90, patients),
            "sbp": chance.integers(90, 180, patients),
            "creatinine": chance.lognormal(0, 0.3, patients).round(2),
            "sodium": chance.integers(125, 148, patients),
        }
    )
    odds = (table["age"] - 65) / 25 + 2 * (table["creatinine"] - 1.1)
    return table.assign(died=(chance.logistic(size=patients) < odds).astype(int))


def lines_of(table):
    return [list(table.columns), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]


def as_text(rows, separator=",", ending="\n", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=ending, **options).writerows(rows)
    return file.getvalue()


def as_workbook(merged=(), hidden=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
    book.save(file)
    return file.getvalue()


def as_bytes(table):
    if isinstance(table, bytes):
        return table
    return (as_text(table) if isinstance(table, list) else table.to_csv(index=False)).encode()


def opened(table, **options):
    return read(as_bytes(table), Options(**options))


def values(table, **options):
    """By column, with -1 for a gap."""
    return {
        name: np.nan_to_num(each.values, nan=-1).tolist() for name, each in opened(table, **options).columns.items()
    }


def said(table, **options):
    return " ".join(report.how_read(ENGLISH, opened(table, **options)))


def inspected(table, outcome="died", **choices):
    return checks.inspect(study(opened(table), Choices(outcome, **choices)))


def audited(table, outcome="died", **choices):
    return checks.complete(inspected(table, outcome, **choices))
