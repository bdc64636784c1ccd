from typing import Any

import streamlit as st

from lib.charts import boosting as charts
from lib.charts import forms, palette
from lib.course.lessons import boosting as named
from lib.experiments import boosting, prognosis
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

TREES = Setting("trees", boosting.STUMPS, 1)
RATE = Setting("rate", boosting.RATES, named.RATE)
ROUNDS = Setting("rounds", boosting.STEPS, 200)
SIZE: Setting[Any] = Setting("size", boosting.SIZES, "all")
JUDGE = Setting("judge", boosting.JUDGES, "doctors")

text = lesson.open("boosting")
on = cached.opening()
given = (cached.seriously_ill(), state.SEED.value)


def model_name(name: str) -> str:
    return text(f"model.{name}")


def mend() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        trees, result = controls.slider(TREES), cached.queued(named.mending(on))
    with picture:
        lesson.figure(charts.mending, result, follows=TREES)
    if trees:
        cut, raised = result.question(trees)
        gaps = text("mend.gap", now=result.still_wrong(trees), first=result.still_wrong(0))
        reading.markdown(text.sentences([text(f"raised.{raised}", trees=trees, cut=cut), gaps]))
    else:
        reading.markdown(text("mend.start", risk=result.risks[0, 0]))
    st.markdown(text("mend.bend"))
    lesson.scorecard(result.scores[trees])
    lesson.reproduce("mend", TREES=trees)


def rounds() -> None:
    side, picture, reading = lesson.stage()
    with side:
        count, rate = controls.slider(ROUNDS), controls.radio(RATE, str)
        run, forest = cached.queued(named.run(on, rate)), cached.queued(named.forest_curve(on))
    with picture:
        lesson.figure(charts.rounds, run, forest, follows=ROUNDS)
    stop = run.stops[count]
    reading.markdown(text(f"stop.{run.regime(count)}", stop=stop, best=run.best))
    st.markdown(text("rounds.about", trees=forest[-1][0], auc=forest[-1][1]))
    lesson.scorecard(stop.scores)
    lesson.reproduce("rounds", ROUNDS=count, RATE=rate)


def contest() -> None:
    side, picture, reading = lesson.stage()
    with side:
        size = controls.radio(SIZE, lambda size: text("size.all") if size == "all" else f"{size:,}")
        entrants = [cached.queued(named.entrant(on, model, size)) for model in prognosis.MODELS]
    result = cached.quick(boosting.contest, *given, size, *entrants)
    lesson.reproduce("contest", SIZE=size)
    with picture:
        lesson.figure(charts.areas, result)
    leads = {rival: result.leads[rival] for rival in ("logistic", "curves")}
    verdicts = (
        text(f"lead.{boosting.side(lead)}", against=text(f"against.{rival}"), lead=lead)
        for rival, lead in leads.items()
    )
    reading.markdown("\n\n".join([*verdicts, text("contest.about", patients=result.trained)]))
    lesson.figure_beside(text("contest.leads"), charts.leads, result)
    lesson.scoreboard({model_name(name): scores for name, scores in result.scores.items()}, "folds")


def doctors() -> None:
    side, picture, reading = lesson.stage()
    with side:
        result = cached.quick(boosting.bedside, cached.study(), cached.queued(named.entrant(on, "boosting")))
        st.markdown(text("doctors.about", patients=len(result.judges["doctors"].risks)))
    with picture:
        lesson.figure(charts.judges, result)
    alone = text(f"versus.{boosting.side(result.doctors_lead)}", lead=result.doctors_lead)
    both = text(f"together.{boosting.side(result.together_lead)}", lead=result.together_lead)
    reading.markdown(f"{alone}\n\n{both}")
    lesson.scoreboard({model_name(name): each.scores for name, each in result.judges.items()}, "asked")
    side, picture, reading = lesson.stage("calibration")
    with side:
        judge = controls.radio(JUDGE, model_name)
    fit = result.judges[judge].calibration
    with picture:
        lesson.figure(forms.calibration_plot, fit, palette.MODELS[judge])
    reading.markdown(forms.level_reading(text, fit) + "\n\n" + forms.spread_reading(text, fit))
    st.markdown(text("doctors.fairness"))
    lesson.reproduce("doctors", JUDGE=judge)


lesson.tabs(mend, rounds, contest, doctors)
lesson.close()
