"""Trees as the story draws them: a flowchart, a deep tree's outline, a small tree's sketch, and a crowd of votes."""

import numpy as np

from lib.charts import wording
from lib.cohorts.patients import Cohort
from lib.experiments.rules import Node
from lib.experiments.small_trees import DEPTH, DrawnTree
from lib.story import stage
from lib.story.stage import MIDDLE, SIDE, Places, Shape, box, label, line, pile
from lib.text import Text

# Where a deep tree's leaves hold their patients.
LEAVES_TOP = 330
Spot = tuple[float, float]


def in_leaves(root: Node, patients: Cohort) -> tuple[dict[str, Cohort], np.ndarray]:
    """Each leaf's patients, and everyone's call."""
    ends = [root.route(patients.findings(index))[-1] for index in range(len(patients))]
    paths = np.array([end.path for end in ends])
    groups = {leaf.path: patients.take(paths == leaf.path) for leaf in root.leaves()}
    return groups, np.array([end.calls_disease for end in ends])


def flowchart(text: Text, node: Node, x: float = MIDDLE) -> tuple[list[Shape], dict[str, Spot]]:
    """Its shapes, and where each leaf stands."""
    y, room = 60 + 240 * len(node.path), SIDE / 2 ** len(node.path)
    if node.question is None:
        return [label(x, y, text("ask.share", risk=node.risk))], {node.path: (x, y)}
    shapes, leaves = stage.wrapped(x, y, wording.asked(text, node.question), 0.98 * room), dict[str, Spot]()
    for child, answer, to in zip(wording.yes_then_no(node), ("yes", "no"), (x - room / 4, x + room / 4), strict=True):
        below, its_leaves = flowchart(text, child, to)
        shapes += [line((x, y + 20), (x, y + 70), (to, y + 70), (to, y + 170)), *below]
        shapes.append(label(to + 14, y + 130, text(answer), "start"))
        leaves |= its_leaves
    return shapes, leaves


class DeepTree:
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
        for path, group in in_leaves(self.root, patients)[0].items():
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


def sketch(tree: DrawnTree, centre: float, top: float, width: float) -> tuple[list[Shape], list[Spot]]:
    """Its shapes, and the followed patient's way from the root to a leaf."""
    drop, leaf = width / 5, width / 11

    def spot(path: str) -> Spot:
        turns = ((-1 if turn == "y" else 1) * width / 2 ** (depth + 2) for depth, turn in enumerate(path))
        return centre + sum(turns), top + drop * (DEPTH if path in tree.votes else len(path))

    def way(path: str) -> list[Spot]:
        return [spot(path[:length]) for length in range(len(path) + 1)]

    shapes = [line(*way(path)) for path in tree.votes] + [line(*way(tree.reached), kind="strong")]
    for path, vote in tree.votes.items():
        x, y = spot(path)
        shapes.append(box(x - leaf / 2, y, leaf, leaf, "for" if vote else "against"))
    x, y = spot(tree.reached)
    return shapes, [*way(tree.reached), (x, y + leaf + 26)]


def wood(trees: int, left: float, top: float, kind: str) -> Shape:
    """A forked twig for each tree, twelve to a row."""
    twigs = (f"M{left + 38 * (at % 12):.0f} {top + 28 * (at // 12):.0f}l13-12 13 12m-13-12v-9" for at in range(trees))
    return {"tag": "path", "d": "".join(twigs), "class": kind}
