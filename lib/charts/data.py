"""Figures for the page `data`."""

import numpy as np

from lib.charts import forms, palette, wording
from lib.charts.markup import small, table, tag
from lib.charts.plot import Axis, Figure, percent_axis
from lib.cohorts.columns import SITE_ROWS, Column
from lib.cohorts.patients import Cohort, heart_failure, hospital
from lib.cohorts.tables import Tables
from lib.measures.scores import share
from lib.text import Text


def cohorts(text: Text, tables: Tables, seriously_ill: Cohort | None = None) -> str:
    groups = {text(f"site.{site}"): hospital(tables, site) for site in SITE_ROWS}
    groups[text("faisalabad")] = heart_failure(tables)
    if seriously_ill:
        groups[text("cohort.support")] = seriously_ill
    rows = (
        [name, len(group), f"{group.events} ({group.prevalence:.0%})", int((group.column("sex") == 0).sum())]
        for name, group in groups.items()
    )
    return table(["", text("patients"), text("events"), text("women")], rows)


def dropped(text: Text, everyone: Cohort) -> str:
    rows = (
        [text("patient_row", row=everyone.ids[patient]), wording.name(text, everyone.features[column])]
        for patient, column in np.argwhere(np.isnan(everyone.X))
    )
    return table([text("dropped.who"), text("dropped.why")], rows)


def dictionary(text: Text, columns: tuple[Column, ...]) -> str:
    def row(column: Column) -> list[object]:
        codes = text("and").join(f"{code} = {wording.value(text, column, code)}" for code in column.codes)
        note = small(text(f"note.{column.name}")) if f"note.{column.name}" in text else ""
        name = tag("span", wording.name(text, column.name), small(column.name))
        return [name, tag("span", codes or wording.unit(text, column), note)]

    return table([text("control.column"), text("values")], map(row, columns), "tr-wrap")


def distribution(text: Text, cohort: Cohort, feature: str) -> Figure:
    cohort = cohort.take(~np.isnan(cohort.column(feature)))
    values, column = cohort.column(feature), cohort.about(feature)
    if column.codes:
        rows = [
            forms.share_row(text, wording.value(text, column, code), share(cohort.y[values == code]), palette.DISEASE)
            for code in column.codes
        ]
        return forms.intervals(text, rows, percent_axis(text("events")), text("caption.codes"))
    margin = 0.03 * np.ptp(values)
    axis = Axis(values.min() - margin, values.max() + margin, wording.axis_title(text, column))
    return forms.quartile_figure(
        text, forms.two_groups(axis, values, cohort.y), values, cohort.y, text("caption.values")
    )
