"""Turn your own table of patients into a case that the lessons can be taught on. Nothing leaves this computer."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lib.audit import account, checks, command, flags, report
from lib.audit.checks import Audit
from lib.audit.study import Choices, Study, study
from lib.cohorts import own
from lib.cohorts.own_settings import CaseError
from lib.cohorts.tables import to_csv
from lib.course import fitness
from lib.new_case import drafting, writing
from lib.new_case.drafting import Draft
from lib.reading.cells import printable
from lib.text import LANGUAGES, Text


def _definition(chosen: Study) -> str:
    choices = chosen.choices
    by_then = f", {choices.time} ≤ {choices.horizon:g}" if choices.horizon else ""
    return f"{choices.outcome} = {' / '.join(choices.positive)}{by_then}"


def _caveat(chosen: Study) -> str:
    if not chosen.censored:
        return ""
    return f"{chosen.censored:,} patients were not followed long enough. Leaving them out makes every risk too high."


def _listed(names: list[str]) -> str:
    return ", ".join(map(printable, names))


def _account(text: Text, audit: Audit, draft: Draft) -> Iterator[str]:
    """What was done to the file, and what the audit doubts."""
    chosen = audit.study
    yield f"The outcome is {_definition(chosen)}. Of {len(draft.outcome):,} patients, {chosen.events:,} had it."
    # The audit makes up for censoring with weights, and the lessons cannot.
    yield from account.who_counts(text, replace(chosen, notes=tuple(n for n in chosen.notes if n[0] != "weighted")))
    if chosen.censored:
        yield f"{_caveat(chosen)} The share with the outcome becomes {draft.outcome.mean():.0%}."
    lists = {
        **{f"Left out ({reason})": names for reason, names in draft.left_out.items()},
        "Known only later (correct known_later if this is wrong)": [draft.columns[n].label for n in draft.known_later],
        f"Cut to {own.MOST_DIGITS} digits, which made many values alike (is the largest a code for “missing”?)": [
            column.label for column in draft.columns.values() if column.lost_detail
        ],
    }
    yield from (f"{title}: {_listed(names)}." for title, names in lists.items() if names)
    in_time = [column.label for name, column in draft.columns.items() if name not in draft.known_later]
    yield f"Kept, and taken to be known at the moment of prediction: {_listed(in_time)}."
    yield "Read that list. Use --drop for what could identify someone, and --later for what is not known in time."
    for finding in report.findings(text, audit):
        if finding.kind in ("repeats", "repeated_ids", "follow_up", "untimed", "placeholders", "unread"):
            yield " ".join([f"{finding.title}.", *finding.details])


def _write(text: Text, given: argparse.Namespace) -> None:
    own.check_name(given.name)
    toml_path, table_path = (given.to / f"{given.name}.{kind}" for kind in ("toml", "csv"))
    command.refuse_to_replace(toml_path, table_path)
    source = command.load(given)
    chosen = study(source, flags.gathered(Choices, given))
    own.check_size(len(chosen.y), 0)
    audit = checks.inspect(chosen)
    draft = drafting.draft(audit, chosen.table.find_all(given.later))
    toml = writing.toml(draft, given.name, _definition(chosen), _caveat(chosen)).encode()
    table = to_csv(draft.table).encode()
    # Read back first, so that nothing is written unless the app can open it.
    case = own.from_files(given.name, toml, table, LANGUAGES)
    given.to.mkdir(parents=True, exist_ok=True)
    table_path.write_bytes(table)
    toml_path.write_bytes(toml)
    print(*account.how_read(text, source), *_account(text, audit, draft), "", sep="\n", flush=True)
    print(*fitness.report(case), "", sep="\n")
    print(f"Wrote {table_path} and {toml_path}. Edit the second, to give the lessons your own words.")
    print(f"Start the app with TREE_ROUNDS_COHORTS={given.to.resolve()}, and open /?cohort={given.name}")
    print("The rows are private. The story's marks and very small leaves still show something of single patients.")


def main(arguments: list[str] | None = None, name: str = "python -m lib.new_case") -> int:
    parser = flags.table_parser(name, __doc__)
    add = parser.add_argument_group("the case").add_argument
    add("--name", required=True, type=str.lower, help="its name in a link, such as ward7")
    add("--to", required=True, type=Path, metavar="FOLDER", help="where to write NAME.csv and NAME.toml")
    add("--later", nargs="+", default=[], metavar="COLUMN", help="known only later: kept for the lesson on leakage")
    add("--lang", choices=LANGUAGES, default="en", help="the language of any question about your file")
    given = parser.parse_args(arguments)
    if given.outcome is None:
        parser.error("the following arguments are required: --outcome")
    text = Text(given.lang, "own_data")
    try:
        return command.run(text, lambda: _write(text, given))
    except CaseError as error:
        print(f"No case was written: {error}.", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
