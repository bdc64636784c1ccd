"""Figures for the lesson `survival`: the tree, the forest against Cox, hazard ratios and competing events."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from lib.charts import flowchart, forms, palette, wording
from lib.charts.markup import small, table, tag
from lib.charts.plot import DASHED, SOLID, Axis, Figure, Plot, percent_axis
from lib.charts.survival import c_index_cell, years_axis
from lib.experiments.rules import Node
from lib.experiments.survival import LAST
from lib.experiments.survival_models import COMPETING_YEARS, Competing, SurvivalModels, Tested
from lib.measures.scores import Estimate
from lib.measures.survival import SurvivalCurve
from lib.text import Text

_CORNERS = np.linspace(0, 1, 41)


def _small_curve(curve: SurvivalCurve, horizon: int) -> Markup:
    """Cut out of a box by CSS, because Streamlit strips SVG from HTML."""
    edge = ",".join(f"{x:.1%} {1 - free:.1%}" for x, free in zip(_CORNERS, curve.at(LAST * _CORNERS), strict=True))
    area = tag("span", style=f"clip-path:polygon({edge},100% 100%,0 100%)")
    return tag("span", area, tag("i", style=f"width:{horizon / LAST:.0%}"), css="tr-curve")


def survival_tree(text: Text, result: SurvivalModels, horizon: int) -> Markup:
    def box(node: Node) -> Markup:
        women = small(text("tree.women", count=node.risk.total))
        if node.question:
            return tag("div", tag("b", wording.asked(text, node.question)), women, css="tr-node tr-fork")
        curve = result.curves[node.path]
        risk = tag("b", text("tree.risk", risk=curve.risk(horizon), years=horizon))
        return tag("div", risk, women, _small_curve(curve, horizon), css="tr-node")

    return flowchart.branching(text, result.root, box) + tag("div", tag("p", text("tree.caption")), css="tr-caption")


def in_germany(text: Text, tested: Tested, models: tuple[str, ...]) -> Markup:
    def row(name: str) -> list[str]:
        model = tested.models[name]
        ranking = c_index_cell(text, model.c_index), f"{model.auc:.2f}"
        return [text(f"model.{name}"), *ranking, f"{model.calibration.overall.predicted:.0%}"]

    return table(["", text("c_index"), text("contest.auc"), text("mean_risk")], map(row, models), "tr-narrow")


def ratio_plot(text: Text, ratios: Mapping[str, Estimate], caption: str) -> Figure:
    """By label. A ratio of a half is drawn as far from 1 as a ratio of 2."""
    rows = [forms.estimate_row(text, label, ratio, palette.MODELS["cox"], ".2f") for label, ratio in ratios.items()]
    axis = Axis(0.48, 2.15, text("hazard_ratio"), ".2f", ticks=(0.5, 0.7, 1, 1.4, 2), log=True)
    return forms.intervals(text, rows, axis, caption, reference=1)


def cox_ratios(text: Text, result: SurvivalModels) -> Figure:
    return ratio_plot(text, {text(f"per.{name}"): each for name, each in result.ratios.items()}, text("hazard.caption"))


def competing_risks(text: Text, result: Competing) -> Figure:
    plot = Plot(years_axis(text, COMPETING_YEARS), percent_axis(text("competing.axis"), high=0.6))
    plot.line(result.years, result.as_censored, palette.GREY, dashed=True)
    plot.line(result.years, result.as_competing, palette.DISEASE)
    key = [(DASHED, palette.GREY, text("competing.as_censored")), (SOLID, palette.DISEASE, text("competing.right"))]
    every_year = zip(result.years, result.as_censored, result.as_competing, strict=True)
    rows = ([f"{year:g}", f"{wrong:.0%}", f"{right:.0%}"] for year, wrong, right in every_year if year.is_integer())
    return plot.figure(text, text("competing.caption"), [text("years"), key[0][2], key[1][2]], rows, key)
