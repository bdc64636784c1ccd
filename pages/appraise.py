from dataclasses import asdict
from functools import partial

import streamlit as st

from lib.charts import appraise as charts
from lib.cohorts import patients
from lib.course.appraisal import ANSWERS, LESSON_OF, OUR_ANSWERS
from lib.course.lessons import forest, thresholds, validation
from lib.experiments.validation import Result
from lib.measures import abstract, reported
from lib.measures.abstract import Abstract
from lib.measures.decisions import Clinic
from lib.ui import cached, controls, lesson, papers, state
from lib.ui.papers import PaperSetting
from lib.ui.record import kept

CELLS = ("found", "missed", "false_alarms", "cleared")
GROUPS = {
    "study": ("patients", "events", "prevalence"),
    "size": ("built_on", "predictors"),
    "ranking": ("auc", "comparator", "auc_low", "auc_high"),
    "calls": ("sensitivity", "specificity", "accuracy", "f1", "ppv", "npv"),
}

text = lesson.open("appraise")
typed = state.visit().typed
opened = papers.opened()
has_abstract, has_table = (any(map(opened.typed, boxes)) for boxes in (abstract.BOXES, CELLS))
# A paper that has never been given a form opens on the boxes that were filled in.
FORM = PaperSetting("form", ("rates", "counts"), "counts" if has_table and not has_abstract else "rates", opened)
PREVALENCE = PaperSetting("prevalence", range(1, 96), 10, opened)
FORM.adopt()
PREVALENCE.adopt()


def read_abstract() -> Abstract:
    """Kept in the visit until a box changes, because no shared cache may hold what a visitor typed."""
    boxes = {box: opened.typed(box) for box in abstract.BOXES}
    if typed.get("paper_boxes") != boxes:
        typed.update(paper_boxes=boxes, paper_abstract=abstract.read(boxes))
    return typed["paper_abstract"]


def read_table() -> Clinic:
    return Clinic(
        reported.from_counts(*(kept.whole_number(opened.typed(cell)) for cell in CELLS)), PREVALENCE.value / 100
    )


def figures_if_any() -> tuple[Clinic | None, Abstract | None]:
    """From the chosen form, unless only the other is filled in."""
    if has_abstract and (FORM.value == "rates" or not has_table):
        paper = read_abstract()
        return Clinic(paper.scores, PREVALENCE.value / 100) if paper.scores else None, paper
    try:
        return read_table(), None
    except reported.TableError:
        return None, None


def offer_card() -> None:
    card = partial(charts.card, text, opened.typed("title"), opened.answers, *figures_if_any())
    lesson.download(text("card.download"), opened.file_name(".html"), card)


def ask_for(name: str, box: str, label: str, max_chars: int) -> None:
    kept.text(st.text_input, name, opened.entry(f"typed-{box}"), label, max_chars=max_chars, autocomplete="off")


def questions() -> None:
    papers.shelf(opened)
    ask_for("paper", "title", text("paper"), max_chars=200)
    options = [text(f"answer.{answer}") for answer in ANSWERS]
    with st.container(key="items", gap="xsmall"):
        for number, (item, answer) in enumerate(opened.answers.items(), start=1):
            label = text("item", number=number, ask=text(f"{item}.ask"), why=text(f"{item}.why"))
            entry, chosen = opened.entry(f"item-{item}"), ANSWERS.index(answer) + 1 if answer else None
            kept.radio(
                item, f"entry_{entry}", label, options, chosen, partial(opened.record.put, entry), horizontal=True
            )
            lesson.link(LESSON_OF[item], text("see", title=text(f"page.{LESSON_OF[item]}")))
    offer_card()


def show_table(clinic: Clinic, who: str) -> None:
    st.html(charts.numbers(text, clinic, who))
    counts = {name.upper(): count for name, count in asdict(clinic.scores).items()}
    lesson.reproduce("numbers", PREVALENCE=clinic.prevalence, **counts)


def from_table() -> None:
    for column, cell in zip([*st.columns(2), *st.columns(2)], CELLS, strict=True):
        with column:
            kept.count(cell, opened.entry(f"typed-{cell}"), text(f"box.{cell}"))
    controls.slider(PREVALENCE, suffix="%")
    try:
        clinic = read_table()
    except reported.TableError as error:
        st.info(text(f"problem.{error.cause}"))
    else:
        st.markdown(charts.in_your_clinic(text, clinic))
        show_table(clinic, "paper")


def from_abstract() -> None:
    st.caption(text("abstract.how"))
    clinic, paper = figures_if_any() if has_abstract else (None, None)
    for group, boxes in GROUPS.items():
        with st.container(key=f"boxes_{group}"):
            for box in boxes:
                ask_for(f"paper_{box}", box, text(f"box.{box}"), max_chars=80)
        problems = {box: paper.problems[box] for box in boxes if paper and box in paper.problems}
        with st.container():
            for box, cause in problems.items():
                st.html(charts.problem(text, box, cause))
            if paper and (unread := charts.unread(text, paper, boxes)):
                st.html(unread)
    if paper is None:
        return
    lesson.heading(text("abstract.adds_up"))
    st.html(charts.findings(text, paper) + (charts.figures(text, paper) if paper.reported else ""))
    if lacking := [text(f"box.{box}") for box in paper.lacking_for_size]:
        st.caption(text("abstract.for_size", boxes=text.join(lacking)))
    if clinic:
        lesson.heading(text("abstract.clinic"))
        controls.slider(PREVALENCE, suffix="%")
        st.markdown(charts.in_your_clinic(text, clinic))
        if paper.groups:
            show_table(clinic, "nearest")
        else:
            st.caption(text.sentences([text("clinic.assumption"), text("abstract.no_intervals")]))


def numbers() -> None:
    papers.shelf(opened)
    (from_abstract if controls.radio(FORM) == "rates" else from_table)()
    offer_card()


def example() -> None:
    on = cached.opening()
    cohort, split = on.cohort, on.split
    ours = cached.queued(thresholds.predictions(on))
    facts = {
        "prevalence": cohort.prevalence,
        "train": split.train,
        "predictors": len(cohort.features),
        "dropped": len(patients.hospital(cached.tables(), "cleveland")) - len(cohort),
        "tested": len(split.test),
        "women": Result(split.test, ours.risks).by_sex["women"].patients.events,
        "away": cached.queued(validation.journey(on)).found_away,
        "lead": cached.queued(forest.contest(on)).lead("logistic", "auc"),
    }
    st.markdown(text("example.intro", auc=ours.auc))
    lesson.define("disease")
    st.html(charts.answer_table(text, OUR_ANSWERS, {item: text(f"{item}.ours", **facts) for item in LESSON_OF}))
    lesson.scorecard(ours.scores[50])
    st.markdown(text("example.verdict"))
    lesson.reproduce("example")


lesson.tabs(questions, numbers, example)
lesson.close()
