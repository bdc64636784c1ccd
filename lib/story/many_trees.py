"""The story's second half: a forest, the ways in which it misleads, and what to ask of any model."""

from dataclasses import replace

import numpy as np

from lib.charts import wording
from lib.cohorts.patients import Cohort
from lib.course import runsheets
from lib.experiments import importance, small_trees
from lib.experiments.importance import NOISE, NOISE_LEVELS
from lib.experiments.models import CrossValidation
from lib.experiments.validation import HOME
from lib.measures.scores import score, share
from lib.story import ruler, stage, trees
from lib.story.facts import Facts
from lib.story.stage import MIDDLE, Frame, Places, Scene, Shape, across, box, label, line, looks, pile, unknown
from lib.text import Text

PANELS = (3, 10, 30, 300)
PREVALENCES = (0.25, 0.1, 0.05)
# The patients' baseline when the importance chart stands below them.
ABOVE_BARS = 170
# Added to the heart-failure patients' numbers, so that none is taken for one of Cleveland's.
OTHER_COHORT = 1000
_MOST_BARS = 8
# Added to a tree's number, for the copy of one patient that goes down it.
_COPIES = 4_000_000
# The centre, top and width of each small tree, when there is one and when there are five.
_PLOTS = {
    1: [(MIDDLE, 130, 800)],
    5: [(170, 70, 310), (MIDDLE, 70, 310), (830, 70, 310), (335, 490, 310), (665, 490, 310)],
}
_THRESHOLDS = tuple(tenths / 10 for tenths in range(1, 10))
_RISK_GROUPS = ("low", "middle", "high")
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


def _by_risk(text: Text, patients: Cohort, risks: np.ndarray, choice: str, says: str, threshold: float = 0.5) -> Frame:
    axis = [
        label(across(0), 990, "0%", "start"),
        label(MIDDLE, 990, text("risk")),
        label(across(1), 990, "100%", "end"),
    ]
    x = across(threshold)
    side = [
        box(x, 20, across(1) - x, 925),
        label(across(1) - 12, 925, text("above", threshold=threshold), "end"),
    ]
    return Frame(
        choice=choice,
        says=says,
        places=stage.by_risk(patients, risks),
        looks=looks(patients, risks > threshold),
        size=22,
        shapes=[*side, stage.level(stage.RISK_BASELINE), *axis],
        score=text("score", scores=score(patients.y, risks > threshold)),
    )


def vote(text: Text, facts: Facts) -> Scene:
    forest = facts.voters or small_trees.small_forest(facts.cohort)
    test, votes = forest.test, forest.votes[:, forest.followed]
    followed = test.take(np.array([forest.followed]))
    patient = int(followed.ids[0])

    def drawn(count: int, says: str) -> Frame:
        shapes, ways = list[Shape](), {}
        for number, (tree, (x, top, width)) in enumerate(zip(forest.sketches, _PLOTS[count], strict=False)):
            outline, ways[_COPIES + number if number else patient] = trees.sketch(tree, x, top, width)
            shapes += [
                *outline,
                label(x, top + 0.7 * width + 110, text("vote.for" if votes[number] else "vote.against")),
            ]
        *via, ends = [
            {
                mark: (round(way[min(step, len(way) - 1)][0]), round(way[min(step, len(way) - 1)][1]))
                for mark, way in ways.items()
            }
            for step in range(small_trees.DEPTH + 2)
        ]
        return Frame(
            choice=text("vote.trees", count=count),
            says=text(says, votes=share(votes[:count])),
            places=stage.set_aside(test) | ends,
            looks=unknown(test) | dict.fromkeys(ends, "u"),
            size=20,
            shapes=[*shapes, *(stage.ring(*spot) for spot in ends.values())],
            via=via,
        )

    tally = share(votes)
    many = Frame(
        choice=text("vote.trees", count=tally.total),
        says=text("vote.many_ill" if followed.y[0] else "vote.many", votes=tally),
        places=stage.set_aside(test) | {patient: (MIDDLE, 45)},
        looks=unknown(test) | looks(followed),
        size=20,
        shapes=[
            stage.ring(MIDDLE, 45),
            label(250, 140, text("one_of", name=text("vote.for"), values=tally.count)),
            label(750, 140, text("one_of", name=text("vote.against"), values=tally.rest)),
            trees.wood(tally.count, 28, 200, "for"),
            trees.wood(tally.rest, 528, 200, "against"),
        ],
    )
    says = text("vote.all", right=score(test.y, forest.risks).accuracy, alone=forest.lone_accuracy)
    everyone = _by_risk(text, test, forest.risks, text("vote.everyone"), says)
    return Scene(name="vote", frames=[drawn(1, "vote.one"), drawn(small_trees.DRAWN, "vote.few"), many, everyone])


def noise(text: Text, facts: Facts) -> Scene:
    patients, result, most = facts.cohort, facts.noise, NOISE_LEVELS[-1]
    numbers = importance.random_ids(len(patients), most)

    def above_bars(by: np.ndarray) -> Places:
        return stage.histogram(patients, by * 16 // most, count=16, wide=3, baseline=ABOVE_BARS, rise=19, bottom=370)

    def bars(values: dict[str, float]) -> list[Shape]:
        longest, shapes = max(0.001, *values.values()), list[Shape]()
        # The random ID keeps the last place on the chart, however far down it ranks.
        shown = list(dict.fromkeys([*list(values)[: _MOST_BARS - 1], NOISE, *values]))[:_MOST_BARS]
        for row, feature in enumerate(shown):
            y, value = 430 + 70 * row, values[feature]
            name = text("numbered", number=list(values).index(feature) + 1, title=wording.name(text, feature))
            shapes += [
                label(10, y + 36, stage.shortened(name, 560), "start"),
                box(580, y, max(270 * value / longest, 3), 44, "suspect" if feature == NOISE else "bar"),
                label(995, y + 36, f"{value:z.1%}", "end"),
            ]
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
        says=text("noise.useless" if result.is_near_zero(NOISE) else "noise.lucky", drop=result.permutation[NOISE]),
        places=above_bars(np.random.default_rng(0).permutation(numbers)),
        shapes=[stage.level(ABOVE_BARS), *bars(result.permutation)],
    )
    return Scene(name="noise", frames=[dealt, usual, shuffled])


def leak(text: Text, facts: Facts) -> Scene:
    patients, later = facts.failure, facts.failure.known_later[0]
    if runsheets.borrows_patients("leak", facts.case) or facts.case is None:
        patients = replace(patients, ids=patients.ids + OTHER_COHORT)

    def by_risk(name: str, run: CrossValidation) -> Frame:
        shown = _by_risk(text, patients, run.risks, text(f"leak.choice.{name}"), text(f"leak.{name}", auc=run.auc))
        return replace(shown, shapes=[*shown.shapes, label(across(0), 60, text("leak.auc", auc=run.auc), "start")])

    scale = ruler.of(patients, later)
    seen = Frame(
        choice=text("leak.choice.look"),
        says=text("leak.look", name=wording.name(text, later)),
        places=scale.stand(patients, later),
        looks=looks(patients),
        size=17,
        shapes=[
            *scale.axis(),
            label(MIDDLE, 992, stage.shortened(wording.axis_title(text, patients.about(later)), 980)),
        ],
    )
    return Scene(
        name="leak", frames=[by_risk("ask", facts.leaky.validation), seen, by_risk("says", facts.honest.validation)]
    )


def _unseen_risks(facts: Facts) -> tuple[Cohort, np.ndarray]:
    """Patients, each with a risk from trees that did not learn from them."""
    if facts.case:
        return facts.panel.split.train, facts.panel.out_of_bag_risks(PANELS[-1])
    home = facts.journey.sites[HOME]
    return home.patients, home.risks


def threshold(text: Text, facts: Facts) -> Scene:
    patients, risks = _unseen_risks(facts)

    def frame(at: float) -> Frame:
        says = text("threshold.says", threshold=at, scores=score(patients.y, risks > at))
        shown = _by_risk(text, patients, risks, f"{at:.0%}", says, at)
        return replace(shown, shapes=[*shown.shapes, line((across(at), 20), (across(at), 880), kind="strong")])

    return Scene(
        name="threshold",
        frames=[frame(at) for at in _THRESHOLDS],
        invitation=text("threshold.ask"),
        start=_THRESHOLDS.index(0.5),
        track=(across(_THRESHOLDS[0]), across(_THRESHOLDS[-1])),
    )


def clinic(text: Text, facts: Facts) -> Scene:
    """Everyone without the outcome stays. Those with it leave, found and missed in their proportions."""
    everyone, risks = _unseen_risks(facts)
    called = risks > 0.5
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


def _hospitals(facts: Facts) -> dict[str, tuple[Cohort, np.ndarray]]:
    """Cleveland, and then the others by how far their risks fall short. The widest gap is the easiest to see."""
    sites = facts.journey.sites
    away = {site: result.calibration.overall for site, result in sites.items() if site != HOME}
    order = sorted(away, key=lambda site: away[site].predicted - away[site].observed.value)
    # Other numbers, so that no mark of another case is taken for one of these.
    offset = 2 * OTHER_COHORT if facts.case else 0
    return {
        site: (replace(sites[site].patients, ids=sites[site].patients.ids + offset), sites[site].risks)
        for site in (HOME, *order)
    }


def travel(text: Text, facts: Facts) -> Scene:
    found = {site: result.scores.sensitivity for site, result in facts.journey.sites.items()}

    def frame(site: str, patients: Cohort, risks: np.ndarray) -> Frame:
        opening, name = "travel.borrowed" if facts.case else "travel.ask", text(f"site.{site}")
        says = text(opening if site == HOME else "travel.says", site=name, found=found[site], home=found[HOME])
        return _by_risk(text, patients, risks, name, says)

    return Scene(name="travel", frames=[frame(site, *shown) for site, shown in _hospitals(facts).items()])


def calibration(text: Text, facts: Facts) -> Scene:
    """Three columns of patients. The ill fill each from the bottom, and should reach its line."""
    floor, height = 800, 740

    def frame(site: str, patients: Cohort, risks: np.ndarray) -> Frame:
        places, shapes = Places(), [stage.level(floor)]
        groups = np.array_split(np.argsort(risks, kind="stable"), len(_RISK_GROUPS))
        for x, name, rows in zip((170, MIDDLE, 830), _RISK_GROUPS, groups, strict=True):
            group, wide = patients.take(rows), round(np.sqrt(len(rows) / 4))
            rise = height * wide / len(rows)
            places |= pile(stage.ill_first(group), x, floor - rise / 2, wide, 40, -rise)
            y = floor - height * risks[rows].mean()
            shapes += [
                line((x - 135, y), (x + 135, y), kind="strong"),
                label(x, floor + 55, text(f"calibration.group.{name}")),
                label(x, floor + 120, text("calibration.line", risk=risks[rows].mean())),
                label(x, floor + 175, text("calibration.actual", risk=group.prevalence)),
            ]
        name, says = text(f"site.{site}"), "calibration.ask" if site == HOME else "calibration.says"
        return Frame(
            choice=name,
            says=text(says, site=name, predicted=risks[groups[0]].mean(), actual=patients.y[groups[0]].mean()),
            places=places,
            looks=looks(patients),
            size=30,
            shapes=shapes,
            score=text("score", scores=score(patients.y, risks)),
        )

    return Scene(name="calibration", frames=[frame(site, *shown) for site, shown in _hospitals(facts).items()][:2])


def doubt(text: Text, facts: Facts) -> Scene:
    everyone = pile(stage.ill_first(facts.cohort), MIDDLE, 120, 19, 48)
    frame = Frame(says="", places=everyone, looks=looks(facts.cohort), size=32)
    return Scene(
        name="doubt", frames=[frame], links=[(text(f"doubt.{name}"), *where) for name, where in QUESTIONS.items()]
    )
