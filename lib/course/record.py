"""What a browser keeps, entry by entry. `ui/record/scripts/record.js` merges by the same rules.

`docs/stored.md` describes the format.
"""

import json
import re
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

VERSION = 2
MAX_TEXT = 500
_NAME = re.compile(r"[\w-]{1,100}", re.ASCII)
# The largest whole number that a browser holds exactly.
_LATEST = 2**53

Value = str | int | None


class Entry(NamedTuple):
    value: Value
    time: int
    """Milliseconds since 1970, or 0 for a default."""


def _is_entry(name: str, entry: Any) -> bool:
    if not (_NAME.fullmatch(name) and isinstance(entry, list) and len(entry) == 2):
        return False
    value, when = entry
    fits = len(value) <= MAX_TEXT if isinstance(value, str) else value is None or type(value) is int
    return fits and type(when) is int and 0 <= when < _LATEST


def _whole_characters(value: Value) -> Value:
    """A browser can cut a pair of surrogates in two, and half of one cannot be sent back."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def entries_in(stored: dict[str, Any]) -> dict[str, Entry]:
    """The well-formed ones."""
    entries = stored.get("entries")
    pairs = entries.items() if isinstance(entries, dict) else ()
    return {name: Entry(_whole_characters(entry[0]), entry[1]) for name, entry in pairs if _is_entry(name, entry)}


@dataclass
class Record:
    """A name's first word is its group. Erasing a group is for good, so that no other tab can bring it back."""

    entries: dict[str, Entry] = field(default_factory=dict)

    def get(self, name: str) -> Value:
        return self.entries[name].value if name in self.entries else None

    def text(self, name: str) -> str:
        value = self.get(name)
        return value if isinstance(value, str) else ""

    def under(self, prefix: str) -> dict[str, Entry]:
        """By the rest of their names, oldest first."""
        found = ((name, entry) for name, entry in self.entries.items() if name.startswith(f"{prefix}-"))
        return {name[len(prefix) + 1 :]: entry for name, entry in sorted(found, key=lambda pair: pair[1].time)}

    def is_erased(self, group: str) -> bool:
        return group in self.entries and self.entries[group].value is None

    def put(self, name: str, value: Value) -> None:
        known = self.entries.get(name)
        if known is None or known.value != value:
            # Later than what it replaces, even if the browser's clock is ahead of ours.
            self.entries[name] = Entry(value, max(round(1000 * time.time()), known.time + 1 if known else 0))

    def offer(self, name: str, value: Value) -> None:
        """A default, which gives way to whatever the browser already has."""
        self.entries.setdefault(name, Entry(value, 0))

    def withdraw(self, name: str) -> None:
        """Empties the value that is known here, but not one that another tab has put since."""
        if name in self.entries:
            self.entries[name] = Entry("", self.entries[name].time + 1)

    def erase(self, group: str) -> None:
        self.put(group, None)
        self.merge({})

    def merge(self, theirs: dict[str, Entry]) -> None:
        """The later entry wins, but for an answer that counts, where the earlier does. Theirs win a tie."""
        for name, entry in theirs.items():
            ours = self.entries.get(name, entry)
            if entry.time <= ours.time if "-answer-" in name else entry.time >= ours.time:
                self.entries[name] = entry
        self.entries = {
            name: entry
            for name, entry in self.entries.items()
            if "-" not in name or not self.is_erased(name.partition("-")[0])
        }

    def dump(self) -> str:
        return json.dumps({"version": VERSION, "entries": self.entries}, separators=(",", ":"))
