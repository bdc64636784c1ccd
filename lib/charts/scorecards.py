"""Sensitivity and specificity as every lesson reports them."""

from collections.abc import Sequence

from markupsafe import Markup

from lib.charts import wording
from lib.charts.markup import folded, join, small, table, tag
from lib.measures.decisions import Clinic
from lib.measures.scores import Estimate, Proportion, Scores
from lib.text import Text


def measure(text: Text, share: Proportion) -> Markup:
    if share.total == 0:
        return tag("em", text("nobody"))
    headline = tag("em", text("too_few")) if share.too_few else tag("b", f"{share.value:.0%}")
    interval = small(wording.percent_range(text, share.low, share.high))
    return join([headline, " ", tag("span", share, css="tr-count"), " ", interval])


def too_few(scores: Scores) -> bool:
    return scores.sensitivity.too_few or scores.specificity.too_few


def auc(text: Text, estimate: Estimate | None, scores: Scores) -> Markup:
    if estimate is None:
        return tag("em", text("too_few"))
    headline = tag("em", text("too_few")) if too_few(scores) else tag("b", f"{estimate.value:.2f}")
    if estimate.low == estimate.high:
        return headline
    return join([headline, " ", small(text("range", low=f"{estimate.low:.2f}", high=f"{estimate.high:.2f}"))])


def _cells(text: Text, scores: Scores) -> dict[str, Markup]:
    missed, alarms = text("score.missed", count=scores.missed), text("score.alarms", count=scores.false_alarms)
    return {
        text("sensitivity"): measure(text, scores.sensitivity) + small(missed),
        text("specificity"): measure(text, scores.specificity) + small(alarms),
        text("accuracy"): measure(text, scores.accuracy),
    }


def _confusion(text: Text, scores: Scores, title: str = "") -> Markup:
    return table(
        [title or text("score.table"), text("score.called_ill"), text("score.called_well")],
        [[text("ill"), scores.found, scores.missed], [text("well"), scores.false_alarms, scores.cleared]],
    )


def _card(text: Text, who: str, *body: Markup) -> Markup:
    heading = tag("p", tag("b", text("score.title")), text.sentences(["", who, text("score.intervals")]))
    return tag("div", heading, tag("div", *body), css="tr-scorecard")


def scorecard(text: Text, scores: Scores, who: str) -> Markup:
    measures = (tag("div", tag("span", label), cell) for label, cell in _cells(text, scores).items())
    return _card(text, who, tag("div", *measures, css="tr-measures"), _confusion(text, scores))


def scoreboard(text: Text, rows: Sequence[tuple[str, Scores]], who: str) -> Markup:
    """Several scorecards, a row each."""
    head = ["", *_cells(text, rows[0][1])]
    board = table(head, ([label, *_cells(text, scores).values()] for label, scores in rows), "tr-board")
    tables = folded(text("score.tables"), *(_confusion(text, scores, label) for label, scores in rows))
    return _card(text, who, board, tables)


def predictive_values(text: Text, clinic: Clinic) -> Markup:
    # The page counts whole people, so a predictive value must not be given for less than one.
    people = clinic.people
    tested = {"ppv": people.positives, "npv": people.patients - people.positives}

    def cell(name: str, style: str) -> Markup:
        value, (low, high) = getattr(clinic, name), clinic.intervals[name]
        if value is None or tested.get(name) == 0:
            return tag("em", text(f"clinic.no_{name}"))
        interval = text("range", low=format(low, style), high=format(high, style))
        return join([tag("b", format(value, style)), " ", small(interval)])

    styles = {"ppv": ".1%", "npv": ".1%", "positive_ratio": ".2f", "negative_ratio": ".2f"}
    rows = ([text(f"clinic.{name}"), cell(name, style)] for name, style in styles.items())
    return table(["", text("clinic.at", prevalence=clinic.prevalence)], rows)
