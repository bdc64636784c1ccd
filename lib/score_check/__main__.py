"""Check someone else's score on your own patients. No model is fitted, and nothing leaves this computer."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lib.audit import account, flags
from lib.audit.choices import Choices
from lib.audit.command import load, refuse_to_replace, run
from lib.audit.terminal import aligned, section
from lib.score_check import report, summary
from lib.score_check.check import Overall, ScoreCheck
from lib.score_check.choices import DIRECTIONS, SCALES, Alerting, ScoreChoices
from lib.score_check.records import gather
from lib.text import LANGUAGES, Text

_ANSWERS = flags.ANSWERS | {
    "which_scale": "--score-is percent, --score-is points",
    "which_direction": "--worse lower, --worse higher",
    "not_risks": "--missing-in, --score-is",
    "score_code": "--missing-in, --keep",
    "date_code": "--missing-in, --keep",
    "mixed_dates": "--dates, --missing-in",
    "bad_risk_threshold": "--threshold",
    "bad_score_threshold": "--threshold",
    "bad_claim": "--claimed-auc",
    "alerts_need_dates": "--date",
    "stay_needs": "--patient, --score-time, --event-time",
}
_NAME_A_COLUMN = ("score", "outcome", "patient", "time", "baseline", "date", "site", "score_time", "event_time", "stay")


def _parse(arguments: list[str] | None, command: str) -> argparse.Namespace:
    parser = flags.OneLineParser(prog=command, description=__doc__)
    parser.add_argument("file", type=Path, help="CSV, TSV, xlsx, xls, sav or dta")
    add = parser.add_argument_group("the score").add_argument
    add("--score", required=True, metavar="COLUMN", help="a risk, a percentage, points, a stage or a yes/no flag")
    add("--score-is", choices=SCALES, help="default: what its values show")
    add("--worse", choices=DIRECTIONS, help="which scores mean a higher risk; default: higher")
    add("--keep", **flags.several("COLUMN", help="a value such as 999 in it is real"))
    add = parser.add_argument_group("questions").add_argument
    add("--claimed-auc", type=flags.risk, metavar="AUC", help="what the vendor claims")
    add("--threshold", metavar="SCORE", help="an alert is a score at or above it, such as 0.2, 20%%, 5 or III")
    add("--alerts-a-day", type=float, metavar="COUNT", help="in place of a threshold: how many the ward can assess")
    add("--group", **flags.several("COLUMN", help="compare these groups; may be repeated"))
    add("--date", metavar="COLUMN", help="look for drift, and count alerts a day")
    add("--baseline", metavar="COLUMN", help="the score in use now")
    add = parser.add_argument_group("many scores a stay").add_argument
    add("--score-time", metavar="COLUMN", help="when each score was made")
    add("--event-time", metavar="COLUMN", help="when the event happened; later scores never count")
    add("--stay", metavar="COLUMN", help="default: each patient has one stay")
    patients = parser.add_argument_group("patients and outcome")
    flags.add_patients(patients)
    patients.add_argument("--site", metavar="COLUMN", help="the sites, for --ids separate")
    flags.add_reading(parser.add_argument_group("correcting the reading"))
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print a summary as JSON")
    add("--html", type=Path, metavar="FILE", help="also write the committee's page to this new file")
    add("--lang", choices=LANGUAGES, default="en")
    given = parser.parse_args(arguments)
    if given.outcome is None:
        parser.error("the following arguments are required: --outcome")
    return given


def _table(text: Text, head: list[str], rows: report.Rows) -> list[str]:
    written = ([name, *(cell.written(text) for cell in cells)] for name, cells in rows)
    return ["", *aligned([head, *written])] if rows else []


def _lines(text: Text, result: ScoreCheck, name: str) -> Iterator[str]:
    has_risks = result.overall.calibration is not None
    ward = [[label, cell.written(text)] for label, cell in report.ward_cells(text, result.ward).items()]
    rule = text("ward.rule", rule=report.threshold_rule(text, result.records, result.threshold))
    tables = {
        "risks": [] if has_risks else _table(text, report.level_head(text), report.level_rows(text, result)),
        "ward": ["", rule, *aligned(ward)],
        "groups": [line for head, rows in report.group_tables(text, result) for line in _table(text, head, rows)],
        "drift": _table(text, report.slice_head(text, has_risks), report.slice_rows(text, result.periods, has_risks)),
    }
    yield section(text("section.answer"), *report.verdict(text, result))
    yield section(text("section.read"), *account.how_read(text, result.records.study.as_read))
    yield section(text("section.checked"), *report.checked(text, result, name))
    for question, answer in report.QUESTIONS.items():
        yield section(text(f"section.{question}"), *answer(text, result), *tables.get(question, ()))
    yield section(text("section.limits"), text("limits"), text("not_advice"))
    yield section(text("section.vendor"), *report.for_the_vendor(text, result))
    yield section(text("section.methods"), text("method"), "", text("repeat"), summary.command(result, name))


def _check(text: Text, given: argparse.Namespace) -> None:
    refuse_to_replace(given.html)
    named = [name for flag in _NAME_A_COLUMN if (name := getattr(given, flag))]
    source = load(given, only=[*named, *given.group, *given.keep])
    # The audit's own threshold is a risk, and plays no part here.
    choices = replace(flags.gathered(Choices, given), threshold=Choices.threshold)
    records = gather(source, choices, flags.gathered(ScoreChoices, given))
    result = ScoreCheck(Overall(records), flags.gathered(Alerting, given))
    said = (
        [json.dumps(summary.as_json(text, result), indent=2)]
        if given.json
        else list(_lines(text, result, str(given.file)))
    )
    if given.html:
        from lib.charts import score_check as charts

        page = charts.download(text, result, given.file.name)
        with given.html.open("x", encoding="utf-8") as file:
            file.write(page)
    print(*said, sep="\n")


def main(arguments: list[str] | None = None, command: str = "python -m lib.score_check") -> int:
    given = _parse(arguments, command)
    text = Text(given.lang, "score_check")
    return run(text, lambda: _check(text, given), _ANSWERS)


if __name__ == "__main__":
    sys.exit(main())
