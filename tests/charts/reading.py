"""Reading a figure as a person would: by its key, its labels and where its marks stand."""

import json
import re
from xml.etree import ElementTree

import numpy as np
from pytest import approx

ORANGE, BLUE = "#D9622B", "#2F86C5"
LINE_PIXELS = 18
SHAPES = {"▲": "triangle-up", "△": "triangle-up", "●": "circle", "○": "circle", "◆": "diamond"}


def near(values, tolerance=1e-4):
    """Charts hold single precision."""
    return approx(np.asarray(values, float), rel=1e-5, abs=tolerance)


def layers(figure, kind, **style):
    return [each.data for each in figure.marks if (each.style | {"type": kind} | style) == each.style]


def layer(figure, kind, **style):
    [found] = layers(figure, kind, **style)
    return found


def keyed(figure, meaning, **style):
    """The marks that the key says have this meaning."""
    [(symbol, colour)] = [(symbol, colour) for symbol, colour, words in figure.key if words == meaning]
    if symbol in SHAPES:
        return layer(figure, "point", shape=SHAPES[symbol], color=colour, **style)
    lines = [each for each in figure.marks if each.style["type"] == "line" and each.style["color"] == colour]
    [line] = [each for each in lines if ("strokeDash" in each.style) == (symbol == "dashed")]
    return line.data


def axis(figure, channel):
    return next(each["encoding"][channel] for each in figure.spec["layer"] if channel in each["encoding"])


def titles(figure):
    return tuple((axis(figure, channel)["axis"] or {}).get("title") for channel in "xy")


def readouts(figure):
    return layer(figure, "text", fontWeight=600)["text"].tolist()


def outside(figure):
    """Marks beyond their axis, which would be drawn over the page."""
    strays = []
    for spec, marks in zip(figure.spec["layer"], figure.marks, strict=True):
        for channel in {"x", "x2", "y", "y2"} & set(marks.data) if not marks.style.get("clip") else ():
            low, high = sorted(spec["encoding"][channel[0]]["scale"]["domain"])
            values, slack = marks.data[channel], 1e-5 * (high - low)
            strays += [(channel, value) for value in values if not low - slack <= value <= high + slack]
    return strays


def unseen(figure):
    """Boxes with no width or height, and slider steps that are not filtered to one at a time."""
    faults = []
    for spec, marks in zip(figure.spec["layer"], figure.marks, strict=True):
        data = marks.data
        if ("step" in data) != ("transform" in spec):
            faults.append("steps")
        if marks.style["type"] == "rect" and len(data["x"]):
            faults += [side for side in "xy" if (data[side] == data[f"{side}2"]).all()]
    return faults


def forest_plot(figure):
    """Label to its dot and its line, where it has them."""
    labels = layer(figure, "text", align="left")
    dots = {y: x for each in layers(figure, "point") for x, y in zip(each["x"], each["y"], strict=True)}
    spans = {
        y: (low, high)
        for each in layers(figure, "rule", strokeWidth=2.5)
        for low, high, y in zip(each["x"], each["x2"], each["y"], strict=True)
    }
    return {label: (dots.get(y), spans.get(y)) for label, y in zip(labels["text"], labels["y"], strict=True)}


def bar_chart(figure):
    """Label to its bar's length and colour, from the top down."""
    scale, bars = axis(figure, "y"), layer(figure, "rect")
    assert scale["scale"]["domain"][0] > scale["scale"]["domain"][1]
    assert not bars["x"].any()
    labels = tick_labels(figure, "y")
    assert figure.spec["height"] >= 60 + LINE_PIXELS * len(labels), "Labels would overlap"
    rows = np.round((bars["y"] + bars["y2"]) / 2).astype(int)
    return {labels[row]: (length, colour) for row, length, colour in zip(rows, bars["x2"], bars["color"], strict=True)}


def tick_labels(figure, channel):
    labels, ticks = re.fullmatch(
        r"(.*)\[indexof\((.*), datum.value\)]", axis(figure, channel)["axis"]["labelExpr"]
    ).groups()
    return dict(zip(json.loads(ticks), json.loads(labels), strict=True))


def parsed(html):
    return ElementTree.fromstring(f"<root>{html}</root>")


def said(element):
    return " ".join(" ".join(element.itertext()).split())


def grids(html):
    """Each table, as row heading to column heading to words."""
    found = []
    for table in parsed(html).iter("table"):
        head, *rows = ([said(cell) for cell in row] for row in table.iter("tr"))
        found.append({row[0]: dict(zip(head[1:], row[1:], strict=True)) for row in rows})
    return found


def count(flags):
    return f"{int(flags.sum())}/{len(flags)}"


def wilson(flags):
    n, p, z = len(flags), flags.mean(), 1.959964
    centre, margin = p + z * z / (2 * n), z * np.sqrt(p * (1 - p) / n + z * z / (4 * n * n))
    return (centre - margin) / (1 + z * z / n), (centre + margin) / (1 + z * z / n)


def span(flags):
    return "{:z.0%} to {:.0%}".format(*wilson(flags))


def assert_two_groups(figure, rows, values, ill="Disease", well="No obstructive disease", tolerance=1e-4):
    """Each patient is one mark: orange triangles above for those with the outcome, blue circles below."""
    assert figure.key[:2] == (("▲", ORANGE, ill), ("●", BLUE, well))
    upper, lower = keyed(figure, ill), keyed(figure, well)
    assert np.sort(upper["x"]) == near(np.sort(values[rows["ill"]]), tolerance)
    assert np.sort(lower["x"]) == near(np.sort(values[~rows["ill"]]), tolerance)
    assert lower["y"].max() < upper["y"].min()
    assert outside(figure) == []
