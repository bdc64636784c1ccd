"""Figures for the lesson `forest`."""

import math

import numpy as np

from lib.charts import forms, palette, wording
from lib.charts.plot import Axis, Figure, Plot, jitter, percent_axis
from lib.experiments.forest import Comparison, Diversity, Errors, Panel, tree_counts
from lib.experiments.instability import Refits
from lib.text import Text

_MOST_CIRCLES, _MOST_COLUMNS = 216, 150


def _grid(count: int, across: int, height: int) -> tuple[Plot, np.ndarray, np.ndarray]:
    rows, columns = np.divmod(np.arange(count), across)
    return Plot(Axis(-0.7, across - 0.3), Axis(int(rows[-1]) + 0.7, -0.7), height), columns, rows


def out_of_bag_curve(text: Text, panel: Panel) -> Figure:
    trees = Axis(1, len(panel.draws), text("curve.axis"), "d", ticks=(1, 3, 10, 30, 100, 300), log=True)
    accuracy = np.array([scores.accuracy.value for scores in panel.out_of_bag])
    plot = Plot(trees, percent_axis(text("curve.accuracy"), 0.6, 0.95).covering(accuracy), 330)
    counts = range(1, len(accuracy) + 1)
    if uncovered := [count for count in counts if panel.regime(count) == "uncovered"]:
        plot.add(
            "rect", {"color": palette.GREY, "opacity": 0.14}, x=1, x2=uncovered[-1] + 0.5, y=plot.y.low, y2=plot.y.high
        )
    plot.line(counts, accuracy, palette.FOREST)
    stops = tree_counts(len(panel.draws))
    shown = [(count, panel.out_of_bag[count - 1]) for count in stops]
    plot.cursor(stops, [text("curve.readout", trees=count, right=scores.accuracy) for count, scores in shown])
    rows = ([count, scores.patients, f"{scores.accuracy.value:.1%}"] for count, scores in shown)
    return plot.figure(text, text("curve.caption"), [trees.title, text("curve.covered"), plot.y.title], rows)


def ballot(text: Text, panel: Panel, patient: int) -> Figure:
    result = panel.ballot(patient)
    votes, seen = np.array(result.votes), np.array(result.seen)
    order = np.lexsort((~votes, seen))
    votes, seen = votes[order], seen[order]
    plot, x, y = _grid(len(votes), 25, 230)
    for group, filled in ((~seen, True), (seen, False)):
        plot.patients(x[group], y[group], votes[group], filled, size=80 if filled else 45)
    groups = {text("ballot.strangers"): votes[~seen], text("ballot.familiar"): votes[seen]}
    rows = ([label, int(group.sum()), int((~group).sum())] for label, group in groups.items())
    key = [("▲", palette.DISEASE, text("ballot.ill")), ("●", palette.HEALTHY, text("ballot.well"))]
    return plot.figure(text, text("ballot.caption"), ["", text("ballot.ill"), text("ballot.well")], rows, key)


def refit_risks(text: Text, refits: Refits, patient: int) -> Figure:
    plot = Plot(percent_axis(text("calibration.predicted")), Axis(1.5, -0.7), 230)
    for row, model in enumerate(refits.risks):
        risks = refits.of(model, patient)
        plot.dots(filled=False, x=risks, y=row + jitter(len(risks), 0.2), color=palette.MODELS[model])
        plot.label(x=0, y=row - 0.42, text=text(f"model.{model}"))
    rows = (
        [text(f"model.{model}"), wording.percent_range(text, *refits.span(model, patient))] for model in refits.risks
    )
    return plot.figure(text, text("refits.caption"), ["", plot.x.title], rows)


def bootstrap_sample(text: Text, panel: Panel, tree: int) -> Figure:
    everyone = panel.draws[tree - 1]
    draws, caption = everyone[:_MOST_CIRCLES], text("sample.caption")
    if len(draws) < len(everyone):
        caption = text.sentences([caption, text("first_patients", count=len(draws))])
    plot, x, y = _grid(len(draws), 18, 290)
    plot.dots(size=150, filled=False, x=x[draws == 0], y=y[draws == 0], color=palette.GREY)
    plot.add(
        "point", {"size": 250, "filled": True, "opacity": 0.4, "color": palette.FOREST}, x=x[draws > 0], y=y[draws > 0]
    )
    plot.label("center", dy=1, x=x[draws > 0], y=y[draws > 0], text=draws[draws > 0].astype(str))
    rows = enumerate(np.bincount(everyone).tolist())
    return plot.figure(text, caption, [text("sample.times"), text("patients")], rows)


def agreement(text: Text, diversity: Diversity, chosen: int) -> Figure:
    choices, panels = tuple(diversity.panels), diversity.panels.values()
    agree = [panel.agreement for panel in panels]
    right = [panel.scores(len(panel.draws)).test.accuracy.value for panel in panels]
    plot = Plot(
        Axis(0.9, 1.08 * choices[-1], text("features.axis"), "d", ticks=choices, log=True),
        percent_axis(text("features.share"), 0.55, 0.95).covering(agree + right),
    )
    series = {"agreement": (agree, palette.GREY), "forest": (right, palette.FOREST)}
    for name, (values, colour) in series.items():
        plot.line(choices, values, colour, dashed=name == "agreement")
        plot.dots(x=choices, y=values, color=colour)
        plot.label(dy=16 if name == "agreement" else -16, x=1, y=values[0], text=text(f"features.{name}"))
    plot.add("rule", {"color": palette.INK, "strokeWidth": 1.5}, x=chosen)
    rows = (
        [choice, *(f"{values[index]:.0%}" for values, _ in series.values())] for index, choice in enumerate(choices)
    )
    return plot.figure(
        text, text("features.caption"), [plot.x.title, *(text(f"features.{name}") for name in series)], rows
    )


def error_grid(text: Text, errors: Errors) -> Figure:
    step, caption = math.ceil(errors.wrong.shape[1] / _MOST_COLUMNS), text("errors.caption")
    if step > 1:
        caption = text.sentences([caption, text("thinned_errors", step=step)])
    drawn = errors.wrong[:, ::step]
    trees, patients = drawn.shape
    y = Axis(trees + 3, -0.5, ticks=(trees // 2, trees + 2), labels=(text("errors.trees"), text("errors.vote")))
    plot = Plot(Axis(0, patients, text("errors.axis")), y, 320)
    rows, columns = np.nonzero(drawn)
    plot.add("rect", {"color": palette.GREY}, x=columns, x2=columns + 0.85, y=rows, y2=rows + 0.85)
    wrong = np.flatnonzero(errors.vote_wrong[::step])
    plot.add("rect", {"color": palette.FOREST}, x=wrong, x2=wrong + 0.85, y=trees + 1, y2=trees + 3)
    numbers = [*enumerate(errors.wrong.sum(axis=1).tolist(), start=1), (text("errors.vote"), errors.vote_errors)]
    return plot.figure(text, caption, [text("errors.trees"), text("errors.count")], numbers)


def contest(text: Text, comparison: Comparison, measure: str) -> Figure:
    rows, style = [], ".0%" if measure == "accuracy" else ".2f"
    for name in comparison.models:
        values = comparison.by_fold(name, measure)
        worst, best = values.min(), values.max()
        spread = text("range", low=format(worst, style), high=format(best, style))
        shown = text("estimate", value=format(values.mean(), style), interval=spread)
        rows.append(forms.Row(text(f"model.{name}"), values.mean(), shown, palette.MODELS[name], span=(worst, best)))
    return forms.intervals(text, rows, Axis(0.5, 1, text(measure), style), text("contest.caption"))
