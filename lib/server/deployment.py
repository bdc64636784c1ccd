"""What the deployer's settings ask for, and what is wrong with them. Uploads stay off in any doubt."""

import difflib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from lib.cohorts import bundled
from lib.cohorts.case import HEART, Case
from lib.course import outline
from lib.rooms import database
from lib.server import config, own_cases
from lib.text import LANGUAGES

NAMES = tuple(
    f"TREE_ROUNDS_{name}"
    for name in ("TITLE", "LANGUAGE", "PARTS", "UPLOADS", "DATA", "WARM_UP", "RESTART", "URL", "ROOMS", "COHORTS")
)
_UPLOADS = "TREE_ROUNDS_UPLOADS"
PARTS = {
    "story": ("story",),
    **{part: outline.PARTS[part] for part in outline.QUIZZES},
    "trees": (*outline.PARTS["trees"], "appraise"),
    "audit": ("own_data", "score_check"),
    "workshop": ("workshop",),
}
_LONGEST_TITLE = 60


@dataclass(frozen=True)
class Deployment:
    """`hidden` pages are left out of the menu and the first page. `faults` are in English, for the deployer.

    A fault never quotes a value, since visitors see it and a secret could have been pasted anywhere.
    """

    title: str = ""
    language: str = ""
    hidden: frozenset[str] = frozenset()
    uploads: bool = False
    faults: tuple[str, ...] = ()
    own_cases: tuple[Case, ...] = ()

    @property
    def case_names(self) -> tuple[str, ...]:
        return (*bundled.NAMES, *(case.name for case in self.own_cases))

    def case(self, name: str) -> Case | None:
        """None for the heart's, and for a name that this server does not have."""
        if name in bundled.NAMES and name != HEART:
            return bundled.other(name)
        return next((case for case in self.own_cases if case.name == name), None)


def _names_within(stored: Mapping[str, Any]) -> Iterator[str]:
    for name, value in stored.items():
        yield from (f"[{name}] {inner}" for inner in _names_within(value)) if isinstance(value, Mapping) else [name]


@lru_cache(maxsize=256)
def _meant(name: str) -> str | None:
    """The setting that a name is nearly."""
    word = name.rpartition("] ")[2].upper()
    near = difflib.get_close_matches(word, NAMES, 1, 0.85) or difflib.get_close_matches(
        f"TREE_ROUNDS_{word}", [_UPLOADS], 1, 0.95
    )
    return near[0] if near and name not in NAMES else None


def _slips(stored: Mapping[str, Any]) -> dict[str, str]:
    given = [
        *_names_within(stored),
        *(name for name in os.environ if "ROUND" in name.upper() or "TREE" in name.upper()),
    ]
    return {name: meant for name in given if (meant := _meant(name))}


def read() -> Deployment:
    stored = config.secrets()
    title, language, parts, warm_up, restart = (
        config.setting(f"TREE_ROUNDS_{name}", "", stored or {})
        for name in ("TITLE", "LANGUAGE", "PARTS", "WARM_UP", "RESTART")
    )
    # Both places count, so that "off" in either wins.
    given = (config.as_words(place.get(_UPLOADS, "")) for place in (os.environ, stored or {}))
    uploads = {config.switch(words) for words in given if words}
    slips = _slips(stored or {})
    chosen = parts.lower().replace(",", " ").split()
    code = next((code for code in LANGUAGES if code.lower() == language.lower().replace("_", "-")), "")
    checks = {
        "The secrets file cannot be read, so none of it is used. Look for a value without quotation marks.": stored
        is None,
        **{f"{name} is not a setting. Write {meant}, above any [section].": True for name, meant in slips.items()},
        f"{_UPLOADS} must be on or off.": None in uploads,
        "TREE_ROUNDS_WARM_UP must be on or off.": warm_up and config.switch(warm_up) is None,
        "TREE_ROUNDS_RESTART must be on or off.": restart and config.switch(restart) is None,
        f"TREE_ROUNDS_LANGUAGE must be one of {', '.join(LANGUAGES)}.": language and not code,
        f"TREE_ROUNDS_PARTS may name only {', '.join(PARTS)}.": set(chosen) - PARTS.keys(),
        f"TREE_ROUNDS_TITLE is cut to {_LONGEST_TITLE} characters.": len(title) > _LONGEST_TITLE,
    }
    allowed = uploads <= {True} and stored is not None and _UPLOADS not in slips.values()
    faults = [fault for fault, found in checks.items() if found]
    if not allowed and False not in uploads:
        faults.append("Uploads are off until this is mended.")
    shown = [part for part in chosen if part in PARTS] or list(PARTS)
    hidden = {page for part, pages in PARTS.items() if part not in shown for page in pages}
    if not outline.QUIZZES.keys() & shown:
        hidden.add("quiz")
    cases, left_out = own_cases.read(config.setting("TREE_ROUNDS_COHORTS", "", stored or {}))
    return Deployment(title[:_LONGEST_TITLE], code, frozenset(hidden), allowed, (*faults, *left_out), cases)


def rooms_path() -> Path:
    chosen = config.setting("TREE_ROUNDS_ROOMS")
    return Path(chosen).expanduser() if chosen else database.default_path()
