"""Figures for the lesson `importance`."""

from lib.charts import forms, palette, wording
from lib.charts.plot import Figure
from lib.experiments.importance import ByImpurity, Importances
from lib.text import Text


def ranking(
    text: Text, result: ByImpurity | Importances, method: str, marked: tuple[str, ...], hidden: tuple[str, ...] = ()
) -> Figure:
    def row(feature: str, value: float) -> forms.Row:
        name, colour = wording.name(text, feature), palette.GREY
        if feature in marked:
            name, colour = f"► {name}", palette.SUSPECT
        if method == "impurity" or isinstance(result, ByImpurity):
            return forms.Row(name, value, f"{value:.1%}", colour)
        low, high = result.fold_range(feature)
        shown = text("estimate", value=f"{value:z.1%}", interval=text("range", low=f"{low:z.1%}", high=f"{high:z.1%}"))
        return forms.Row(name, value, shown, colour, (low, high))

    rows = [row(feature, value) for feature, value in getattr(result, method).items() if feature not in hidden]
    return forms.bars(text, rows, text(f"axis.{method}"), text(f"caption.{method}"), ".0%")
