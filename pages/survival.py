import streamlit as st

from lib.charts import forms, palette
from lib.charts import survival as charts
from lib.charts import survival_models as model_charts
from lib.course.lessons import survival as named
from lib.experiments import survival, survival_models
from lib.ui import cached, controls, lesson
from lib.ui.state import Setting

HORIZON = Setting("horizon", survival.HORIZONS, survival.LAST)
COUNTING = Setting("counting", survival.COUNTINGS, "dropped")
STEP = Setting("step", range(survival.FEW + 1), 1)
PAIR = Setting("pair", range(1, len(survival.PAIR_KINDS) + 1), 1)
MODEL = Setting("model", ("forest", "cox"), "forest")
# Two women to whom the same hazard ratio is applied.
EXAMPLE_RISKS = (0.05, 0.5)

text = lesson.open("survival")
on = cached.opening()


def build_curve(trial: survival.GermanTrial) -> None:
    lesson.heading(text("curve.title"))
    side, picture, reading = lesson.stage("curve")
    with side:
        done = controls.slider(STEP)
    with picture:
        lesson.figure(charts.curve_by_steps, trial, follows=STEP)
    if done:
        step = trial.steps[done - 1]
        reading.markdown(text("curve.event" if step.event else "curve.censored", step=step, rest=step.followed - 1))
    else:
        reading.markdown(text("curve.start", count=len(trial.steps)))


def counting() -> None:
    trial = cached.queued(named.german_trial(on))
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        horizon = controls.slider(HORIZON)
        waiting = lesson.held("counting")
        way = "well" if waiting else controls.radio(COUNTING, horizontal=False)
    with picture:
        lesson.figure(charts.lines_in_time, trial, way, follows=HORIZON)
    counted = trial.counted[horizon]
    with reading:
        how = text(f"how.{way}", counted=counted, known=counted.patients - counted.censored, risk=counted.risks[way])
        st.markdown(text("who_is_censored", count=counted.censored, years=horizon) + "\n\n" + how)
        if not waiting:
            st.markdown(text("error.assumes" if way == "kaplan_meier" else f"error.{counted.error(way)}"))
            lesson.block(charts.three_risks, counted, horizon)
    if not waiting:
        build_curve(trial)
        lesson.reproduce("counting")


def ranking() -> None:
    result = cached.queued(named.three_forests(on))
    side, picture, reading = lesson.stage()
    with side:
        st.markdown(text("pair.intro"))
        controls.jump(text("pair.next"), PAIR, PAIR.value % len(result.examples) + 1)
    pair = result.examples[PAIR.value - 1]
    with picture:
        lesson.figure(charts.two_women, pair)
    reading.markdown(text(f"ranked.{pair.kind}", number=PAIR.value, total=len(result.examples)))
    forests = result.forests
    st.markdown(text("pair.all", pairs=result.pairs, usable=result.comparable, c=forests["kaplan_meier"].c_index.value))
    st.markdown(text("forests", risk=result.risk), anchors=False)
    lesson.block(charts.forests_compared, result)
    lesson.scoreboard({text(f"counting.{name}"): each.scores for name, each in forests.items()}, "forests")
    lesson.reproduce("ranking")


def report(tested: survival_models.Tested, *models: str) -> None:
    rows = {text(f"model.{name}"): tested.models[name].scores for name in models}
    lesson.scoreboard(rows, "germany", threshold=tested.threshold, years=HORIZON.value)


def tree() -> None:
    result = cached.queued(named.built_and_tested(on))
    side, picture, reading = lesson.stage()
    with side:
        horizon = controls.slider(HORIZON)
    with picture:
        lesson.block(model_charts.survival_tree, result, horizon)
    risks = [curve.risk(horizon) for curve in result.curves.values()]
    reading.markdown(text("tree.reading", lowest=min(risks), highest=max(risks), years=horizon))
    lesson.block(model_charts.in_germany, result.tested[horizon], ("tree",))
    report(result.tested[horizon], "tree")
    lesson.reproduce("tree")


def contest() -> None:
    side, picture, reading = lesson.stage()
    with side:
        horizon, model = controls.slider(HORIZON), controls.radio(MODEL)
    tested = cached.queued(named.built_and_tested(on)).tested[horizon]
    fit = tested.models[model].calibration
    with picture:
        lesson.figure(forms.calibration_plot, fit, palette.MODELS[model])
    lead = text(f"contest.{tested.lead.side(0, '.3f')}", lead=tested.lead)
    level = text(f"on_average.{fit.level}", overall=fit.overall, years=horizon)
    reading.markdown("\n\n".join([text("contest.intro"), lead, level]))
    lesson.block(model_charts.in_germany, tested, tuple(MODEL.options))
    report(tested, *MODEL.options)
    lesson.reproduce("contest")


def hazard() -> None:
    result = cached.queued(named.built_and_tested(on))
    ratio = result.ratios["grade"].value
    after = [survival_models.risk_after(risk, ratio) for risk in EXAMPLE_RISKS]
    said = text("hazard.reading", ratio=ratio, before=EXAMPLE_RISKS, after=after)
    lesson.figure_beside(said, model_charts.cox_ratios, result)
    report(result.tested[HORIZON.value], "cox")
    lesson.reproduce("hazard")


def competing() -> None:
    result = cached.queued(named.competing(on))
    about = {"age": survival_models.OLDER, "years": survival_models.COMPETING_YEARS}
    said = text(
        "competing.reading", result=result, wrong=result.as_censored[-1], right=result.as_competing[-1], **about
    )
    lesson.figure_beside(said, model_charts.competing_risks, result)
    lesson.reproduce("competing")


def models() -> None:
    lesson.choice("view", tree, contest, hazard, competing)


lesson.tabs(counting, ranking, models)
lesson.close(HORIZON=HORIZON.value)
