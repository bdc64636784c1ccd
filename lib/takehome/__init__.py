"""Each view of a lesson as a script that stands alone, and the whole course as a notebook.

The files in `scripts/` are real modules, so they are linted and typed. One holds what a lesson's views share, and
then a cell for each, headed `# %% view: what it does`. An import from `lib` is replaced by that module's source.
"""

import ast
import json
import re
from collections import defaultdict
from pathlib import Path

from lib.cohorts import files
from lib.cohorts.case import Case
from lib.cohorts.tables import Tables, to_csv
from lib.course.outline import DECLARED, LESSONS
from lib.experiments.leak_lab import TRIALS
from lib.experiments.models import forest_size
from lib.text import Text

ROOT = Path(__file__).resolve().parents[2]
LIB_IMPORT = re.compile(r"^from (lib[\w.]+) import (.*)\n", re.MULTILINE)
IMPORT = re.compile(r"^(?:import|from) [\w.]+.*\n", re.MULTILINE)
DOCSTRING = re.compile(r'\A""".*"""\n')
_SEED = "SEED = 42\n"
_CELL = re.compile(r"^# %% (\w+): (.*)\n", re.MULTILINE)
HEART_ONLY_VIEWS = tuple(TRIALS)
# A script reads its patients through one of these. On another case, that case's own module takes their place.
_HEART_READERS = re.compile(r"(?<=lib\.takehome\.scripts\.)(?:cleveland|failure)(?= import)")


def _source(module: str) -> str:
    return (ROOT / f"{module.replace('.', '/')}.py").read_text(encoding="utf-8")


def _names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _needed_imports(code: str) -> str:
    """Sorted, merged, and without the names that this much of the script never uses."""
    used, plain = _names_in(code), set()
    by_module: dict[str | None, set[str]] = defaultdict(set)
    for node in ast.parse(code).body:
        if isinstance(node, ast.Import):
            plain |= {ast.unparse(name) for name in node.names if (name.asname or name.name) in used}
        elif isinstance(node, ast.ImportFrom):
            by_module[node.module] |= {name.name for name in node.names} & used
    named = [f"from {module} import {', '.join(sorted(names))}\n" for module, names in by_module.items() if names]
    return "".join([f"import {name}\n" for name in sorted(plain)] + sorted(named))


def _without_unused_definitions(code: str) -> str:
    """From the last up, since a helper is defined before whatever calls it."""
    lines, kept = code.splitlines(keepends=True), set()
    for node in reversed(ast.parse(code).body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name not in kept:
            first = min(part.lineno for part in (node, *node.decorator_list))
            del lines[first - 1 : node.end_lineno]
        else:
            kept |= _names_in(ast.unparse(node))
    return "".join(lines)


def _standing_alone(code: str, settings: dict[str, object]) -> str:
    used = _names_in(code)

    def inlined(match: re.Match[str]) -> str:
        return DOCSTRING.sub("", _source(match[1])) + "\n\n" if used & set(match[2].split(", ")) else ""

    first, seed, rest = LIB_IMPORT.sub(inlined, code).partition(_SEED)
    # A second seed would silently undo a reader's change to the first.
    whole = _without_unused_definitions(first + seed + rest.replace(_SEED, ""))
    title, body = IMPORT.sub("", whole).split("\n", 1)
    for name, value in settings.items():
        line = f"{name} = {value!r}".replace("'", '"')
        body = re.sub(rf"^{name} = (?:\[[^]]*\]|.*)", line, body, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", f"{title}\n\n{_needed_imports(whole)}\n{body}").rstrip() + "\n"


def script(lesson: str, **settings: object) -> str:
    """Every view, one after another. `settings` replace the constants of those names."""
    return _standing_alone(_source(DECLARED[lesson].script), settings)


def _about(case: Case) -> dict[str, object]:
    """The scripts' constants that depend on the case."""
    return {
        "TABLE": f"{case.name}.csv",
        "IN_TIME": list(case.cohort.features),
        "KNOWN_LATER": list(case.hindsight.known_later if case.hindsight else ()),
        "CATEGORIES": [column.name for column in case.cohort.columns if column.nominal],
        "FOREST_SIZE": forest_size(case.cohort),
    }


def view_script(lesson: str, view: str, *, case: Case | None = None, **settings: object) -> str:
    """What the lesson's views share, and then this one alone. With no `case`, it is on the heart's patients."""
    source = _source(DECLARED[lesson].script)
    if case:
        source, settings = _HEART_READERS.sub(case.catalogue, source), _about(case) | settings
    shared, *cells = _CELL.split(source)
    at = cells[::3].index(view) * 3
    title, code = cells[at + 1 : at + 3]
    return _standing_alone(DOCSTRING.sub(f'"""{title}"""\n', shared) + code, settings)


def notebook(text: Text, tables: Tables) -> str:
    """The tables ride in the first code cell, so it needs no file and no network."""

    def cell(kind: str, source: str) -> dict[str, object]:
        extras: dict[str, object] = {"outputs": [], "execution_count": None} if kind == "code" else {}
        return {"cell_type": kind, "metadata": {}, "source": source.strip(), **extras}

    data = text.of("data")
    notes = [
        data("get.credit"),
        *([text("rounded")] if tables.failure_is_rounded else []),
        text.of("home")("standing"),
        text("not_advice"),
    ]
    named = files.by_name(tables, files.bundled_support(), files.bundled_breast())
    embedded = "".join(f"\n{name.upper()} = {to_csv(table)!r}" for name, table in named.items())
    cells = [cell("markdown", "\n\n".join([f"# {text('app')}", *notes])), cell("code", f"import io\n{embedded}")]
    for lesson in LESSONS:
        words, code = text.of(lesson), script(lesson)
        for name in named:
            code = code.replace(f'"{name}.csv"', f"io.StringIO({name.upper()})")
        cells += [
            cell("markdown", f"## {words('title')}\n\n{words('scene')}"),
            cell("code", code),
            cell("markdown", f"### {words('trust')}\n\n{words('caveat')}"),
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(book, ensure_ascii=False, indent=1)
