"""What a scene is made of, and where its marks stand. The stage is a square, with y running down."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from lib.cohorts.patients import Cohort

SIDE = 1000
MIDDLE = SIDE // 2
MARGIN = 25
# The line that a histogram stands on: those with the outcome above it, and the others below.
BASELINE, RISK_BASELINE = 450, 345
# About how wide a Latin letter of a label is, and how far apart its lines are.
_LETTER, _LINE = 19, 42

Places = dict[int, tuple[int, int]]
"""By patient. A patient keeps their number from frame to frame, which is how the player knows to move them."""
Looks = dict[int, str]
"""By patient: "u" is not known yet, "i" ill and "w" well. A capital is one whom the model gets wrong.

"s" is no patient, but one tree's score.
"""
Shape = dict[str, object]
"""An SVG element: its `tag`, any `words`, and its attributes."""


@dataclass(frozen=True, kw_only=True)
class Frame:
    """One position of a scene's control, which is named `choice`. Marks pass through each of `via` on their way.

    A frame with no `choice` has no button. Marks that are new to the stage fall from `falls_from`, if it is given.
    """

    choice: str = ""
    says: str
    places: Places
    looks: Looks
    size: int = 19
    shapes: Sequence[Shape] = ()
    score: str = ""
    via: Sequence[Places] = ()
    falls_from: int | None = None


@dataclass(frozen=True, kw_only=True)
class Scene:
    """A slider opens at frame `start` with the words `invitation`. Without one, the frames have buttons.

    `track` is where a slider's first and last frames lie across the picture, so that it can be dragged there too.
    `links` are words, a page and its tab. `control` labels the control, where the catalogue cannot.
    """

    name: str
    frames: Sequence[Frame]
    invitation: str = ""
    start: int = 0
    track: tuple[int, int] | None = None
    links: Sequence[tuple[str, str, str]] = field(default=())
    control: str = ""


def looks(patients: Cohort, called: np.ndarray | None = None) -> Looks:
    letters = np.where(patients.y, "i", "w")
    if called is not None:
        letters = np.where(called == patients.y, letters, np.char.upper(letters))
    return dict(zip(patients.ids.tolist(), letters.tolist(), strict=True))


def unknown(patients: Cohort) -> Looks:
    return dict.fromkeys(patients.ids.tolist(), "u")


def ill_first(patients: Cohort) -> list[int]:
    return patients.ids[np.lexsort((patients.ids, -patients.y))].tolist()


def pile(
    ids: Iterable[int], centre: float, top: float, across: int, pitch: float, rise: float = 0, room: float = SIDE
) -> Places:
    """Rows of `across`, each `rise` below the last. By default that is `pitch`; a negative one builds upwards.

    Rows that would need more than `room` are pushed together.
    """
    ids, left, rise = list(ids), centre - pitch * (across - 1) / 2, rise or pitch
    rise *= min(1, room / (abs(rise) * max(1, (len(ids) - 1) // across)))
    return {
        int(patient): (round(left + pitch * (index % across)), round(top + rise * (index // across)))
        for index, patient in enumerate(ids)
    }


def set_aside(test: Cohort) -> Places:
    return pile(np.sort(test.ids), MIDDLE, SIDE - 50, 45, 21)


def across(share: float) -> int:
    return round(MARGIN + share * (SIDE - 2 * MARGIN))


def histogram(
    patients: Cohort,
    bins: np.ndarray,
    count: int,
    wide: int,
    baseline: int = BASELINE,
    rise: int = 26,
    bottom: int = 900,
) -> Places:
    """`bins` numbers each patient's bar, from 0 to `count`. A bar is `wide` marks across.

    If one bar would leave the stage, all are squeezed alike, so that their heights can still be compared.
    """
    pitch, places = (SIDE - 2 * MARGIN) / (count * wide), Places()
    rooms = {1: baseline - rise - 10, 0: bottom - baseline - rise}
    tallest = {outcome: np.bincount(bins[patients.y == outcome].astype(int), minlength=1).max() for outcome in rooms}
    fitting = min(rise, *(rooms[outcome] / max(1, (tallest[outcome] - 1) // wide) for outcome in rooms))
    for bar in range(count):
        for outcome, way in ((1, -1), (0, 1)):
            ids = np.sort(patients.ids[(bins == bar) & (patients.y == outcome)])
            places |= pile(ids, across((bar + 0.5) / count), baseline + 0.8 * rise * way, wide, pitch, fitting * way)
    return places


def by_risk(patients: Cohort, risks: np.ndarray) -> Places:
    """In tenths. A risk that is exactly on a threshold falls to its left, since it is a negative call."""
    return histogram(
        patients, np.ceil(risks * 10).clip(1) - 1, count=10, wide=4, baseline=RISK_BASELINE, rise=23, bottom=945
    )


def label(x: float, y: float, words: str, anchor: str = "middle") -> Shape:
    # The style sheet centres every label that does not say otherwise, which keeps the story's file small.
    aligned = {} if anchor == "middle" else {"text-anchor": anchor}
    return {"tag": "text", "x": round(x), "y": round(y), "words": words, **aligned}


def _width(words: str) -> int:
    return sum(_LETTER * (2 if unicodedata.east_asian_width(letter) in "WF" else 1) for letter in words)


def _fitting(words: str, room: float) -> str:
    """As much of their start as fits."""
    return next(words[:end] for end in range(len(words), -1, -1) if _width(words[:end]) <= room)


def shortened(words: str, room: float) -> str:
    return words if _width(words) <= room else f"{_fitting(words, room - _LETTER)}…"


def wrapped(x: float, y: float, words: str, room: float) -> list[Shape]:
    """A label on one line, or else on two."""
    if _width(words) <= room:
        return [label(x, y, words)]
    start = _fitting(words, room)
    first = start.rpartition(" ")[0] or start
    return [label(x, y - _LINE * 0.7, first), label(x, y + _LINE * 0.3, shortened(words[len(first) :].strip(), room))]


def line(*points: tuple[float, float], kind: str = "faint") -> Shape:
    styled = {} if kind == "faint" else {"class": kind}
    return {"tag": "polyline", "points": " ".join(f"{x:.0f},{y:.0f}" for x, y in points), **styled}


def box(left: float, top: float, width: float, height: float, kind: str = "shade") -> Shape:
    return {
        "tag": "rect",
        "x": round(left),
        "y": round(top),
        "width": round(width),
        "height": round(height),
        "class": kind,
    }


def ring(x: float, y: float) -> Shape:
    return {"tag": "circle", "cx": round(x), "cy": round(y), "r": 30, "class": "strong"}


def level(y: int = BASELINE) -> Shape:
    return line((across(0), y), (across(1), y))
