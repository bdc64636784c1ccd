"""Figures for the lesson `leakage`."""

import numpy as np

from lib.charts import forms, palette, wording
from lib.charts.plot import DASHED, SOLID, Axis, Figure
from lib.cohorts.patients import Cohort
from lib.experiments.leak_lab import Trial
from lib.experiments.leakage import Prognosis
from lib.text import Text

CURVES = {
    "all": (palette.SUSPECT, DASHED),
    "with": (palette.SUSPECT, DASHED),
    "without": (palette.FOREST, SOLID),
    "yours": (palette.INK, SOLID),
}


def roc_curves(text: Text, models: tuple[tuple[str, Prognosis], ...]) -> Figure:
    plot = forms.unit_square(text("false_alarm_rate"), text("sensitivity"), 320)
    for index, (name, model) in enumerate(models):
        colour, pattern = CURVES[name]
        plot.line(*model.validation.curve, colour, dashed=pattern == DASHED, strokeWidth=2.5)
        label = text("roc.label", model=text(f"models.{name}"), auc=model.validation.auc)
        plot.label("right", x=0.99, y=0.05 + 0.08 * (len(models) - 1 - index), text=label)
    key = [(CURVES[name][1], CURVES[name][0], text(f"models.{name}")) for name, _ in models]
    rows = ([text(f"models.{name}"), f"{model.validation.auc:.2f}"] for name, model in models)
    return plot.figure(text, text("roc.caption"), ["", text("auc")], rows, key)


def reliance(text: Text, model: Prognosis) -> Figure:
    rows = [
        forms.Row(
            wording.name(text, name),
            value,
            f"{value:.1%}",
            palette.SUSPECT if name in model.known_later else palette.GREY,
        )
        for name, value in model.importance.items()
    ]
    return forms.bars(text, rows, text("reliance.axis"), text("reliance.caption"), ".0%")


def follow_up(text: Text, cohort: Cohort) -> Figure:
    column = cohort.about(cohort.known_later[0])
    values, caption = cohort.column(column.name), text("why.caption")
    # The rows may be sorted by this column, which would line the scatter up in stripes.
    order = np.random.default_rng(0).permutation(len(values))
    marks = values[order], cohort.y[order]
    if cohort.private:
        marks = forms.blurred(values, cohort.y, np.unique(np.quantile(values, np.arange(1, 10) / 10)).tolist())
        caption = text.sentences([caption, text("blurred")])
    step = 10 ** np.floor(np.log10(np.abs(values).max() or 1)) / 2
    axis = Axis(0, step, wording.axis_title(text, column)).covering(values, step)
    return forms.quartile_figure(text, forms.two_groups(axis, *marks, height=300), values, cohort.y, caption)


def trial(text: Text, result: Trial) -> Figure:
    ways = (("wrong", result.wrong, palette.SUSPECT), ("right", result.right, palette.FOREST))
    rows = [
        forms.Row(text(f"way.{way}"), claim.value, format(claim.value, result.style), colour)
        for way, claim, colour in ways
    ]
    return forms.intervals(text, rows, Axis(0.3, 1, text(result.measure), result.style), text("lab.caption"))
