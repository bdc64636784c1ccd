"""The story's second half: a forest, three ways in which it misleads, and what to ask of any model."""

from dataclasses import replace

import numpy as np

from lib.charts import wording
from lib.cohorts.patients import Cohort
from lib.experiments import importance
from lib.experiments.importance import NOISE, NOISE_LEVELS
from lib.experiments.validation import HOME
from lib.measures.scores import score
from lib.story import stage
from lib.story.facts import Facts
from lib.story.stage import MIDDLE, Frame, Scene, Shape, across, box, label, line, looks, pile, unknown
from lib.text import Text

PANELS = (3, 10, 30, 300)
PREVALENCES = (0.25, 0.1, 0.05)
# The patients' baseline when the importance chart stands below them.
ABOVE_BARS = 180
# Added to the heart-failure patients' numbers, so that none is taken for one of Cleveland's.
OTHER_COHORT = 1000
_MOST_BARS = 14
# Each question's lesson and tab.
QUESTIONS = {
    "unseen": ("overfitting", "depth"),
    "errors": ("thresholds", "threshold"),
    "luck": ("overfitting", "lottery"),
    "timing": ("leakage", "too_good"),
    "cause": ("importance", "plant"),
    "clinic": ("thresholds", "prevalence"),
    "elsewhere": ("validation", "travel"),
    "appraise": ("appraise", "questions"),
}


def _by_risk(text: Text, patients: Cohort, risks: np.ndarray, choice: str, says: str) -> Frame:
    axis = [
        label(across(0), 990, "0%", "start"),
        label(MIDDLE, 990, text("risk")),
        label(across(1), 990, "100%", "end"),
    ]
    side = [box(MIDDLE, 20, across(1) - MIDDLE, 925), label(across(1) - 12, 900, text("positive"), "end")]
    return Frame(
        choice=choice,
        says=says,
        places=stage.by_risk(patients, risks),
        looks=looks(patients, risks > 0.5),
        size=22,
        shapes=[*side, stage.level(stage.RISK_BASELINE), *axis],
        score=text("score", scores=score(patients.y, risks)),
    )


def vote(text: Text, facts: Facts) -> Scene:
    train = facts.panel.split.train

    def frame(trees: int) -> Frame:
        risks = facts.panel.out_of_bag_risks(trees)
        judged = ~np.isnan(risks)
        waiting, right = train.take(~judged), facts.panel.out_of_bag[trees - 1].accuracy
        kind = "ask" if trees == PANELS[0] else "says" if trees == PANELS[-1] else "more"
        shown = _by_risk(text, train.take(judged), risks[judged], str(trees), text(f"vote.{kind}", right=right))
        return replace(
            shown, places=shown.places | pile(waiting.ids, 260, 820, 18, 25), looks=shown.looks | unknown(waiting)
        )

    return Scene(name="vote", frames=[frame(trees) for trees in PANELS])


def noise(text: Text, facts: Facts) -> Scene:
    patients, result, most = facts.cohort, facts.noise, NOISE_LEVELS[-1]
    numbers = importance.random_ids(len(patients), most)

    def above_bars(by: np.ndarray) -> stage.Places:
        return stage.histogram(patients, by * 16 // most, count=16, wide=3, baseline=ABOVE_BARS, rise=19, bottom=430)

    def bars(values: dict[str, float]) -> list[Shape]:
        named, shapes = [next(iter(values)), NOISE, *([] if facts.case else ["age"])], []
        # A bar to the left has about half the room of one to the right.
        longest = max(*values.values(), -2 * min(values.values())) or 1
        # The random ID keeps the last place on the chart, however far down it ranks.
        shown = list(dict.fromkeys([*list(values)[: _MOST_BARS - 1], NOISE, *values]))[:_MOST_BARS]
        for row, feature in enumerate(shown):
            value = values[feature]
            y, length, kind = 440 + 40 * row, 480 * value / longest, "suspect" if feature == NOISE else "bar"
            shapes.append(box(470 + min(0, length), y, max(abs(length), 3), 30, kind))
            if feature in named:
                edge = min(400, 455 + length)
                shapes.append(label(edge, y + 28, stage.shortened(wording.name(text, feature), edge - 5), "end"))
        return shapes

    scores = text("score", scores=result.validation.scores)
    dealt = Frame(
        choice=text("noise.choice.dealt"),
        says=text("noise.ask"),
        places=stage.histogram(patients, numbers * 12 // most, count=12, wide=3),
        looks=looks(patients),
        size=22,
        shapes=[stage.level(), label(MIDDLE, 730, text("noise.axis", last=most - 1))],
    )
    usual = replace(
        dealt,
        choice=text("noise.choice.usual"),
        says=text("noise.usual", rank=result.rank(NOISE), total=len(result.features)),
        places=above_bars(numbers),
        size=17,
        shapes=[stage.level(ABOVE_BARS), *bars(result.impurity)],
        score=scores,
    )
    shuffled = replace(
        usual,
        choice=text("noise.choice.shuffled"),
        says=text("noise.shuffled", drop=result.permutation[NOISE]),
        places=above_bars(np.random.default_rng(0).permutation(numbers)),
        shapes=[stage.level(ABOVE_BARS), *bars(result.permutation)],
    )
    return Scene(name="noise", frames=[dealt, usual, shuffled])


def leak(text: Text, facts: Facts) -> Scene:
    patients, leaks = facts.failure, text.join(wording.name(text, name) for name in facts.failure.known_later[:2])
    if facts.case is None or facts.case.hindsight is None:
        patients = replace(patients, ids=patients.ids + OTHER_COHORT)
    frames = [
        _by_risk(text, patients, run.risks, text(f"leak.choice.{name}"), text(f"leak.{name}", auc=run.auc, name=leaks))
        for name, run in {"ask": facts.leaky.validation, "says": facts.honest.validation}.items()
    ]
    return Scene(name="leak", frames=frames)


def clinic(text: Text, facts: Facts) -> Scene:
    """Everyone without the outcome stays. Those with it leave, found and missed in their proportions."""
    if facts.case:
        everyone, called = facts.panel.split.train, facts.panel.out_of_bag_risks(PANELS[-1]) > 0.5
    else:
        home = facts.journey.sites[HOME]
        everyone, called = home.patients, home.risks > 0.5
    found, missed, well = (np.flatnonzero(rows) for rows in (everyone.y & called, everyone.y & ~called, 1 - everyone.y))

    def frame(ill: int) -> Frame:
        kept = round(ill * len(found) / everyone.events)
        rows = np.concatenate([found[:kept], missed[: ill - kept], well])
        patients, positive = everyone.take(rows), called[rows]
        scores = score(patients.y, positive)
        return Frame(
            choice=f"{patients.prevalence:.0%}",
            says=text("clinic.ask" if ill == everyone.events else "clinic.says", scores=scores),
            places=pile(stage.ill_first(patients.take(positive)), MIDDLE, 150, 24, 38, room=230)
            | pile(stage.ill_first(patients.take(~positive)), MIDDLE, 580, 24, 38, room=400),
            looks=looks(patients, positive),
            size=27,
            shapes=[
                box(across(0), 40, across(1) - across(0), 360),
                label(MIDDLE, 100, text("positive")),
                label(MIDDLE, 530, text("negative")),
            ],
            score=text("score", scores=scores),
        )

    start = everyone.prevalence
    shares = PREVALENCES if start > 1.2 * PREVALENCES[0] else (start / 2, start / 4, start / 8)
    fewer = (max(1, round(len(well) * share / (1 - share))) for share in shares)
    return Scene(name="clinic", frames=[frame(ill) for ill in (everyone.events, *fewer)])


def _gap(text: Text, predicted: float, actual: float) -> list[Shape]:
    """The two averages on the risk axis, above the patients."""
    start, end = across(predicted), across(actual)
    return [
        label(start, 58, text("travel.predicted")),
        line((start, 70), (start, 92), (end, 92), (end, 114), kind="strong"),
        label(end, 152, text("travel.actual")),
    ]


def travel(text: Text, facts: Facts) -> Scene:
    sites = facts.journey.sites

    def frame(site: str) -> Frame:
        result, home = sites[site], sites[HOME].scores.sensitivity
        found, overall = result.scores.sensitivity, result.calibration.overall
        opening = "travel.borrowed" if facts.case else "travel.ask"
        says = text(opening if site == HOME else "travel.says", found=found, home=home, overall=overall)
        # Other numbers, so that no mark of another case is taken for one of these.
        patients = replace(result.patients, ids=result.patients.ids + (2 * OTHER_COHORT if facts.case else 0))
        shown = _by_risk(text, patients, result.risks, text(f"site.{site}"), says)
        gap = [] if site == HOME else _gap(text, overall.predicted, overall.observed.value)
        return replace(shown, shapes=[*shown.shapes, *gap])

    # The widest gap comes first: a narrow one looks like agreement.
    away = {site: result.calibration.overall for site, result in sites.items() if site != HOME}
    order = sorted(away, key=lambda site: away[site].predicted - away[site].observed.value)
    return Scene(name="travel", frames=[frame(site) for site in (HOME, *order)])


def doubt(text: Text, facts: Facts) -> Scene:
    everyone = pile(stage.ill_first(facts.cohort), MIDDLE, 120, 19, 48)
    frame = Frame(says="", places=everyone, looks=looks(facts.cohort), size=32)
    return Scene(
        name="doubt", frames=[frame], links=[(text(f"doubt.{name}"), *where) for name, where in QUESTIONS.items()]
    )
