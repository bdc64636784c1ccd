"""Figures for the lesson `validation`."""

import numpy as np

from lib.charts import forms, palette, scorecards, wording
from lib.charts.markup import table
from lib.charts.plot import Axis, Figure, Plot, percent_axis, row_axis
from lib.experiments.validation import HOME, Hospitals, Journey, LearningCurve, Result
from lib.text import Text


def site_label(text: Text, site: str) -> str:
    return text("home") if site == HOME else text(f"site.{site}")


def _row(text: Text, label: str, result: Result, measure: str, colour: str) -> forms.Row:
    if measure != "auc":
        share = getattr(result.scores, measure)
        return forms.share_row(text, text("few", label=label) if share.too_few else label, share, colour)
    if result.auc is None:
        return forms.Row(text("few", label=label), None, text("too_few"))
    few = scorecards.too_few(result.scores)
    shown = scorecards.auc(text, result.auc, result.scores)
    label = text("few", label=label) if few else label
    return forms.Row(label, None if few else result.auc.value, shown, colour, (result.auc.low, result.auc.high))


def by_hospital(text: Text, journey: Journey, measure: str, revealed: bool) -> Figure:
    rows = [
        _row(text, site_label(text, site), result, measure, palette.GREY if site == HOME else palette.FOREST)
        if revealed or site == HOME
        else forms.Row(text("hidden", site=site_label(text, site)), None, "?")
        for site, result in journey.sites.items()
    ]
    axis = Axis(0.5, 1, text("auc"), ".2f") if measure == "auc" else percent_axis(text(measure), 0.2)
    return forms.intervals(text, rows, axis, text("caption"))


def ranking_and_level(text: Text, results: tuple[tuple[str, Result], ...]) -> str:
    def row(label: str, result: Result) -> list[object]:
        overall = result.calibration.overall
        auc = scorecards.auc(text, result.auc, result.scores)
        return [label, auc, f"{overall.predicted:.0%}", scorecards.measure(text, overall.observed)]

    return table(["", text("auc"), text("mean_risk"), text("had_disease")], (row(*pair) for pair in results))


def case_mix(text: Text, hospitals: Hospitals) -> str:
    rows = (
        [
            text(f"site.{site}"),
            f"{mix.disease.value:.0%} ({mix.disease})",
            f"{mix.women.value:.0%}",
            f"{mix.median_age:g}",
            mix.zero_cholesterol,
        ]
        for site, mix in hospitals.sites.items()
    )
    return table(["", text("had_disease"), text("mix.women"), text("mix.age"), text("mix.zeros")], rows, "tr-narrow")


def missing_map(text: Text, hospitals: Hospitals) -> Figure:
    features = list(hospitals.sites[HOME].missing)
    sites, names = [text(f"site.{site}") for site in hospitals.sites], [wording.name(text, name) for name in features]
    missing = np.array([[mix.missing[name].value for mix in hospitals.sites.values()] for name in features])
    plot = Plot(Axis(-0.5, len(sites) - 0.5), row_axis(names), 400)
    y, x = np.indices(missing.shape).reshape(2, -1)
    cells = missing.ravel()
    plot.add(
        "rect", {"color": palette.SUSPECT}, x=x - 0.48, x2=x + 0.48, y=y - 0.45, y2=y + 0.45, opacity=0.05 + 0.6 * cells
    )
    plot.label("center", x=x, y=y, text=[f"{cell:.0%}" if cell >= 0.005 else "" for cell in cells])
    heading = {"angle": 320, "align": "left", "dx": 0, "dy": -8, "color": palette.INK}
    plot.add("text", heading, x=np.arange(len(sites)) - 0.3, y=-0.5, text=sites)
    rows = ([name, *(f"{cell:.0%}" for cell in row)] for name, row in zip(names, missing, strict=True))
    return plot.figure(text, text("mix.caption"), ["", *sites], rows)


def learning_curve(text: Text, curve: LearningCurve) -> Figure:
    sizes, folds = list(curve.fold_auc), np.array(list(curve.fold_auc.values()))
    patients = Axis(0, 50, text("size.axis")).covering(sizes, step=50)
    plot = Plot(patients, Axis(0.5, 1, text("auc"), ".2f").covering(folds.ravel()))
    band = {"color": palette.FOREST, "opacity": 0.16}
    plot.add("area", band, x=sizes, y=folds.min(axis=1), y2=folds.max(axis=1))
    plot.line(sizes, folds.mean(axis=1), palette.FOREST)
    plot.dots(x=sizes, y=folds.mean(axis=1), color=palette.FOREST)
    return plot.figure(
        text, text("size.caption"), [plot.x.title, text("auc")], ([n, f"{curve.mean(n):.3f}"] for n in sizes)
    )
