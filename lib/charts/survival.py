"""Figures for the lesson `survival`: follow-up, the Kaplan-Meier curve and the C-index."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from lib.charts import palette
from lib.charts.markup import small, table, tag
from lib.charts.plot import DASHED, SOLID, Axis, Figure, Plot, percent_axis
from lib.experiments.survival import HORIZONS, LAST, Counted, GermanTrial, Pair, ThreeForests, evenly_spread
from lib.measures.scores import Estimate
from lib.measures.survival import EventTimes, SurvivalCurve
from lib.text import Text

DRAWN = 50
# Empty rows above each band of lines, for its label.
_GAP = 4
_BANDS = {"events": palette.DISEASE, "censored": palette.GREY, "followed": palette.HEALTHY}
_EVENT = {"shape": "triangle-up", "color": palette.DISEASE, "filled": True, "opacity": 1}
_CENSORED = {"shape": "circle", "color": palette.GREY, "filled": False, "opacity": 1, "strokeWidth": 1.5}
_UNKNOWN = {"strokeDash": [2, 3], "strokeWidth": 1.5}


def years_axis(text: Text, years: float = LAST) -> Axis:
    return Axis(0, years, text("years"))


def stairs(curve: SurvivalCurve, end: float) -> tuple[np.ndarray, np.ndarray]:
    """The corners of a curve, up to `end`."""
    shown = curve.years <= end
    return np.append(np.repeat(curve.years[shown], 2)[1:], end), np.repeat(curve.free[shown], 2)


def _key(text: Text) -> list[tuple[str, str, str]]:
    return [("▲", palette.DISEASE, text("ill")), ("○", palette.GREY, text("censored"))]


def _in_bands(women: EventTimes, horizon: int) -> dict[str, np.ndarray]:
    """Each woman's band and row, and where her line ends."""
    band = np.select([women.had_event_by(horizon), women.censored_before(horizon)], [0, 1], 2)
    ends = women.until(horizon).years
    order = np.lexsort((ends, band))
    row = np.arange(len(women)) + _GAP * (band[order] + 1)
    return {"band": band[order], "end": ends[order], "row": row}


def lines_in_time(text: Text, trial: GermanTrial, counting: str, horizons: Sequence[int] = HORIZONS) -> Figure:
    """A step for each horizon."""
    counted = {horizon: trial.counted[horizon] for horizon in horizons}
    by_horizon = [_in_bands(evenly_spread(trial.women, DRAWN), horizon) for horizon in horizons]
    step = np.repeat(np.arange(len(horizons)), DRAWN)
    band, end, row = (np.concatenate([each[name] for each in by_horizon]) for name in by_horizon[0])
    plot = Plot(years_axis(text), Axis(DRAWN + _GAP * len(_BANDS), 0), 420)
    faded = 0.2 if counting == "dropped" else 1
    for index, (name, colour) in enumerate(_BANDS.items()):
        these, opacity = band == index, faded if name == "censored" else 1
        where = {"y": row[these], "step": step[these]}
        plot.add("rule", {"color": colour, "strokeWidth": 1.5, "opacity": opacity}, x=0, x2=end[these], **where)
        if mark := {"events": _EVENT, "censored": _CENSORED}.get(name):
            plot.add("point", mark | {"size": 34, "opacity": opacity}, x=end[these], **where)
        if name == "censored" and counting == "well":
            plot.add(
                "rule", _UNKNOWN | {"color": palette.HEALTHY}, x=end[these], x2=np.array(horizons)[step[these]], **where
            )
        tops = [(each["band"] < index).sum() + _GAP * (index + 1) - 2 for each in by_horizon]
        labels = [text(f"band.{name}", count=getattr(each, name)) for each in counted.values()]
        plot.label(dx=2, x=0, y=tops, text=labels, step=range(len(horizons)))
    plot.readout([text("lines.readout", years=years, risk=each.risks[counting]) for years, each in counted.items()])
    head = [text("years"), *(text(f"column_of.{name}") for name in _BANDS)]
    rows = ([years, *(getattr(each, name) for name in _BANDS)] for years, each in counted.items())
    key = [*_key(text), *([(DASHED, palette.HEALTHY, text("lines.assumed"))] if counting == "well" else [])]
    return plot.figure(text, text("lines.caption", drawn=DRAWN, patients=len(trial.women)), head, rows, key)


def three_risks(text: Text, counted: Counted, horizon: int) -> Markup:
    rows = ([text(f"counting.{name}"), tag("b", f"{risk:.0%}")] for name, risk in counted.risks.items())
    return table([text("control.counting"), text("risk_by", years=horizon)], rows)


def curve_by_steps(text: Text, trial: GermanTrial) -> Figure:
    """A step for each of the few women, after an empty one."""
    steps = trial.steps
    years, free = np.array([0, *(each.years for each in steps)]), np.array([1, *(each.after for each in steps)])
    longest = float(np.ceil(years[-1]))
    plot = Plot(years_axis(text, longest), percent_axis(text("well")))
    plot.line(*stairs(trial.curve, longest), palette.GREY, dashed=True)
    so_far = [stairs(SurvivalCurve(years, free), end) for end in years]
    x, y = map(np.concatenate, zip(*so_far, strict=True))
    step = np.repeat(np.arange(len(so_far)), [len(corners) for corners, _ in so_far])
    plot.add("line", {"color": palette.HEALTHY, "strokeWidth": 2.5, "order": False}, x=x, y=y, step=step)
    step, woman = np.tril_indices(len(years), -1)
    for event, mark in ((True, _EVENT), (False, _CENSORED)):
        these = np.array([steps[each].event == event for each in woman])
        plot.add("point", mark | {"size": 90}, x=years[1:][woman[these]], y=free[1:][woman[these]], step=step[these])
    plot.readout([text("curve.readout", free=each, left=len(steps) - done) for done, each in enumerate(free)])
    rows = ([f"{each.years:.1f}", text("ill" if each.event else "censored"), f"{each.after:.0%}"] for each in steps)
    key = [
        *_key(text),
        (SOLID, palette.HEALTHY, text("curve.few", count=len(steps))),
        (DASHED, palette.GREY, text("curve.all", count=len(trial.women))),
    ]
    return plot.figure(text, text("curve.caption"), [text("years"), "", text("well")], rows, key)


def two_women(text: Text, pair: Pair) -> Figure:
    years, events, row = np.array(pair.years), np.array(pair.events), np.arange(2)
    labels = [text("pair.woman", name=name, risk=risk) for name, risk in zip("AB", pair.risks, strict=True)]
    plot = Plot(years_axis(text), Axis(1.5, -0.7), 190)
    plot.add("rule", {"color": palette.INK, "strokeWidth": 2.5}, x=0, x2=years, y=row)
    plot.add("rule", _UNKNOWN | {"color": palette.GREY}, x=years[~events], x2=LAST, y=row[~events])
    for these, mark in ((events, _EVENT), (~events, _CENSORED)):
        plot.add("point", mark | {"size": 160}, x=years[these], y=row[these])
    plot.label(dx=2, dy=-18, x=0, y=row, text=labels)
    rows = ([labels[each], text("ill" if events[each] else "censored"), f"{years[each]:.1f}"] for each in row)
    key = [*_key(text), (DASHED, palette.GREY, text("pair.unknown"))]
    return plot.figure(text, text("pair.caption"), ["", "", text("years")], rows, key)


def c_index_cell(text: Text, index: Estimate) -> Markup:
    return tag("b", f"{index.value:.2f}") + " " + small(text("range", low=f"{index.low:.2f}", high=f"{index.high:.2f}"))


def forests_compared(text: Text, result: ThreeForests) -> Markup:
    rows = (
        [text(f"counting.{name}"), c_index_cell(text, each.c_index), tag("b", f"{each.mean_risk:.0%}")]
        for name, each in result.forests.items()
    )
    return table([text("control.counting"), text("c_index"), text("mean_risk")], rows, "tr-narrow")
