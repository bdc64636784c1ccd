import streamlit as st

from lib.charts import impact as charts
from lib.course.lessons import impact as named
from lib.experiments import impact
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

THRESHOLD = Setting("threshold", impact.THRESHOLDS, named.THRESHOLD)
WATCHED = Setting("watched", impact.WATCHED, "risks")
STUDY = Setting("study", impact.STUDIES, "rotterdam")

text = lesson.open("impact")
on = cached.opening()


def week() -> None:
    side, picture, reading = lesson.stage()
    with side:
        percent = controls.slider(THRESHOLD, suffix="%")
    alerts = cached.queued(named.ward_alerts(on)).at[percent]
    with reading:
        st.markdown(text("week.alerts", alerts=alerts, patients=impact.ADMISSIONS))
        if not (waiting := lesson.held("late")):
            st.markdown(text("week.late", alerts=alerts, week=alerts.week))
    with picture:
        lesson.figure(charts.week, alerts, not waiting)
    lesson.scorecard(alerts.scores, "alerts", percent=percent)
    if "score_check" not in state.visit().deployment.hidden:
        lesson.link("score_check", text("week.own"))
    lesson.reproduce("week", THRESHOLD=percent / 100)


def what_monitoring_shows(result: impact.Drift, watched: str) -> str:
    first, last = result.periods[0], result.periods[-1]
    if watched == "auc":
        side = result.auc_change.side(0, ".2f")
        return text(f"drift.auc.{side}", first=first.result.auc, last=last.result.auc, change=result.auc_change)
    if watched == "treatment":
        return text("drift.treatment", first=first.treated.value, last=last.treated.value)
    if period := result.first_too_high:
        return text("drift.too_high", period=period, overall=period.result.calibration.overall)
    return text("drift.steady")


def drift() -> None:
    side, picture, reading = lesson.stage()
    with side:
        st.markdown(text("drift.intro", years=impact.PERIODS[0]))
        watched = controls.radio(WATCHED)
    with picture:
        result = cached.queued(named.drift(on))
        lesson.figure(charts.monitored, result, watched)
    reading.markdown(what_monitoring_shows(result, watched))
    lesson.scoreboard({charts.period_name(each): each.result.scores for each in result.periods}, "periods")
    lesson.reproduce("drift")


def advice() -> None:
    result = cached.queued(named.hormone_therapy(on))
    side, picture, reading = lesson.stage()
    with side:
        st.markdown(text("therapy.intro"))
        study = controls.radio(STUDY)
    therapy = result.studies[study]
    with picture:
        lesson.figure(charts.treated_and_not, therapy)
    reading.markdown(text(f"therapy.{study}", ratio=therapy.ratio, nodes=therapy.positive_nodes))
    lesson.figure_beside(text("ratio.reading", adjusted=result.adjusted), charts.three_ratios, result)
    st.markdown(text("ladder"), anchors=False)
    lesson.reproduce("advice")


lesson.tabs(week, drift, advice)
lesson.close()
