import streamlit as st

from lib.charts import forest as charts
from lib.course.lessons import forest as named
from lib.experiments import forest, instability
from lib.experiments.models import FEWER_TREES, forest_size
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

CLONES = controls.switch("clones")
MEASURE = Setting("measure", ("accuracy", "auc"), "accuracy")

text = lesson.open("forest")
on = cached.opening()
split, most = on.split, forest_size(on.cohort)
SIZE, TREE = Setting("trees", forest.tree_counts(most), most), Setting("tree", range(1, most + 1), 1)


def choose_patient(name: str, patients: list[int]) -> int:
    setting = Setting(name, patients, patients[0])
    return controls.menu(setting, lambda row: text("patient_row", row=row), scope=str(state.SEED.value))


def panel() -> None:
    side, picture, reading = lesson.stage()
    with side:
        trees = controls.slider(SIZE)
    with picture:
        result = cached.queued(named.panel(on))
        lesson.figure(charts.out_of_bag_curve, result, follows=SIZE)
    scores = result.scores(trees)
    right, settled = scores.out_of_bag.accuracy, {"settled": forest.SETTLED, "span": result.settled_range}
    reading.markdown(
        text(f"reading.{result.regime(trees)}", trees=trees, right=right, patients=len(split.train), **settled)
    )
    if lesson.held("training"):
        lesson.scorecard(scores.test)
    else:
        lesson.scoreboard(
            {text(f"scored.{who}"): getattr(scores, who) for who in ("train", "out_of_bag", "test")}, "three"
        )
    lesson.reproduce("panel", TREES=trees)


def votes() -> None:
    result = cached.queued(named.panel(on))
    side, picture, reading = lesson.stage()
    with side:
        patient = choose_patient("voted_on", result.patients)
    with picture:
        lesson.figure(charts.ballot, result, patient)
    ballot = result.ballot(patient)
    truth = text("ballot.had_disease" if ballot.has_disease else "ballot.had_none")
    reading.markdown(text("ballot.reading", truth=truth, everyone=ballot.everyone, strangers=ballot.strangers))
    lesson.scorecard(result.out_of_bag[-1], "out_of_bag")
    lesson.reproduce("votes", PATIENT=patient)


def typical_spans(result: instability.Refits) -> dict[str, float]:
    return {model: 100 * result.typical_span(model) for model in result.risks}


def refits() -> None:
    result = cached.queued(named.refits(on))
    side, picture, reading = lesson.stage()
    with side:
        patient = choose_patient("refitted", result.patients)
    with picture:
        lesson.figure(charts.refit_risks, result, patient)
    spans = {model: result.span(model, patient) for model in result.risks}
    usual = typical_spans(result)
    reading.markdown(text("refits.reading", refits=instability.REFITS, trees=FEWER_TREES, spans=spans, usual=usual))
    lesson.scoreboard({text(f"model.{model}"): result.first_scores(model) for model in result.risks}, "refit")
    lesson.reproduce("refits", PATIENT=patient)


def patient() -> None:
    lesson.choice("about", votes, refits)


def sample() -> None:
    result = cached.queued(named.panel(on))
    side, picture, reading = lesson.stage()
    with side:
        tree = controls.slider(TREE)
    with picture:
        lesson.figure(charts.bootstrap_sample, result, tree)
    left_out, expected = result.left_out(tree), result.expected_left_out
    reading.markdown(text("sample.reading", left_out=left_out, repeated=result.repeated(tree), expected=expected))
    lesson.scorecard(result.out_of_bag[-1], "out_of_bag")
    lesson.reproduce("sample", TREE=tree)


def features() -> None:
    side, picture, reading = lesson.stage()
    with side:
        chosen = controls.slider(
            Setting("features", forest.feature_choices(split.train), forest.usual_features(split.train))
        )
    with picture:
        result = cached.queued(named.diversity(on))
        lesson.figure(charts.agreement, result, chosen)
    trees = result.panels[chosen]
    scores = trees.scores(most).test
    together = scores.accuracy.value
    offer = text("features.all") if chosen == len(split.train.features) else text("features.some", offered=chosen)
    effect = text("features.reading", agreement=trees.agreement, lone=trees.lone_accuracy, together=together)
    reading.markdown(f"{offer}\n\n{effect}")
    lesson.scorecard(scores)
    lesson.reproduce("features", OFFERED=chosen)


def errors() -> None:
    side, picture, reading = lesson.stage()
    with side:
        clones = controls.toggle(CLONES)
    with picture:
        result = cached.quick(forest.errors, cached.queued(named.panel(on)), clones)
        lesson.figure(charts.error_grid, result)
    kind, typical, vote = "clones" if clones else result.regime, result.typical_errors, result.vote_errors
    reading.markdown(text(f"errors.{kind}", trees=forest.GRID_TREES, typical=typical, vote=vote))
    lesson.scoreboard({text("errors.first"): result.lone, text("errors.vote"): result.together})
    lesson.reproduce("errors", CLONES=clones)


def variety() -> None:
    lesson.choice("source", sample, features, errors)


def contest() -> None:
    side, picture, reading = lesson.stage()
    with side:
        measure = controls.radio(MEASURE, text)
    with picture:
        result = cached.queued(named.contest(on))
        lesson.figure(charts.contest, result, measure)
    lines = [text(f"contest.intro.{measure}")]
    for rival in result.leads:
        lead = text(f"contest.lead.{measure}", lead=result.lead(rival, measure))
        lines.append(text(f"contest.{result.verdict(rival, measure)}", rival=text(f"rival.{rival}"), lead=lead))
    reading.markdown("\n\n".join(lines))
    lesson.scoreboard({text(f"model.{name}"): model.scores for name, model in result.models.items()}, "folds")
    again = cached.queued(named.refits(on))
    crossing = {model: again.crossing(model) for model in again.risks}
    st.markdown(text("trade_offs", refits=instability.REFITS, usual=typical_spans(again), crossing=crossing))
    lesson.reproduce("contest", MEASURE=measure)


if on.case.is_private:
    lesson.tabs(panel, variety, contest)
else:
    lesson.tabs(panel, patient, variety, contest)
lesson.close()
