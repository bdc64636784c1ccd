import streamlit as st

from lib.charts import forms, palette
from lib.charts import validation as charts
from lib.cohorts.columns import PREDICTOR_SETS
from lib.course.lessons import validation as named
from lib.experiments import validation
from lib.experiments.validation import AWAY, HOME
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

REVEAL, CORRECT = controls.switch("reveal"), controls.switch("correct")
PREDICTORS = Setting("predictors", list(PREDICTOR_SETS), "shared")
MEASURE = Setting("measure", ("sensitivity", "specificity", "auc"), "sensitivity")
SITE = Setting("site", AWAY, "switzerland")

text = lesson.open("validation")
link = state.visit().settings()
if link.get("tab") == "enough" and link.pop("doubt", "") == "size":
    link["tab"] = "size"
elif link.get("tab") == "enough":
    # Links to the women and men that this tab once showed still open them.
    lesson.moved("fairness", tab="groups", compare="heart", place=link.get("place", HOME), predictors=PREDICTORS.value)
on = cached.opening()
seed = state.SEED.value


def journey() -> validation.Journey:
    return cached.queued(named.journey(on, PREDICTORS.value))


def choose_predictors() -> str:
    return controls.radio(PREDICTORS, lambda name: text(f"predictors.{name}", count=len(PREDICTOR_SETS[name])))


def report(results: dict[str, validation.Result], who: str) -> None:
    lesson.scoreboard({label: result.scores for label, result in results.items()}, who)
    lesson.block(charts.ranking_and_level, tuple(results.items()))


def travel() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        revealed, predictors = controls.toggle(REVEAL), choose_predictors()
        measure = controls.radio(MEASURE, text)
    with picture:
        result = journey()
        if revealed and predictors == "all" and lesson.held("away"):
            revealed = False
        lesson.figure(charts.by_hospital, result, measure, revealed)
    shown = predictors if revealed else "hidden"
    mix = cached.quick(validation.hospitals, cached.tables())
    missing = {name: mix.missing_away(name) for name in ("ca", "thal")}
    home, away, count = result.found_at_home, result.found_away, len(PREDICTOR_SETS[predictors])
    reading.markdown(text(f"reading.{shown}", home=home, away=away, count=count, missing=missing))
    sites = list(result.sites) if revealed else [HOME]
    report({charts.site_label(text, site): result.sites[site] for site in sites}, "sites")
    lesson.reproduce("travel", SITES=sites[1:])


def why() -> None:
    result = cached.quick(validation.hospitals, cached.tables())
    st.markdown(text("mix.patients", lowest=result.prevalences[0], highest=result.prevalences[-1]))
    lesson.block(charts.case_mix, result)
    said = text("mix.tests", zeros=result.sites["switzerland"].zero_cholesterol)
    lesson.figure_beside(said, charts.missing_map, result)
    choose_predictors()
    lesson.scoreboard({charts.site_label(text, site): each.scores for site, each in journey().sites.items()}, "sites")
    lesson.reproduce("why")


def after_correction(result: validation.Correction) -> list[str]:
    if not result.possible:
        return [text("repair.impossible", learned=result.learned_from)]
    before, after = result.before.calibration, result.after.calibration
    movement = text(f"movement.{result.movement}", before=before.overall, after=after.overall)
    return [
        text("repair.method", learned=result.learned_from, rate=result.local_rate),
        text.sentences([movement, forms.level_evidence(text, after)]),
        text(f"brier.{result.regime}", before=before.brier, after=after.brier, change=result.brier_change),
        text("repair.calls", before=result.before.scores, after=result.after.scores),
    ]


def repair() -> None:
    side, picture, reading = lesson.stage()
    with side:
        name, corrected = controls.radio(SITE), controls.toggle(CORRECT)
        choose_predictors()
    with picture:
        site = journey().sites[name]
        result = cached.quick(validation.correction, site, seed)
        lesson.figure(forms.calibration_plot, (result.after if corrected else site).calibration, palette.FOREST)
    fit = site.calibration
    if corrected:
        paragraphs = after_correction(result)
        report({text("repair.before"): result.before, text("repair.after"): result.after}, "rest")
    else:
        paragraphs = [forms.level_reading(text, fit), text("repair.name")]
        report({text(f"site.{name}"): site}, "away")
    slope = [text("repair.slope_of", patients=len(site.patients)), forms.spread_reading(text, fit)]
    if fit.spread in ("extreme", "timid"):
        slope.append(text("repair.slope_stays"))
    reading.markdown("\n\n".join([*paragraphs, text.sentences(slope)]))
    lesson.reproduce("repair", SITE=name, CORRECT=corrected)


def size() -> None:
    side, picture, reading = lesson.stage()
    with side:
        predictors = choose_predictors()
    with picture:
        curve = cached.queued(named.learning_curve(on, predictors))
        lesson.figure(charts.learning_curve, curve)
    sizes = curve.landmarks
    aucs = [curve.mean(each) for each in sizes]
    reading.markdown(text("size.reading", sizes=sizes, auc=aucs, folds=curve.span(sizes[-1])))
    lesson.scoreboard({text("size.row", size=each): curve.scores[each] for each in sizes}, "folds")
    lesson.reproduce("size", SIZES=list(sizes))


lesson.tabs(travel, why, repair, size)
lesson.close(FEATURES=list(PREDICTOR_SETS[PREDICTORS.value]))
