"""The controls that say what a score is and what to ask of it. They mirror the command's flags."""

from dataclasses import replace

from lib.audit.choices import Choices
from lib.reading.table import Table
from lib.score_check.choices import DIRECTIONS, SCALES, ScoreChoices
from lib.ui import audit_form, controls, state


def choices(source: Table) -> tuple[Choices, ScoreChoices] | None:
    """None until the outcome and the score are both named."""
    text, chosen = state.visit().text, audit_form.outcome(source)
    if chosen is None:
        return None
    others = [name for name in source.columns if name != chosen.outcome]
    score = controls.pick("audit_score", text("ask.score"), others)
    if score is None:
        return None
    score_is, worse = audit_form.code("score_is", SCALES), audit_form.code("worse", DIRECTIONS)
    claim = audit_form.number("claimed_auc", min_value=0.5, max_value=1.0, step=0.01)
    groups = controls.pick_several("audit_groups", text("ask.groups"), others, placeholder=text("ask.none"))
    date, baseline = (audit_form.column(role, source, chosen) for role in ("date", "baseline"))
    with audit_form.group("several_rows"):
        stay = {role: audit_form.column(role, source, chosen) for role in ("score_time", "event_time", "stay")}
        chosen = audit_form.several_rows(source, chosen)
    with audit_form.group("more"):
        chosen = audit_form.trusted(source, audit_form.follow_up(source, chosen))
        site = audit_form.column("site", source, chosen)
    about = ScoreChoices(score, score_is, worse, claim, groups, **stay)
    return replace(chosen, date=date, baseline=baseline, site=site), about
