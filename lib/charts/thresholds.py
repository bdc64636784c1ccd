"""Figures for the lesson `thresholds`."""

from lib.charts import forms, palette
from lib.charts.plot import DASHED, SOLID, Axis, Figure, Plot, outcome_key, percent_axis
from lib.experiments.thresholds import THRESHOLDS, Predictions
from lib.measures.scores import Scores
from lib.text import Text

POSITIONS = [percent / 100 for percent in THRESHOLDS]
TABLED = THRESHOLDS[4::5]


def _numbers(text: Text, result: Predictions) -> tuple[list[str], list[list[object]]]:
    head = [text("threshold"), text("sensitivity"), text("specificity")]
    return head, [[f"{at}%", result.scores[at].sensitivity, result.scores[at].specificity] for at in TABLED]


def _risk_plot(text: Text, result: Predictions, height: int) -> Plot:
    return forms.two_groups(percent_axis(text("calibration.predicted")), result.risks, result.outcomes, height)


def risks_and_threshold(text: Text, result: Predictions) -> Figure:
    plot = _risk_plot(text, result, 300)
    plot.add(
        "rect",
        {"color": palette.DISEASE, "opacity": 0.1},
        x=POSITIONS,
        x2=1,
        y=-0.5,
        y2=1.5,
        step=range(len(POSITIONS)),
    )
    plot.cursor(POSITIONS, [text("dots.readout", scores=scores) for scores in result.scores.values()])
    return plot.figure(text, text("dots.caption"), *_numbers(text, result), outcome_key(text))


def risk_spread(text: Text, result: Predictions) -> Figure:
    return forms.quartile_figure(
        text, _risk_plot(text, result, 170), result.risks, result.outcomes, text("spread_caption")
    )


def roc_point(text: Text, result: Predictions, model: str) -> Figure:
    plot = forms.unit_square(text("false_alarm_rate"), text("sensitivity"), 300)
    plot.line(*result.curve, palette.MODELS[model])
    x, y = zip(*((1 - at.specificity.value, at.sensitivity.value) for at in result.scores.values()), strict=True)
    plot.dots(size=150, x=x, y=y, color=palette.INK, step=range(len(x)))
    return plot.figure(text, text("roc.caption"), *_numbers(text, result))


def icon_array(text: Text, people: Scores) -> Figure:
    counts = {kind: getattr(people, kind) for kind in ("found", "missed", "false_alarms", "cleared")}
    labels, plot = {kind: text(f"people.{kind}") for kind in counts}, Plot(Axis(-0.6, 39.6), Axis(24.6, -0.6), 300)
    forms.crowd(plot, counts, across=40)
    key = [(*forms.LOOKS[kind][:2], text("people.key", label=labels[kind], count=counts[kind])) for kind in counts]
    numbers = ([labels[kind], count] for kind, count in counts.items())
    return plot.figure(text, text("people.caption"), ["", text("patients")], numbers, key)


def decision_curve(text: Text, result: Predictions, model: str) -> Figure:
    benefits = [result.benefit(percent) for percent in THRESHOLDS]
    worth = Axis(-10, 10, text("benefit.axis")).covering([100 * result.outcomes.mean()], step=10)
    plot = Plot(percent_axis(text("threshold")), worth, 340)
    plot.line([0, 1], 0, palette.GREY, strokeWidth=1.5)
    plot.line(POSITIONS, [benefit.everyone for benefit in benefits], palette.GREY, dashed=True, clip=True)
    plot.line(POSITIONS, [benefit.model for benefit in benefits], palette.MODELS[model], clip=True)
    plot.cursor(POSITIONS, [text("benefit.readout", benefit=benefit) for benefit in benefits])
    key = [
        (SOLID, palette.MODELS[model], text(f"model.{model}")),
        (DASHED, palette.GREY, text("benefit.all")),
        (SOLID, palette.GREY, text("benefit.none")),
    ]
    rows = ([f"{at}%", f"{result.benefit(at).model:z.1f}", f"{result.benefit(at).everyone:z.1f}"] for at in TABLED)
    return plot.figure(text, text("benefit.caption"), [text("threshold"), key[0][2], key[1][2]], rows, key)
