"""Layered charts that are cheap to rebuild.

Altair takes milliseconds a layer and is not thread-safe with data inside, so a layer is built once, on named data,
and each figure attaches its own columns as Arrow bytes.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from markupsafe import Markup

from lib.charts import markup, palette
from lib.late import altair
from lib.text import Text

SOLID, DASHED = "solid", "dashed"
CONFIG = {
    "padding": {"left": 4, "top": 4, "right": 6, "bottom": 0},
    "mark": {"aria": False},
    "text": {"fontSize": 13},
    "axis": {"labelColor": palette.INK, "titleColor": palette.INK, "titlePadding": 8, "aria": False},
}


@dataclass(frozen=True)
class Axis:
    """Always numeric: categories are `ticks` with `labels`. With neither a title nor labels, it is not drawn."""

    low: float
    high: float
    title: str = ""
    format: str = ",~f"
    ticks: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    log: bool = False

    def covering(self, values: Iterable[float], step: float = 0.05) -> "Axis":
        """Widened in whole steps, if it must be, so that no mark falls outside."""
        ends = np.array([self.low, self.high, *values])
        low = self.low if ends.min() == self.low else np.floor(ends.min() / step) * step
        high = self.high if ends.max() == self.high else np.ceil(ends.max() / step) * step
        return replace(self, low=float(low), high=float(high))

    def encoding(self) -> dict[str, Any]:
        scale = altair.Scale(domain=[self.low, self.high], type="log" if self.log else "linear", nice=False, zero=False)
        options: dict[str, Any] = {"values": list(self.ticks)} if self.ticks else {"tickCount": 5}
        if self.labels:
            lookup = f"{json.dumps(self.labels)}[indexof({json.dumps(self.ticks)}, datum.value)]"
            options |= {"labelExpr": lookup, "labelLimit": 160, "labelOverlap": False, "grid": False}
        axis = (
            altair.Axis(title=self.title or None, format=self.format, **options) if self.title or self.labels else None
        )
        return {"type": "quantitative", "scale": scale, "axis": axis}


def percent_axis(title: str, low: float = 0, high: float = 1) -> Axis:
    return Axis(low, high, title, ".0%")


def row_axis(labels: Sequence[str]) -> Axis:
    """Row 0 is on top."""
    return Axis(len(labels) - 0.5, -0.5, ticks=tuple(range(len(labels))), labels=tuple(labels))


@dataclass(frozen=True, eq=False)
class Marks:
    """One layer as the browser gets it: Vega-Lite's `style` for the mark, and a row of `data` for each one drawn."""

    style: dict[str, Any]
    data: dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Figure:
    """`below` is the HTML of the `key`, the caption and the `table` of numbers, whose first row is its heading."""

    spec: dict[str, Any]
    alt: str
    below: Markup
    table: tuple[tuple[str, ...], ...] = ()
    key: tuple[tuple[str, str, str], ...] = ()

    @property
    def marks(self) -> list[Marks]:
        """Read back from the spec, so that it cannot differ from what is drawn."""

        def read(layer: dict[str, Any]) -> Marks:
            data = pa.ipc.open_stream(self.spec["datasets"][layer["data"]["name"]]).read_all()
            return Marks(layer["mark"], {name: np.array(values) for name, values in data.to_pydict().items()})

        return [read(layer) for layer in self.spec["layer"]]

    def at(self, step: int) -> dict[str, Any]:
        """The spec, held at one step."""
        return {**self.spec, "params": [{"name": "shown", "value": step}]}

    def following(self, slider: str, first: int, step: int) -> dict[str, Any]:
        """The spec, showing `step`, and then whichever step the input at the selector `slider` is dragged to."""
        dragged = {"name": "dragged", "value": first + step, "bind": {"element": slider, "event": "follow"}}
        shown = {"name": "shown", "expr": f"isValid(dragged) ? toNumber(dragged) - {first} : {step}"}
        return {**self.spec, "params": [dragged, shown]}


@lru_cache(maxsize=2048)
def _layer(name: str, mark: Any, style: str, columns: tuple[str, ...], x: Axis, y: Axis) -> dict[str, Any]:
    channels = {
        "x": lambda: altair.X(field="x", **x.encoding()),
        "y": lambda: altair.Y(field="y", **y.encoding()),
        "x2": lambda: altair.X2(field="x2"),
        "y2": lambda: altair.Y2(field="y2"),
        "text": lambda: altair.Text(field="text", type="nominal"),
        "color": lambda: altair.Color(field="color", type="nominal", scale=None),
        "shape": lambda: altair.Shape(field="shape", type="nominal", scale=None),
        "opacity": lambda: altair.Opacity(field="opacity", type="quantitative", scale=None),
    }
    chart = altair.Chart(
        altair.NamedData(name=name),
        mark=altair.MarkDef(type=mark, **json.loads(style)),
        encoding=altair.FacetedEncoding(**{column: channels[column]() for column in columns if column != "step"}),
    )
    layer = chart.to_dict(validate=False, context={"top_level": False})
    return layer | {"transform": [{"filter": "datum.step == shown"}]} if "step" in columns else layer


def _arrow(columns: dict[str, Any]) -> bytes:
    arrays = np.broadcast_arrays(*(np.atleast_1d(values) for values in columns.values()))
    # Single precision halves the message, and the browser cannot chart 64-bit integers.
    table = pa.table([a.tolist() if a.dtype.kind == "U" else a.astype(np.float32) for a in arrays], list(columns))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def _sample(symbol: str, colour: str) -> Markup:
    if symbol in (SOLID, DASHED):
        return markup.tag("span", css="tr-line", style=f"border-top:3px {symbol} {colour}")
    return markup.glyph(symbol, colour)


@dataclass
class Plot:
    x: Axis
    y: Axis
    height: int = 300
    layers: list[dict[str, Any]] = field(default_factory=list)
    datasets: dict[str, bytes] = field(default_factory=dict)

    def add(self, mark: str, style: dict[str, Any] | None = None, **columns: Any) -> None:
        """A column is a channel's values, or one value for all. Rows with a `step` show only at that slider step."""
        name = f"layer{len(self.layers)}"
        self.layers.append(_layer(name, mark, json.dumps(style or {}), tuple(columns), self.x, self.y))
        self.datasets[name] = _arrow(columns)

    def line(self, x: Any, y: Any, colour: str, dashed: bool = False, **style: Any) -> None:
        dashes = {"strokeDash": [5, 4], "strokeWidth": 1.5} if dashed else {"strokeWidth": 2.5}
        self.add("line", {"color": colour, "order": False, **dashes, **style}, x=x, y=y)

    def dots(self, size: int = 70, filled: bool = True, **columns: Any) -> None:
        self.add("point", {"size": size, "filled": filled, "opacity": 1, "strokeWidth": 1.3}, **columns)

    def label(self, align: str = "left", dx: int = 0, dy: int = 0, **columns: Any) -> None:
        self.add("text", {"align": align, "dx": dx, "dy": dy, "color": palette.INK}, **columns)

    def patients(self, x: Any, y: Any, outcomes: np.ndarray, filled: bool = True, size: int = 36) -> None:
        for outcome, (colour, shape) in enumerate(zip(palette.OUTCOME_COLOURS, palette.OUTCOME_SHAPES, strict=True)):
            style = {
                "color": colour,
                "shape": shape,
                "size": size * (1 + 0.7 * outcome),
                "filled": filled,
                "opacity": 0.8,
                "strokeWidth": 1.2,
            }
            self.add("point", style, x=x[outcomes == outcome], y=y[outcomes == outcome])

    def cursor(self, positions: Sequence[float], readouts: Sequence[str]) -> None:
        """A line at the slider's setting, with its numbers above the chart, so that both follow a drag."""
        steps = np.arange(len(positions))
        self.add("rule", {"color": palette.INK, "strokeWidth": 1.5}, x=positions, step=steps)
        self.readout(readouts)

    def readout(self, readouts: Sequence[str]) -> None:
        style = {"x": {"expr": "width / 2"}, "y": -8 - 16 * readouts[0].count("\n"), "baseline": "bottom"}
        style |= {"color": palette.INK, "lineBreak": "\n", "lineHeight": 16, "fontWeight": 600}
        self.add("text", style, text=readouts, step=np.arange(len(readouts)))

    def figure(
        self,
        text: Text,
        caption: str,
        head: Sequence[object],
        rows: Iterable[Sequence[object]],
        key: Sequence[tuple[str, str, str]] = (),
    ) -> Figure:
        """`key` lists a symbol or a line style, its colour and its meaning."""
        legend = (markup.tag("span", _sample(symbol, colour), " ", meaning) for symbol, colour, meaning in key)
        table = tuple(tuple(cell if isinstance(cell, str) else str(cell) for cell in row) for row in (head, *rows))
        numbers = markup.folded(text("numbers"), markup.table(table[0], table[1:], "tr-narrow"))
        below = markup.tag(
            "div", markup.tag("p", *legend, css="tr-key"), markup.tag("p", caption), numbers, css="tr-caption"
        )
        spec = {"height": self.height, "layer": self.layers, "datasets": self.datasets, "config": CONFIG}
        # Streamlit would put a large chart on a canvas, where `currentColor` does not follow the theme.
        spec["usermeta"] = {"embedOptions": {"renderer": "svg"}}
        return Figure(spec, caption, below, table, tuple(key))


def outcome_key(text: Text) -> list[tuple[str, str, str]]:
    return [
        (palette.OUTCOME_GLYPHS[1], palette.DISEASE, text("ill")),
        (palette.OUTCOME_GLYPHS[0], palette.HEALTHY, text("well")),
    ]


def jitter(count: int, width: float) -> np.ndarray:
    """The same even scatter each time, so that dots do not jump between reruns."""
    return width * (2 * (np.arange(count) * 0.618034 % 1) - 1)


def mark_size(count: int, usual: int) -> int:
    """Smaller in a crowd, or the marks would merge into a block."""
    return usual if count <= 700 else usual // 3
