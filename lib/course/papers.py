"""The papers that a reader is appraising. They are kept in the browser's record, and in no store of ours."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from lib.course.appraisal import ANSWERS, EVERY_ITEM
from lib.course.record import Record

MAX_PAPERS = 30
# Each paper has its own: whether it gives an abstract or a table, the clinic's prevalence, and the kind of study.
SETTINGS = ("form", "prevalence", "kind")
_LONGEST_NAME = 70
_ID = re.compile(r"p[0-9a-f]{8}")


@dataclass(frozen=True)
class Paper:
    """It is in the record from its first answer or keystroke."""

    record: Record
    id: str

    def entry(self, name: str) -> str:
        """The record's name for a box or a question."""
        return f"{self.id}-{name}"

    def typed(self, box: str) -> str:
        return self.record.text(self.entry(f"typed-{box}"))

    @property
    def is_blank(self) -> bool:
        """Its settings alone do not make it a paper."""
        return not any(entry.value for name, entry in self.record.under(self.id).items() if name not in SETTINGS)

    def file_name(self, ending: str) -> str:
        """From its title, in letters and digits that any system allows."""
        words = re.findall(r"[^\W_]+", self.typed("title"))
        return "-".join(["appraisal", *words])[:_LONGEST_NAME].rstrip("-") + ending

    @property
    def answers(self) -> dict[str, str]:
        """To the questions of every kind of study. Empty for one that is not answered."""
        by_number: dict[object, str] = dict(enumerate(ANSWERS, start=1))
        return {item: by_number.get(self.record.get(self.entry(f"item-{item}")), "") for item in EVERY_ITEM}


def new_id() -> str:
    return f"p{secrets.token_hex(4)}"


def kept(record: Record) -> list[Paper]:
    """The one changed last comes last."""
    by_time = sorted(record.entries, key=lambda name: -record.entries[name].time)
    ids = dict.fromkeys(filter(_ID.fullmatch, (name.partition("-")[0] for name in by_time)))
    return [paper for each in reversed(ids) if not (paper := Paper(record, each)).is_blank]


def _id_from(content: object) -> str:
    return f"p{hashlib.sha256(repr(content).encode()).hexdigest()[:8]}"


def linked(record: Record, link: Mapping[str, str]) -> Paper | None:
    """The paper that a link names. Its answers fill only what this browser has not answered itself.

    Answers with no id get a paper of their own: the same one each time, or its successor once that is deleted.
    """
    given = {item: link[item].lower() for item in EVERY_ITEM if link.get(item, "").lower() in ANSWERS}
    named = link.get("paper", "")
    if given and (named == _id_from(given) or not _ID.fullmatch(named)):
        named = _id_from(given)
        while record.is_erased(named):
            named = _id_from(named)
    if not _ID.fullmatch(named) or record.is_erased(named):
        return None
    paper = Paper(record, named)
    for item, answer in given.items():
        record.offer(paper.entry(f"item-{item}"), ANSWERS.index(answer) + 1)
    return paper
