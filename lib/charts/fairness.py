"""Figures for the lesson `fairness`."""

from dataclasses import asdict

from markupsafe import Markup

from lib.charts import forms, palette, scorecards
from lib.charts.markup import table, tag
from lib.charts.plot import Axis, Figure, Plot, percent_axis
from lib.experiments.fairness import CLOSE, COMA, EQUALITIES, HEART_FAILURE, BiasedLabel, Compromise, Groups
from lib.measures.decisions import whole_people
from lib.measures.scores import Scores
from lib.text import Text

_PEOPLE, _ACROSS = 100, 10


def group_name(text: Text, column: str, code: int) -> str:
    words = text(f"sex.{('women', 'men')[code]}" if column == "sex" else f"code.{column}.{code}")
    return words[0].upper() + words[1:]


def _both(text: Text) -> list[str]:
    return [group_name(text, "dzgroup", code) for code in (HEART_FAILURE, COMA)]


def side_by_side(text: Text, compromise: Compromise, with_alerts: bool) -> Figure:
    """A hundred patients of each diagnosis. Before the reader guesses, it shows only who died."""
    plot, crowds = Plot(Axis(-0.7, 2 * _ACROSS + 1.7), Axis(_ACROSS - 0.4, -1.8), 250), []
    for left, name, group in zip(
        (0, _ACROSS + 2), _both(text), (compromise.heart_failure, compromise.coma), strict=True
    ):
        counts = whole_people(asdict(group.scores), _PEOPLE)
        if not with_alerts:
            counts = {"ill": counts["found"] + counts["missed"], "well": counts["false_alarms"] + counts["cleared"]}
        forms.crowd(plot, counts, _ACROSS, left, size=120)
        plot.label(x=left - 0.4, y=-1.2, text=name)
        crowds.append(counts)
    rows = ([text(f"people.{kind}"), *(counts[kind] for counts in crowds)] for kind in crowds[0])
    key = [(*forms.LOOKS[kind][:2], text(f"people.{kind}")) for kind in crowds[0]]
    return plot.figure(text, text("people.caption"), ["", *_both(text)], rows, key)


def what_is_equal(text: Text, compromise: Compromise) -> Markup:
    def row(measure: str) -> list[object]:
        values = (group.value(measure) for group in (compromise.heart_failure, compromise.coma))
        cells = (text("too_few") if value is None else f"{value:.0%}" for value in values)
        return [
            text(f"equal.{measure}"),
            *cells,
            tag("b", text("no")) if measure in compromise.unequal else text("yes"),
        ]

    return table(["", *_both(text), text("about_equal", points=CLOSE)], map(row, EQUALITIES), "tr-narrow")


def still_unequal(text: Text, compromise: Compromise) -> str:
    return text.join(text(f"equal.{measure}") for measure in compromise.unequal)


def at_their_thresholds(text: Text, compromise: Compromise) -> dict[str, Scores]:
    """The rows of a scoreboard."""
    groups = zip(_both(text), (compromise.heart_failure, compromise.coma), strict=True)
    return {text("above", name=name, percent=group.percent): group.scores for name, group in groups}


def risks_and_deaths(text: Text, result: Groups, codes: tuple[int, ...] = ()) -> Markup:
    """Of every group, unless `codes` names some."""
    rows = (
        [group_name(text, result.column, code), f"{group.mean_risk:.0%}", scorecards.measure(text, group.died)]
        for code, group in result.groups.items()
        if code in codes or not codes
    )
    return table(["", text("mean_risk"), text("died")], rows, "tr-narrow")


def sensitivities(text: Text, result: Groups) -> Figure:
    """From the group with the fewest deaths to the group with the most."""
    rows = [
        forms.share_row(
            text,
            text("with_deaths", name=group_name(text, result.column, code), died=group.died.value),
            group.at().sensitivity,
            palette.MODELS["boosting"],
        )
        for code, group in sorted(result.groups.items(), key=lambda pair: pair[1].died.value)
    ]
    return forms.intervals(text, rows, percent_axis(text("sensitivity")), text("groups_caption"))


def records_and_truth(text: Text, result: BiasedLabel) -> Figure:
    rows = []
    for code, recorded in result.recorded.groups.items():
        name, risk = group_name(text, "sex", code), recorded.mean_risk
        rows += [
            forms.Row(text("label.predicted", name=name), risk, f"{risk:.0%}", palette.MODELS["boosting"]),
            forms.share_row(text, text("label.recorded", name=name), recorded.died, palette.GREY),
            forms.share_row(text, text("label.real", name=name), result.real.groups[code].died, palette.DISEASE),
        ]
    return forms.intervals(text, rows, percent_axis(text("label.axis"), high=0.5), text("label.caption"))
