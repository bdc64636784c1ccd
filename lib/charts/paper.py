"""The exercise abstract and its figure, for the lesson `paper`."""

from markupsafe import Markup

from lib.charts import forms, palette, wording
from lib.charts.markup import tag
from lib.charts.plot import Axis, Figure
from lib.experiments.paper import KEPT, TRIES, Manuscript
from lib.text import Text

# The order in which a methods section would mention them.
_METHODS = ("complete", "late", "select", "balance", "seeds", "handicap")


def method(text: Text, paper: Manuscript, voice: str, shortcut: str) -> str:
    """`voice` is "plain" for the reader's own paper, and "coy" for one to referee."""
    way = "foul" if shortcut in paper.shortcuts else "fair"
    return text(f"{voice}.{shortcut}.{way}", candidates=paper.candidates, kept=KEPT, tries=TRIES)


def abstract(text: Text, paper: Manuscript, voice: str, marked: bool) -> Markup:
    """If `marked`, each shortcut's sentence stands out."""
    gap, scores = text("sentence_separator"), paper.reported.scores

    def sentence(shortcut: str) -> Markup:
        words = method(text, paper, voice, shortcut)
        return tag("mark", words) if marked and shortcut in paper.shortcuts else tag("span", words)

    def section(name: str, *sentences: object) -> Markup:
        return tag("p", tag("b", text(f"abstract.{name}")), *(part for each in sentences for part in (gap, each)))

    area = wording.estimate(text, paper.reported.auc, ".2f")
    return tag(
        "div",
        tag("p", text("abstract.exercise"), css="tr-eyebrow"),
        section("methods", text("abstract.patients", died=paper.died), *map(sentence, _METHODS)),
        section(
            "results",
            text("abstract.scores", auc=area, scores=scores),
            text(f"boast.{paper.boast}", rival=paper.rival.auc.value),
        ),
        css="tr-abstract",
    )


def claim_and_truth(text: Text, paper: Manuscript, with_truth: bool) -> Figure:
    results = {"reported": paper.reported, "untouched": paper.untouched, "rival": paper.rival, "fair": paper.fair_rival}
    rows = [
        forms.estimate_row(text, text(f"row.{name}"), result.auc, palette.MODELS[model], ".2f")
        for (name, result), model in zip(results.items(), ("boosting", "boosting", "logistic", "logistic"), strict=True)
    ]
    return forms.intervals(
        text, rows if with_truth else rows[::2], Axis(0.4, 1, text("auc"), ".2f"), text("caption"), 0.5
    )
