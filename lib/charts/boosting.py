"""Figures for the lesson `boosting`."""

import numpy as np

from lib.charts import forms, palette, wording
from lib.charts.plot import DASHED, SOLID, Axis, Figure, Plot, percent_axis
from lib.experiments.boosting import LIMITS, PRESSURE, PRESSURES, STEPS, STUMPS, Bedside, Contest, Mending, Run
from lib.measures.scores import Estimate
from lib.text import Text

BOOSTING = palette.MODELS["boosting"]
_TABLED = (0, 1, 2, 5, STUMPS[-1])


def mending(text: Text, result: Mending) -> Figure:
    axis = Axis(float(PRESSURES[0]), float(PRESSURES[-1]), wording.axis_title(text, PRESSURE))
    plot, observed = Plot(axis, percent_axis(text("mend.axis")), 320), [band.value for band in result.died]
    plot.line(PRESSURES, result.straight, palette.MODELS["logistic"], dashed=True)
    edges = [axis.low, *LIMITS, axis.high]
    plot.add(
        "line",
        {"color": BOOSTING, "strokeWidth": 2.5, "interpolate": "step-after"},
        x=np.tile(edges, len(STUMPS)),
        y=np.column_stack([result.risks, result.risks[:, -1]]).ravel(),
        step=np.repeat(STUMPS, len(edges)),
    )
    plot.add(
        "rule",
        {"color": palette.SUSPECT, "strokeWidth": 4},
        x=np.tile(result.pressures, len(STUMPS)),
        y=result.risks.ravel(),
        y2=np.tile(observed, len(STUMPS)),
        step=np.repeat(STUMPS, len(observed)),
    )
    plot.dots(size=60, x=result.pressures, y=observed, color=palette.INK)
    plot.readout([text("mend.readout", trees=trees, wrong=result.still_wrong(trees)) for trees in STUMPS])
    key = [
        ("●", palette.INK, text("mend.observed")),
        (SOLID, BOOSTING, text("model.boosting")),
        ("┃", palette.SUSPECT, text("mend.wrong")),
        (DASHED, palette.MODELS["logistic"], text("model.logistic")),
    ]
    bands = [*(f"≤ {limit}" for limit in LIMITS), f"> {LIMITS[-1]}"]
    head = [text(f"unit.{PRESSURE}"), text("ill"), *(text("mend.after", trees=trees) for trees in _TABLED)]
    rows = (
        [band, f"{died} ({died.value:.0%})", *(f"{risks[trees]:.0%}" for trees in _TABLED)]
        for band, died, risks in zip(bands, result.died, result.risks.T, strict=True)
    )
    return plot.figure(text, text("mend.caption"), head, rows, key)


def rounds(text: Text, run: Run, forest: tuple[tuple[int, float], ...]) -> Figure:
    stops, woods = list(run.stops.values()), dict(forest)
    train, test = [stop.train for stop in stops], [stop.test for stop in stops]
    trees = Axis(STEPS[0], STEPS[-1], text("rounds.axis"), ticks=STEPS, log=True)
    plot = Plot(trees, Axis(0.65, 1, text("auc"), ".2f").covering([*train, *test, *woods.values()]), 320)
    plot.line(list(woods), list(woods.values()), palette.FOREST, strokeWidth=1.5)
    plot.line(STEPS, train, BOOSTING, dashed=True)
    plot.line(STEPS, test, BOOSTING, point={"color": BOOSTING})
    plot.cursor(STEPS, [text("rounds.readout", stop=stop) for stop in stops])
    key = [
        (DASHED, BOOSTING, text("rounds.train")),
        (SOLID, BOOSTING, text("rounds.test")),
        (SOLID, palette.FOREST, text("rounds.forest")),
    ]
    rows = (
        [
            stop.rounds,
            f"{stop.train:.3f}",
            f"{stop.test:.3f}",
            f"{woods[stop.rounds]:.3f}" if stop.rounds in woods else "",
        ]
        for stop in stops
    )
    return plot.figure(text, text("rounds.caption"), [trees.title, *(meaning for *_, meaning in key)], rows, key)


def _rows(text: Text, estimates: dict[str, Estimate], style: str) -> list[forms.Row]:
    return [
        forms.estimate_row(text, text(f"model.{name}"), estimate, palette.MODELS[name], style)
        for name, estimate in estimates.items()
    ]


def areas(text: Text, result: Contest) -> Figure:
    axis = Axis(0.6, 0.85, text("auc"), ".3f")
    return forms.intervals(text, _rows(text, result.areas, ".3f"), axis, text("contest.caption"))


def leads(text: Text, result: Contest) -> Figure:
    axis = Axis(-0.05, 0.15, text("contest.lead_axis"), "+.3f")
    return forms.intervals(text, _rows(text, result.leads, "+.3f"), axis, text("contest.lead_caption"), reference=0)


def judges(text: Text, result: Bedside) -> Figure:
    rows = _rows(text, {name: each.auc for name, each in result.judges.items()}, ".3f")
    return forms.intervals(text, rows, Axis(0.7, 0.9, text("auc"), ".3f"), text("doctors.caption"))
