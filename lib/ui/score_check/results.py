"""A score's check on the page, with the three controls that set its threshold."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from lib.charts import score_check as charts
from lib.charts import scripts
from lib.reading.limits import Refusal
from lib.score_check import ward
from lib.score_check.check import Overall, ScoreCheck
from lib.score_check.choices import Alerting
from lib.server import downloads
from lib.ui import controls, lesson, own_file, state
from lib.ui.ready import show

_SCRIPT = Path(__file__).with_name("scripts") / "panel.js"
_PANEL = st.components.v2.component("score_panel", js=scripts.bundle(_SCRIPT), isolate_styles=False)


def _keep(name: str, alerting: Alerting) -> None:
    state.touch()
    state.visit().typed[name] = alerting


def _slider(result: ScoreCheck, name: str) -> None:
    text, scale, key = state.visit().text, result.records.scale, f"{name}_slider"
    wards = {each.threshold: each for each in (*result.overall.wards, result.ward)}
    steps = [
        {
            "value": scale.label(at),
            "rule": charts.ward_rule(text, result, at),
            "html": charts.ward_figures(text, wards[at]),
        }
        for at in sorted(wards)
    ]

    def moved() -> None:
        if isinstance(chosen := st.session_state[key].get("chosen"), str):
            _keep(name, Alerting(chosen[:100]))

    _PANEL(key=key, data={"steps": steps, "at": sorted(wards).index(result.threshold)}, on_chosen_change=moved)


def _boxes(alerting: Alerting, name: str, has_dates: bool) -> None:
    """Whichever control was used last sets the threshold."""
    text, (left, right) = state.visit().text, st.columns(2, vertical_alignment="bottom")
    typed, capacity = alerting.threshold or "", alerting.alerts_a_day
    exact = controls.bound(f"{name}_exact", typed, lambda words: _keep(name, Alerting(words.strip() or None)))
    left.text_input(text("ask.exact"), typed, max_chars=100, **exact)
    if has_dates:
        daily = controls.bound(f"{name}_daily", capacity, lambda count: _keep(name, Alerting(alerts_a_day=count)))
        right.number_input(text("ask.capacity"), min_value=0.0, value=None, step=1.0, format="%g", **daily)


def view(overall: Overall, file_name: str, name: str, is_invented: bool = False) -> None:
    """The visit keeps the threshold under `name`. One that cannot be used gets a message, and the rest still shows."""
    current = state.visit()
    # Invented patients hide nothing, so their threshold can be in the link, and outlast a reload.
    link = current.settings() if is_invented else {}
    if (linked := link.pop("threshold", "")) and not current.touched:
        current.typed[name] = Alerting(linked[:100])
    text, alerting = current.text, current.typed.get(name, Alerting())
    result, refusal = ScoreCheck(overall, alerting), None
    try:
        ward.threshold_of(overall.records, alerting)
    except Refusal as error:
        result, refusal = replace(result, alerting=Alerting()), error
    if result.alerting.threshold:
        link["threshold"] = result.alerting.threshold
    show(charts.answer(text, result))
    downloads.private(
        text("download"), "score_check.html", partial(charts.download, text, result, file_name, is_invented)
    )
    _PANEL(key=f"{name}_before", data={"html": charts.questions(text, result, ("ranking", "risks"))})
    lesson.heading(text("section.ward"))
    _slider(result, name)
    _boxes(alerting, name, overall.records.span is not None)
    place = st.container()
    if refusal:
        own_file.refuse(place, refusal)
    show(charts.workload(text, result))
    _PANEL(key=f"{name}_after", data={"html": charts.questions(text, result, ("groups", "drift", "rival", "size"))})
    show(charts.closing(text, result, file_name))
