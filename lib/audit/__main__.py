"""Audit a table of patients for leaks, duplicates and the other pitfalls. Nothing leaves this computer."""

import argparse
import json
import os
import sys

from lib.audit import flags
from lib.audit.command import load, refuse_to_replace, run
from lib.audit.study import Choices, Study, study
from lib.reading import table
from lib.text import Text

_MOST_THREADS = 4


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


def _audit(text: Text, given: argparse.Namespace) -> None:
    refuse_to_replace(given.html, given.script)
    source = load(given)
    _report(text, given, source, None if given.outcome is None else study(source, flags.gathered(Choices, given)))


def main(arguments: list[str] | None = None, command: str = "python -m lib.audit") -> int:
    given = flags.parse(arguments, command, __doc__)
    text = Text(given.lang, "own_data")
    return run(text, lambda: _audit(text, given))


if __name__ == "__main__":
    sys.exit(main())
