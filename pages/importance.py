import streamlit as st

from lib.charts import importance as charts
from lib.charts import wording
from lib.course.lessons import importance as named
from lib.experiments import importance
from lib.experiments.importance import NOISE
from lib.ui import cached, controls, lesson
from lib.ui.state import Setting

Ranking = importance.ByImpurity | importance.Importances
METHOD = Setting("method", ("impurity", "permutation"), "impurity")
LEVELS = Setting("levels", importance.NOISE_LEVELS, named.LEVELS)
COPIES = Setting("copies", importance.COPIES, 3)

text = lesson.open("importance")
on = cached.opening()
cohort, twin = on.cohort, on.case.roles.twin


def plant() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        method = controls.radio(METHOD, horizontal=False)
    with picture:
        result: Ranking = (
            cached.queued(named.by_impurity(on)) if method == "impurity" else cached.queued(named.with_noise(on))
        )
        if lesson.held("rank"):
            lesson.figure(charts.ranking, result, method, (), (NOISE,))
        else:
            lesson.figure(charts.ranking, result, method, (NOISE,))
            reading.markdown(where_noise_ranks(result))
    lesson.scorecard(result.validation.scores, "folds")
    lesson.reproduce("plant", METHODS=[method])


def where_noise_ranks(result: Ranking) -> str:
    if isinstance(result, importance.ByImpurity):
        beaten = text.join(wording.name(text, feature) for feature in result.below(NOISE))
        place = {"rank": result.rank(NOISE), "total": len(result.features)}
        return text("reading.fooled" if beaten else "reading.last", beaten=beaten, **place)
    verdict = "zero" if result.is_near_zero(NOISE) else "fluke"
    drop, folds = result.permutation[NOISE], result.fold_range(NOISE)
    return text(f"shuffled.{verdict}", drop=drop, folds=folds, alike=result.negligible)


def values() -> None:
    side, picture, reading = lesson.stage()
    with side:
        levels = controls.slider(LEVELS)
    with picture:
        result = cached.queued(named.by_impurity(on, levels))
        lesson.figure(charts.ranking, result, "impurity", (NOISE,))
    rank, total = result.rank(NOISE), len(result.features)
    reading.markdown(text("levels.reading", levels=levels, share=result.impurity[NOISE], rank=rank, total=total))
    lesson.scorecard(result.validation.scores, "folds")
    lesson.reproduce("plant", LEVELS=levels, METHODS=["impurity"])


def twins() -> None:
    side, picture, reading = lesson.stage()
    with side:
        copies = controls.radio(COPIES, str)
    with picture:
        alone, result = (cached.queued(named.with_copies(on, number)) for number in (0, copies))
        lesson.figure(charts.ranking, result, "permutation", (twin, *result.features[len(cohort.features) :]))
    before, now, verdict = alone.permutation[twin], result.permutation[twin], importance.masking(alone, result)
    reading.markdown(
        text(f"twins.{verdict}", alone=before, now=now, joint=result.joint_drop, name=wording.name(text, twin))
    )
    lesson.scorecard(result.validation.scores, "folds")
    lesson.reproduce("twins", COPIES=copies, TWIN=twin)


def writing() -> None:
    result = cached.queued(named.with_noise(on))
    top, idle = result.findings[0], result.idlest
    names = {"top": wording.name(text, top), "idle": wording.name(text, idle)}
    st.markdown(text("writing", top_drop=result.permutation[top], idle_drop=result.permutation[idle], **names))
    lesson.figure(charts.ranking, result, "permutation", (top, idle))
    lesson.scorecard(result.validation.scores, "folds")
    lesson.reproduce("plant", METHODS=["permutation"])


lesson.tabs(plant, values, twins, writing)
lesson.close(SHUFFLES=importance.shuffles(cohort))
