"""The story as plain pictures and words, for a file's preview that runs no scripts."""

from collections.abc import Sequence

from markupsafe import Markup

from lib.charts import palette
from lib.charts.markup import glyph, join, tag
from lib.course import slides
from lib.story.stage import SIDE, Frame, Scene
from lib.text import Text

# Each look's outline and colour, for a mark of radius 1. They match `player/marks.js`.
_MARKS = {
    "i": ("M0-1.05 1.05.85H-1.05Z", palette.DISEASE),
    "w": ("M.85 0A.85.85 0 0 1-.85 0 .85.85 0 0 1 .85 0Z", palette.HEALTHY),
    "u": ("M-.6-.6H.6V.6H-.6Z", palette.GREY),
    "s": ("M0-1 1 0 0 1-1 0Z", palette.TREE),
}


def symbols() -> Markup:
    """Once in the file. Every patient is then two numbers in a line of markers, which keeps the file small."""

    def marker(look: str) -> Markup:
        outline, colour = _MARKS[look.lower()]
        paint = f"fill:{colour}" if look.islower() else f"fill:none;stroke:{colour};stroke-width:.3"
        return tag("marker", tag("path", d=outline, style=paint), id=f"mark-{look}", overflow="visible")

    return tag("svg", *map(marker, "iwusIW"), css="symbols", aria_hidden="true")


def _patients(frame: Frame, look: str) -> Markup:
    points = " ".join(f"{x},{y}" for patient, (x, y) in frame.places.items() if frame.looks[patient] == look)
    return tag("polyline", points=points, style=f"stroke:none;stroke-width:{frame.size / 2};marker:url(#mark-{look})")


def _picture(frame: Frame, alt: str) -> Markup:
    shapes = (
        tag(
            str(shape["tag"]),
            shape.get("words", ""),
            **{name: str(value) for name, value in shape.items() if name not in ("tag", "words")},
        )
        for shape in frame.shapes
    )
    marks = (_patients(frame, look) for look in sorted({frame.looks[patient] for patient in frame.places}))
    return tag("svg", *shapes, *marks, viewBox=f"0 0 {SIDE} {SIDE}", role="img", aria_label=alt)


def _paragraph(words: str) -> Markup:
    return tag("p", *(tag("b", part) if index % 2 else part for index, part in enumerate(words.split("**"))))


def last_frame(scene: Scene) -> Frame:
    """Where a presenter's Next ends. A slider has no last word, so its middle stands for it."""
    return scene.frames[len(scene.frames) // 2 if scene.invitation else slides.SCENES[scene.name][-1] or 0]


def section(text: Text, scene: Scene, key: Sequence[Sequence[str]], address: str, query: str = "") -> Markup:
    """How the scene opens, then the picture and the words that it ends on."""
    frame, opening = last_frame(scene), scene.invitation or scene.frames[0].says
    query = query or f"lang={text.language}"
    links = [
        tag("li", tag("a", words, href=f"{address}/{page}?tab={tab}&guess=ask&{query}") if address else words)
        for words, page, tab in scene.links
    ]
    return tag(
        "section",
        tag("h2", text(f"{scene.name}.title")),
        _paragraph(opening),
        _picture(frame, text(f"{scene.name}.alt")),
        tag("p", *(join([glyph(symbol, colour), f" {words} "]) for symbol, colour, words in key)),
        tag("p", tag("b", frame.score)),
        tag("ol", *links) if links else _paragraph(frame.says),
    )
