"""Figures for the lesson `impact`."""

from collections.abc import Sequence

from lib.charts import forms, palette, wording
from lib.charts.plot import DASHED, SOLID, Axis, Figure, Plot, percent_axis
from lib.charts.survival import stairs, years_axis
from lib.charts.survival_models import ratio_plot
from lib.experiments.impact import ADMISSIONS, Alerts, Drift, HormoneTherapy, Therapy, YearsOfSurgery
from lib.experiments.survival import LAST
from lib.measures.scores import Estimate, Proportion
from lib.text import Text

_ACROSS = 10


def week(text: Text, alerts: Alerts, with_outcomes: bool) -> Figure:
    """Before the reader guesses, it shows only who gets an alert."""
    counts = alerts.week if with_outcomes else {"alert": alerts.a_week, "quiet": ADMISSIONS - alerts.a_week}
    plot = Plot(Axis(-0.6, _ACROSS - 0.4), Axis(ADMISSIONS / _ACROSS - 0.4, -0.6), 260)
    forms.crowd(plot, counts, _ACROSS, size=190)
    labels = {kind: text(f"people.{kind}") for kind in counts}
    key = [(*forms.LOOKS[kind][:2], text("one_of", name=labels[kind], values=counts[kind])) for kind in counts]
    rows = ([labels[kind], count] for kind, count in counts.items())
    return plot.figure(text, text("week.caption", patients=ADMISSIONS), ["", text("patients")], rows, key)


def period_name(period: YearsOfSurgery) -> str:
    return f"{period.first}–{period.last % 100}"


def _by_period(text: Text, drift: Drift, axis: Axis, values: Sequence[Estimate | Proportion], colour: str) -> Plot:
    at, names = tuple(range(len(drift.periods))), tuple(map(period_name, drift.periods))
    low, high = [each.low for each in values], [each.high for each in values]
    plot = Plot(Axis(-0.5, len(at) - 0.5, text("drift.years"), ticks=at, labels=names), axis.covering([*low, *high]))
    plot.add("rule", {"color": colour, "strokeWidth": 2}, x=at, y=low, y2=high)
    plot.line(at, [each.value for each in values], colour)
    plot.dots(size=90, x=at, y=[each.value for each in values], color=colour)
    return plot


def monitored(text: Text, drift: Drift, watched: str) -> Figure:
    """`watched` is one of the experiment's `WATCHED`."""
    periods, title, key = drift.periods, text(f"drift.axis.{watched}"), []
    if watched == "auc":
        areas = [each.result.auc for each in periods]
        plot = _by_period(text, drift, Axis(0.5, 1, title, ".2f"), areas, palette.FOREST)
        columns = {title: [wording.estimate(text, area, ".2f") for area in areas]}
    elif watched == "treatment":
        plot = _by_period(text, drift, percent_axis(title), [each.treated for each in periods], palette.HEALTHY)
        columns = {title: [wording.with_interval(text, each.treated) for each in periods]}
    else:
        overall = [each.result.calibration.overall for each in periods]
        observed, predicted = [each.observed for each in overall], [each.predicted for each in overall]
        plot = _by_period(text, drift, percent_axis(title, 0.2, 0.45), observed, palette.DISEASE)
        plot.line(range(len(periods)), predicted, palette.FOREST, dashed=True, strokeWidth=2.5)
        key = [(DASHED, palette.FOREST, text("drift.predicted")), (SOLID, palette.DISEASE, text("drift.observed"))]
        columns = {
            text("drift.predicted"): [f"{each:.0%}" for each in predicted],
            text("drift.observed"): [wording.with_interval(text, each) for each in observed],
        }
    rows = zip(map(period_name, periods), *columns.values(), strict=True)
    return plot.figure(text, text("drift.caption"), [plot.x.title, *columns], rows, key)


def treated_and_not(text: Text, therapy: Therapy) -> Figure:
    plot, (untreated, treated) = Plot(years_axis(text), percent_axis(text("therapy.axis"))), therapy.curves
    plot.line(*stairs(untreated, LAST), palette.GREY, dashed=True, strokeWidth=2)
    plot.line(*stairs(treated, LAST), palette.HEALTHY)
    key = [(SOLID, palette.HEALTHY, text("therapy.given")), (DASHED, palette.GREY, text("therapy.not_given"))]
    rows = ([year, f"{treated.at(year):.0%}", f"{untreated.at(year):.0%}"] for year in range(1, LAST + 1))
    return plot.figure(text, text("therapy.caption"), [text("years"), key[0][2], key[1][2]], rows, key)


def three_ratios(text: Text, result: HormoneTherapy) -> Figure:
    ratios = {
        text("ratio.alone"): result.studies["rotterdam"].ratio,
        text("ratio.adjusted"): result.adjusted,
        text("ratio.trial"): result.studies["gbsg"].ratio,
    }
    return ratio_plot(text, ratios, text("ratio.caption"))
