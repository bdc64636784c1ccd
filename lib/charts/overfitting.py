"""Figures for the lesson `overfitting`."""

from collections import Counter

import numpy as np

from lib.charts import forms, palette, wording
from lib.charts.plot import Axis, Figure, Plot, mark_size, outcome_key, percent_axis
from lib.experiments.instability import Lottery, Ticket
from lib.experiments.overfitting import DEPTHS, DecisionMap, Sweep
from lib.text import Text

# Accuracies are stacked in steps no smaller than one in this many, or a large test set's dots would lie in a row.
_FINEST = 200


def setting_label(value: float) -> str:
    return f"{value:g}" if value % 1 == 0 else f"{value:.4f}"


def sweep_curve(text: Text, sweep: Sweep, brake: str) -> Figure:
    points, steps = sweep.points, np.arange(len(sweep.points))
    ticks = steps[:: 1 if brake != "prune" else -(-len(steps) // 5)].tolist()
    labels = tuple(setting_label(points[step].setting) for step in ticks)
    x = Axis(-0.3, len(points) - 0.7, text(f"axis.{brake}"), ticks=tuple(ticks), labels=labels)
    train, held_out, spread = np.array([(point.train, point.validation, point.spread) for point in points]).T
    plot = Plot(x, percent_axis(text("accuracy"), 0.5, 1.02).covering(held_out - spread), 340)
    plot.add("area", {"color": palette.TREE, "opacity": 0.16}, x=steps, y=held_out - spread, y2=held_out + spread)
    plot.line(steps, train, palette.GREY, dashed=True)
    plot.line(steps, held_out, palette.TREE)
    plot.dots(size=130, x=points.index(sweep.best), y=sweep.best.validation, color=palette.TREE, shape="diamond")
    align, end = ("right", -1) if brake == "depth" else ("left", 0)
    plot.label(align, dy=14 if brake == "depth" else -8, x=steps[end], y=train[end], text=text("curve.train"))
    plot.label(align, dy=16, x=steps[end], y=held_out[end], text=text("curve.validation"))
    plot.cursor(steps.tolist(), [text("curve.readout", point=point) for point in points])
    head = [x.title, text("curve.leaves"), text("curve.train"), text("curve.validation")]
    rows = (
        [setting_label(p.setting), p.leaves, f"{p.train:.1%}", f"{p.validation:.1%} ± {p.spread:.1%}"] for p in points
    )
    return plot.figure(text, text("curve.caption"), head, rows)


def training_curve(text: Text, sweep: Sweep) -> Figure:
    """The half of the depth curve that a reader may see before guessing the other."""
    depths, train = [point.setting for point in sweep.points], [point.train for point in sweep.points]
    x = Axis(depths[0] - 0.3, depths[-1] + 0.3, text("axis.depth"), "d", ticks=tuple(depths))
    plot = Plot(x, percent_axis(text("accuracy"), 0.5, 1.02), 340)
    plot.line(depths, train, palette.GREY, dashed=True)
    plot.label("right", dy=14, x=depths[-1], y=train[-1], text=text("curve.train"))
    plot.cursor(depths, [text("training.readout", point=point) for point in sweep.points])
    rows = ([point.setting, point.leaves, f"{point.train:.1%}"] for point in sweep.points)
    return plot.figure(text, text("training.caption"), [x.title, text("curve.leaves"), text("curve.train")], rows)


def decision_map(text: Text, maps: tuple[DecisionMap, ...], who: str) -> Figure:
    patients, edges = getattr(maps[0].split, who), maps[0].edges
    across, up = (wording.axis_title(text, column) for column in patients.columns)
    plot = Plot(Axis(edges[0], edges[1], across), Axis(edges[2], edges[3], up), 380)
    left, right, bottom, top, call = np.vstack([each.boxes for each in maps]).T
    steps = np.repeat(np.arange(len(maps)), [len(each.boxes) for each in maps])
    for outcome, colour in enumerate(palette.OUTCOME_COLOURS):
        rows, style = call == outcome, {"fill": colour, "fillOpacity": 0.1 + 0.2 * outcome, "strokeWidth": 0}
        plot.add("rect", style, x=left[rows], x2=right[rows], y=bottom[rows], y2=top[rows], step=steps[rows])
    if not patients.private:
        plot.patients(patients.X[:, 0], patients.X[:, 1], patients.y, size=mark_size(len(patients), 42))
    accuracies = [(each.train_scores.accuracy.value, each.test_scores.accuracy.value) for each in maps]
    plot.readout([text("map.readout", train=train, test=test) for train, test in accuracies])
    numbers = ([depth, f"{train:.0%}", f"{test:.0%}"] for depth, (train, test) in zip(DEPTHS, accuracies, strict=True))
    head = [text("axis.depth"), text("shown.train"), text("shown.test")]
    if patients.private:
        return plot.figure(text, text.sentences([text("map.caption"), text("map.private")]), head, numbers)
    return plot.figure(text, text("map.caption"), head, numbers, outcome_key(text))


def ticket_spread(text: Text, lottery: Lottery, own: Ticket | None) -> Figure:
    """A dot a split, stacked by test accuracy. The workshop room uses it too."""
    text = text.of("overfitting")
    accuracies = [ticket.accuracy for ticket in lottery.tickets]
    if lottery.best.scores.patients > _FINEST:
        accuracies = [round(accuracy * _FINEST) / _FINEST for accuracy in accuracies]
    counts = Counter(accuracies)
    top = max(8, *counts.values()) + 3
    axis = percent_axis(text("lottery.axis"), 0.55, 0.95).covering([*accuracies, *([own.accuracy] if own else [])])
    plot = Plot(axis, Axis(0, top), 280)
    heights = [height + 0.6 for count in counts.values() for height in range(count)]
    plot.dots(size=38 if len(accuracies) > 60 else 90, x=accuracies, y=heights, color=palette.TREE)
    if own:
        plot.add("rule", {"color": palette.INK, "strokeWidth": 1.5}, x=own.accuracy, y=0, y2=top - 1.5)
        plot.label("center", x=own.accuracy, y=top - 0.6, text=text("ticket.yours"))
    rows = ([f"{accuracy:.1%}", count] for accuracy, count in counts.items())
    return plot.figure(text, text("lottery.caption"), [plot.x.title, text("lottery.splits")], rows)


def root_tally(text: Text, lottery: Lottery) -> Figure:
    text = text.of("overfitting")
    total = len(lottery.tickets)
    rows = [forms.Row(wording.name(text, name), n, f"{n}/{total}", palette.TREE) for name, n in lottery.roots.items()]
    return forms.bars(text, rows, text("lottery.splits"), text("lottery.roots"), ",~f")
