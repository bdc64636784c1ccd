import streamlit as st

from lib.charts import fairness as charts
from lib.charts import validation as hospital_charts
from lib.cohorts.columns import PREDICTOR_SETS, SITE_ROWS
from lib.course.lessons import fairness as named
from lib.course.lessons import validation
from lib.experiments import fairness
from lib.experiments.fairness import COMA, HEART_FAILURE, WOMEN
from lib.ui import cached, controls, lesson
from lib.ui.state import Setting

THRESHOLD = Setting("threshold", fairness.THRESHOLDS, fairness.THRESHOLD)
EQUAL = Setting("equal", fairness.EQUALITIES, "threshold")
REMOVED = controls.switch("removed")
PLACE = Setting("place", list(SITE_ROWS), "va")
PREDICTORS = Setting("predictors", list(PREDICTOR_SETS), "shared")
UNRECORDED = Setting("unrecorded", fairness.UNRECORDED, named.UNRECORDED)

text = lesson.open("fairness")
on = cached.opening()


def threshold() -> None:
    result = cached.queued(named.by_group(on))
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        percent, waiting = controls.slider(THRESHOLD, suffix="%"), lesson.held("alerts")
        measure = EQUAL.default if waiting else controls.radio(EQUAL)
    compromise = cached.quick(fairness.equalised, result, percent, measure)
    with picture:
        lesson.figure(charts.side_by_side, compromise, not waiting)
    right = {result.groups[code].level for code in (HEART_FAILURE, COMA)} == {"fits"}
    st.markdown(text("risks.right" if right else "risks.off"))
    lesson.block(charts.risks_and_deaths, result, (HEART_FAILURE, COMA))
    if waiting:
        return
    first, second = compromise.heart_failure, compromise.coma
    said = text(f"made_equal.{'failed' if measure in compromise.unequal else measure}", first=first, second=second)
    with reading:
        lesson.block(charts.what_is_equal, compromise)
        st.markdown(said + "\n\n" + text("still_unequal", measures=charts.still_unequal(text, compromise)))
    lesson.scoreboard(charts.at_their_thresholds(text, compromise), "own")
    lesson.reproduce("threshold", THRESHOLDS={HEART_FAILURE: first.percent / 100, COMA: second.percent / 100})


def compare(column: str) -> None:
    side, picture, reading = lesson.stage()
    with side:
        removed = controls.toggle(REMOVED)
    with picture:
        result = cached.queued(named.by_group(on, column, removed))
        lesson.figure(charts.sensitivities, result)
    ends = {charts.group_name(text, column, code): result.groups[code].at() for code in result.extremes}
    found = [scores.sensitivity.value for scores in ends.values()]
    said = [text(f"compared.{result.verdict}", found=found, gap=result.gap)]
    if result.verdict == "gap":
        said.append(text("gap_stays" if removed else "gap_why"))
    reading.markdown("\n\n".join(said))
    lesson.block(charts.risks_and_deaths, result)
    lesson.scoreboard(ends, "groups", percent=fairness.THRESHOLD)
    lesson.reproduce("groups", COLUMN=column, REMOVED=removed)


def diagnosis() -> None:
    compare("dzgroup")


def sex() -> None:
    compare("sex")


def heart() -> None:
    st.markdown(text("heart"))
    site = controls.radio(PLACE, lambda name: text(f"site.{name}"))
    predictors = controls.radio(PREDICTORS, lambda name: text(f"predictors.{name}", count=len(PREDICTOR_SETS[name])))
    result = cached.queued(validation.journey(on, predictors)).sites[site]
    st.markdown(text(f"sex.{result.sex_gap}", **result.sex_differences))
    sexes = {text(f"sex.{name}"): group for name, group in result.by_sex.items()}
    lesson.scoreboard({name: group.scores for name, group in sexes.items()}, "sites")
    lesson.block(hospital_charts.ranking_and_level, tuple(sexes.items()))
    lesson.reproduce("heart", SITE=site, FEATURES=list(PREDICTOR_SETS[predictors]))


def groups() -> None:
    lesson.choice("compare", diagnosis, sex, heart)


def label() -> None:
    side, picture, reading = lesson.stage()
    with side:
        st.markdown(text("label.intro"))
        percent = controls.slider(UNRECORDED, "{}%".format)
    with picture:
        result = cached.queued(named.under_recorded(on, percent))
        lesson.figure(charts.records_and_truth, result)
    women = {"recorded": result.recorded.groups[WOMEN], "real": result.real.groups[WOMEN]}
    reading.markdown(text(f"label.{result.verdict}", **women, **result.scores))
    rows = {text(f"row.{name}"): scores for name, scores in result.scores.items()}
    lesson.scoreboard(rows, "groups", percent=fairness.THRESHOLD)
    lesson.reproduce("label", UNRECORDED=percent)


lesson.tabs(threshold, groups, label)
lesson.close()
