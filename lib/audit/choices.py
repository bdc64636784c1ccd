"""What the user decides about a table, once it has been read."""

from dataclasses import dataclass
from typing import Any

Detail = tuple[str, dict[str, Any]]
"""A sentence's name in the catalogue, and its values."""


@dataclass(frozen=True)
class Choices:
    """Each has a flag of its own name; see docs/own-data.md."""

    outcome: str
    positive: tuple[str, ...] = ()
    patient: str | None = None
    drop: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    no_patient: bool = False
    blank_ids: str | None = None
    rows: str | None = None
    first_visit: str | None = None
    keep: tuple[str, ...] = ()
    baseline: str | None = None
    date: str | None = None
    site: str | None = None
    time: str | None = None
    horizon: float | None = None
    threshold: float = 0.5
    r_squared: float | None = None
    competing: tuple[str, ...] = ()
    blank_means_no: bool = False
    ids: str | None = None
    rest_known: bool = False
