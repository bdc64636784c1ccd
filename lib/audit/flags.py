"""The command's flags. Each field of `Options` and `Choices` has one of its own name."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from lib.reading.dates import ORDERS
from lib.reading.sources import SEPARATORS
from lib.text import LANGUAGES

T = TypeVar("T")
# The flags that answer a refusal, or a sentence of the verdict.
ANSWERS = {
    "which_sheet": "--sheet",
    "which_positive": "--positive",
    "which_negative": "--negative",
    "which_decimal": "--decimal",
    "which_dates": "--dates",
    "which_encoding": "--encoding",
    "which_extra_column": "--extra-column",
    "which_patient": "--patient, --no-patient",
    "which_blank_ids": "--blank-ids",
    "which_rows": "--rows first, --rows all",
    "which_horizon": "--time, --horizon",
    "encoding": "--encoding",
    "bad_missing_in": "--missing-in",
    "no_header": "--header",
    "which_visit": "--first-visit",
    "no_visit": "--first-visit",
    "one_column": "--separator",
    "ragged": "--skip-line, --extra-column",
    "rows_need_patient": "--patient",
    "bad_threshold": "--threshold",
    "bad_r_squared": "--r-squared",
    "which_times": "--rows first, --rows all",
    "which_ids": "--ids separate, --ids shared",
    "ids_need_site": "--site",
    "strangers": "--patient, --no-patient, --ids",
    "which_blank_outcome": "--blank-means-no",
    "outcome_not_known": "--missing-in",
    "nobody_followed": "--horizon",
    "condition.without": "--drop, --keep, --rest-known",
    "condition.other": "--drop, --keep, --rest-known",
    "condition.alone": "--drop, --keep, --rest-known",
    "next.leaks": "--drop, --keep",
    "next.follow_up": "--time, --horizon",
    "next.repeated_ids": "--patient",
    "next.codes": "--missing-in, --keep",
    "next.threshold": "--threshold",
}


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message} (see --help)\n")


def risk(words: str) -> float:
    """0.2, 0,2 or 20%."""
    value = float(words.strip().removesuffix("%").replace(",", "."))
    return value / 100 if words.strip().endswith("%") else value


def several(metavar: str, **more: Any) -> dict[str, Any]:
    return {"action": "extend", "nargs": "+", "default": [], "metavar": metavar, **more}


def add_reading(group: Any) -> None:
    add = group.add_argument
    add("--sheet", help="default: the visible one that has the outcome")
    add("--encoding", help="default: detected")
    add("--separator", choices=list(SEPARATORS.values()), help="default: detected")
    add("--decimal", choices=("point", "comma"), help="default: what the numbers show")
    add("--dates", choices=ORDERS, help="the order of year, month and day")
    add("--header", **several("LINE", type=int, help="the line or lines that name the columns"))
    add("--skip-line", **several("LINE", type=int, help="is not a patient"))
    add("--keep-line", **several("LINE", type=int, help="is a patient, though it was set aside"))
    add("--extra-column", choices=("first", "last"), help="the one that the header leaves out")
    add("--missing", **several("WORD", help="means that a value is not known"))
    add("--missing-in", **several("COLUMN=WORD", help="the same, in one column only"))
    add("--not-missing", **several("WORD", help="is a real value, though it was taken for not known"))
    for kind in ("number", "category", "date", "text"):
        add(f"--as-{kind}", **several("COLUMN"))


def add_patients(group: Any) -> None:
    add, values = group.add_argument, {"action": "append", "default": [], "metavar": "VALUE"}
    add("--outcome", metavar="COLUMN", help="what is predicted")
    add("--positive", **values, help="means disease; may be repeated")
    add("--negative", **values, help="means no disease; rows with any other value are left out")
    add("--competing", **values, help="rules the outcome out, as a transplant does; may be repeated")
    add("--blank-means-no", action="store_true", help="an empty outcome cell means no disease")
    add("--time", metavar="COLUMN", help="time to the event or to last contact")
    add("--horizon", type=float, metavar="TIME", help="use the outcome at this time")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--patient", metavar="COLUMN", help="rows with one id are one patient's; default: looked for")
    either.add_argument("--no-patient", action="store_true", help="every row is another patient")
    add("--ids", choices=("separate", "shared"), help="whether each site numbers its patients separately")
    add("--blank-ids", choices=("above", "separate"), help="whose a row with no id is")
    add("--rows", choices=("first", "all"), help="predict from each patient's first visit, or from every row")
    add("--first-visit", metavar="VALUE", help="its name in the column of visits")


def _add_predictors(group: Any) -> None:
    add = group.add_argument
    add("--drop", **several("COLUMN", help="not known at prediction"))
    add("--keep", **several("COLUMN", help="known at prediction: neither a leak nor an identifier"))
    add("--rest-known", action="store_true", help="the other columns are known at prediction, but for suspected leaks")


def _add_questions(group: Any) -> None:
    add = group.add_argument
    add("--baseline", metavar="COLUMN", help="the score or estimate in use now")
    add("--date", metavar="COLUMN", help="also test on the latest patients")
    add("--site", metavar="COLUMN", help="also test on each site in turn")
    add("--threshold", type=risk, default=0.5, metavar="RISK", help="such as 0.2 or 20%%; default: 0.5")
    add("--r-squared", type=float, metavar="R2", help="Cox-Snell R² of an earlier model, for the sample size")


def table_parser(command: str, about: str | None) -> argparse.ArgumentParser:
    """With the flags that say how to read a file, and what its columns are."""
    parser = OneLineParser(prog=command, description=about)
    parser.add_argument("file", type=Path, help="CSV, TSV, xlsx, xls, sav or dta")
    add_patients(parser.add_argument_group("patients and outcome"))
    _add_predictors(parser.add_argument_group("predictors"))
    add_reading(parser.add_argument_group("correcting the reading"))
    _add_questions(parser.add_argument_group("further questions"))
    return parser


def parse(arguments: list[str] | None, command: str, about: str | None) -> argparse.Namespace:
    parser = table_parser(command, about)
    add = parser.add_argument_group("output").add_argument
    add("--preview", action="store_true", help="show the reading and the findings, and fit no model")
    add("--json", action="store_true", help="print a summary as JSON")
    add("--html", type=Path, metavar="FILE", help="also write the full report to this new file")
    add("--script", type=Path, metavar="FILE", help="also write a Python script that repeats the audit")
    add("--lang", choices=LANGUAGES, default="en")
    given = parser.parse_args(arguments)
    if given.outcome is None and not given.preview:
        parser.error("the following arguments are required: --outcome")
    if given.preview and (given.json or given.html or given.script):
        parser.error("--preview fits no model, so it cannot go with --json, --html or --script")
    return given


def gathered(settings: type[T], given: argparse.Namespace) -> T:
    """A field that the command has no flag for keeps its default."""
    names = (each.name for each in fields(settings))  # type: ignore[arg-type]
    values: dict[str, Any] = {name: getattr(given, name) for name in names if name in given}
    return settings(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})
