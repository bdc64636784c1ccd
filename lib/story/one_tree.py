"""The story's first half: from one patient to a tree that has memorised them all."""

import numpy as np

from lib.charts import wording
from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.experiments import tree
from lib.experiments.rules import Node, TreeQuestion
from lib.measures.printing import compare
from lib.measures.scores import score
from lib.story import ruler, stage
from lib.story.facts import DEPTHS, SEEDS, UNLIMITED, Facts
from lib.story.stage import MIDDLE, SIDE, Frame, Places, Scene, Shape, box, label, line, looks, pile, unknown
from lib.text import Text

RATES, CUTS, FIRST_CUT = ruler.HEART_RATE.edges, ruler.HEART_RATE.cuts, ruler.HEART_RATE.first
# Where the leaves' patients start, and below them the new patients.
LEAVES_TOP, NEW_TOP = 330, 730


def _who_is_drawn(text: Text, facts: Facts) -> str:
    drawn = len(facts.cohort)
    if facts.case is None or len(facts.case.cohort) == drawn:
        return text("meet.everyone", patients=drawn)
    kind = "enriched" if facts.case.sample_is_enriched else "sample"
    return text(f"meet.{kind}", patients=drawn, total=len(facts.case.cohort))


def meet(text: Text, facts: Facts) -> Scene:
    everyone = facts.cohort
    first, ill, well = int(everyone.ids[0]), everyone.ids[everyone.y == 1], everyone.ids[everyone.y == 0]

    def ringed(places: Places) -> Shape:
        return {"tag": "circle", "cx": places[first][0], "cy": places[first][1], "r": 30, "class": "strong"}

    waiting = pile(np.roll(everyone.ids, 142), MIDDLE, 120, 19, 48)
    apart = pile(ill, 250, 200, 10, 44, room=770) | pile(well, 750, 200, 10, 44, room=770)
    about = {"who": _who_is_drawn(text, facts)} if facts.case else {"age": everyone.findings(0)["age"]}
    headings = [
        *stage.wrapped(250, 130, text("meet.ill", count=len(ill)), 480),
        *stage.wrapped(750, 130, text("meet.well", count=len(well)), 480),
    ]
    before = Frame(
        choice=text("meet.before"),
        says=text("meet.ask", patients=len(everyone), **about),
        places=waiting,
        looks=unknown(everyone),
        size=32,
        shapes=[ringed(waiting)],
    )
    after = Frame(
        choice=text("meet.after"),
        says=text("meet.seen_ill" if everyone.y[0] else "meet.seen"),
        places=apart,
        looks=looks(everyone),
        size=32,
        shapes=[ringed(apart), *headings],
    )
    return Scene(name="meet", frames=[before, after])


def cut(text: Text, facts: Facts) -> Scene:
    patients, feature = facts.cohort, facts.case.roles.first_cut if facts.case else "thalach"
    column, values = patients.about(feature), patients.column(feature)
    scale = ruler.of(patients, feature) if facts.case else ruler.HEART_RATE
    bars, count = scale.bars(values), len(scale.edges) - 1
    places = stage.histogram(patients, bars, count, wide=54 // count)
    low_is_positive = bool(bars[patients.y == 1].mean() < bars[patients.y == 0].mean())

    def x(edge: float) -> int:
        return stage.across(scale.share(edge))

    def frame(at: float) -> Frame:
        positive = (values <= at) == low_is_positive
        scores, end = score(patients.y, positive), x(scale.edges[0 if low_is_positive else -1])
        ticks = [label(x(tick), 950, f"{tick:g}") for tick in scale.ticks]
        side = [
            box(min(end, x(at)), 90, abs(x(at) - end), 810),
            label(end, 70, text("positive"), "start" if low_is_positive else "end"),
        ]
        rule = wording.condition(text, TreeQuestion(feature, at, column), low_is_positive)
        return Frame(
            choice=rule if column.codes else wording.value(text, column, at),
            says=text("cut.says", scores=scores),
            places=places,
            looks=looks(patients, positive),
            size=17,
            shapes=[*side, stage.level(), line((x(at), 90), (x(at), 900), kind="strong"), *ticks],
            score=text("score", scores=scores),
        )

    name = wording.name(text, feature)
    return Scene(
        name="cut",
        frames=[frame(at) for at in scale.cuts],
        invitation=text("cut.ask", name=name),
        start=scale.cuts.index(scale.first),
        track=(x(scale.cuts[0]), x(scale.cuts[-1])) if len(scale.cuts) > 1 else None,
        control=text("positive") if column.codes else f"{name} {'≤' if low_is_positive else '>'}",
    )


def _split(facts: Facts) -> Split:
    return facts.growing.splits[DEFAULT_SEED]


def _grown(facts: Facts, depth: int) -> tree.FittedTree:
    return facts.growing.trees[DEFAULT_SEED, depth]


def _in_leaves(root: Node, patients: Cohort) -> tuple[dict[str, Cohort], np.ndarray]:
    """Each leaf's patients, and everyone's call."""
    ends = [root.route(patients.findings(index))[-1] for index in range(len(patients))]
    paths = np.array([end.path for end in ends])
    groups = {leaf.path: patients.take(paths == leaf.path) for leaf in root.leaves()}
    return groups, np.array([end.calls_disease for end in ends])


def _set_aside(split: Split) -> Places:
    return pile(np.sort(split.test.ids), MIDDLE, SIDE - 50, 45, 21)


def ask(text: Text, facts: Facts) -> Scene:
    split = _split(facts)

    def spot(path: str) -> tuple[float, float]:
        x = MIDDLE + sum((-1 if turn == "y" else 1) * MIDDLE / 2 ** (depth + 1) for depth, turn in enumerate(path))
        return x, 60 + 240 * len(path)

    def fork(node: Node) -> list[Shape]:
        if node.question is None:
            return [label(*spot(node.path), str(node.risk))]
        (x, y), answers = spot(node.path), ("yes", "no") if wording.asks_lower_side(node.question) else ("no", "yes")
        shapes = stage.wrapped(x, y, wording.asked(text, node.question), 0.98 * SIDE / 2 ** len(node.path))
        for child, answer in zip(node.children, answers, strict=True):
            to, below = spot(child.path)
            shapes.append(line((x, y + 20), (x, y + 70), (to, y + 70), (to, below - 50)))
            shapes.append(label(to + 14, y + 140, text(answer), "start"))
        return shapes

    def frame(depth: int) -> Frame:
        root = _grown(facts, depth).root
        (groups, called), places = _in_leaves(root, split.train), _set_aside(split)
        for path, group in groups.items():
            x, y = spot(path)
            places |= pile(stage.ill_first(group), x, y + 45, 16 // depth, 27, room=870 - y)
        return Frame(
            choice=text(f"ask.choice{depth}"),
            says=text(f"ask.says{depth}", leaf=root.leaves()[0].risk),
            places=places,
            looks=looks(split.train, called) | unknown(split.test),
            size=20,
            shapes=[shape for node in root.walk() for shape in fork(node)],
            score=text("score", scores=root.scores),
        )

    start = Frame(
        choice=text("ask.choice0"),
        says=text("ask.says0"),
        places=pile(stage.ill_first(split.train), MIDDLE, 200, 18, 40) | _set_aside(split),
        looks=looks(split.train) | unknown(split.test),
        size=20,
        shapes=[
            label(MIDDLE, 140, text("learning", count=len(split.train))),
            label(MIDDLE, 905, text("set_aside", count=len(split.test))),
        ],
    )
    return Scene(name="ask", frames=[start, frame(1), frame(2)])


class _Comb:
    """A deep tree, with its leaves side by side and each as wide as its patients need."""

    ROWS, GAP = 19, 0.3

    def __init__(self, root: Node) -> None:
        self.root, self.wide = root, {leaf.path: -(-leaf.risk.total // self.ROWS) for leaf in root.leaves()}
        gap = self.GAP if len(self.wide) > 10 else 1.5
        slots = np.array(list(self.wide.values())) + gap
        self.pitch = (SIDE - 2 * stage.MARGIN) / slots.sum()
        self.centres = dict(zip(self.wide, stage.MARGIN + self.pitch * (slots.cumsum() - slots / 2), strict=True))
        self.depth = max(map(len, self.wide))

    def spot(self, node: Node) -> tuple[float, float]:
        if node.question is None:
            return self.centres[node.path], LEAVES_TOP - 20
        return float(np.mean([self.spot(child)[0] for child in node.children])), 30 + len(node.path) * 270 / self.depth

    def branches(self) -> list[Shape]:
        pairs = [(self.spot(node), self.spot(child)) for node in self.root.walk() for child in node.children]
        return [line(above, (below[0], above[1]), below) for above, below in pairs]

    def stack(self, patients: Cohort, top: int) -> Places:
        places = Places()
        for path, group in _in_leaves(self.root, patients)[0].items():
            places |= pile(
                stage.ill_first(group),
                self.centres[path],
                top,
                self.wide[path],
                min(self.pitch, 22),
                17,
                room=SIDE - 10 - top,
            )
        return places

    def fall(self, patients: Cohort) -> list[Places]:
        """Where each patient is after each question."""
        routes = {int(row): self.root.route(patients.findings(index)) for index, row in enumerate(patients.ids)}
        spots = {node.path: (round(self.spot(node)[0]), round(self.spot(node)[1])) for node in self.root.walk()}
        return [
            {patient: spots[route[min(depth, len(route) - 1)].path] for patient, route in routes.items()}
            for depth in range(self.depth)
        ]


def memorise(text: Text, facts: Facts) -> Scene:
    split = _split(facts)
    perfect, frames = _grown(facts, UNLIMITED), []
    for fitted in (*(_grown(facts, depth) for depth in DEPTHS), perfect):
        comb, scores = _Comb(fitted.root), fitted.root.scores
        kind = "perfect" if fitted is perfect else "deep"
        said = "nearly" if fitted is perfect and scores.accuracy.rest else kind
        frames.append(
            Frame(
                choice=text(f"memorise.choice.{kind}", depth=comb.depth),
                says=text(f"memorise.{said}", leaves=len(comb.wide), right=scores.accuracy),
                places=comb.stack(split.train, LEAVES_TOP) | _set_aside(split),
                looks=looks(split.train, _in_leaves(fitted.root, split.train)[1]) | unknown(split.test),
                size=16,
                shapes=comb.branches(),
                score=text("score", scores=scores),
            )
        )
    right, train = perfect.test_scores.accuracy, perfect.root.scores.accuracy
    lesson = "new" if compare(right.value, train.value, ".0%") < 0 else "held"
    tested = Frame(
        choice=text("memorise.choice.new"),
        says=text(f"memorise.{lesson}", right=right, train=train, simple=_grown(facts, 1).test_scores.accuracy),
        places=comb.stack(split.train, LEAVES_TOP) | comb.stack(split.test, NEW_TOP),
        looks=looks(split.train) | looks(split.test, perfect.risks > 0.5),
        size=16,
        shapes=[*comb.branches(), label(stage.MARGIN, NEW_TOP - 32, text("new"), "start"), stage.level(NEW_TOP - 18)],
        score=text("score", scores=perfect.test_scores),
        via=comb.fall(split.test),
    )
    return Scene(name="memorise", frames=[*frames, tested])


def luck(text: Text, facts: Facts) -> Scene:
    splits = [facts.dealt.splits[seed] for seed in SEEDS]
    trees = [facts.dealt.trees[seed, 3] for seed in SEEDS]
    frames = []
    for deal, (split, fitted) in enumerate(zip(splits, trees, strict=True), start=1):
        right = fitted.test_scores.accuracy
        frames.append(
            Frame(
                choice=str(deal),
                says=text(
                    "luck.ask" if deal == 1 else "luck.says",
                    right=right,
                    deals=len(facts.lottery.tickets),
                    lottery=facts.lottery,
                ),
                places=pile(stage.ill_first(split.train), MIDDLE, 190, 26, 36)
                | pile(stage.ill_first(split.test), MIDDLE, 690, 26, 36),
                looks=looks(split.train) | looks(split.test, fitted.risks > 0.5),
                size=26,
                shapes=[
                    label(MIDDLE, 130, text("learning", count=len(split.train))),
                    *stage.wrapped(MIDDLE, 540, text("luck.root", root=wording.name(text, fitted.root_feature)), 980),
                    label(MIDDLE, 630, text("new")),
                ],
                score=text("score", scores=fitted.test_scores),
            )
        )
    return Scene(name="luck", frames=frames)
