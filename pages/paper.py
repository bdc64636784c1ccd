import streamlit as st

from lib.charts import paper as charts
from lib.course.lessons import paper as named
from lib.experiments import paper
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

SWITCHES = {name: controls.switch(name) for name in paper.SHORTCUTS}
CASE = Setting("case", tuple(paper.CASES), 1)

text = lesson.open("paper")
on = cached.opening()


def label(shortcut: str) -> str:
    return text(f"shortcut.{shortcut}")


def harm(shortcut: str) -> str:
    return text("one_of", name=f"**{label(shortcut)}**", values=text(f"harm.{shortcut}"))


def refit(shortcuts: tuple[str, ...]) -> paper.Manuscript:
    return cached.queued(named.written(on, shortcuts))


def truth(result: paper.Manuscript) -> str:
    reported, untouched = result.reported.auc.value, result.untouched.auc.value
    numbers = text("truth.numbers", reported=reported, untouched=untouched, gap=result.inflation)
    rivals = text("truth.rivals", rival=result.rival.auc.value, fair=result.fair_rival.auc.value)
    if {"balance", "handicap"} <= set(result.shortcuts):
        rivals = text.sentences([rivals, text("handicap_scored")])
    return text.sentences([text(f"truth.{result.regime}"), numbers]) + "\n\n" + rivals


def scores(result: paper.Manuscript) -> None:
    lesson.scoreboard(
        {text("row.reported"): result.reported.scores, text("row.untouched"): result.untouched.scores}, "both"
    )


def say_markers(result: paper.Manuscript) -> None:
    st.caption(text("markers", markers=paper.MARKERS, kept=paper.KEPT, noise=result.noise_kept))


def write() -> None:
    side, picture, reading = lesson.stage("_picture_first")
    with side:
        shortcuts = controls.pills(text("control.shortcuts"), SWITCHES, label)
        result = refit(shortcuts)
    with reading:
        if not (waiting := lesson.held("untouched")):
            st.markdown(truth(result))
    with picture:
        lesson.figure(charts.claim_and_truth, result, not waiting)
    say_markers(result)
    lesson.block(charts.abstract, result, "plain", True)
    if not waiting:
        st.markdown("\n".join(f"- {harm(name)}" for name in shortcuts) or text("no_shortcut"))
        scores(result)
    lesson.reproduce("write", SHORTCUTS=list(shortcuts))


def send_report(case: int, ticks: dict[str, Setting[int]]) -> None:
    state.touch()
    state.visit().progress.send_report(case, tuple(name for name, tick in ticks.items() if tick.value))


def referee() -> None:
    case = controls.radio(CASE, str)
    # Each abstract has its own ticks, so that moving on starts afresh and coming back finds them.
    ticks, checked = (
        {name: controls.switch(f"{name}{case}") for name in paper.SHORTCUTS},
        controls.switch(f"checked{case}"),
    )
    # Back undoes the URL's switches, so the record holds a report that has been sent.
    if (sent := state.visit().progress.report_on(case)) is not None:
        checked.set(1)
        for name, tick in ticks.items():
            tick.set(int(name in sent))
    result = refit(paper.CASES[case])
    lesson.block(charts.abstract, result, "coy", bool(checked.value))
    suspected = controls.pills(text("control.suspects"), ticks, label, disabled=bool(checked.value))
    if not checked.value:
        st.button(text("referee.check"), on_click=send_report, args=(case, ticks))
        return
    marks = paper.referee(result.shortcuts, suspected)
    lines = (
        text(f"mark.{mark}", shortcut=label(name), sentence=charts.method(text, result, "coy", name))
        for name, mark in marks.items()
    )
    found, missed, innocent = map(list(marks.values()).count, ("found", "missed", "innocent"))
    right = len(paper.SHORTCUTS) - missed - innocent
    summary = text.sentences(
        [
            text("referee.mark", right=right, total=len(paper.SHORTCUTS)),
            text("referee.score", found=found, hidden=found + missed) if result.shortcuts else text("referee.sound"),
            *([text("referee.accused", count=innocent)] if innocent else []),
        ]
    )
    st.markdown("\n\n".join([summary, "\n".join(lines), truth(result)]))
    say_markers(result)
    controls.jump(text("referee.next"), CASE, case + 1, to_top=True)
    lesson.figure(charts.claim_and_truth, result, True)
    scores(result)
    lesson.reproduce("write", SHORTCUTS=list(result.shortcuts))


lesson.tabs(write, referee)
lesson.close()
