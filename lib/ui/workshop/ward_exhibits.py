"""The live figures of the hospital committee's plan. Each has one control, as in `exhibits.py`."""

from collections.abc import Callable

from lib.charts import fairness as fairness_charts
from lib.charts import impact as impact_charts
from lib.charts import survival as survival_charts
from lib.course.lessons import fairness as fairness_lesson
from lib.course.lessons import impact as impact_lesson
from lib.course.lessons import survival as survival_lesson
from lib.experiments import fairness, impact, survival
from lib.text import Text
from lib.ui import cached, controls
from lib.ui.state import Setting
from lib.ui.workshop.exhibit import Exhibit, choose, opening


def _censored(text: Text) -> Exhibit:
    counting = choose(text, Setting("counting", survival.COUNTINGS, "dropped"))
    trial = cached.queued(survival_lesson.german_trial(opening()))
    risks = trial.counted[survival.LAST].risks
    says = text.of("workshop")("exhibit.counted", risk=risks[counting], right=risks["kaplan_meier"])
    return Exhibit(survival_charts.lines_in_time, (trial, counting, (survival.LAST,)), {}, "", says, _ONE_STEP)


def _unequal(text: Text) -> Exhibit:
    measure = choose(text, Setting("equal", fairness.EQUALITIES, "threshold"))
    diagnoses = cached.queued(fairness_lesson.by_group(opening()))
    compromise = cached.quick(fairness.equalised, diagnoses, fairness.THRESHOLD, measure)
    says = text.of("workshop")("exhibit.unequal", measures=fairness_charts.still_unequal(text, compromise))
    rows = fairness_charts.at_their_thresholds(text, compromise)
    return Exhibit(fairness_charts.side_by_side, (compromise, True), rows, text("who.own"), says)


def _records(text: Text) -> Exhibit:
    percent = choose(text, Setting("unrecorded", fairness.UNRECORDED, fairness_lesson.UNRECORDED), "{}%".format)
    result = cached.queued(fairness_lesson.under_recorded(opening(), percent))
    rows = {text(f"row.{name}"): scores for name, scores in result.scores.items()}
    return Exhibit(fairness_charts.records_and_truth, (result,), rows, "", text.of("workshop")("exhibit.records"))


def _alerts(text: Text) -> Exhibit:
    setting = Setting("alert_above", impact.THRESHOLDS, impact_lesson.THRESHOLD)
    percent = controls.slider(setting, suffix="%", label=text("control.threshold"))
    alerts = cached.queued(impact_lesson.ward_alerts(opening())).at[percent]
    who = text("who.alerts", patients=alerts.scores.patients, percent=percent)
    says = text.of("workshop")("exhibit.alerts", alerts=alerts)
    return Exhibit(impact_charts.week, (alerts, True), {"": alerts.scores}, who, says)


def _drifting(text: Text) -> Exhibit:
    watched = choose(text, Setting("watched", impact.WATCHED, "risks"))
    result = cached.queued(impact_lesson.drift(opening()))
    rows = {impact_charts.period_name(each): each.result.scores for each in (result.periods[0], result.periods[-1])}
    return Exhibit(impact_charts.monitored, (result, watched), rows, "", text.of("workshop")("exhibit.drift"))


def _helps(text: Text) -> Exhibit:
    study = choose(text, Setting("study", impact.STUDIES, "rotterdam"))
    therapy = cached.queued(impact_lesson.hormone_therapy(opening())).studies[study]
    says = text.of("workshop")("exhibit.ratio", ratio=therapy.ratio)
    return Exhibit(impact_charts.treated_and_not, (therapy,), {}, "", says)


# A figure with steps, held at its only one.
_ONE_STEP = Setting("horizon", (survival.LAST,), survival.LAST)
BY_STEP: dict[str, Callable[[Text], Exhibit]] = {
    "censored": _censored,
    "unequal": _unequal,
    "records": _records,
    "alerts": _alerts,
    "drifting": _drifting,
    "helps": _helps,
}
