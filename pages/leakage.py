import streamlit as st

from lib.charts import leakage as charts
from lib.charts import scorecards, wording
from lib.course import questions
from lib.course.lessons import leakage as named
from lib.experiments import leak_lab, leakage
from lib.ui import asking, cached, controls, lesson
from lib.ui.state import Setting

TRIAL = Setting("trial", list(leak_lab.TRIALS), "duplicates")

text = lesson.open("leakage")
on = cached.opening()
cohort = named.hindsight(on)
is_heart_failure = cohort is cached.heart_failure()


def models(columns: dict[str, tuple[str, ...]]) -> dict[str, leakage.Prognosis]:
    return {name: cached.queued(named.prognosis(on, known)) for name, known in columns.items()}


def say_if_rounded() -> None:
    if cached.tables().failure_is_rounded:
        st.caption(text("rounded"))


def score(results: dict[str, leakage.Prognosis]) -> None:
    lesson.scoreboard({text(f"models.{name}"): model.validation.scores for name, model in results.items()}, "deaths")
    if is_heart_failure:
        say_if_rounded()


def too_good() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        switches = {name: controls.switch(on.case.parameter(name), default=True) for name in cohort.features}
        known = controls.pills(text("control.known"), switches, lambda name: wording.name(text, name))
    if not known:
        picture.markdown(text("reading.nothing"))
        return
    chosen = {cohort.features: "all", cohort.known_in_time: "without"}.get(known, "yours")
    with picture:
        results = models({"all": cohort.features, chosen: known})
        lesson.figure(charts.roc_curves, tuple(results.items()))
    model = results[chosen]
    reading.markdown(text("reading.leaks" if model.leaks else "reading.honest", auc=model.validation.auc))
    score(results)
    if not lesson.held("reliance"):
        reliance = "reliance.far_ahead" if model.top_stands_out else "reliance.reading"
        said = text(reliance, top=wording.name(text, model.top), shares=model.top_shares)
        lesson.figure_beside(said, charts.reliance, model)
    lesson.reproduce("too_good", KNOWN=list(known))


def why() -> None:
    days = cached.quick(leakage.follow_up, cohort)
    said = text("why.reading", days=days, name=wording.name(text, cohort.known_later[0]))
    lesson.figure_beside(said, charts.follow_up, cohort)
    if is_heart_failure:
        st.markdown(text("why.censoring", early=days.censored_early, horizon=leakage.HORIZON_DAYS))
    results = models({"with": cohort.features, "without": cohort.known_in_time})
    said = text("why.compare", leaky=results["with"].validation.auc, honest=results["without"].validation.auc)
    lesson.figure_beside(said, charts.roc_curves, tuple(results.items()))
    score(results)
    lesson.reproduce("why", LEAKS=list(cohort.known_later))


def lab() -> None:
    if not on.case.is_heart:
        st.caption(text("heart_only"))
    side, picture, reading = lesson.stage()
    with side:
        name = controls.radio(TRIAL, horizontal=False)
    with picture:
        sizes = {"rows": leak_lab.COPIED_ROWS, "columns": leak_lab.NOISE_COLUMNS, "kept": leak_lab.KEPT_COLUMNS}
        st.markdown(text(f"story.{name}", settings=len(leak_lab.TUNING_GRID), **sizes))
        result = cached.queued(named.trial(on, name))
        lesson.figure(charts.trial, result)
    claims = text(f"claims.{result.measure}", wrong=result.wrong.value, right=result.right.value)
    reading.markdown(text(f"lab.{result.regime}", claims=claims))
    ways = ((text("way.wrong"), result.wrong.scores), (text("way.right"), result.right.scores))
    who = text("who.copies" if name in ("duplicates", "oversampling") else "who.lab")
    # The outcome here is not always death, so the table takes the data page's neutral words.
    st.html(cached.drawing(scorecards.scoreboard, text.of("data").about(None), ways, who))
    if name == "oversampling":
        say_if_rounded()
    lesson.reproduce(name)


def judge() -> None:
    st.markdown(text("judge"))
    for question in questions.select("judge"):
        asking.ask_and_explain(question)


lesson.tabs(too_good, why, lab, judge)
lesson.close()
