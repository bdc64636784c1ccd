"""Figures for the lesson `imbalance`."""

import numpy as np
from markupsafe import Markup

from lib.charts import forms, palette, wording
from lib.charts.markup import small, table, tag
from lib.charts.plot import DASHED, SOLID, Axis, Figure, Plot, percent_axis
from lib.experiments.imbalance import PREVALENCES, THRESHOLDS, Gap, Rebalancing
from lib.measures.decisions import Clinic
from lib.text import Text

PLAIN, CORRECTED = palette.MODELS["logistic"], palette.SUSPECT
_TABLED = THRESHOLDS[4::5]


def calibrations(text: Text, result: Rebalancing, correction: str) -> Figure:
    plot, key, rows = forms.unit_square(text("calibration.predicted"), text("calibration.observed"), 320), [], []
    looks = {correction: ("◆", "diamond", CORRECTED), "none": ("●", "circle", PLAIN)}
    for name, (symbol, shape, colour) in looks.items():
        bins, label = result.models[name].calibration.bins, text(f"correction.{name}")
        x, observed = [group.predicted for group in bins], [group.observed for group in bins]
        plot.add("rule", {"color": colour}, x=x, y=[each.low for each in observed], y2=[each.high for each in observed])
        style = {"color": colour, "shape": shape, "filled": True, "size": 80, "opacity": 1}
        plot.add("point", style, x=x, y=[each.value for each in observed])
        key.append((symbol, colour, label))
        rows += [
            [label, f"{b.predicted:.0%}", f"{b.observed} · {wording.with_interval(text, b.observed)}"] for b in bins
        ]
    return plot.figure(text, text("calibration.caption"), ["", plot.x.title, plot.y.title], rows, key)


def side_by_side(text: Text, result: Rebalancing, percent: int) -> Markup:
    def row(name: str) -> list[object]:
        model = result.models[name]
        lead = result.leads[name]
        change = "" if name == "none" else small(text("table.change", low=lead.low, high=lead.high))
        ranking = tag("span", f"{model.auc.value:.3f}", change)
        benefit = f"{result.benefit(name, percent):z.1f}"
        return [text(f"correction.{name}"), ranking, f"{model.calibration.overall.predicted:.0%}", benefit]

    observed = result.models["none"].calibration.overall.observed
    head = ["", text("table.auc"), text("table.risk", observed=observed.value), text("table.benefit", percent=percent)]
    return table(head, map(row, result.models), "tr-narrow")


def benefits(text: Text, result: Rebalancing, correction: str) -> Figure:
    positions = [percent / 100 for percent in THRESHOLDS]
    plot = Plot(percent_axis(text("benefit.threshold"), high=positions[-1]), Axis(-10, 10, text("benefit.axis")), 300)
    plot.line([0, positions[-1]], 0, palette.GREY, strokeWidth=1.5)
    plot.line(positions, [result.benefit_of_all(at) for at in THRESHOLDS], palette.GREY, dashed=True, clip=True)
    key = [(DASHED, palette.GREY, text("benefit.all")), (SOLID, palette.GREY, text("benefit.nobody"))]
    looks = {correction: (DASHED, CORRECTED), "none": (SOLID, PLAIN)}
    for name, (line, colour) in looks.items():
        worth = [result.benefit(name, at) for at in THRESHOLDS]
        plot.line(positions, worth, colour, dashed=line == DASHED, strokeWidth=2.5, clip=True)
        key.insert(0, (line, colour, text(f"correction.{name}")))
    head = [plot.x.title, *(text(f"correction.{name}") for name in result.models)]
    rows = ([f"{at}%", *(f"{result.benefit(name, at):z.1f}" for name in result.models)] for at in _TABLED)
    return plot.figure(text, text("benefit.caption"), head, rows, key)


def trade(text: Text, result: Rebalancing, correction: str) -> Figure:
    plot = forms.unit_square(text("false_alarm_rate"), text("sensitivity"), 320)
    plot.line(*result.curve, PLAIN, strokeWidth=1.5)
    goal, plain = result.models[correction].scores, result.scores["none"]
    style = {"color": CORRECTED, "shape": "diamond", "filled": False, "size": 330, "strokeWidth": 2.5, "opacity": 1}
    plot.add("point", style, x=1 - goal.specificity.value, y=goal.sensitivity.value)
    x, y = zip(*((1 - at.specificity.value, at.sensitivity.value) for at in plain.values()), strict=True)
    plot.dots(size=110, x=x, y=y, color=palette.INK, step=range(len(x)))
    plot.readout([text("trade.readout", scores=scores) for scores in plain.values()])
    corrected = text("trade.corrected", name=text(f"correction.{correction}"))
    key = [("●", palette.INK, text("trade.yours")), ("◇", CORRECTED, corrected)]
    rows = [[f"{at}%", plain[at].sensitivity, plain[at].specificity] for at in _TABLED]
    head = [text("benefit.threshold"), text("sensitivity"), text("specificity")]
    return plot.figure(text, text("trade.caption"), head, [*rows, [corrected, goal.sensitivity, goal.specificity]], key)


def _clinics(result: Rebalancing, percent: int) -> list[Clinic]:
    return [Clinic(result.scores["none"][percent], prevalence / 100) for prevalence in PREVALENCES]


def precision_curve(text: Text, result: Rebalancing, percent: int) -> Figure:
    plot = Plot(percent_axis(text("measure.recall")), percent_axis(text("measure.precision")), 280)
    recall, steps = result.curve[1], np.arange(len(PREVALENCES))
    precisions, areas = zip(*map(result.precision, PREVALENCES), strict=True)
    style = {"color": PLAIN, "strokeWidth": 2, "order": False}
    plot.add("line", style, x=np.tile(recall, len(steps)), y=np.concatenate(precisions), step=steps.repeat(len(recall)))
    plot.add("rule", {"color": palette.GREY, "strokeDash": [5, 4]}, y=np.array(PREVALENCES) / 100, step=steps)
    clinics = _clinics(result, percent)
    ppv = [clinic.ppv or 0 for clinic in clinics]
    plot.dots(size=110, x=clinics[0].scores.sensitivity.value, y=ppv, color=palette.INK, step=steps)
    plot.readout([text("precision.readout", area=area) for area in areas])
    head = [text("measure.prevalence"), text("measure.precision"), text("measure.area")]
    rows = ([f"{at}%", f"{value:.0%}", f"{area:.2f}"] for at, value, area in zip(PREVALENCES, ppv, areas, strict=True))
    return plot.figure(text, text("precision.caption", percent=percent), head, rows)


def roc_curve(text: Text, result: Rebalancing, percent: int) -> Figure:
    plot, scores = (
        forms.unit_square(text("false_alarm_rate"), text("measure.recall"), 280),
        result.scores["none"][percent],
    )
    plot.line(*result.curve, PLAIN, strokeWidth=2)
    plot.dots(size=110, x=1 - scores.specificity.value, y=scores.sensitivity.value, color=palette.INK)
    rows = [[f"{percent}%", scores.sensitivity, scores.specificity]]
    head = [text("benefit.threshold"), text("sensitivity"), text("specificity")]
    return plot.figure(text, text("roc.caption", auc=result.models["none"].auc.value), head, rows)


def by_prevalence(text: Text, result: Rebalancing, percent: int, prevalence: int) -> Markup:
    """The chosen prevalence beside a balanced test set's."""
    shown = dict.fromkeys((prevalence, 50))

    def column(at: int) -> dict[str, str]:
        clinic = Clinic(result.scores["none"][percent], at / 100)
        return {
            "recall": f"{clinic.scores.sensitivity.value:.0%}",
            "auc": f"{result.models['none'].auc.value:.2f}",
            "precision": f"{clinic.ppv:.0%}" if clinic.people.positives else text("clinic.no_ppv"),
            "f1": f"{clinic.f1:.2f}",
            "area": f"{result.precision(at)[1]:.2f}",
            "accuracy": f"{clinic.accuracy:.0%}",
            "nobody": f"{clinic.accuracy_of_nobody_ill:.0%}",
        }

    columns = [column(at) for at in shown]
    rows = ([text(f"measure.{name}"), *(each[name] for each in columns)] for name in columns[0])
    return table(["", *(text("measure.at", percent=at) for at in shown)], rows)


def deaths(text: Text, result: Gap, test: str) -> Figure:
    groups = ("whole", "gappy") if test == "any" else ("measured", "unmeasured")
    rows = [
        forms.share_row(text, text(f"died.{day}", group=text(f"group.{group}")), died, colour)
        for day, pair in reversed(result.deaths.items())
        for group, died, colour in zip(groups, pair, (palette.DISEASE, palette.GREY), strict=True)
    ]
    return forms.intervals(text, rows, percent_axis(text("ill"), high=0.5), text("missing.caption"))


def kept(text: Text, result: Gap) -> Figure:
    rows = [
        forms.share_row(text, wording.value(text, "dzgroup", code), share, palette.GREY)
        for code, share in sorted(result.kept.items(), key=lambda pair: -pair[1].value)
    ]
    return forms.intervals(text, rows, percent_axis(text("kept.axis")), text("kept.caption"))
