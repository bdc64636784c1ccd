"""How often `appraise` questions a simulated paper whose figures are correct."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from benchmarks import honest_papers
from lib.measures import abstract

STUDIES = ((150, 0.4), (300, 0.1), (1000, 0.1), (1000, 0.3))
TRIALS = 100


def share_asked(papers: Iterable[Mapping[str, str]], about: str = "") -> float:
    """Of anything, or of one finding."""
    asked = ({each.name for each in abstract.read(boxes).findings if each.asks} for boxes in papers)
    return float(np.mean([about in names if about else bool(names) for names in asked]))


def report(what: str, papers: Sequence[Mapping[str, str]], about: str = "") -> None:
    print(f"{what}: {share_asked(papers, about):.1%} of {len(papers)}")


def main() -> None:
    chance = np.random.default_rng(1)
    trials = list(product(STUDIES, range(TRIALS)))
    pooled = [honest_papers.at_a_threshold(chance, *study, decimals=2) for study, _ in trials]
    report("One table, to two decimals", pooled)
    for folds in (5, 10):
        means = [honest_papers.at_a_threshold(chance, *study, folds, bool(trial % 2)) for study, trial in trials]
        report(f"Means over {folds} folds", means)
        report("  with no counts typed", [paper | {"patients": "", "events": ""} for paper in means])
    for auc in (0.8, 0.96, 0.98):
        papers = [
            honest_papers.with_delongs_interval(chance, *study, auc, (0.6, 1, 1.6)[trial % 3])
            for study, trial in trials
        ]
        report(f"DeLong's interval at an AUC of {auc}", papers, "auc_narrow")


if __name__ == "__main__":
    main()
