from dataclasses import asdict
from functools import partial

import streamlit as st

import lib.ui.models_first  # noqa: F401
from lib.charts import appraise as charts
from lib.course.appraisal import ANSWERS, LESSON_OF, OUR_ANSWERS
from lib.experiments import forest, thresholds, validation
from lib.measures import reported
from lib.measures.decisions import Clinic
from lib.ui import cached, controls, lesson, state
from lib.ui.state import Setting

ITEMS = {item: Setting(item, ANSWERS, "") for item in LESSON_OF}
FORM = Setting("form", ("counts", "rates"), "counts")
PREVALENCE = Setting("prevalence", range(1, 96), 10)
BOXES = {
    "counts": ("found", "missed", "false_alarms", "cleared"),
    "rates": ("sensitivity", "specificity", "ill", "well"),
}

text = lesson.open("appraise")
typed = state.visit().typed


def paper_numbers() -> Clinic:
    read = reported.from_counts if FORM.value == "counts" else reported.from_rates
    return Clinic(read(*(typed.get(box) for box in BOXES[FORM.value])), PREVALENCE.value / 100)


def numbers_if_any() -> Clinic | None:
    try:
        return paper_numbers()
    except reported.TableError:
        return None


def offer_card() -> None:
    answers = {item: setting.value for item, setting in ITEMS.items()}
    card = partial(charts.card, text, typed.get("paper", ""), answers, numbers_if_any())
    lesson.download(text("card.download"), "appraisal.html", card)


def questions() -> None:
    controls.typed(st.text_input, "paper", text("paper"), "", max_chars=200)
    with st.container(key="items", gap="xsmall"):
        for number, (item, setting) in enumerate(ITEMS.items(), start=1):
            label = text("item", number=number, ask=text(f"{item}.ask"), why=text(f"{item}.why"))
            controls.radio(setting, lambda answer: text(f"answer.{answer}"), label=label)
            lesson.link(LESSON_OF[item], text("see", title=text(f"page.{LESSON_OF[item]}")))
    offer_card()


def numbers() -> None:
    form = controls.radio(FORM)
    for column, box in zip([*st.columns(2), *st.columns(2)], BOXES[form], strict=True):
        limits = {"min_value": 0.0, "format": "%g"} if box in ("sensitivity", "specificity") else {"min_value": 0}
        with column:
            controls.typed(st.number_input, box, text(f"box.{box}"), **limits)
    controls.slider(PREVALENCE, suffix="%")
    try:
        clinic = paper_numbers()
    except reported.TableError as error:
        st.info(text(f"problem.{error.cause}", **error.values))
    else:
        st.html(charts.numbers(text, clinic))
        counts = {name.upper(): count for name, count in asdict(clinic.scores).items()}
        lesson.reproduce("numbers", PREVALENCE=clinic.prevalence, **counts)
    offer_card()


def example() -> None:
    split, cohort, seed = cached.split(), cached.cleveland(), state.SEED.value
    ours = cached.slow(thresholds.predictions, split, "forest")
    facts = {
        "prevalence": cohort.prevalence,
        "train": split.train,
        "predictors": len(cohort.features),
        "tested": len(split.test),
        "women": validation.Result(split.test, ours.risks).by_sex["women"].patients.events,
        "away": cached.slow(validation.journey, cached.tables(), seed, "all").found_away,
        "lead": cached.slow(forest.comparison, cohort, seed).lead("logistic", "auc"),
    }
    st.markdown(text("example.intro", auc=ours.auc))
    lesson.define("disease")
    st.html(charts.answer_table(text, OUR_ANSWERS, {item: text(f"{item}.ours", **facts) for item in LESSON_OF}))
    lesson.scorecard(ours.scores[50])
    st.markdown(text("example.verdict"))
    lesson.reproduce("example")


lesson.tabs(questions, numbers, example)
lesson.close()
