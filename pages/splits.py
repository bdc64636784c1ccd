import streamlit as st

from lib.charts import flowchart, wording
from lib.charts import splits as charts
from lib.course.lessons import splits as named
from lib.experiments import cuts, growth, quirks
from lib.measures.impurity import entropy, gini
from lib.measures.scores import Proportion
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

REVEAL = controls.switch("reveal")
ILL, WELL = Setting("ill", range(101), 25), Setting("well", range(101), 25)

text = lesson.open("splits")
on = cached.opening()
split, roles, search = on.split, on.case.roles, cached.at_once(named.search(on))


def be_the_tree() -> None:
    def position(at: float) -> str:
        column = split.train.about(feature)
        return f"{at:g}" if column.codes else wording.value(text, column, at)

    side, picture, reading = lesson.stage("_picture_first")
    with side:
        feature = controls.menu(
            Setting("feature", tuple(search.cuts), roles.first_cut), lambda name: wording.name(text, name)
        )
        setting = Setting("cut", list(search.cuts[feature]), search.opening_cut(feature))
        cut = search.cuts[feature][controls.slider(setting, position, scope=f"{feature}{state.SEED.value}")]
        if len(setting.options) == 1:
            st.caption(text("one_cut"))
    with picture:
        lesson.figure(charts.dot_plot, search, feature, follows=setting)
    reading.markdown(text("arithmetic", sides=cut.sides))
    best = wording.asked(text, search.best.question)
    st.markdown(text(f"standing_of.{search.standing(cut)}", condition=wording.condition(text, cut.question), best=best))
    if revealed := controls.toggle(REVEAL) and not lesson.held("gain"):
        st.markdown(text("league.reading", question=best, gain=search.best.sides.gain, yours=cut.sides.gain))
        left, right = st.columns(2, gap="medium")
        with left:
            lesson.figure(charts.gain_curve, search, feature, follows=setting)
        with right:
            lesson.figure(charts.league, search, feature)
    lesson.scorecard(cut.scores, "cut")
    lesson.reproduce("be_the_tree", FEATURE=feature, CUT=cut.question.cut, REVEAL=revealed)


def impurity() -> None:
    side, picture, reading = lesson.stage()
    with side:
        ill, well = controls.slider(ILL), controls.slider(WELL)
    group = Proportion(ill, ill + well)
    with picture:
        lesson.figure(charts.impurity_curves, group)
    if group.total:
        reading.markdown(text("impurity.reading", group=group, gini=gini(group.value), entropy=entropy(group.value)))
    else:
        reading.markdown(text("impurity.empty"))
    first, second = (wording.asked(text, cut.question) for cut in (search.best, search.entropy_winner))
    verdict = "agree" if first == second else "differ"
    st.markdown(text(f"criteria.{verdict}", gini=first, entropy=second, same=search.criteria_agree))
    lesson.reproduce("impurity", ILL=ill, WELL=well)


def six() -> None:
    small = cached.quick(cuts.search, cuts.SIX_PATIENTS)
    st.markdown(text("six.intro", before=small.best.sides.before))
    lesson.block(charts.six_patients, small)
    st.markdown(text("six.reading", cut=small.best.question.cut, sides=small.best.sides))
    lesson.reproduce("six")


def findings() -> None:
    st.markdown(text("findings.intro"))
    lesson.block(charts.yes_no_findings)
    winner = text(f"findings.{cuts.FIRST_FINDING}")
    st.markdown(text("findings.reading", pain=cuts.FINDINGS["chest_pain"], winner=winner, last=cuts.LAST_BRANCH))
    lesson.reproduce("findings")


def paper() -> None:
    # The counts of yes/no findings are about heart disease.
    lesson.choice("example", *((impurity, six, findings) if on.case.is_heart else (impurity, six)))


def steps() -> None:
    tree = cached.at_once(named.stepwise(on))
    setting = Setting("step", tree.steps, 1)
    step = tree.step(setting.value)
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.jump(text("steps.back"), setting, setting.value - 1)
        controls.jump(text("steps.next"), setting, setting.value + 1)
        st.markdown(text("steps.place", step=setting.value, steps=len(tree.steps)))
    who = text("and").join(wording.conditions(text, tree.root.answers(step.node.path))) or text("steps.everyone")
    question = wording.asked(text, step.node.question) if step.node.question else ""
    fate = text(f"fate.{step.outcome}", question=question, gain=step.gain, depth=growth.DEPTH, size=growth.MIN_SIZE)
    st.markdown(text("steps.reading", who=who, risk=step.node.risk, fate=fate))
    lesson.block(flowchart.flowchart, step.root, frozenset([step.node.path]), step.waiting, True)
    lesson.scorecard(step.root.scores, "train")
    lesson.reproduce("steps", STEPS=setting.value)


def units() -> None:
    result = cached.quick(quirks.units, split, roles.units)
    st.markdown(text("units.rounding" if result.changed.count else "units.same", changed=result.changed))
    lesson.block(charts.unit_thresholds, result)
    lesson.scoreboard(dict(zip(charts.unit_names(text, result), result.scores, strict=True)))
    lesson.reproduce("units", FEATURE=roles.units, FACTOR=result.factor, DECIMALS=result.column.decimals + 1)


def one_call() -> None:
    if fork := cached.quick(quirks.same_call, split):
        node, sides = fork
        st.markdown(text("one_call.found", sides=sides))
        lesson.block(flowchart.flowchart, node)
        lesson.scorecard(cached.at_once(named.stepwise(on)).root.scores, "whole")
    else:
        sides = cuts.LAST_BRANCH
        st.markdown(text("one_call.absent", sides=sides))
    lesson.reproduce("one_call", SIDES=[(side.count, side.total) for side in (sides.yes, sides.no)])


def greedy() -> None:
    result = cached.queued(named.foresight(on))
    ginis = {"greedy": quirks.leaf_gini(result.greedy), "best": quirks.leaf_gini(result.best)}
    st.markdown(text(f"greedy.{result.regime}", **ginis))
    trees = {text("greedy.usual"): result.greedy, text("greedy.searched"): result.best}
    for column, (label, root) in zip(st.columns(2), trees.items(), strict=True):
        with column:
            st.markdown(label)
            lesson.block(flowchart.flowchart, root)
    lesson.scoreboard({label: root.scores for label, root in trees.items()}, "train")
    lesson.reproduce("greedy", MOST_CUTS=quirks.first_cuts_tried(split.train))


def beyond() -> None:
    result = cached.quick(quirks.reach, split, roles.trend)
    lesson.figure_beside(text("reach.reading", youngest=result.youngest, oldest=result.oldest), charts.reach, result)
    lesson.scoreboard({text("reach.tree"): result.scores["tree"], text("model.logistic"): result.scores["logistic"]})
    lesson.reproduce("beyond", FEATURE=roles.trend, VALUES=result.values[result.tabled].tolist())


def habits() -> None:
    # Two of them need a measurement.
    lesson.choice("habit", *((units, one_call, greedy, beyond) if roles.trend else (one_call, greedy)))


lesson.tabs(be_the_tree, paper, steps, habits)
lesson.close()
