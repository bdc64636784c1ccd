"""The TOML file that describes a teacher's own patients. `docs/own-patients.md` explains each key."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

VERSION = 1
WORDS = ("title", "about", "definition", "outcome", "had", "had_not", "credit", "caveat")
MAX_KILOBYTES = 200
MAX_LEVELS = 12
LONGEST_LABEL, LONGEST_SENTENCE = 80, 400
SENTENCES = ("about", "definition", "credit", "caveat")
_KEYS = ("version", "private", "known_later", "first_cut", "map", "words", "columns")
_COLUMN_KEYS = ("label", "unit", "power_of_ten", "levels")
_COLUMN_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
# The lessons and the downloads add columns of these names.
TAKEN_COLUMNS = ("outcome", "patient", "none", "random_id", "copy_1", "copy_2", "copy_3")

Words = dict[str, str]
"""By language. The first stands in for any that is not there, and a plain string is filed under ""."""


class CaseError(Exception):
    """Its message is in English, for the teacher. It names a key or a row, and never quotes a value."""


@dataclass(frozen=True)
class ColumnSettings:
    """The table holds each value divided by ten to the `power_of_ten`. A category's codes count its `levels` from 0."""

    label: Words
    unit: Words
    power_of_ten: int
    levels: tuple[Words, ...]


@dataclass(frozen=True)
class CaseSettings:
    private: bool
    known_later: tuple[str, ...]
    first_cut: str
    map: tuple[str, ...]
    words: dict[str, Words]
    columns: dict[str, ColumnSettings]


def _table(value: Any, key: str, allowed: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise CaseError(f"{key} must be a table, headed [{key}]")
    for name in value:
        if allowed is not None and name not in allowed:
            where = f"{key}.{name[:40]}".lstrip(".")
            raise CaseError(f"{where} is not a key. The keys here are {', '.join(allowed)}")
    return value


def _words(value: Any, key: str, languages: Collection[str], longest: int = LONGEST_LABEL) -> Words:
    given = _table(value, key, languages) if isinstance(value, dict) else {"": value}
    if not all(isinstance(words, str) for words in given.values()):
        raise CaseError(f"{key} must be words in quotation marks")
    if any(len(words) > longest for words in given.values()):
        raise CaseError(f"{key} is longer than {longest} characters")
    return {language: " ".join(words.split()) for language, words in given.items() if words.strip()}


def _column(name: str, value: Any, languages: Collection[str]) -> ColumnSettings:
    key = f"columns.{name[:40]}"
    if not _COLUMN_NAME.fullmatch(name) or name in TAKEN_COLUMNS:
        raise CaseError(f"{key} cannot be a column's name. Keep the name that the command wrote, and edit its label")
    given = _table(value, key, _COLUMN_KEYS)
    power, levels = given.get("power_of_ten", 0), given.get("levels", [])
    if type(power) is not int or abs(power) > 400:
        raise CaseError(f"{key}.power_of_ten must be a whole number")
    if not isinstance(levels, list) or len(levels) == 1 or len(levels) > MAX_LEVELS:
        raise CaseError(f"{key}.levels must list 2 to {MAX_LEVELS} names")
    named = tuple(_words(level, f"{key}.levels", languages) for level in levels)
    if not all(named):
        raise CaseError(f"{key}.levels has an empty name")
    label, unit = (_words(given.get(part, ""), f"{key}.{part}", languages) for part in ("label", "unit"))
    return ColumnSettings(label or {"": name}, unit, power, named)


def _column_names(value: Any, key: str, columns: Collection[str]) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) and name in columns for name in value):
        raise CaseError(f'{key} must name columns as their headings do. For [columns.age], write "age"')
    return tuple(dict.fromkeys(value))


def read(file: bytes, languages: Collection[str]) -> CaseSettings:
    if len(file) > 1000 * MAX_KILOBYTES:
        raise CaseError(f"it is over {MAX_KILOBYTES} kB")
    try:
        content = file.decode("utf-8-sig")
        given = tomllib.loads(content)
    except UnicodeDecodeError as error:
        raise CaseError("it must be saved as UTF-8") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CaseError(f"{_key_at_fault(content, str(error))} cannot be read: {error}") from error
    if type(given.get("version")) is not int or given["version"] < 1:
        raise CaseError(f"version must be {VERSION}")
    if given["version"] > VERSION:
        raise CaseError("version is newer than this Tree Rounds can read")
    _table(given, "", _KEYS)
    if not isinstance(private := given.get("private", True), bool):
        raise CaseError("private must be true or false, with no quotation marks")
    columns = {name: _column(name, each, languages) for name, each in _table(given.get("columns"), "columns").items()}
    words = {
        name: _words(each, f"words.{name}", languages, LONGEST_SENTENCE if name in SENTENCES else LONGEST_LABEL)
        for name, each in _table(given.get("words", {}), "words", WORDS).items()
    }
    first_cut, axes = given.get("first_cut", ""), _column_names(given.get("map", []), "map", columns)
    _column_names([first_cut] if first_cut != "" else [], "first_cut", columns)
    if len(axes) not in (0, 2):
        raise CaseError("map must name two different columns, or none")
    later = _column_names(given.get("known_later", []), "known_later", columns)
    return CaseSettings(private, later, first_cut, axes, words, columns)


def _key_at_fault(content: str, complaint: str) -> str:
    """The parser names only the line."""
    line = re.search(r"at line (\d+)", complaint)
    key = line and re.match(r"\s*([\w.-]{1,40})\s*=", content.split("\n")[int(line[1]) - 1])
    return key[1] if key else "it"
