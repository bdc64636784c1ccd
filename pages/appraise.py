from dataclasses import asdict
from functools import partial
from itertools import pairwise

import streamlit as st

from lib.charts import appraise as charts
from lib.cohorts import patients
from lib.course.appraisal import ANSWERS, KINDS, LESSON_OF, OUR_ANSWERS, TIME_TO_EVENT, YES_OR_NO, asked_of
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
    "ranking": ("auc", "c_index", "comparator", "auc_low", "auc_high"),
    "calls": ("sensitivity", "specificity", "accuracy", "f1", "ppv", "npv", "positives"),
}
# A study of the time to an event is asked only for these, though a box that is already filled in stays.
OVER_TIME = ("patients", "events", "built_on", "predictors", "auc", "c_index", "comparator")

text = lesson.open("appraise")
typed = state.visit().typed
opened = papers.opened()
has_abstract, has_table = (any(map(opened.typed, boxes)) for boxes in (abstract.BOXES, CELLS))
# A paper that has never been given a form opens on the boxes that were filled in.
FORM = PaperSetting("form", ("rates", "counts"), "counts" if has_table and not has_abstract else "rates", opened)
PREVALENCE = PaperSetting("prevalence", range(1, 96), 10, opened)
KIND = PaperSetting("kind", KINDS, YES_OR_NO, opened)
for setting in (FORM, PREVALENCE, KIND):
    setting.adopt()


def read_abstract() -> Abstract:
    """Kept in the visit until a box changes, because no shared cache may hold what a visitor typed."""
    given = {box: opened.typed(box) for box in abstract.BOXES}, KIND.value == TIME_TO_EVENT
    if typed.get("paper_boxes") != given:
        typed.update(paper_boxes=given, paper_abstract=abstract.read(*given))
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
    card = partial(charts.card, text, opened.typed("title"), opened.answers, *figures_if_any(), KIND.value)
    lesson.download(text("card.download"), opened.file_name(".html"), card)


def ask_for(name: str, box: str, label: str, max_chars: int) -> None:
    kept.text(st.text_input, name, opened.entry(f"typed-{box}"), label, max_chars=max_chars, autocomplete="off")


def questions() -> None:
    papers.shelf(opened)
    ask_for("paper", "title", text("paper"), max_chars=200)
    asked, answers = asked_of(controls.radio(KIND)), opened.answers
    options = [text(f"answer.{answer}") for answer in ANSWERS]
    lesson_after = {item: asked[following] for item, following in pairwise(asked)}
    with st.container(key="items", gap="xsmall"):
        for number, (item, taught_in) in enumerate(asked.items(), start=1):
            label = text("item", number=number, ask=text(f"{item}.ask"), why=text(f"{item}.why"))
            entry, chosen = opened.entry(f"item-{item}"), ANSWERS.index(answers[item]) + 1 if answers[item] else None
            kept.radio(
                item, f"entry_{entry}", label, options, chosen, partial(opened.record.put, entry), horizontal=True
            )
            # Neighbours with the same lesson share one link.
            if taught_in != lesson_after.get(item):
                lesson.link(taught_in, text("see", title=text(f"page.{taught_in}")))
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
    over_time = KIND.value == TIME_TO_EVENT
    st.caption(text("abstract.over_time" if over_time else "abstract.how"))
    clinic, paper = figures_if_any() if has_abstract else (None, None)
    for group, every_box in GROUPS.items():
        boxes = [box for box in every_box if not over_time or box in OVER_TIME or opened.typed(box)]
        if not boxes:
            continue
        with st.container(key=f"boxes_{group}"):
            for box in boxes:
                ask_for(f"paper_{box}", box, text(f"box.{box}"), max_chars=80)
        problems = {box: paper.problems[box] for box in boxes if paper and box in paper.problems}
        with st.container():
            for box, cause in problems.items():
                st.html(charts.problem(text, box, cause))
            if paper and (unread := charts.unread(text, paper, boxes)):
                st.html(unread)
    if paper is None or not (paper.counts or paper.rates):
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
            st.caption(
                text.sentences([text("clinic.assumption"), *([] if over_time else [text("abstract.no_intervals")])])
            )


def numbers() -> None:
    papers.shelf(opened)
    has_choice = controls.radio(KIND) != TIME_TO_EVENT or FORM.value == "counts" or has_table
    (from_table if has_choice and controls.radio(FORM) == "counts" else from_abstract)()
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
    lesson.define("outcome")
    st.html(charts.answer_table(text, OUR_ANSWERS, {item: text(f"{item}.ours", **facts) for item in LESSON_OF}))
    lesson.scorecard(ours.scores[50])
    st.markdown(text("example.verdict"))
    lesson.reproduce("example")


lesson.tabs(questions, numbers, example)
lesson.close()
