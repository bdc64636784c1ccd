from functools import partial

import streamlit as st

from lib.charts import explanations as charts
from lib.charts import wording
from lib.cohorts.columns import SUPPORT_FINDINGS
from lib.course.lessons import explanations as named
from lib.experiments import explanations
from lib.ui import cached, controls, lesson
from lib.ui.state import Setting

PATIENT = Setting("patient", range(1, explanations.SHOWN + 1), 270)
STACK = Setting("stack", explanations.STACKS, explanations.STACKS[-1])
DRAW = Setting("draw", explanations.DRAWS, named.DRAW)
SHUFFLED = controls.switch("shuffled")
ERASED = controls.switch("erased")

text = lesson.open("explanations")
on = cached.opening()
name = partial(wording.name, text)


def patient() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        place, result = controls.slider(PATIENT), cached.queued(named.explained(on))
    at = result.by_risk[place - 1]
    with picture:
        lesson.figure(charts.waterfall, result, at)
    feature, push = next(iter(result.pushes(at).items()))
    sentences = [
        text("patient.sum", row=result.patients.ids[at], start=result.risk(), risk=result.risk(at)),
        text(
            "patient.up" if push > 0 else "patient.down", finding=charts.finding(text, result, at, feature), push=push
        ),
        text(f"patient.outcome{result.patients.y[at]}"),
    ]
    reading.markdown(text.sentences(sentences) + "\n\n" + text("patient.name"))
    lesson.scorecard(result.tested.scores)
    lesson.reproduce("patient", PATIENT=place)


def swarm() -> None:
    side, picture, reading = lesson.stage()
    with side:
        controls.slider(STACK)
        result = cached.queued(named.explained(on))
    with picture:
        lesson.figure(charts.beeswarm, result, explanations.STACKS, follows=STACK)
    ordered = [column.name for column in SUPPORT_FINDINGS if not column.nominal]
    with reading:
        st.markdown(text("swarm.how", patients=explanations.SHOWN))
        rows = [feature for feature in list(result.importance)[: explanations.ROWS] if feature in ordered]
        feature = controls.menu(Setting("row", rows, rows[0]), name, scope=str(on.seed))
        low, high = (result.mean_push(feature, level) for level in ("low", "high"))
        st.markdown(text(f"pattern.{result.pattern(feature)}", name=name(feature), low=low, high=high))
    lesson.scorecard(result.tested.scores)
    lesson.reproduce("swarm")


def doubt() -> None:
    side, picture, reading = lesson.stage()
    with side:
        shuffled, draw = controls.toggle(SHUFFLED), DRAW.value
        controls.jump(text("doubt.draw", patients=explanations.SHOWN), DRAW, draw % len(explanations.DRAWS) + 1)
        result = cached.queued(named.small_study(on, shuffled, draw))
    lesson.reproduce("doubt", DRAW=draw, SHUFFLED=shuffled)
    with picture:
        lesson.figure(charts.beeswarm, result)
    top = text("doubt.top", draw=draw, name=name(result.top), size=result.importance[result.top])
    verdict = text(f"tested.{result.regime(shuffled)}", auc=result.tested.auc)
    reading.markdown(f"{top}\n\n{verdict}")
    lesson.scorecard(result.tested.scores)
    tally = cached.queued(named.winners(on))
    said = text("winners.reading", studies=len(explanations.DRAWS), patients=explanations.SHOWN, count=len(tally))
    lesson.figure_beside(said, charts.winners, tally)


def order() -> None:
    side, picture, reading = lesson.stage()
    with side:
        result = cached.queued(named.orders(on))
        shap = result.explanation
        st.markdown(text("order.rank", rank=shap.rank(explanations.ORDER), total=len(shap.importance), result=result))
        erased = controls.toggle(ERASED)
    with picture:
        lesson.figure(charts.ranking, shap)
    reading.markdown(text("order.erased" if erased else "order.ask", result=result))
    lesson.scorecard(shap.tested.scores)
    lesson.reproduce("order", ERASED=erased)


lesson.tabs(patient, swarm, doubt, order)
lesson.close()
