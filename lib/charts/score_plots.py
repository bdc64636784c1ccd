"""The pictures of a score's check. None draws a patient, or a mark that stands for fewer than five."""

import math

import numpy as np
from markupsafe import Markup

from lib.audit.account import short
from lib.charts import palette
from lib.charts.still_plot import StillPlot, Ticks
from lib.score_check import report
from lib.score_check.check import SMALLEST_COUNT, ScoreCheck
from lib.score_check.slices import Slice
from lib.text import Text

_MOST_ROWS, _ROW = 12, 20


def _percent_ticks(top: float) -> Ticks:
    return [(top * part, f"{100 * top * part:.3g}%") for part in (0, 0.5, 1)]


def _round_up(share: float) -> float:
    step = 2 * 10 ** math.floor(math.log10(max(share, 1e-4) / 1.5))
    return min(1, math.ceil(share / step) * step)


def spread(text: Text, result: ScoreCheck) -> Markup:
    (edges, well, ill), scale = result.overall.spread, result.records.scale
    shares = {
        side: np.where(counts < SMALLEST_COUNT, 0, counts) / counts.sum() * side
        for side, counts in ((1, ill), (-1, well))
    }
    top = _round_up(max(abs(each).max() for each in shares.values()))
    plot, gap = StillPlot((edges[0], edges[-1]), (-top, top)), (edges[1] - edges[0]) / 12
    for side, colour, words in ((1, palette.DISEASE, "plot.ill"), (-1, palette.HEALTHY, "plot.well")):
        for low, high, height in zip(edges, edges[1:], shares[side], strict=False):
            if height:
                plot.area((low + gap, high - gap), (0, 0), (height, height), colour, 1)
        plot.words(edges[-1], side * top, text(words), "end", dy=-5)
    plot.line([result.threshold] * 2, (-top, top), palette.INK, 1, dashed=True)
    middles = (edges[:-1] + edges[1:]) / 2
    is_whole = not (middles % 1).any()
    ticks = [middle if is_whole else float(f"{middle:.2g}") for middle in middles[[0, len(middles) // 2, -1]]]
    x_ticks = [(tick, short(scale.label(tick), 12)) for tick in ticks if edges[0] <= tick <= edges[-1]]
    y_ticks = [(side * top, f"{abs(side) * top:.0%}") for side in (-1, 0, 1)]
    return plot.figure(x_ticks, y_ticks, short(scale.column.name, 40), text("plot.spread"))


def _levels(text: Text, result: ScoreCheck) -> Markup:
    parts = [part for *_, part in result.overall.levels]
    shown = [(at, part) for at, part in enumerate(parts) if not report.is_hidden(part)]
    top = _round_up(max((part.high for _, part in shown), default=1))
    plot, names = StillPlot((-0.5, len(parts) - 0.5), (0, top)), [name for name, _ in report.level_rows(text, result)]
    for at, part in shown:
        plot.line((at, at), (part.low, part.high), palette.DISEASE, 1)
        plot.dot(at, part.value, palette.DISEASE)
    ticks = [
        (at, short(names[at], 14)) for at in range(0, len(parts), 1 if len(parts) < 5 else math.ceil(len(parts) / 3))
    ]
    return plot.figure(ticks, _percent_ticks(top), short(result.records.scale.column.name, 40), text("plot.levels"))


def risks(text: Text, result: ScoreCheck) -> Markup:
    found = result.overall.calibration
    if found is None or found.curve is None:
        return _levels(text, result)
    predicted, observed, low, high = (each.tolist() for each in found.curve)
    top = _round_up(max(*predicted, *high))
    plot = StillPlot((0, top), (0, top))
    plot.line((0, top), (0, top), palette.GREY, 1, dashed=True)
    plot.area(predicted, low, high, palette.DISEASE)
    plot.line(predicted, observed, palette.DISEASE)
    plot.words(0, top, text("calibration.observed"), "start", dx=4, dy=-4)
    return plot.figure(_percent_ticks(top), _percent_ticks(top), text("calibration.predicted"), text("plot.curve"))


def groups(text: Text, result: ScoreCheck) -> Markup:
    """The groups that are named in a finding come first, if there is not room for all."""
    faulty = {(column, each.name) for column, faults in result.group_faults.items() for each in faults}
    rows = [(column, part) for column, parts in result.groups.items() for part in parts if part.is_enough]
    rows = [row for row in rows if not report.is_hidden(row[1].sensitivity)]
    if len(rows) > _MOST_ROWS:
        rows = sorted(rows, key=lambda row: (row[0], row[1].name) not in faulty)[:_MOST_ROWS]
    if not rows:
        return Markup()
    plot, ticks = StillPlot((0, 1), (len(rows) - 0.5, -0.5), left=110, height=max(130, 50 + _ROW * len(rows))), []
    for at, (column, part) in enumerate(rows):
        plot.line((part.sensitivity.low, part.sensitivity.high), (at, at), palette.DISEASE, 1)
        plot.dot(part.sensitivity.value, at, palette.DISEASE)
        name = report.slice_name(text, part.name)
        ticks.append((at, short(name if len(result.groups) == 1 else f"{short(column, 7)}: {name}", 16)))
    return plot.figure(_percent_ticks(1), ticks, text("sensitivity"), text("plot.groups"))


def drift(text: Text, result: ScoreCheck) -> Markup:
    periods: list[Slice] = result.periods
    judged = [(at, part.auc) for at, part in enumerate(periods) if part.is_enough and part.auc]
    if len(judged) < 2:
        return Markup()
    plot = StillPlot((-0.5, len(periods) - 0.5), (0, 1))
    for at, auc in judged:
        plot.line((at, at), (auc.low, auc.high), palette.FOREST, 1)
        plot.dot(at, auc.value, palette.FOREST)
    rates = [(at, part.alerted.value) for at, part in enumerate(periods) if not report.is_hidden(part.alerted)]
    plot.line([at for at, _ in rates], [rate for _, rate in rates], palette.INK, 1.5)
    ticks = [(at, periods[at].name) for at in range(0, len(periods), math.ceil(len(periods) / 3))]
    return plot.figure(ticks, [(0, "0"), (0.5, "0.5"), (1, "1")], "", text("plot.drift"))
