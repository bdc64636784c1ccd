"""Chart forms that several lessons use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lib.charts import palette, wording
from lib.charts.plot import Axis, Figure, Plot, jitter, mark_size, outcome_key, percent_axis, row_axis
from lib.measures.calibration import Calibration
from lib.measures.scores import Estimate, Proportion
from lib.text import Text


@dataclass(frozen=True)
class Row:
    """A labelled value, as `shown` in words. With no `value`, only its range is drawn."""

    label: str
    value: float | None
    shown: str
    colour: str = palette.GREY
    span: tuple[float, float] | None = None


def share_row(text: Text, label: str, share: Proportion, colour: str) -> Row:
    value = None if share.too_few else share.value
    return Row(label, value, f"{share} · {wording.with_interval(text, share)}", colour, (share.low, share.high))


def _whiskers(plot: Plot, rows: Sequence[Row], colour: str | None = None) -> None:
    spans = [(index, *row.span, colour or row.colour) for index, row in enumerate(rows) if row.span]
    if spans:
        y, low, high, colours = zip(*spans, strict=True)
        plot.add("rule", {"strokeWidth": 1.2 if colour else 2.5}, x=low, x2=high, y=y, color=colours)


def _finish(plot: Plot, text: Text, rows: Sequence[Row], caption: str) -> Figure:
    return plot.figure(text, caption, ["", plot.x.title], ([row.label, row.shown] for row in rows))


def estimate_row(text: Text, label: str, estimate: Estimate, colour: str, style: str) -> Row:
    return Row(label, estimate.value, wording.estimate(text, estimate, style), colour, (estimate.low, estimate.high))


def intervals(text: Text, rows: Sequence[Row], axis: Axis, caption: str, reference: float | None = None) -> Figure:
    """A forest plot. Labels sit above their lines, so that a phone's whole width is left for the scale."""
    axis = axis.covering(end for row in rows for end in (row.value, *(row.span or ())) if end is not None)
    plot = Plot(axis, Axis(len(rows) - 0.6, -0.7), height=60 + 54 * len(rows))
    plot.add("rule", {"color": palette.GREY, "opacity": 0.35}, x=axis.low, x2=axis.high, y=range(len(rows)))
    if reference is not None:
        lines = np.arange(len(rows))
        plot.add("rule", {"color": palette.INK, "strokeWidth": 1}, x=reference, y=lines - 0.12, y2=lines + 0.4)
    _whiskers(plot, rows)
    dots = [(row.value, index, row.colour) for index, row in enumerate(rows) if row.value is not None]
    if dots:
        x, y, colours = zip(*dots, strict=True)
        plot.dots(size=90, x=x, y=y, color=colours)
    plot.label(dy=-13, x=axis.low, y=range(len(rows)), text=[row.label for row in rows])
    values = ["" if row.value is None else format(row.value, axis.format) for row in rows]
    plot.label("right", dy=-13, x=axis.high, y=range(len(rows)), text=values)
    return _finish(plot, text, rows, caption)


def bars(text: Text, rows: Sequence[Row], title: str, caption: str, style: str = ".2f") -> Figure:
    values = [row.value or 0 for row in rows]
    ends = [0, *values, *(end for row in rows for end in row.span or ())]
    # Rounded outwards, so that similar results share their layers.
    axis = Axis(np.floor(min(ends) * 50) / 50, np.ceil(max(ends) * 50 + 0.1) / 50, title, style)
    plot = Plot(axis, row_axis([row.label for row in rows]), height=60 + 23 * len(rows))
    y = np.arange(len(rows))
    plot.add("rect", x=0, x2=values, y=y - 0.36, y2=y + 0.36, color=[row.colour for row in rows])
    _whiskers(plot, rows, palette.INK)
    return _finish(plot, text, rows, caption)


def blurred(values: np.ndarray, outcomes: np.ndarray, cuts: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """For private rows: marks that show only how many with each outcome lie between two cuts, and in no row's order."""
    edges, groups = np.array([values.min(), *cuts, values.max()]), np.searchsorted(cuts, values)
    order = np.lexsort((groups, outcomes))
    return np.random.default_rng(0).uniform(edges[groups[order]], edges[groups[order] + 1]), outcomes[order]


def two_groups(axis: Axis, values: np.ndarray, outcomes: np.ndarray, height: int = 260) -> Plot:
    """A dot a patient: those with the outcome above, the others below."""
    plot = Plot(axis, Axis(-0.5, 1.5), height)
    plot.patients(values, outcomes + jitter(len(values), 0.38), outcomes, size=mark_size(len(values), 36))
    return plot


class Look(NamedTuple):
    """How one kind of person is drawn in a crowd. A `faint` kind is the background to the others."""

    symbol: str
    colour: str
    faint: bool = False


LOOKS = {
    "found": Look("▲", palette.DISEASE),
    "missed": Look("△", palette.DISEASE),
    "false_alarms": Look("●", palette.HEALTHY),
    "cleared": Look("○", palette.HEALTHY, faint=True),
    "late": Look("◆", palette.GREY),
    "alert": Look("◆", palette.SUSPECT),
    "quiet": Look("○", palette.GREY, faint=True),
}
LOOKS |= {"new": LOOKS["found"], "ill": LOOKS["missed"], "well": LOOKS["cleared"]}
_SHAPES = {"▲": "triangle-up", "△": "triangle-up", "●": "circle", "○": "circle", "◆": "diamond"}


def crowd(plot: Plot, counts: Mapping[str, int], across: int, left: float = 0, size: int = 60) -> None:
    """A mark a person, in rows. `counts` goes by the kinds in `LOOKS`."""
    kinds = np.repeat(list(counts), list(counts.values()))
    rows, columns = np.divmod(np.arange(len(kinds)), across)
    for kind in counts:
        symbol, colour, faint = LOOKS[kind]
        style = {"color": colour, "shape": _SHAPES[symbol], "filled": symbol not in "△○", "strokeWidth": 1}
        style |= {"size": round(0.37 * size) if faint else size, "opacity": 0.55 if faint else 1}
        plot.add("point", style, x=left + columns[kinds == kind], y=rows[kinds == kind])


def unit_square(x: str, y: str, height: int = 340) -> Plot:
    plot = Plot(percent_axis(x), percent_axis(y), height)
    plot.line([0, 1], [0, 1], palette.GREY, dashed=True)
    return plot


def calibration_plot(text: Text, result: Calibration, colour: str) -> Figure:
    plot = unit_square(text("calibration.predicted"), text("calibration.observed"))
    predicted, observed = [group.predicted for group in result.bins], [group.observed for group in result.bins]
    low, high = [share.low for share in observed], [share.high for share in observed]
    plot.add("rule", {"color": colour, "strokeWidth": 2}, x=predicted, y=low, y2=high)
    plot.dots(size=90, x=predicted, y=[share.value for share in observed], color=colour)
    plot.label(x=0.02, y=0.96, text=text("calibration.above"))
    plot.label("right", x=0.98, y=0.04, text=text("calibration.below"))
    rows = ([f"{b.predicted:.0%}", f"{b.observed} · {wording.with_interval(text, b.observed)}"] for b in result.bins)
    return plot.figure(text, text("calibration.caption"), [plot.x.title, plot.y.title], rows)


def level_evidence(text: Text, fit: Calibration) -> str:
    """The interval that decides whether the risks are right on average."""
    if fit.intercept:
        return text("evidence.intercept", intercept=fit.intercept)
    return text("evidence.rate", observed=fit.overall.observed)


def level_reading(text: Text, fit: Calibration) -> str:
    return text(f"level.{fit.level}", overall=fit.overall, evidence=level_evidence(text, fit))


def spread_reading(text: Text, fit: Calibration) -> str:
    return text(f"spread.{fit.spread}", slope=fit.slope, certain=fit.wrongly_certain)


def quartile_figure(text: Text, plot: Plot, values: np.ndarray, outcomes: np.ndarray, caption: str) -> Figure:
    """Finish a `two_groups` plot, with each group's median and quartiles as its numbers."""

    def summary(group: np.ndarray) -> list[str]:
        low, median, high = (
            format(end, ".0%" if "%" in plot.x.format else "g") for end in np.percentile(group, [25, 50, 75])
        )
        return [str(len(group)), median, text("range", low=low, high=high)]

    rows = [[text("ill"), *summary(values[outcomes == 1])], [text("well"), *summary(values[outcomes == 0])]]
    return plot.figure(
        text, caption, ["", text("patients"), text("median"), text("quartiles")], rows, outcome_key(text)
    )
