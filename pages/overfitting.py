import streamlit as st

from lib.charts import flowchart, wording
from lib.charts import overfitting as charts
from lib.course.lessons import overfitting as named
from lib.experiments import instability, overfitting
from lib.ui import asking, cached, controls, lesson, state
from lib.ui.state import Setting

DEPTH = Setting("depth", overfitting.DEPTHS, 3)
SHOWN = Setting("shown", ("train", "test"), "train")
BRAKE = Setting("brake", overfitting.BRAKES, "leaf")
SWAPPED = Setting("swapped", range(1, 21), 10)
DRAW = Setting("draw", range(1, 1000), 1)

text = lesson.open("overfitting")
on = cached.opening()
split = on.split


def depth() -> None:
    side, picture, reading = lesson.stage()
    with side:
        chosen = controls.slider(DEPTH)
    with picture:
        sweep = cached.queued(named.depth_sweep(on))
        if asking.is_waiting():
            lesson.figure(charts.training_curve, sweep, follows=DEPTH)
        else:
            lesson.figure(charts.sweep_curve, sweep, "depth", follows=DEPTH)
    point = sweep.at(chosen)
    with reading:
        waiting = lesson.held("curve")
    if not waiting:
        reading.markdown(text(f"reading.{sweep.regime(point)}", point=point, best=sweep.best))
        lesson.scorecard(point.scores)
    lesson.reproduce("depth")


def boundary() -> None:
    side, picture, reading = lesson.stage()
    with side:
        chosen = controls.slider(DEPTH)
        shown = SHOWN.default if on.case.is_private else controls.radio(SHOWN)
    maps = cached.quick(overfitting.decision_maps, split, on.case.roles.map)
    with picture:
        lesson.figure(charts.decision_map, maps, shown, follows=DEPTH)
    result = maps[DEPTH.options.index(chosen)]
    verdict = text(f"map.{result.regime}", train=result.train_scores.accuracy, test=result.test_scores.accuracy)
    slivers = text("slivers.some", count=result.slivers) if result.slivers else text("slivers.none")
    reading.markdown(f"{verdict}\n\n{slivers}")
    lesson.scorecard(result.test_scores)
    lesson.reproduce("boundary", TWO=list(on.case.roles.map))


def brakes() -> None:
    side, picture, reading = lesson.stage()
    with side:
        brake = controls.radio(BRAKE, horizontal=False)
        sweep = cached.queued(named.brake_sweep(on, brake))
        points = {charts.setting_label(point.setting): point for point in sweep.points}
        setting = Setting(brake, list(points), charts.setting_label(sweep.best.setting))
        point = points[controls.slider(setting, label=text(f"axis.{brake}"), scope=str(state.SEED.value))]
    with picture:
        lesson.figure(charts.sweep_curve, sweep, brake, follows=setting)
    reading.markdown(text(f"reading.{sweep.regime(point)}", point=point, best=sweep.best))
    st.markdown(text(f"about.{brake}", full=sweep.points[0].leaves, best=sweep.best))
    lesson.scorecard(point.scores)
    lesson.reproduce("brakes", BRAKE=overfitting.OPTIONS[brake], SETTING=point.setting)


def splits() -> None:
    result = cached.queued(named.lottery(on))
    own = instability.ticket(on.cohort, on.seed)
    said = text("lottery.reading", splits=len(result.tickets), lottery=result, own=own)
    lesson.figure_beside(said, charts.ticket_spread, result, own)
    first = "lottery.first" if len({*result.roots, own.root_feature}) > 1 else "lottery.same"
    said = text(first, kinds=len({*result.roots, own.root_feature}), root=wording.name(text, own.root_feature))
    lesson.figure_beside(said, charts.root_tally, result)
    tickets = {"yours": own, "luckiest": result.best, "unluckiest": result.worst}
    total = len(result.tickets)
    lesson.scoreboard({text(f"ticket.{name}", splits=total): ticket.scores for name, ticket in tickets.items()})
    lesson.reproduce("splits")


def swap() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        patients = controls.slider(SWAPPED)
        controls.jump(text("swap.again"), DRAW, DRAW.value + 1)
    result = cached.quick(instability.swap, split, patients, DRAW.value)
    st.markdown(text(f"swap.{result.regime}", calls=result.changed_calls))
    lesson.block(flowchart.flowchart, result.after.root, result.new_questions)
    with st.expander(text("swap.before")):
        lesson.block(flowchart.flowchart, result.before.root)
    lesson.scoreboard({text("swap.before"): result.before.test_scores, text("swap.after"): result.after.test_scores})
    lesson.reproduce("swap", SWAPPED=patients, DRAW=DRAW.value)


def lottery() -> None:
    lesson.choice("luck", splits, swap)


lesson.tabs(depth, boundary, brakes, lottery)
lesson.close(DEPTH=DEPTH.value)
