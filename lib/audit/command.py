"""What every command that reads a user's table does alike: opening it, and saying why it cannot."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lib.audit import account, flags
from lib.reading import cells, large, limits, sources, table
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


def refuse_to_replace(*paths: Path | None) -> None:
    for path in paths:
        if path and path.exists():
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


def load(given: argparse.Namespace, only: Sequence[str] = ()) -> table.Table:
    """A command that needs `only` some columns can take a text file past the usual limits."""
    # Where being lost to follow-up is the outcome, "Lost" is a value.
    values = given.positive + given.negative + given.competing
    given.not_missing += [word for word in values if cells.clean(word) in cells.MISSING]
    with given.file.open("rb") as file:
        data, options = file.read(limits.MAX_BYTES + 1), flags.gathered(Options, given)
    is_too_large = len(data) > limits.MAX_BYTES or data.count(b"\n") > limits.MAX_ROWS
    if only and is_too_large and sources.format_of(data[:100]) == "text":
        return large.read(given.file, options, only)
    return _read(data, options, given.outcome)


def run(text: Text, work: Callable[[], None], answers: Mapping[str, str] = flags.ANSWERS) -> int:
    """The exit code. A question, or a file that cannot be used, gives 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        work()
    except Refusal as error:
        flag = f" ({answers[error.cause]})" if error.cause in answers else ""
        print(account.refusal(text, error) + flag, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error.strerror}: {error.filename!r}", file=sys.stderr)
        return 2
    return 0
