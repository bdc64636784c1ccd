"""The live figure of each step of a plan: a lesson's own experiment at the default seed, with one control at most."""

from collections.abc import Callable

from lib.charts import boosting as boosting_charts
from lib.charts import explanations as explanation_charts
from lib.charts import flowchart, forms, palette
from lib.charts import forest as forest_charts
from lib.charts import imbalance as imbalance_charts
from lib.charts import importance as importance_charts
from lib.charts import leakage as leakage_charts
from lib.charts import overfitting as overfitting_charts
from lib.charts import paper as paper_charts
from lib.charts import splits as split_charts
from lib.charts import thresholds as threshold_charts
from lib.charts import validation as validation_charts
from lib.cohorts.columns import PREDICTOR_SETS
from lib.cohorts.patients import DEFAULT_SEED
from lib.course import outline, runsheets
from lib.course.lessons import boosting as boosting_lesson
from lib.course.lessons import explanations as explanations_lesson
from lib.course.lessons import forest as forest_lesson
from lib.course.lessons import imbalance as imbalance_lesson
from lib.course.lessons import importance as importance_lesson
from lib.course.lessons import leakage as leakage_lesson
from lib.course.lessons import overfitting as overfitting_lesson
from lib.course.lessons import paper as paper_lesson
from lib.course.lessons import splits as splits_lesson
from lib.course.lessons import thresholds as thresholds_lesson
from lib.course.lessons import tree as tree_lesson
from lib.course.lessons import validation as validation_lesson
from lib.experiments import (
    boosting,
    forest,
    imbalance,
    importance,
    instability,
    leak_lab,
    overfitting,
    prognosis,
    thresholds,
)
from lib.experiments.models import forest_size
from lib.measures.decisions import Clinic
from lib.measures.scores import Scores
from lib.text import Text
from lib.ui import cached, controls, state
from lib.ui.state import Setting
from lib.ui.workshop import ward_exhibits
from lib.ui.workshop.exhibit import Exhibit, choose, opening


def words_for(step: str) -> Text:
    """Those of the step's lesson, about the patients that its figure shows."""
    current, page = state.visit(), runsheets.STEPS[step][0]
    follows_case = page in outline.ANY_CASE and not runsheets.borrows_patients(step, current.case)
    return Text(current.text.language, page, current.case if follows_case else None)


def _who(text: Text, who: str, scores: Scores, **values: object) -> str:
    return text(f"who.{who}", patients=scores.patients, **values)


def _flowchart(text: Text) -> Exhibit:
    fitted = cached.at_once(tree_lesson.fitted(opening()))
    scores = fitted.test_scores
    return Exhibit(flowchart.flowchart, (fitted.root,), {text("model.tree"): scores}, _who(text, "test", scores))


def _cut(text: Text) -> Exhibit:
    search, feature = cached.at_once(splits_lesson.search(opening())), opening().case.roles.first_cut
    setting = Setting("cut", list(search.cuts[feature]), search.opening_cut(feature))
    cut = search.cuts[feature][controls.slider(setting, "{:g}".format, label=text("control.cut"))]
    says = text.of("workshop")("exhibit.gain", before=search.best.sides.before, best=search.best.sides.gain)
    return Exhibit(
        split_charts.dot_plot, (search, feature), {"": cut.scores}, _who(text, "cut", cut.scores), says, setting
    )


def _deep(text: Text) -> Exhibit:
    setting = Setting("depth", overfitting.DEPTHS, runsheets.DEEP)
    depth, sweep = controls.slider(setting), cached.queued(overfitting_lesson.depth_sweep(opening()))
    scores = sweep.at(depth).scores
    return Exhibit(
        overfitting_charts.sweep_curve, (sweep, "depth"), {"": scores}, _who(text, "test", scores), follows=setting
    )


def _panel(text: Text) -> Exhibit:
    most = forest_size(opening().cohort)
    setting = Setting("trees", forest.tree_counts(most), most)
    trees, panel = controls.slider(setting, label=text("control.trees")), cached.queued(forest_lesson.panel(opening()))
    rows = {text(f"scored.{who}"): getattr(panel.scores(trees), who) for who in ("train", "out_of_bag", "test")}
    return Exhibit(forest_charts.out_of_bag_curve, (panel,), rows, "", follows=setting)


def _contest(text: Text) -> Exhibit:
    result = cached.queued(forest_lesson.contest(opening()))
    rows = {text(f"model.{name}"): model.scores for name, model in result.models.items()}
    return Exhibit(
        forest_charts.contest, (result, "accuracy"), rows, _who(text, "folds", result.models["forest"].scores)
    )


def _noise(text: Text) -> Exhibit:
    setting = Setting("method", ("impurity", "permutation"), "impurity")
    method = choose(text, setting, lambda name: text(f"importance.{name}"))
    result = cached.queued(importance_lesson.with_noise(opening()))
    scores = result.validation.scores
    return Exhibit(
        importance_charts.ranking, (result, method, (importance.NOISE,)), {"": scores}, _who(text, "folds", scores)
    )


def _leak(text: Text) -> Exhibit:
    models = {
        "with": cached.queued(leakage_lesson.leaky(opening())),
        "without": cached.queued(leakage_lesson.honest(opening())),
    }
    setting = Setting("columns", list(models), "with")
    shown = models[
        controls.radio(setting, lambda name: text(f"models.{name}"), label=text.of("workshop")("exhibit.columns"))
    ]
    rows = {text(f"models.{name}"): model.validation.scores for name, model in models.items()}
    says = text.of("workshop")("exhibit.auc", auc=shown.validation.auc)
    return Exhibit(leakage_charts.reliance, (shown,), rows, _who(text, "deaths", shown.validation.scores), says)


def _lab(text: Text) -> Exhibit:
    result = cached.queued(leakage_lesson.trial(opening(), "selection"))
    rows = {text("way.wrong"): result.wrong.scores, text("way.right"): result.right.scores}
    says = text.of("workshop")("exhibit.lab", columns=leak_lab.NOISE_COLUMNS, kept=leak_lab.KEPT_COLUMNS)
    return Exhibit(leakage_charts.trial, (result,), rows, text("who.lab"), says)


def _rare(text: Text) -> Exhibit:
    percent = controls.slider(Setting("prevalence", range(1, 96), runsheets.RARE), suffix="%")
    scores = cached.queued(thresholds_lesson.predictions(opening())).scores[50]
    people = Clinic(scores, percent / 100).people
    says = text.of("workshop")("exhibit.people", people=people)
    return Exhibit(threshold_charts.icon_array, (people,), {"": scores}, _who(text, "test", scores), says)


def _risks(text: Text) -> Exhibit:
    setting = Setting("model", thresholds.MODELS, thresholds_lesson.MODEL)
    model = choose(text, setting)
    result = cached.queued(thresholds_lesson.predictions(opening(), model))
    arguments, scores = (result.calibration, palette.MODELS[model]), result.scores[50]
    return Exhibit(
        forms.calibration_plot,
        arguments,
        {"": scores},
        _who(text, "test", scores),
        text.of("workshop")("exhibit.risks"),
    )


def _travel(text: Text) -> Exhibit:
    setting = Setting("predictors", list(PREDICTOR_SETS), "all")
    chosen = choose(text, setting, lambda name: text(f"predictors.{name}", count=len(PREDICTOR_SETS[name])))
    journey = cached.queued(validation_lesson.journey(opening(), chosen))
    rows = {text(f"site.{site}"): each.scores for site, each in journey.sites.items()}
    return Exhibit(validation_charts.by_hospital, (journey, "sensitivity", True), rows, "")


def _newer(text: Text) -> Exhibit:
    setting, given = Setting("size", boosting.SIZES, "all"), (cached.seriously_ill(), DEFAULT_SEED)
    size = choose(text, setting, lambda size: text("size.all") if size == "all" else f"{size:,}")
    entrants = [cached.queued(boosting_lesson.entrant(opening(), model, size)) for model in prognosis.MODELS]
    result = cached.quick(boosting.contest, *given, size, *entrants)
    rows = {text(f"model.{name}"): result.scores[name] for name in ("boosting", "logistic")}
    return Exhibit(boosting_charts.areas, (result,), rows, _who(text, "folds", result.scores["boosting"]))


def _shap(text: Text) -> Exhibit:
    words = text.of("workshop")
    setting = Setting("outcomes", ("shuffled", "real"), "shuffled")
    shuffled = controls.radio(setting, label=words("exhibit.outcomes")) == "shuffled"
    result = cached.queued(explanations_lesson.small_study(opening(), shuffled))
    scores, says = result.tested.scores, words("exhibit.auc", auc=result.tested.auc.value)
    return Exhibit(explanation_charts.beeswarm, (result,), {"": scores}, _who(text, "test", scores), says)


def _smote(text: Text) -> Exhibit:
    setting = Setting("correction", imbalance.CORRECTIONS[1:], "smote")
    correction = choose(text, setting)
    result = cached.queued(imbalance_lesson.comparison(opening()))
    plain, corrected = result.models["none"], result.models[correction]
    rows = {text("correction.none"): plain.scores, text(f"correction.{correction}"): corrected.scores}
    says = text.of("workshop")("exhibit.rebalanced", plain=plain.auc.value, corrected=corrected.auc.value)
    return Exhibit(imbalance_charts.calibrations, (result, correction), rows, _who(text, "folds", plain.scores), says)


def _precision(text: Text) -> Exhibit:
    setting, percent = Setting("rarity", imbalance.PREVALENCES, runsheets.RARE), 20
    controls.slider(setting, "{}%".format, label=text("control.prevalence"))
    result = cached.queued(imbalance_lesson.comparison(opening()))
    scores, says = result.scores["none"][percent], text.of("workshop")("exhibit.precision")
    who = _who(text, "at", scores, percent=percent)
    return Exhibit(imbalance_charts.precision_curve, (result, percent), {"": scores}, who, says, setting)


def _shortcuts(text: Text) -> Exhibit:
    setting = Setting("shortcut", ("balance", "late"), "balance")
    shortcut = choose(text, setting, control="shortcuts")
    result = cached.queued(paper_lesson.written(opening(), (shortcut,)))
    rows = {text("row.reported"): result.reported.scores, text("row.untouched"): result.untouched.scores}
    return Exhibit(paper_charts.claim_and_truth, (result, True), rows, text("who.both"))


def spread(text: Text, seeds: tuple[int, ...]) -> Exhibit:
    """Of the room's own splits."""
    lottery, words = cached.quick(instability.lottery, cached.cohort(), seeds), text.of("workshop")
    rows = {words("exhibit.lowest"): lottery.worst.scores, words("exhibit.highest"): lottery.best.scores}
    says, who = words("exhibit.spread", lottery=lottery), _who(text, "test", lottery.best.scores)
    return Exhibit(overfitting_charts.ticket_spread, (lottery, None), rows, who, says)


# Each takes the words of its step's lesson, and draws its control.
BY_STEP: dict[str, Callable[[Text], Exhibit]] = {
    "flowchart": _flowchart,
    "cut": _cut,
    "deep": _deep,
    "panel": _panel,
    "contest": _contest,
    "noise": _noise,
    "leak": _leak,
    "lab": _lab,
    "rare": _rare,
    "risks": _risks,
    "travel": _travel,
    "newer": _newer,
    "shap": _shap,
    "smote": _smote,
    "precision": _precision,
    "shortcuts": _shortcuts,
    **ward_exhibits.BY_STEP,
}
