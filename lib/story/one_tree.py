"""The story's first half: from one patient to a tree that has memorised them all."""

from dataclasses import replace

import numpy as np

from lib.charts import wording
from lib.cohorts.patients import DEFAULT_SEED, Split
from lib.experiments import small_trees, tree
from lib.experiments.instability import Lottery
from lib.experiments.rules import Node, TreeQuestion
from lib.measures.printing import compare
from lib.measures.scores import score
from lib.story import ruler, stage, trees
from lib.story.facts import DEPTHS, SEEDS, UNLIMITED, Facts
from lib.story.stage import MIDDLE, Frame, Places, Scene, Shape, box, label, line, looks, pile, unknown
from lib.story.trees import LEAVES_TOP
from lib.text import Text

RATES, CUTS, FIRST_CUT = ruler.HEART_RATE.edges, ruler.HEART_RATE.cuts, ruler.HEART_RATE.first
# Where the test patients start, below a deep tree's own.
NEW_TOP = 730
# Added to a seed, so that the mark for its tree's score is not taken for a patient.
_SCORE_MARKS = 3_000_000


def _who_is_drawn(text: Text, facts: Facts) -> str:
    drawn = len(facts.cohort)
    if facts.case is None or len(facts.case.cohort) == drawn:
        return text("meet.everyone", patients=drawn)
    kind = "enriched" if facts.case.sample_is_enriched else "sample"
    return text(f"meet.{kind}", patients=drawn, total=len(facts.case.cohort))


def meet(text: Text, facts: Facts) -> Scene:
    everyone = facts.cohort
    first, ill, well = int(everyone.ids[0]), everyone.ids[everyone.y == 1], everyone.ids[everyone.y == 0]

    waiting = pile(np.roll(everyone.ids, 142), MIDDLE, 120, 19, 48)
    apart = pile(ill, 250, 200, 10, 44, room=770) | pile(well, 750, 200, 10, 44, room=770)
    about = {"who": _who_is_drawn(text, facts)} if facts.case else {"age": everyone.findings(0)["age"]}
    headings = [
        *stage.wrapped(250, 130, text("meet.ill", count=len(ill)), 480),
        *stage.wrapped(750, 130, text("meet.well", count=len(well)), 480),
    ]
    before = Frame(
        says=text("meet.ask", patients=len(everyone), **about),
        places=waiting,
        looks=unknown(everyone),
        size=32,
        shapes=[stage.ring(*waiting[first])],
    )
    after = Frame(
        says=text("meet.seen_ill" if everyone.y[0] else "meet.seen"),
        places=apart,
        looks=looks(everyone),
        size=32,
        shapes=[stage.ring(*apart[first]), *headings],
    )

    def guessed(answer: str) -> Frame:
        verdict = "meet.right" if (answer == "yes") == everyone.y[0] else "meet.wrong"
        return replace(after, choice=text(answer), says=text.sentences([text(verdict), after.says]))

    # A room guesses by a show of hands, and goes straight to the second frame.
    return Scene(name="meet", frames=[before, after, guessed("yes"), guessed("no")])


def cut(text: Text, facts: Facts) -> Scene:
    patients, feature = facts.cohort, facts.case.roles.first_cut if facts.case else "thalach"
    column, values = patients.about(feature), patients.column(feature)
    scale = ruler.of(patients, feature) if facts.case else ruler.HEART_RATE
    bars, places = scale.bars(values), scale.stand(patients, feature)
    low_is_positive = bool(bars[patients.y == 1].mean() < bars[patients.y == 0].mean())

    def frame(at: float) -> Frame:
        positive, x = (values <= at) == low_is_positive, scale.x(at)
        scores, end = score(patients.y, positive), scale.x(scale.edges[0 if low_is_positive else -1])
        side = [
            box(min(end, x), 90, abs(x - end), 810),
            label(end, 70, text("positive"), "start" if low_is_positive else "end"),
        ]
        rule = wording.condition(text, TreeQuestion(feature, at, column), low_is_positive)
        return Frame(
            choice=rule if column.codes else wording.value(text, column, at),
            says=text("cut.says", scores=scores),
            places=places,
            looks=looks(patients, positive),
            size=17,
            shapes=[*side, line((x, 90), (x, 900), kind="strong"), *scale.axis()],
            score=text("score", scores=scores),
        )

    name = wording.name(text, feature)
    return Scene(
        name="cut",
        frames=[frame(at) for at in scale.cuts],
        invitation=text("cut.ask", name=name),
        start=scale.cuts.index(scale.first),
        track=(scale.x(scale.cuts[0]), scale.x(scale.cuts[-1])) if len(scale.cuts) > 1 else None,
        control=text("positive") if column.codes else f"{name} {'≤' if low_is_positive else '>'}",
    )


def _split(facts: Facts) -> Split:
    return facts.growing.splits[DEFAULT_SEED]


def _grown(facts: Facts, depth: int) -> tree.FittedTree:
    return facts.growing.trees[DEFAULT_SEED, depth]


def ask(text: Text, facts: Facts) -> Scene:
    split = _split(facts)

    def frame(name: str, root: Node) -> Frame:
        (groups, called), places = trees.in_leaves(root, split.train), stage.set_aside(split.test)
        shapes, spots = trees.flowchart(text, root)
        for path, (x, y) in spots.items():
            places |= pile(stage.ill_first(groups[path]), x, y + 45, 16 // len(path), 27, room=870 - y)
        yes, no = (side.risk.value for side in wording.yes_then_no(root))
        return Frame(
            choice=text(f"ask.choice.{name}"),
            says=text(f"ask.{name}", yes=yes, no=no),
            places=places,
            looks=looks(split.train, called) | unknown(split.test),
            size=20,
            shapes=shapes,
            score=text("score", scores=root.scores),
        )

    start = Frame(
        choice=text("ask.choice.start"),
        says=text("ask.start", train=len(split.train), test=len(split.test)),
        places=pile(stage.ill_first(split.train), MIDDLE, 200, 18, 40) | stage.set_aside(split.test),
        looks=looks(split.train) | unknown(split.test),
        size=20,
        shapes=[
            label(MIDDLE, 140, text("learning", count=len(split.train))),
            label(MIDDLE, 905, text("set_aside", count=len(split.test))),
        ],
    )
    roots = {
        "weak": small_trees.weak_question(split.train),
        "best": _grown(facts, 1).root,
        "again": _grown(facts, 2).root,
    }
    return Scene(name="ask", frames=[start, *(frame(name, root) for name, root in roots.items())])


def memorise(text: Text, facts: Facts) -> Scene:
    split = _split(facts)
    perfect, frames = _grown(facts, UNLIMITED), []
    for fitted in (*(_grown(facts, depth) for depth in DEPTHS), perfect):
        deep, scores = trees.DeepTree(fitted.root), fitted.root.scores
        kind = "perfect" if fitted is perfect else "deep"
        said = "nearly" if fitted is perfect and scores.accuracy.rest else kind
        frames.append(
            Frame(
                choice=text(f"memorise.choice.{kind}", depth=deep.depth),
                says=text(f"memorise.{said}", groups=len(deep.wide), right=scores.accuracy),
                places=deep.stack(split.train, LEAVES_TOP) | stage.set_aside(split.test),
                looks=looks(split.train, trees.in_leaves(fitted.root, split.train)[1]) | unknown(split.test),
                size=16,
                shapes=deep.branches(),
                score=text("score", scores=scores),
            )
        )
    right, train = perfect.test_scores.accuracy, perfect.root.scores.accuracy
    lesson = "new" if compare(right.value, train.value, ".0%") < 0 else "held"
    tested = Frame(
        choice=text("memorise.choice.new"),
        says=text(f"memorise.{lesson}", right=right, train=train),
        places=deep.stack(split.train, LEAVES_TOP) | deep.stack(split.test, NEW_TOP),
        looks=looks(split.train) | looks(split.test, perfect.risks > 0.5),
        size=16,
        shapes=[*deep.branches(), label(stage.MARGIN, NEW_TOP - 32, text("new"), "start"), stage.level(NEW_TOP - 18)],
        score=text("score", scores=perfect.test_scores),
        via=deep.fall(split.test),
    )
    return Scene(name="memorise", frames=[*frames, tested])


def _score_plot(text: Text, lottery: Lottery, seeds: list[int]) -> tuple[Places, list[Shape]]:
    """A mark for each of these seeds, stacked over its tree's accuracy, and the axis."""
    low, high = int(lottery.worst.accuracy * 10 - 0.2) / 10, int(lottery.best.accuracy * 10 + 1.2) / 10
    accuracy, floor = {ticket.seed: ticket.accuracy for ticket in lottery.tickets}, 880

    def x(value: float) -> float:
        return 60 + 880 * (value - low) / (high - low)

    places = Places()
    for value in {accuracy[seed] for seed in seeds}:
        stack = [_SCORE_MARKS + seed for seed in seeds if accuracy[seed] == value]
        places |= pile(stack, x(value), floor - 18, 1, 0, rise=-18, room=490)
    ticks = [label(x(tenth / 10), floor + 45, f"{tenth / 10:.0%}") for tenth in range(11) if low <= tenth / 10 <= high]
    return places, [stage.level(floor), *ticks, label(MIDDLE, floor + 105, text("luck.axis"))]


def luck(text: Text, facts: Facts) -> Scene:
    lottery = facts.lottery

    def frame(seeds: list[int], choice: str, says: str) -> Frame:
        """The patients are shown as the last of the first few seeds split them."""
        last = seeds[: len(SEEDS)][-1]
        split, fitted = facts.dealt.splits[last], facts.dealt.trees[last, 3]
        scores, axis = _score_plot(text, lottery, seeds)
        patients = pile(stage.ill_first(split.train), MIDDLE, 80, 42, 22) | pile(
            stage.ill_first(split.test), MIDDLE, 270, 42, 22
        )
        return Frame(
            choice=choice,
            says=text(says, right=fitted.test_scores.accuracy, splits=len(seeds), lottery=lottery),
            places=patients | scores,
            looks=looks(split.train) | looks(split.test, fitted.risks > 0.5) | dict.fromkeys(scores, "s"),
            size=18,
            shapes=[
                label(MIDDLE, 50, text("learning", count=len(split.train))),
                label(MIDDLE, 240, text("set_aside", count=len(split.test))),
                *axis,
            ],
            score=text("score", scores=fitted.test_scores),
            falls_from=330,
        )

    each = [
        frame(list(SEEDS[:count]), str(count), "luck.ask" if count == 1 else "luck.says")
        for count in range(1, len(SEEDS) + 1)
    ]
    everyone = list(dict.fromkeys([*SEEDS, *(ticket.seed for ticket in lottery.tickets)]))
    return Scene(name="luck", frames=[*each, frame(everyone, text("luck.all", splits=len(everyone)), "luck.spread")])
