"""Exactly what was done: as a paragraph, as a command and as a script."""

import shlex
from dataclasses import MISSING, fields
from pathlib import PurePath
from typing import Any

from lib.audit import design, fitting
from lib.audit.account import sentence
from lib.audit.checks import Audit
from lib.audit.study import Choices
from lib.cohorts.patients import DEFAULT_SEED
from lib.experiments import models
from lib.late import sklearn
from lib.reading.cells import printable
from lib.reading.sources import Options
from lib.text import Text

_SCRIPT = '''"""Repeats a Tree Rounds audit. Run it from the project's folder, with the Python in its .venv.

Give the data file's path after the script's name, or keep the file in that folder.
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, ".")

from lib.audit.checks import audit
from lib.reading.sources import Options
from lib.audit.study import Choices, study
from lib.reading.table import read

FILE = Path(sys.argv[1] if len(sys.argv) > 1 else {name!a})
OPTIONS = Options({options})
CHOICES = Choices({choices})

result = audit(study(read(FILE.read_bytes(), OPTIONS), CHOICES))
print(json.dumps(result.summary(), indent=2))
'''


def _made(settings: Any) -> dict[str, object]:
    """The choices that differ from leaving it to the audit."""
    given = {each.name: (getattr(settings, each.name), each.default) for each in fields(settings)}
    return {name: value for name, (value, default) in given.items() if default is MISSING or value != default}


def as_flags(*settings: Any) -> list[str]:
    return [
        # Joined by an equals sign, so that a value such as -1 is not taken for a flag.
        f"--{name.replace('_', '-')}" + ("" if each is True else f"={each}")
        for made in map(_made, settings)
        for name, value in made.items()
        for each in (value if isinstance(value, tuple) else (value,))
    ]


def flags(audit: Audit) -> list[str]:
    return as_flags(audit.study.choices, audit.study.as_read.options)


def shell_line(subcommand: str, name: str, arguments: list[str]) -> str:
    """Quoted for a POSIX shell."""
    path = str(PurePath(".", name))
    return printable(
        shlex.join(["python3", "-m", "lib.run", subcommand, "./" * path.startswith("-") + path, *arguments])
    )


def command(audit: Audit, name: str) -> str:
    return shell_line("audit", name, flags(audit))


def script(audit: Audit, name: str) -> str:
    def arguments(settings: Options | Choices) -> str:
        lines = [f"\n    {name}={value!r}," for name, value in _made(settings).items()]
        return "".join(lines) + "\n" * bool(lines)

    return _SCRIPT.format(
        name=name, options=arguments(audit.study.as_read.options), choices=arguments(audit.study.choices)
    )


def paragraph(text: Text, audit: Audit) -> str:
    study, fit, choices = audit.study, audit.fit, audit.study.choices
    used = audit.honest_predictors or audit.predictors
    well = [*choices.negative, *choices.competing, *([text("head.blank")] if choices.blank_means_no else [])]
    parts: list[tuple[str, dict[str, object]]] = [
        ("data", {"rows": len(study.as_read), "patients": audit.patients}),
        ("outcome", {"column": choices.outcome, "ill": list(choices.positive), "well": well}),
    ]
    lines = [sentence(text, f"methods.{name}", values) for name, values in parts]
    lines += [sentence(text, f"settled.{name}", values) for name, values in study.notes if name != "several_well"]
    # Every name is given: a methods section cannot end in an ellipsis.
    named = {
        "predictors": [column.name for column in used],
        "leaks": audit.leaky_predictors if audit.honest_predictors else [],
        "only_leaks": [] if audit.honest_predictors else audit.leaky_predictors,
        "identifiers": audit.identifiers,
        "dropped": list(choices.drop),
        "trusted": list(choices.keep),
        "limits": [column.name for column in used if any(note.what == "limits" for note in column.notes)],
    }
    lines += [text(f"methods.{name}", columns=text.join(columns)) for name, columns in named.items() if columns]
    parts = [("rest_known", {})] if choices.rest_known else []
    if fit:
        parts += [
            ("all" if fit.rows == len(study.y) else "sample", {"rows": fit.rows, "total": len(study.y)}),
            ("grouped" if "ungrouped" in fit.performance else "folds", {}),
            ("encoding", {"levels": design.MAX_LEVELS}),
            ("models", {"trees": fit.trees, "rounds": fitting.ROUNDS, "rate": fitting.RATE}),
            ("measures", {"threshold": 100 * choices.threshold}),
        ]
        if study.censored:
            parts.append(("weighted", {"leaf": models.WEIGHTED_LEAF}))
        if fit.unconfirmed and fit.unconfirmed.without:
            parts.append(("unconfirmed", {"columns": fit.unconfirmed.columns}))
            if fit.unconfirmed.trees:
                parts.append(("fewer_trees", {"trees": fit.unconfirmed.trees}))
        if fit.baseline:
            parts.append(("matched" if fit.baseline.matched else "baseline", {"column": fit.baseline.column}))
        parts += [(by, {"column": study.roles[by].name}) for by in dict.fromkeys(each.by for each in fit.arrivals)]
        if fit.arrivals:
            parts.append(("travel", {}))
    parts += [("size", {"size": audit.size}), ("software", {"version": sklearn.__version__, "seed": DEFAULT_SEED})]
    return text.sentences(lines + [sentence(text, f"methods.{name}", values) for name, values in parts])
