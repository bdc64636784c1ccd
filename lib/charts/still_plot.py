"""Small plots as plain SVG, for a report that must print and open with no script and no network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from lib.charts import palette
from lib.charts.markup import tag

_WIDTH, _TOP, _RIGHT, _BELOW = 320, 16, 14, 34
Ticks = Sequence[tuple[float, str]]


@dataclass
class StillPlot:
    """`x` and `y` are the ranges shown, and `left` is the room for the labels of `y`."""

    x: tuple[float, float]
    y: tuple[float, float]
    left: int = 40
    height: int = 190
    marks: list[Markup] = field(default_factory=list)

    def _at(self, x: float, y: float) -> tuple[str, str]:
        across, up = (
            (min(max((value - low) / (high - low), 0), 1)) for value, (low, high) in ((x, self.x), (y, self.y))
        )
        floor = self.height - _BELOW
        return f"{self.left + across * (_WIDTH - self.left - _RIGHT):.1f}", f"{floor - up * (floor - _TOP):.1f}"

    def _points(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        return " ".join(",".join(self._at(x, y)) for x, y in zip(xs, ys, strict=True))

    def line(
        self, xs: Iterable[float], ys: Iterable[float], colour: str, width: float = 2, dashed: bool = False
    ) -> None:
        style = {"fill": "none", "stroke": colour, "stroke_width": width, "stroke_dasharray": dashed and "4 3"}
        self.marks.append(tag("polyline", points=self._points(xs, ys), **style))

    def area(
        self, xs: Sequence[float], lows: Sequence[float], highs: Sequence[float], colour: str, opacity: float = 0.25
    ) -> None:
        points = self._points([*xs, *xs[::-1]], [*lows, *highs[::-1]])
        self.marks.append(tag("polygon", points=points, fill=colour, opacity=opacity))

    def dot(self, x: float, y: float, colour: str) -> None:
        across, up = self._at(x, y)
        self.marks.append(tag("circle", cx=across, cy=up, r=3, fill=colour))

    def words(self, x: float, y: float, words: str, anchor: str = "middle", dx: int = 0, dy: int = 0) -> None:
        across, up = self._at(x, y)
        self.marks.append(tag("text", words, x=across, y=up, dx=dx, dy=dy, text_anchor=anchor))

    def figure(self, x_ticks: Ticks, y_ticks: Ticks, x_title: str, caption: str) -> Markup:
        (left, right), (floor, top) = self.x, self.y
        self.line((left, left, right), (top, floor, floor), palette.GREY, 1)
        for x, words in x_ticks:
            self.words(x, floor, words, "end" if x == right else "middle", dx=6 * (x == right), dy=14)
        for y, words in y_ticks:
            self.words(left, y, words, "end", dx=-4, dy=4)
        self.words((left + right) / 2, floor, x_title, dy=30)
        picture = tag("svg", *self.marks, viewBox=f"0 0 {_WIDTH} {self.height}", role="img", aria_label=caption)
        return tag("figure", picture, tag("figcaption", caption), css="tr-plot")
