import streamlit as st

from lib.charts import forms, wording
from lib.charts import imbalance as charts
from lib.cohorts.support import TWO_MONTHS
from lib.course.lessons import imbalance as named
from lib.experiments import imbalance
from lib.measures.decisions import Clinic
from lib.ui import cached, controls, lesson
from lib.ui.state import Setting

CORRECTION = Setting("correction", imbalance.CORRECTIONS[1:], "smote")
THRESHOLD = Setting("threshold", imbalance.THRESHOLDS, 20)
PREVALENCE = Setting("prevalence", imbalance.PREVALENCES, 5)
GAP = Setting("gap", imbalance.GAPS, "any")

text = lesson.open("imbalance")
on = cached.opening()


def compare() -> imbalance.Rebalancing:
    return cached.queued(named.comparison(on))


def balance() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        correction, result = controls.radio(CORRECTION), compare()
        st.caption(text(f"how.{correction}"))
    with picture:
        lesson.figure(charts.calibrations, result, correction)
    model, percent = result.models[correction], THRESHOLD.value
    with reading:
        st.markdown(forms.level_reading(text, model.calibration))
        if not (waiting := lesson.held("ranking")):
            areas = {"plain": result.models["none"].auc.value, "corrected": model.auc.value}
            st.markdown(text(f"ranking.{result.ranking(correction)}", lead=result.leads[correction], **areas))
    if not waiting:
        lesson.block(charts.side_by_side, result, percent)
    side, picture, reading = lesson.stage("benefit")
    with side:
        controls.slider(THRESHOLD, suffix="%")
    with picture:
        lesson.figure(charts.benefits, result, correction)
    worth = {"plain": result.benefit("none", percent), "corrected": result.benefit(correction, percent)}
    reading.markdown(text(f"useful.{result.usefulness(correction, percent)}", percent=percent, **worth))
    lesson.scoreboard({text(f"correction.{name}"): each.scores for name, each in result.models.items()}, "half")
    lesson.reproduce("balance")


def threshold() -> None:
    side, picture, reading = lesson.stage()
    with side:
        percent, correction, result = controls.slider(THRESHOLD, suffix="%"), controls.radio(CORRECTION), compare()
        controls.jump(text("trade.match"), THRESHOLD, result.matching(correction))
    with picture:
        lesson.figure(charts.trade, result, correction, follows=THRESHOLD)
    plain, corrected = result.scores["none"][percent], result.models[correction].scores
    numbers = text("trade.numbers", percent=percent, plain=plain, corrected=corrected)
    reading.markdown(text.sentences([text(f"trade.{result.trade(correction, percent)}"), numbers]))
    labels = text("trade.plain", percent=percent), text("trade.corrected", name=text(f"correction.{correction}"))
    lesson.scoreboard(dict(zip(labels, (plain, corrected), strict=True)), "folds")
    lesson.reproduce("threshold")


def measures() -> None:
    side, picture, reading = lesson.stage()
    with side:
        prevalence, result = controls.slider(PREVALENCE, lambda percent: f"{percent}%"), compare()
    percent = THRESHOLD.value
    with picture:
        lesson.figure(charts.precision_curve, result, percent, follows=PREVALENCE)
    clinic = Clinic(result.scores["none"][percent], prevalence / 100)
    reading.markdown(text("measure.words") + "\n\n" + text("measure.reading", clinic=clinic, people=clinic.people))
    side, picture, _ = lesson.stage("roc")
    with side:
        lesson.block(charts.by_prevalence, result, percent, prevalence)
    with picture:
        lesson.figure(charts.roc_curve, result, percent)
    st.markdown(text.sentences([text("measure.costs"), text("clinic.assumption")]))
    lesson.scorecard(clinic.scores, "at", percent=percent)
    lesson.reproduce("measures", PREVALENCE=prevalence / 100)


def missing() -> None:
    side, picture, reading = lesson.stage()
    with side:
        test = controls.menu(GAP, lambda name: text("gap.any") if name == "any" else wording.name(text, name))
    result, kind = cached.quick(imbalance.gap, cached.study(), test), "rows" if test == "any" else "test"
    with picture:
        lesson.figure(charts.deaths, result, test)
    having, lacking = result.deaths[TWO_MONTHS]
    numbers = text("missing.numbers", having=having.value, lacking=lacking.value, excess=result.excess)
    verdict = text.sentences([text(f"missing.{result.regime}"), numbers])
    reading.markdown(text(f"lacking.{kind}", present=result.present) + "\n\n" + verdict)
    lesson.figure_beside(text(f"kept.{kind}"), charts.kept, result)
    lesson.scorecard(result.scores, "presence")
    lesson.reproduce("missing", GAP=test)


lesson.tabs(balance, threshold, measures, missing)
lesson.close(CORRECTION=CORRECTION.value, THRESHOLD=THRESHOLD.value / 100)
