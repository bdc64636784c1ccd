"""What a room has been taught, as against what its plan now says. `docs/stored.md` describes the format."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from lib.course import plans, slides

_NAME_AND_MINUTES = re.compile(r"(\w+):(\d{1,3})\b", re.ASCII)
_OWN = re.compile(r"own_[0-9a-f]{8}")

Minutes = tuple[tuple[str, int], ...]


@cache
def _titled() -> frozenset[str]:
    return frozenset(step for name in plans.NAMES for step in slides.minutes_of(name)) - {"gather"}


@dataclass(frozen=True)
class Taught:
    """Each plan that was presented and each step that was finished, with the minutes planned for it."""

    plans: Minutes = ()
    steps: Minutes = ()

    @property
    def minutes(self) -> int:
        return sum(minutes for _, minutes in self.steps)

    @property
    def topics(self) -> list[str]:
        """The steps that the course has a title for."""
        return [step for step, _ in self.steps if step in _titled()]

    def adding(self, plan: tuple[str, int], steps: Minutes) -> "Taught":
        """A step that is shown again counts once."""
        new = tuple(step for step in dict(steps).items() if step[0] not in dict(self.steps))
        return Taught(tuple(dict([*self.plans, plan]).items()), self.steps + new)

    def dump(self) -> str:
        parts = (",".join(f"{name}:{minutes}" for name, minutes in part) for part in (self.plans, self.steps))
        return " ".join(parts).strip()

    def for_browser(self) -> str:
        """So that the longest still fits an entry of the record: the story as one step, and own questions unnamed."""
        minutes: Counter[str] = Counter()
        scenes = [step for step, _ in self.steps if step.startswith("story_")]
        for step, length in self.steps:
            minutes[scenes[0] if step in scenes else step] += length
        return _OWN.sub("q", Taught(self.plans, tuple(minutes.items())).dump())


def read(words: str) -> Taught:
    presented, _, finished = words.partition(" ")

    def pairs(part: str) -> Minutes:
        return tuple((name, int(minutes)) for name, minutes in _NAME_AND_MINUTES.findall(part))

    return Taught(tuple(pair for pair in pairs(presented) if pair[0] in plans.NAMES), pairs(finished))
