"""The NumPy grower's tree, replayed one node at a time. Needs no scikit-learn, so `home` can use it at once."""

from dataclasses import dataclass, replace

from lib.cohorts.patients import Cohort
from lib.experiments.grower import Fork, Leaf, grow
from lib.experiments.rules import Node, recordable
from lib.measures.scores import share

DEPTH = 4
MIN_SIZE = 30


@dataclass(frozen=True)
class GrowthStep:
    """The tree so far, and the node just dealt with. `outcome` is "split", or why it stops."""

    root: Node
    node: Node
    outcome: str
    gain: float
    waiting: frozenset[str]


@dataclass(frozen=True, eq=False)
class Growth:
    root: Node
    branches: dict[str, Leaf | Fork]

    @property
    def steps(self) -> range:
        return range(1, len(self.branches) + 1)

    def step(self, number: int) -> GrowthStep:
        opened = list(self.root.walk())[:number]
        done = {node.path for node in opened}

        def so_far(node: Node) -> Node:
            if node.path not in done:
                return Node(node.path, node.risk)
            return replace(node, children=tuple(so_far(child) for child in node.children))

        root, branch = so_far(self.root), self.branches[opened[-1].path]
        waiting = frozenset(node.path for node in root.walk()) - done
        if isinstance(branch, Leaf):
            return GrowthStep(root, opened[-1], branch.why, 0, waiting)
        return GrowthStep(root, opened[-1], "split", branch.gain, waiting)


def growth(patients: Cohort, depth: int = DEPTH, min_size: int = MIN_SIZE) -> Growth:
    branches = {}

    def node(branch: Leaf | Fork, path: str) -> Node:
        branches[path] = branch
        if isinstance(branch, Leaf):
            return Node(path, share(branch.y))
        # Nudged up so that a midpoint such as 0.7 still takes 0.7 in single precision.
        question = recordable(patients.columns[branch.column], float(branch.cut) + 1e-5)
        return Node(path, share(branch.y), question, (node(branch.yes, path + "y"), node(branch.no, path + "n")))

    return Growth(node(grow(patients.X, patients.y, depth, min_size), ""), branches)


# Its name in earlier releases.
Step = GrowthStep
