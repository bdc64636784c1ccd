"""Audit a table of patients for leaks, duplicates and the other pitfalls. Nothing leaves this computer."""

import argparse
import errno
import io
import json
import os
import sys
from dataclasses import replace

from lib.audit import account, flags
from lib.audit.study import Choices, Study, study
from lib.reading import cells, limits, sources, table
from lib.reading.limits import Refusal
from lib.reading.sources import Options
from lib.text import Text

_MOST_THREADS = 4


def _read(data: bytes, options: Options, outcome: str | None) -> table.Table:
    """Of several sheets, the only one that has the outcome column."""
    names = sources.sheets(data)
    if options.sheet or len(names) < 2 or outcome is None:
        return table.read(data, options)
    candidates = [name for name in names if table.may_have(data, replace(options, sheet=name), outcome)]
    if len(candidates) != 1:
        raise Refusal("which_sheet", sheets=names)
    return table.read(data, replace(options, sheet=candidates[0]))


def _report(text: Text, given: argparse.Namespace, source: table.Table, chosen: Study | None) -> None:
    # Imported here, so that a refusal does not wait for scikit-learn.
    from lib.audit import checks, methods, terminal

    early = checks.inspect(chosen) if chosen else None
    if not given.json:
        print(terminal.reading(text, source), *(terminal.findings(text, early) if early else ()), sep="\n", flush=True)
    if given.preview or early is None:
        return
    result = checks.complete(early, threads=min(_MOST_THREADS, os.cpu_count() or 1))
    if given.html:
        from lib.charts import audit as charts

        with given.html.open("x", encoding="utf-8") as page:
            page.write(charts.download(text, result, given.file.name))
    if given.script:
        with given.script.open("x", encoding="utf-8") as script:
            script.write(methods.script(result, str(given.file)))
    if given.json:
        print(json.dumps(result.summary(text), indent=2))
    else:
        print(*terminal.answer(text, result, str(given.file)), sep="\n")


def _load(given: argparse.Namespace) -> table.Table:
    for path in (given.html, given.script):
        if path and path.exists():
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
    # Where being lost to follow-up is the outcome, "Lost" is a value.
    values = given.positive + given.negative + given.competing
    given.not_missing += [word for word in values if cells.clean(word) in cells.MISSING]
    with given.file.open("rb") as file:
        return _read(file.read(limits.MAX_BYTES + 1), flags.gathered(Options, given), given.outcome)


def main(arguments: list[str] | None = None, command: str = "python -m lib.audit") -> int:
    given = flags.parse(arguments, command, __doc__)
    text = Text(given.lang, "own_data")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        source = _load(given)
        _report(text, given, source, None if given.outcome is None else study(source, flags.gathered(Choices, given)))
    except Refusal as error:
        flag = f" ({flags.ANSWERS[error.cause]})" if error.cause in flags.ANSWERS else ""
        print(account.refusal(text, error) + flag, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error.strerror}: {error.filename!r}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
