from functools import partial

import streamlit as st

from lib.charts import flowchart, wording
from lib.charts import tree as charts
from lib.course.lessons import tree as named
from lib.experiments import own_rule, tree
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

DEPTH = Setting("depth", range(1, 7), named.DEPTH)
VIEW = Setting("view", ("chart", "rules"), "chart")
GROUP = Setting("group", ("all", "missed", "false_alarms", "own"), "all")
REVEAL, PEEKED = controls.switch("reveal"), controls.switch("peeked")

text = lesson.open("tree")
on, progress = cached.opening(), state.visit().progress
case, split = on.case, on.split


def read() -> None:
    fitted, view = cached.at_once(named.fitted(on, controls.slider(DEPTH))), VIEW.value
    lesson.block(flowchart.flowchart if view == "chart" else flowchart.written_rules, fitted.root)
    controls.radio(VIEW)
    reading = text(
        "reading" if view == "chart" else "reading_rules", patients=len(split.train), leaves=len(fitted.root.leaves())
    )
    has_odd_label = case.is_heart and "cp" in fitted.features
    st.markdown(text.sentences([reading, text("odd_label")]) if has_odd_label else reading)
    if not lesson.held("scorecard"):
        lesson.scorecard(fitted.test_scores)
    lesson.figure_beside(text("leaves.reading", leaf=fitted.smallest_leaf), charts.leaf_certainty, fitted.root)
    lesson.reproduce("read")


def own_findings(fitted: tree.FittedTree) -> dict[str, float]:
    def ask(feature: str) -> float:
        setting = Setting(case.parameter(feature), *tree.possible_findings(on.cohort, feature))
        column = split.train.about(feature)
        label = wording.axis_title(text, column)
        if column.codes:
            return controls.menu(setting, lambda code: wording.value(text, column, code), label=label)
        return controls.slider(setting, "{:g}".format, label=label)

    return {feature: ask(feature) for feature in fitted.features}


def follow() -> None:
    fitted = cached.at_once(named.fitted(on, DEPTH.value))
    side, picture, _ = lesson.stage()
    with side:
        group = "own" if case.is_private else controls.radio(GROUP)
        if group == "own":
            findings, truth = own_findings(fitted), text("follow.invented")
        elif patients := fitted.patients(group):
            chosen = Setting("patient", list(patients), next(iter(patients)))
            index = patients[controls.menu(chosen, lambda row: text("patient_row", row=row), scope=group)]
            findings, truth = fitted.test.findings(index), text(f"follow.{fitted.verdict(index)}")
            asked = tuple((split.test.about(name), findings[name]) for name in fitted.features)
            lesson.block(charts.findings, asked, fitted.test.filled_in(index))
        else:
            st.markdown(text("follow.none"))
            lesson.reproduce("read")
            return
    route = fitted.root.route(findings)
    with picture:
        lesson.block(flowchart.flowchart, fitted.root, frozenset(node.path for node in route))
    path = text("and").join(wording.conditions(text, fitted.root.answers(route[-1].path)))
    picture.markdown(text("follow.reading", path=path, leaf=route[-1].risk, truth=truth))
    lesson.reproduce("follow", FINDINGS={name: findings[name] for name in fitted.features})
    lesson.scorecard(fitted.test_scores)


def surprise() -> None:
    fitted, counts = cached.at_once(named.fitted(on, DEPTH.value)), cached.quick(tree.chest_pain, on.cohort)
    root = "pain" if fitted.root_feature == "cp" else "other"
    opening = text(f"pain.root.{root}", root=wording.name(text, fitted.root_feature))
    reading = text("pain.reading", fourth=counts.disease[4], first=counts.disease[1])
    lesson.figure_beside(f"{opening}\n\n{reading}", charts.disease_by_chest_pain, counts)
    st.markdown(text("pain.accounts", fourth=counts.exercise_angina[4], first=counts.exercise_angina[1]))
    lesson.reproduce("surprise")
    lesson.scorecard(fitted.test_scores)


def ask_for_sign(number: int, locked: bool) -> own_rule.Sign | None:
    finding = Setting(f"finding{number}", ("none", *split.train.features), case.roles.sign if number == 1 else "none")
    feature = controls.menu(
        finding, partial(wording.name, text), label=text("beat.sign", number=number), disabled=locked
    )
    if feature == "none":
        return None
    options = own_rule.signs(split.train.about(feature))
    return controls.menu(
        Setting(f"sign{number}", options, options[0]),
        lambda sign: wording.condition(text, sign.question, sign.answer),
        label=text("beat.when"),
        scope=feature,
        disabled=locked,
    )


def lock() -> None:
    """Back undoes the URL's switches, so the record remembers that the test patients were seen."""
    if not REVEAL.value and progress.has_faced_test(on.seed, case.name):
        PEEKED.set(1)
    REVEAL.set(1)
    progress.face_test(on.seed, case.name)


def unlock() -> None:
    REVEAL.set(0)
    PEEKED.set(1)


def face_the_test(rule: list[own_rule.Sign], needed: int) -> None:
    yours, trees = own_rule.rule_scores(split.test, rule, needed), cached.at_once(named.fitted(on)).test_scores
    lesson.scoreboard({text("beat.yours"): yours, text("model.tree"): trees})
    st.markdown(text(f"contest.{own_rule.contest(yours, trees)}", yours=yours.accuracy, tree=trees.accuracy))
    st.markdown(text("beat.peeking"))


def beat() -> None:
    st.markdown(text("beat.intro"))
    locked, rule = bool(REVEAL.value), []
    for number, column in enumerate(st.columns(3), start=1):
        with column:
            if sign := ask_for_sign(number, locked):
                rule.append(sign)
    if rule:
        counts = Setting("needed", range(1, len(rule) + 1), 1)
        needed = controls.radio(counts, str, disabled=locked) if len(rule) > 1 else 1
        lesson.scorecard(own_rule.rule_scores(split.train, rule, needed), "train")
        signs = [(sign.question.feature, "<=" if sign.answer else ">", sign.question.cut) for sign in rule]
        lesson.reproduce("beat", SIGNS=signs, NEEDED=needed, LOCKED=locked)
    else:
        st.markdown(text("beat.empty"))
    if locked:
        st.button(text("beat.unlock"), on_click=unlock)
    else:
        st.button(text("control.reveal"), type="primary", disabled=not rule, on_click=lock)
    if PEEKED.value or (not locked and progress.has_faced_test(on.seed, case.name)):
        st.markdown(text("beat.peeked"))
    if locked and rule:
        face_the_test(rule, needed)


if case.is_heart:
    lesson.tabs(read, follow, surprise, beat)
else:
    lesson.tabs(read, follow, beat)
lesson.close(DEPTH=DEPTH.value)
