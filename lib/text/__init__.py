"""The catalogue: `<language>/<page>.toml`, Markdown with named placeholders."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

FOLDER = Path(__file__).parent
LANGUAGES = {"en": "English", "zh-TW": "繁體中文", "zh-CN": "简体中文"}
SHARED = ("columns", "common")
_DECIMALS = re.compile(r"\.\d+[f%]$")


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def entries(language: str, file: str) -> dict[str, str]:
    """One file, with dotted keys."""
    return dict(_flat(tomllib.loads((FOLDER / language / f"{file}.toml").read_text(encoding="utf-8"))))


@cache
def _lent(language: str) -> dict[str, dict[str, str]]:
    """What a page's file lends to another: its `menu` title to all, and its `[questions]` and quiz `[topic]`s."""
    lent: dict[str, dict[str, str]] = {"common": {}, "questions": {}, "quiz": {}}
    for path in (FOLDER / language).glob("*.toml"):
        for key, entry in entries(language, path.stem).items():
            table, _, rest = key.partition(".")
            if key == "menu":
                lent["common"][f"page.{path.stem}"] = entry
            elif table == "questions":
                lent["questions"][rest] = entry
            elif table == "topic":
                lent["quiz"][key] = entry
    return lent


@cache
def _visible(language: str, page: str) -> dict[str, str]:
    visible: dict[str, str] = {}
    # `shares` names a file of words that several pages have in common.
    for file in (*SHARED, *entries("en", page).get("shares", "").split(), page):
        visible |= entries(language, file) | _lent(language).get(file, {})
    return visible


class _Wording(Formatter):
    """`{count:# leaf|# leaves}` chooses by the number, and nothing that rounds to zero keeps a minus sign."""

    def format_field(self, value: Any, style: str) -> str:
        if "|" in style:
            one, several = style.split("|")
            return (one if value == 1 else several).replace("#", f"{value:,}")
        return format(value, _DECIMALS.sub(r"z\g<0>", style))


_WORDING = _Wording()


@dataclass(frozen=True)
class Text:
    """A page's own entries, over the shared ones."""

    language: str = "en"
    page: str = "common"

    def __call__(self, key: str, /, **values: object) -> str:
        entry = _visible(self.language, self.page)[key]
        # An entry without values is left alone, so that the braces of a formula need no escaping.
        return _WORDING.vformat(entry, (), values) if values else entry

    def __contains__(self, key: str) -> bool:
        return key in _visible(self.language, self.page)

    def of(self, page: str) -> "Text":
        return Text(self.language, page)

    def join(self, items: Iterable[str]) -> str:
        return self("list_separator").join(items)

    def sentences(self, parts: Iterable[str]) -> str:
        """Chinese puts no space between them."""
        return self("sentence_separator").join(parts)


def language_for(locale: str | None) -> str:
    """The language for a browser's locale. A stated script outranks the region."""
    language, *tags = (locale or "").lower().replace("_", "-").split("-")
    if language not in ("zh", "yue"):
        return "en"
    traditional = language == "yue" or {"hant", "tw", "hk", "mo"} & set(tags)
    return "zh-TW" if traditional and "hans" not in tags else "zh-CN"
