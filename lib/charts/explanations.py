"""Figures for the lesson `explanations`."""

from collections.abc import Sequence

import numpy as np

from lib.charts import forms, palette, wording
from lib.charts.plot import Axis, Figure, Plot
from lib.experiments.explanations import DRAWS, ORDER, ROWS, Explanation
from lib.text import Text

# A value's symbol in the key, its shape and its colour. Those that matter most are drawn last.
_LOOKS = {
    "middle": ("●", "circle", palette.GREY),
    "missing": ("○", "circle", palette.GREY),
    "category": ("■", "square", palette.GREY),
    "low": ("▼", "triangle-down", palette.LOW),
    "high": ("▲", "triangle-up", palette.HIGH),
}
_COLUMNS_OF_DOTS = 60


def finding(text: Text, result: Explanation, patient: int, feature: str) -> str:
    column, amount = result.patients.about(feature), result.patients.column(feature)[patient]
    if np.isnan(amount):
        return text("one_of", name=wording.name(text, feature), values=text("value.missing"))
    value = wording.value(text, column, round(amount, column.decimals))
    return value if column.codes == (0, 1) else text("one_of", name=wording.name(text, feature), values=value)


def waterfall(text: Text, result: Explanation, patient: int) -> Figure:
    pushes = list(result.pushes(patient).items())
    labels = [finding(text, result, patient, feature) for feature, _ in pushes[:ROWS]]
    labels.append(text("waterfall.others", count=len(pushes) - ROWS))
    steps = np.array([*(push for _, push in pushes[:ROWS]), sum(push for _, push in pushes[ROWS:])])
    ends = result.baseline + np.cumsum([0, *steps])
    axis = Axis(-1.5, 0, text("waterfall.axis"), ".1f").covering([ends.min() - 0.1, ends.max() + 0.1], step=0.5)
    y, last = np.arange(1, len(steps) + 1), len(steps) + 1
    plot = Plot(axis, Axis(last + 0.5, -0.9), 490)
    colours = np.where(steps > 0, palette.DISEASE, palette.HEALTHY)
    plot.add("rule", {"color": palette.GREY, "opacity": 0.5}, x=ends, y=np.arange(last), y2=np.arange(last) + 1)
    plot.add("rect", x=ends[:-1], x2=ends[1:], y=y - 0.12, y2=y + 0.16, color=colours)
    plot.dots(size=110, x=ends[[0, -1]], y=[0, last], color=palette.INK)
    labels = [text("waterfall.start", risk=result.risk()), *labels, text("waterfall.end", risk=result.risk(patient))]
    numbers = [f"{ends[0]:z.2f}", *(f"{step:+z.2f}" for step in steps), f"{ends[-1]:z.2f}"]
    plot.label(dy=-14, x=axis.low, y=range(last + 1), text=labels)
    plot.label("right", dy=-14, x=axis.high, y=range(last + 1), text=numbers)
    return plot.figure(text, text("waterfall.caption"), ["", axis.title], zip(labels, numbers, strict=True))


def _swarm_heights(values: np.ndarray, axis: Axis) -> np.ndarray:
    """Patients with a similar value pile up on alternate sides of the line."""
    columns = np.floor((values - axis.low) / (axis.high - axis.low) * _COLUMNS_OF_DOTS)
    turn = np.tril(columns[:, None] == columns, -1).sum(axis=1)
    heights = np.ceil(turn / 2) * (-1) ** turn
    return 0.27 * heights / max(np.abs(heights).max(), 6)


def beeswarm(text: Text, result: Explanation, stacks: Sequence[int] = ()) -> Figure:
    """With `stacks`, a step for each of those numbers of patients."""
    features = list(result.importance)[:ROWS]
    x = np.array([result.of(feature) for feature in features])
    axis = Axis(-1, 1, text("swarm.axis"), ".1f").covering([x.min() - 0.05, x.max() + 0.05], step=0.5)
    y = np.array([row + _swarm_heights(values, axis) for row, values in enumerate(x)])
    levels, patients = np.array([result.levels(feature) for feature in features]), np.arange(x.shape[1])
    plot = Plot(axis, Axis(ROWS - 0.6, -0.75), 440)
    plot.add("rule", {"color": palette.GREY}, x=0)
    key = []
    for level, (symbol, shape, colour) in _LOOKS.items():
        chosen = [(levels == level) & (patients < count) for count in stacks or [len(patients)]]
        if chosen[-1].any():
            style = {"color": colour, "shape": shape, "filled": level != "missing", "strokeWidth": 1, "opacity": 0.75}
            style["size"] = 42 if level in ("low", "high") else 20
            steps = {"step": np.repeat(range(len(chosen)), [rows.sum() for rows in chosen])} if stacks else {}
            across, down = (np.concatenate([values[rows] for rows in chosen]) for values in (x, y))
            plot.add("point", style, x=across, y=down, **steps)
            key.append((symbol, colour, text(f"value.{level}")))
    plot.label(x=axis.low, y=np.arange(ROWS) - 0.47, text=[wording.name(text, feature) for feature in features])

    def row(feature: str) -> list[str]:
        pushes = (result.mean_push(feature, level) for level in ("low", "high"))
        cells = ("–" if push is None else f"{push:+z.2f}" for push in pushes)
        return [wording.name(text, feature), f"{result.importance[feature]:.2f}", *cells]

    head = ["", text("swarm.size"), text("value.low"), text("value.high")]
    return plot.figure(text, text("swarm.caption"), head, map(row, features), key[::-1])


def winners(text: Text, tally: tuple[tuple[str, int], ...]) -> Figure:
    rows = [forms.Row(wording.name(text, name), count, str(count), palette.MODELS["boosting"]) for name, count in tally]
    return forms.bars(text, rows, text("winners.axis", studies=len(DRAWS)), text("winners.caption"), "~g")


def ranking(text: Text, result: Explanation) -> Figure:
    def row(feature: str, size: float) -> forms.Row:
        name = wording.name(text, feature)
        if feature == ORDER:
            return forms.Row(f"► {name}", size, f"{size:.2f}", palette.SUSPECT)
        return forms.Row(name, size, f"{size:.2f}")

    rows = [row(*pair) for pair in result.importance.items()][: max(ROWS + 3, result.rank(ORDER))]
    return forms.bars(text, rows, text("swarm.size"), text("order.caption"))
