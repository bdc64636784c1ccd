"""Figures for the lesson `tree`."""

from lib.charts import forms, palette, wording
from lib.charts.markup import table
from lib.charts.plot import Axis, Figure, Plot, percent_axis
from lib.cohorts.columns import Column, describe
from lib.experiments.rules import Node
from lib.experiments.tree import ChestPain
from lib.text import Text


def leaf_certainty(text: Text, root: Node) -> Figure:
    leaves = sorted(root.leaves(), key=lambda leaf: leaf.risk.total)
    sizes = Axis(0.8, root.risk.total, text("leaves.size"), "d", ticks=(1, 3, 10, 30, 100, 300, 1000), log=True)
    plot = Plot(sizes, percent_axis(text("leaves.risk")), 260)
    x, colours = [leaf.risk.total for leaf in leaves], [palette.OUTCOME_COLOURS[leaf.calls_disease] for leaf in leaves]
    low, high = [leaf.risk.low for leaf in leaves], [leaf.risk.high for leaf in leaves]
    plot.add("rule", {"strokeWidth": 2, "opacity": 0.7}, x=x, y=low, y2=high, color=colours)
    shapes = [palette.OUTCOME_SHAPES[leaf.calls_disease] for leaf in leaves]
    plot.dots(size=90, x=x, y=[leaf.risk.value for leaf in leaves], color=colours, shape=shapes)
    rows = ([leaf.risk, wording.with_interval(text, leaf.risk)] for leaf in leaves)
    return plot.figure(text, text("leaves.caption"), [text("patients"), text("leaves.risk")], rows)


def disease_by_chest_pain(text: Text, counts: ChestPain) -> Figure:
    # Only the data page's words give code 4 its disputed label.
    codebook = text.of("data")
    rows = [
        forms.share_row(text, wording.value(codebook, "cp", code), share, palette.DISEASE)
        for code, share in counts.disease.items()
    ]
    return forms.intervals(text, rows, percent_axis(text("pain.axis")), text("pain.caption"))


def findings(text: Text, values: tuple[tuple[str | Column, float], ...], filled: tuple[str, ...] = ()) -> str:
    def row(column: Column, amount: float) -> list[str]:
        shown = wording.value(text, column, amount)
        return [wording.name(text, column.name), text("follow.filled", value=shown) if column.name in filled else shown]

    return table([text("finding"), text("follow.value")], (row(describe(each), amount) for each, amount in values))
