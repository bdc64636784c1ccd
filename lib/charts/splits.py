"""Figures for the lesson `splits`."""

import numpy as np

from lib.charts import forms, palette, wording
from lib.charts.markup import table, tag
from lib.charts.plot import DASHED, SOLID, Axis, Figure, Plot, jitter, outcome_key, percent_axis
from lib.experiments import cuts, quirks
from lib.experiments.cuts import Search
from lib.measures.impurity import Division, entropy, gini
from lib.measures.scores import Proportion
from lib.text import Text


def _feature_axis(text: Text, search: Search, feature: str) -> Axis:
    values, column = search.patients.column(feature), search.patients.about(feature)
    margin = 0.5 if column.codes else 0.03 * np.ptp(values)
    return Axis(values.min() - margin, values.max() + margin, wording.axis_title(text, column), ticks=column.codes)


def _division_row(label: str, sides: Division) -> list[object]:
    return [label, sides.yes, sides.no, f"{sides.after:.3f}", f"{sides.gain:.3f}"]


def _division_head(text: Text, first: str, yes: str, no: str) -> list[str]:
    return [first, text("side", side=yes), text("side", side=no), text("weighted"), text("gain")]


def _cut_table(text: Text, search: Search, feature: str) -> tuple[list[str], list[list[object]]]:
    rows = [_division_row(f"{at:g}", cut.sides) for at, cut in search.cuts[feature].items()]
    return _division_head(text, text("cut"), text("left"), text("right")), rows


def dot_plot(text: Text, search: Search, feature: str) -> Figure:
    values, column, candidates = search.patients.column(feature), search.patients.about(feature), search.cuts[feature]
    outcomes, caption = search.patients.y, text("dots.caption")
    if len(candidates) < len(np.unique(values)) - 1:
        caption = text("dots.some")
    if search.patients.private and column.codes:
        order = np.lexsort((values, outcomes))
        values, outcomes = values[order], outcomes[order]
    elif search.patients.private:
        values, outcomes = forms.blurred(values, outcomes, list(candidates))
        caption = text.sentences([caption, text("blurred")])
    if column.codes:
        values = values + np.random.default_rng(0).permutation(jitter(len(values), 0.33))
    plot = forms.two_groups(_feature_axis(text, search, feature), values, outcomes, height=320)
    shade = {"color": palette.GREY, "opacity": 0.14}
    plot.add("rect", shade, x=plot.x.low, x2=list(candidates), y=-0.5, y2=1.5, step=range(len(candidates)))
    plot.cursor(list(candidates), [text("dots.readout", sides=cut.sides) for cut in candidates.values()])
    labels = {code: wording.value(text, column, code) for code in column.codes}
    key = outcome_key(text) + [(f"{code}", palette.INK, label) for code, label in labels.items() if label != str(code)]
    return plot.figure(text, caption, *_cut_table(text, search, feature), key)


def gain_curve(text: Text, search: Search, feature: str) -> Figure:
    candidates, best = search.cuts[feature], search.best.sides.gain
    plot = Plot(_feature_axis(text, search, feature), Axis(0, round(best + 0.03, 2), text("gain"), ".2f"), 260)
    gains = [cut.sides.gain for cut in candidates.values()]
    plot.line([plot.x.low, plot.x.high], best, palette.GREY, dashed=True)
    plot.label(dx=4, dy=-10, x=plot.x.low, y=best, text=text("curve.best"))
    plot.line(list(candidates), gains, palette.TREE)
    plot.dots(size=20, x=list(candidates), y=gains, color=palette.TREE)
    plot.cursor(list(candidates), [text("curve.readout", gain=gain) for gain in gains])
    return plot.figure(text, text("curve.caption"), *_cut_table(text, search, feature))


def league(text: Text, search: Search, feature: str) -> Figure:
    rows = [
        forms.Row(
            wording.name(text, name),
            cut.sides.gain,
            f"{cut.sides.gain:.3f} · {wording.condition(text, cut.question)}",
            palette.TREE if name == feature else palette.GREY,
        )
        for name, cut in search.best_of.items()
    ]
    return forms.bars(text, rows, text("gain"), text("league.caption"))


def impurity_curves(text: Text, group: Proportion) -> Figure:
    plot = Plot(percent_axis(text("impurity.share")), Axis(0, 1.1, text("impurity.axis")), 280)
    risks = np.linspace(0, 1, 101)
    for name, formula, colour in (("gini", gini, palette.TREE), ("entropy", entropy, palette.GREY)):
        plot.line(risks, [formula(risk) for risk in risks], colour, dashed=name == "entropy")
        plot.label("center", dy=-14, x=0.5, y=formula(0.5), text=text(f"impurity.{name}"))
        if group.total:
            plot.dots(size=120, x=group.value, y=formula(group.value), color=colour)
    rows = ([f"{risk:.0%}", f"{gini(risk):.3f}", f"{entropy(risk):.3f}"] for risk in risks[::10])
    return plot.figure(
        text, text("impurity.caption"), [plot.x.title, text("impurity.gini"), text("impurity.entropy")], rows
    )


def six_patients(text: Text, search: Search) -> str:
    outcomes = [text("yes" if ill else "no") for ill in search.patients.y]
    patients = table([text("six.age"), *map("{:g}".format, search.patients.column("age"))], [[text("ill"), *outcomes]])
    return patients + tag("p") + table(*_cut_table(text, search, "age"))


def yes_no_findings(text: Text) -> str:
    rows = (_division_row(text(f"findings.{name}"), sides)[:-1] for name, sides in cuts.FINDINGS.items())
    return table(_division_head(text, text("finding"), text("yes"), text("no"))[:-1], rows)


def unit_names(text: Text, units: quirks.Units) -> tuple[str, str]:
    column, name = units.column, wording.name(text, units.column.name)
    if column.si_factor is None:
        return wording.axis_title(text, column), text("units.times", name=name, factor=units.factor)
    recorded, si = text(f"unit.{column.name}"), text(f"si_unit.{column.name}")
    return text("units.in", name=name, unit=recorded), text("units.in", name=name, unit=si)


def unit_thresholds(text: Text, units: quirks.Units) -> str:
    decimals = units.column.decimals + 1
    rows = (
        [number, f"{recorded:.{decimals}f}", f"{converted:.{decimals + 1}f}"]
        for number, (recorded, converted) in enumerate(units.thresholds, start=1)
    )
    return table([text("cut"), *unit_names(text, units)], rows)


def reach(text: Text, result: quirks.Reach) -> Figure:
    values = result.values
    plot = Plot(Axis(values[0], values[-1], wording.axis_title(text, result.column)), percent_axis(text("reach.axis")))
    plot.add("rect", {"color": palette.GREY, "opacity": 0.14}, x=result.youngest, x2=result.oldest, y=0, y2=1)
    for model, risks in result.risks.items():
        plot.line(values, risks, palette.MODELS[model], dashed=model == "logistic")
    key = [(SOLID, palette.TREE, text("reach.tree")), (DASHED, palette.MODELS["logistic"], text("model.logistic"))]
    rows = ([f"{values[at]:g}", *(f"{risks[at]:.0%}" for risks in result.risks.values())] for at in result.tabled)
    return plot.figure(text, text("reach.caption"), [plot.x.title, *(label for *_, label in key)], rows, key)
