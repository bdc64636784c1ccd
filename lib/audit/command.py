"""What every command that reads a user's table does alike: opening it, and saying why it cannot."""

import argparse
import io
import sys
from collections.abc import Callable
from dataclasses import replace

from lib.audit import account, flags
from lib.reading import cells, limits, sources, table
from lib.reading.limits import Refusal
from lib.reading.sources import Options
from lib.text import Text


def _read(data: bytes, options: Options, outcome: str | None) -> table.Table:
    """Of several sheets, the only one that has the outcome column."""
    names = sources.sheets(data)
    if options.sheet or len(names) < 2 or outcome is None:
        return table.read(data, options)
    candidates = [name for name in names if table.may_have(data, replace(options, sheet=name), outcome)]
    if len(candidates) != 1:
        raise Refusal("which_sheet", sheets=names)
    return table.read(data, replace(options, sheet=candidates[0]))


def load(given: argparse.Namespace) -> table.Table:
    # Where being lost to follow-up is the outcome, "Lost" is a value.
    values = given.positive + given.negative + given.competing
    given.not_missing += [word for word in values if cells.clean(word) in cells.MISSING]
    with given.file.open("rb") as file:
        return _read(file.read(limits.MAX_BYTES + 1), flags.gathered(Options, given), given.outcome)


def run(text: Text, work: Callable[[], None]) -> int:
    """The exit code. A question, or a file that cannot be used, gives 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        work()
    except Refusal as error:
        flag = f" ({flags.ANSWERS[error.cause]})" if error.cause in flags.ANSWERS else ""
        print(account.refusal(text, error) + flag, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error.strerror}: {error.filename!r}", file=sys.stderr)
        return 2
    return 0
