"""The catalogue: `<language>/<page>.toml`, Markdown with named placeholders."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from string import Formatter
from typing import Any, Protocol

FOLDER = Path(__file__).parent
LANGUAGES = {"en": "English", "zh-TW": "繁體中文", "zh-CN": "简体中文"}
SHARED = ("columns", "common")
_SLOT = re.compile(r"<([a-z_]+)>")
# A teacher's words go into Markdown, HTML and charts alike. These look the same, and mean nothing in any of them.
_HARMLESS = str.maketrans("*`$|~[]{}\\", "∗ˋ＄∣∼［］｛｝＼")
# What would start an address, an emoji or a list. A word joiner cannot be seen, and breaks it up.
_LIVE = re.compile(r"(?<=[:@&<])(?=\S)|(?<=www)(?=\.)|^(?=[-+#>=]|\d+[.)] )", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_DECIMALS = re.compile(r"\.\d+[f%]$")

# The ends of a difference's interval: those that are printed with their sign, or belong to a `lead`.
_END_OF_A_DIFFERENCE = re.compile(r"\{(?:[\w.]+\.(?:low|high):\+|[\w.]*lead\.(?:low|high):)\.\df\}")


class CaseWords(Protocol):
    """What the catalogue needs of a `lib.cohorts.case.Case`."""

    @property
    def catalogue(self) -> str: ...

    @property
    def words(self) -> Mapping[str, Mapping[str, str]]: ...

    def __hash__(self) -> int: ...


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


def as_plain_text(words: str) -> str:
    return _LIVE.sub("\u2060", _EMPHASIS.sub("＿", words.translate(_HARMLESS)))


@lru_cache(maxsize=512)
def _visible(language: str, page: str, case: CaseWords | None) -> dict[str, str]:
    """Later layers replace earlier ones. Then `<name>` is filled in with the case's phrase `say.name`."""
    of_case = entries(language, f"case_{case.catalogue if case else 'heart'}")
    visible: dict[str, str] = {}
    # `shares` names a file of words that several pages have in common.
    for file in (*SHARED, *entries("en", page).get("shares", "").split(), page):
        visible |= entries(language, file) | _lent(language).get(file, {})
        if file == SHARED[-1]:
            visible |= {key: entry for key, entry in of_case.items() if not key.startswith("on.")}
    on_page = f"on.{page}."
    visible |= {key.removeprefix(on_page): entry for key, entry in of_case.items() if key.startswith(on_page)}

    own = {key: as_plain_text(words) for key, words in (case.words.get(language, {}) if case else {}).items()}
    phrases = visible | own
    filled = {
        key: _SLOT.sub(lambda slot: phrases[f"say.{slot[1]}"], entry).strip()
        for key, entry in visible.items()
        if _SLOT.search(entry)
    }
    return visible | filled | own


@lru_cache(maxsize=64)
def _without_negative_zero(style: str) -> str:
    return _DECIMALS.sub(r"z\g<0>", style)


class _Wording(Formatter):
    """`{count:# leaf|# leaves}` chooses by the number, and nothing that rounds to zero has a sign."""

    def format_field(self, value: Any, style: str) -> str:
        if "|" in style:
            one, several = style.split("|")
            return (one if value == 1 else several).replace("#", f"{value:,}")
        printed = format(value, _without_negative_zero(style))
        return printed if printed.strip("+0.%") else printed.removeprefix("+")


_WORDING = _Wording()


def _touches_zero(entry: str, values: Mapping[str, object]) -> bool:
    """Whether a sentence's interval ends on zero, as printed. Beside "no clear difference", that needs explaining."""
    ends = _END_OF_A_DIFFERENCE.findall(entry) if entry.endswith((".", "。")) else []
    return [float(_WORDING.vformat(end, (), values)) for end in ends].count(0) == 1


@dataclass(frozen=True)
class Text:
    """A page's own entries, over the shared ones, in the words of a `case`. None is the heart's."""

    language: str = "en"
    page: str = "common"
    case: CaseWords | None = None

    def __call__(self, key: str, /, **values: object) -> str:
        entry = _visible(self.language, self.page, self.case)[key]
        # An entry without values is left alone, so that the braces of a formula need no escaping.
        if not values:
            return entry
        said = _WORDING.vformat(entry, (), values)
        return self.sentences([said, self("touches_zero")]) if _touches_zero(entry, values) else said

    def __contains__(self, key: str) -> bool:
        return key in _visible(self.language, self.page, self.case)

    def of(self, page: str) -> "Text":
        return Text(self.language, page, self.case)

    def about(self, case: CaseWords | None) -> "Text":
        return Text(self.language, self.page, case)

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
