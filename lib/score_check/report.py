"""The check in words and tables of plain text, for the page, the download and the terminal alike.

No count under `SMALLEST_COUNT` is given, and neither is a percentage that is made from one.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lib.audit.account import listed, sentence, short
from lib.measures.scores import FEWEST, Estimate, Proportion
from lib.score_check.check import SMALLEST_COUNT, ScoreCheck
from lib.score_check.records import Records
from lib.score_check.slices import Contrast, Slice
from lib.score_check.ward import USUAL_SENSITIVITY, Ward
from lib.text import Text

_STYLES = {"sensitivity": "z.0%", "specificity": "z.0%", "auc": "z.2f", "ratio": "z.2f"}


class Cell(NamedTuple):
    """A figure, and its interval if it has one."""

    value: str
    interval: str = ""

    def written(self, text: Text) -> str:
        return text("estimate", value=self.value, interval=self.interval) if self.interval else self.value


Rows = list[tuple[str, list[Cell]]]
"""A table's rows, each with its heading."""


class _Hidden(int):
    """A small count. It hides itself, whatever format a sentence gives it."""

    def __format__(self, style: str) -> str:
        return f"<{SMALLEST_COUNT}"


def _hiding(number: int) -> int:
    return number if number >= SMALLEST_COUNT else _Hidden(0)


def count(number: int) -> str:
    return f"{_hiding(number):,}"


def is_hidden(part: Proportion) -> bool:
    return min(part.count, part.rest) < SMALLEST_COUNT


def share(text: Text, part: Proportion) -> Cell:
    if part.total < FEWEST:
        return Cell(text("too_few"))
    if part.count < SMALLEST_COUNT:
        return Cell(text("under", share=-(-100 * SMALLEST_COUNT // part.total) / 100))
    if part.rest < SMALLEST_COUNT:
        return Cell(text("over", share=100 * (part.total - SMALLEST_COUNT) // part.total / 100))
    return estimate(text, Estimate(part.value, part.low, part.high), ".0%" if 0.1 < part.value < 0.99 else ".1%")


def estimate(text: Text, found: Estimate | None, style: str) -> Cell:
    if found is None:
        return Cell("–")
    return Cell(format(found.value, style), text("range", low=format(found.low, style), high=format(found.high, style)))


def _unit(records: Records) -> str:
    return "stays" if records.stays else "rows" if records.scored.patients is not None else "patients"


def threshold_rule(text: Text, records: Records, threshold: float) -> str:
    scale = records.scale
    side = "flag" if scale.kind == "flag" else "higher" if scale.sign > 0 else "lower"
    return text(f"rule.{side}", threshold=short(scale.label(threshold)))


def verdict(text: Text, result: ScoreCheck) -> list[str]:
    """Three sentences: how well it ranks, what it does at the threshold, and what follows."""
    overall, ward, claim = result.overall, result.ward, result.records.choices.claimed_auc
    rank = "chance" if "chance" in result.findings else "short" if overall.misses_claim else "plain"
    errors = {name: share(text, getattr(ward, name)).value for name in ("sensitivity", "specificity")}
    rule = threshold_rule(text, result.records, result.threshold)
    faults = text("and").join(text(f"flaw.{kind}") for kind in result.findings)
    end = "faults" if faults else "none" if overall.is_large_enough else "small"
    return [
        text(f"ranks.{rank}", auc=overall.auc, claim=claim),
        text("answer.ward" if result.alerting.is_chosen else "answer.example", rule=rule, **errors),
        text(f"answer.{end}", faults=faults),
    ]


def checked(text: Text, result: ScoreCheck, name: str) -> list[str]:
    records = result.records
    scored, study = records.scored, records.study
    counts = {
        "size": count(len(scored.known)),
        "events": count(scored.events),
        "patients": count(scored.known.count_patients()),
    }
    names = {"file": short(name), "score": short(records.scale.column.name), "outcome": short(study.outcome.name)}
    lines = [
        text(
            "checked.what", **names, ill=listed(text, study.choices.positive), scale=text(f"scale.{records.scale.kind}")
        ),
        text(f"checked.{_unit(records)}", **counts),
    ]
    for settled, values in records.notes:
        counted = {"count": _hiding(values["count"])} if "count" in values else {}
        lines.append(sentence(text, f"settled.{settled}", values | counted))
    for note in records.scale.column.notes:
        values = {"column": records.scale.column.name, "count": _hiding(note.rows), "examples": list(note.examples)}
        lines.append(sentence(text, f"detail.{note.what}", values))
    if not records.unscored:
        return [*lines, text("unscored.none")]
    without, others = (share(text, part).value for part in records.outcomes)
    kind = "few" if records.outcomes[0].total < FEWEST else "differ" if result.overall.unscored_differ else "alike"
    whom = "unscored.stays" if records.stays else "unscored.rows"
    return [*lines, text(whom, count=count(records.unscored)), text(f"unscored.{kind}", without=without, others=others)]


def ranking(text: Text, result: ScoreCheck) -> list[str]:
    auc, claim = result.overall.auc, result.records.choices.claimed_auc
    lines = [text("ranks.meaning", auc=auc)]
    if claim is not None:
        side = "short" if result.overall.misses_claim else "under" if auc.against(claim, ".2f") < 0 else "fits"
        lines.append(text(f"claim.{side}", claim=claim))
    return lines


def risks(text: Text, result: ScoreCheck) -> list[str]:
    overall, found = result.overall, result.overall.calibration
    if found is None:
        return [text("risks.by_stay" if result.records.scale.has_risks else "risks.points")]
    level = ("low" if found.observed > found.predicted else "high") if overall.level_is_off else "fits"
    lines = [text(f"risks.{level}", predicted=found.predicted, observed=found.observed)]
    if found.slope and overall.slope_is_off:
        lines.append(text("risks.extreme" if found.slope.value < 1 else "risks.moderate"))
    figures = {"ratio": result.records.scored.observed_expected, "intercept": found.intercept, "slope": found.slope}
    lines.append(
        text("risks.figures", **{name: estimate(text, each, "z.2f").written(text) for name, each in figures.items()})
    )
    if found.correction:
        lines.append(text("risks.correction", ratio=found.correction.observed_expected, brier=found.correction.brier))
    return lines


def level_head(text: Text) -> list[str]:
    return [text("head.score"), text("head.size"), text("calibration.observed")]


def level_rows(text: Text, result: ScoreCheck) -> Rows:
    scale = result.records.scale

    bands = result.overall.levels

    def name(low: float, high: float) -> str:
        first, last = (short(scale.label(level)) for level in (low, high)[:: scale.sign])
        if low == high:
            return first
        # The very lowest and highest scores are single patients' own.
        if low == bands[0][0]:
            return f"≤ {last}" if scale.sign > 0 else f"≥ {first}"
        if high == bands[-1][1]:
            return f"≥ {first}" if scale.sign > 0 else f"≤ {last}"
        return text("range", low=first, high=last)

    return [(name(low, high), [Cell(count(part.total)), share(text, part)]) for low, high, part in bands]


def _per_hundred(benefit: Estimate) -> Estimate:
    return Estimate(100 * benefit.value, 100 * benefit.low, 100 * benefit.high)


def ward_cells(text: Text, ward: Ward) -> dict[str, Cell]:
    """By their labels."""
    cells = {
        text("sensitivity"): share(text, ward.sensitivity),
        text("specificity"): share(text, ward.specificity),
        text("ward.ppv"): share(text, ward.ppv) if ward.ppv.total else Cell(text("ward.no_alerts")),
        text("ward.missed"): Cell("–" if 0 < ward.sensitivity.count < SMALLEST_COUNT else count(ward.sensitivity.rest)),
        text("ward.alerted"): Cell(share(text, ward.alerted).value),
    }
    if ward.alerts_a_day is not None:
        cells[text("ward.daily")] = Cell("–" if ward.alerted.count < SMALLEST_COUNT else f"{ward.alerts_a_day:,.1f}")
    each_case = None if is_hidden(ward.ppv) else Estimate(1 / ward.ppv.value, 1 / ward.ppv.high, 1 / ward.ppv.low)
    cells[text("ward.assess")] = estimate(text, each_case, ".1f")
    if benefit := ward.net_benefit:
        cells[text("ward.benefit")] = estimate(text, _per_hundred(benefit), "z.1f")
    return cells


def workload(text: Text, result: ScoreCheck) -> list[str]:
    ward, capacity, lines = result.ward, result.alerting.alerts_a_day, []
    if capacity:
        lines.append(text("ward.capacity", alerts=capacity))
    elif not result.alerting.is_chosen and result.records.scale.kind != "flag":
        lines.append(text("ward.unchosen", sensitivity=USUAL_SENSITIVITY))
    if benefit := ward.net_benefit:
        simple = 100 * ward.simple_benefit
        side = _per_hundred(benefit).side(simple, ".1f")
        lines.append(text(f"worth.{side}", simple=simple))
    if result.warning:
        in_hours = result.records.study.table.find(result.records.choices.score_time or "").kind == "date"
        lines.append(text("ward.hours" if in_hours else "ward.warning", warning=result.warning))
    if ward.alerts_a_day is None:
        lines.append(text("ward.no_dates"))
    return lines


def slice_name(text: Text, name: str) -> str:
    return short(name, 30) if name else text("others")


def slice_head(text: Text, has_risks: bool) -> list[str]:
    measures = ("sensitivity", "specificity", "auc", *(["ratio"] if has_risks else []))
    return [
        "",
        text("head.size"),
        text("head.events"),
        text("ward.alerted"),
        *(text(f"measure.{name}") for name in measures),
    ]


def slice_rows(text: Text, parts: list[Slice], has_risks: bool) -> Rows:
    def cells(part: Slice) -> list[Cell]:
        shares = [Cell(share(text, part.alerted).value), share(text, part.sensitivity), share(text, part.specificity)]
        ratio = [estimate(text, part.ratio, ".2f")] if has_risks else []
        figures = [Cell(count(part.events)), *shares, estimate(text, part.auc, ".2f"), *ratio]
        if not part.is_enough:
            figures = [Cell(text("too_small")), *(Cell("") for _ in figures[1:])]
        return [Cell(count(part.size)), *figures]

    return [(slice_name(text, part.name), cells(part)) for part in parts]


def _shows_few(part: Slice, measure: str) -> bool:
    return measure in ("sensitivity", "specificity") and is_hidden(getattr(part, measure))


def _difference_rows(text: Text, result: ScoreCheck, column: str) -> Rows:
    """Each group minus the others."""
    parts, rows = {part.name: part for part in result.groups[column]}, dict[str, list[Cell]]()
    for each in result.group_contrasts[column]:
        gap = None if _shows_few(parts[each.name], each.measure) else each.difference
        # In percentage points, which the heading says. Zero has no sign.
        cell = estimate(text, gap, "+" + _STYLES[each.measure])
        rows.setdefault(each.name, []).append(Cell(*(re.sub(r"%|\+(?=0(\.00)?(?![.\d]))", "", part) for part in cell)))
    return [(slice_name(text, name), cells) for name, cells in rows.items()]


def group_tables(text: Text, result: ScoreCheck) -> Iterator[tuple[list[str], Rows]]:
    """For each column: its groups' figures, and their differences."""
    has_risks = result.overall.calibration is not None
    _, *head = slice_head(text, has_risks)
    for column, parts in result.groups.items():
        yield [short(column, 30), *head], slice_rows(text, parts, has_risks)
        yield (
            [text("head.minus"), *(text("head.points", name=name) for name in head[3:5]), *head[5:]],
            _difference_rows(text, result, column),
        )


def _contrast(text: Text, key: str, found: Contrast, parts: list[Slice], **values: str) -> str:
    style, [part] = _STYLES[found.measure], [each for each in parts if each.name == found.name]
    is_few = not found.onwards and _shows_few(part, found.measure)
    here = share(text, getattr(part, found.measure)).value if is_few else format(found.here.value, style)
    figures = text(f"contrast.{found.measure}", here=here, others=format(found.others.value, style))
    return text(key, name=slice_name(text, found.name), figures=figures, **values)


def _too_small(text: Text, parts: list[Slice]) -> list[str]:
    names = [slice_name(text, part.name) for part in parts if not part.is_enough]
    return [text("groups.small", names=listed(text, names))] if names else []


def groups(text: Text, result: ScoreCheck) -> list[str]:
    lines = [] if result.groups else [text("groups.absent")]
    for column, parts in result.groups.items():
        faults = result.group_faults[column]
        lines += [_contrast(text, "groups.fault", each, parts, column=short(column)) for each in faults]
        if not faults:
            lines.append(
                text("groups.none" if result.group_contrasts[column] else "groups.untested", column=short(column))
            )
        lines += _too_small(text, parts)
    if any(each.measure == "sensitivity" for faults in result.group_faults.values() for each in faults):
        lines.append(text("groups.lower_risk"))
    return lines


def drift(text: Text, result: ScoreCheck) -> list[str]:
    if not result.period_contrasts:
        return [text("drift.untested" if result.periods else "drift.absent")]
    found = [
        _contrast(text, "drift.onwards" if each.onwards else "drift.once", each, result.periods)
        for each in result.drift
    ]
    return (found or [text("drift.none")]) + _too_small(text, result.periods)


def rival(text: Text, result: ScoreCheck) -> list[str]:
    found = result.overall.rival
    if found is None:
        return [text("rival.too_few" if result.records.baseline else "rival.absent")]
    values = {"name": short(found.name), "rival": found, "lead": found.lead}
    lines = [text(f"rival.{found.lead.side(0, '.3f')}", **values), text("rival.figures", **values)]
    return [*lines, text("rival.turned", **values)] if found.turned else lines


def size(text: Text, result: ScoreCheck) -> list[str]:
    overall, have = result.overall, result.records.scored.known.count_patients()
    needs = text.join(text(f"needs.{name}", size=number) for name, number in overall.sizes.items())
    return [text("enough.yes" if overall.is_large_enough else "enough.no", have=have, needs=needs)]


# Each question, by its heading's name.
QUESTIONS = {
    "ranking": ranking,
    "risks": risks,
    "ward": workload,
    "groups": groups,
    "drift": drift,
    "rival": rival,
    "size": size,
}


def for_the_vendor(text: Text, result: ScoreCheck) -> list[str]:
    return [text(f"vendor.{name}") for name in (*result.findings, "inputs", "benefit")]
