import streamlit as st

from lib.charts import forms, palette, scorecards
from lib.charts import thresholds as charts
from lib.course.lessons import thresholds as named
from lib.experiments import thresholds
from lib.measures.decisions import Clinic
from lib.ui import cached, controls, lesson
from lib.ui.state import Setting

MODEL = Setting("model", thresholds.MODELS, named.MODEL)
THRESHOLD = Setting("threshold", thresholds.THRESHOLDS, 50)
PREVALENCE = Setting("prevalence", range(1, 96), 5)

text = lesson.open("thresholds")
on = cached.opening()


def choose_model() -> thresholds.Predictions:
    return cached.queued(named.predictions(on, controls.menu(MODEL)))


def threshold() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        result, percent = choose_model(), controls.slider(THRESHOLD, suffix="%")
        with st.container(horizontal=True):
            for name, preset in result.presets.items():
                controls.jump(text(f"preset.{name}"), THRESHOLD, preset)
    with picture:
        lesson.figure(charts.risks_and_threshold, result, follows=THRESHOLD)
    scores = result.scores[percent]
    reading.markdown(text("reading", percent=percent, scores=scores))
    notes = [text("preset.about", goal=thresholds.PRESET_GOAL)]
    for name, preset in result.presets.items():
        if preset is None:
            notes.append(text("preset.unreachable", preset=text(f"preset.{name}")))
        elif preset == percent:
            notes.append(text(f"promise.{name}", promised=result.training[percent], scores=scores))
    st.markdown(text.sentences(notes))
    lesson.scorecard(scores)
    lesson.figure_beside(text("roc.reading", auc=result.auc), charts.roc_point, result, MODEL.value, follows=THRESHOLD)
    lesson.reproduce("threshold")


def prevalence() -> None:
    side, picture, reading = lesson.stage()
    with side:
        result, percent = choose_model(), controls.slider(PREVALENCE, suffix="%")
    clinic = Clinic(result.scores[THRESHOLD.value], percent / 100)
    with picture:
        lesson.figure(charts.icon_array, clinic.people)
    reading.markdown(text("people.reading", people=clinic.people, threshold=THRESHOLD.value))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text("clinics.title"))
        for name, preset in thresholds.CLINICS.items():
            controls.jump(text(f"clinics.{name}", percent=preset), PREVALENCE, preset)
    lesson.block(scorecards.predictive_values, clinic)
    st.markdown(text("clinic.assumption"))
    st.markdown(text(f"flattery.{clinic.flattery}", model=clinic.accuracy, nobody=clinic.accuracy_of_nobody_ill))
    lesson.scorecard(clinic.scores, "at", threshold=THRESHOLD.value)
    lesson.reproduce("prevalence")


def calibration() -> None:
    side, picture, reading = lesson.stage()
    with side:
        result = choose_model()
    fit = result.calibration
    with picture:
        lesson.figure(forms.calibration_plot, fit, palette.MODELS[MODEL.value])
        lesson.figure(charts.risk_spread, result)
    level, spread = forms.level_reading(text, fit), forms.spread_reading(text, fit)
    brier = text("brier", brier=fit.brier, guessing=fit.brier_of_guessing)
    reading.markdown("\n\n".join([text("about_calibration"), level, spread, brier]))
    lesson.scorecard(result.scores[THRESHOLD.value], "at", threshold=THRESHOLD.value)
    lesson.reproduce("calibration")


def benefit() -> None:
    side, picture, reading = lesson.stage()
    with side:
        result, percent = choose_model(), controls.slider(THRESHOLD, suffix="%")
    with picture:
        lesson.figure(charts.decision_curve, result, MODEL.value, follows=THRESHOLD)
    gain = result.benefit(percent)
    reading.markdown(text("benefit.price", benefit=gain) + "\n\n" + text(f"best.{gain.regime}", benefit=gain))
    st.markdown(text("benefit.whose", prevalence=on.split.test.prevalence))
    lesson.scorecard(result.scores[percent])
    lesson.reproduce("benefit")


lesson.tabs(threshold, prevalence, calibration, benefit)
lesson.close(MODEL=MODEL.value, THRESHOLD=THRESHOLD.value / 100, PREVALENCE=PREVALENCE.value / 100)
