"""The results that the story tells of: the lessons' experiments, at the default seed, on a case's sample."""

from dataclasses import dataclass

from lib.cohorts import bundled
from lib.cohorts.case import Case
from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.cohorts.tables import Tables
from lib.course.lesson import Fetch, Opening, Work, compute, result
from lib.course.lessons import forest as forest_lesson
from lib.course.lessons import importance as importance_lesson
from lib.course.lessons import leakage as leakage_lesson
from lib.course.lessons import validation as validation_lesson
from lib.experiments import forest, importance, instability, leakage, small_trees, tree, validation

DEPTHS, SEEDS = (3, 5), (DEFAULT_SEED, 1, 2, 3)
# Deeper than any tree grows.
UNLIMITED = 1000


@dataclass(frozen=True)
class Facts:
    """`cohort` are the patients drawn, and `failure` those who show the leak. `case` is None for the heart's."""

    cohort: Cohort
    failure: Cohort
    growing: tree.Grove
    dealt: tree.Grove
    lottery: instability.Lottery
    panel: forest.Panel
    noise: importance.Importances
    leaky: leakage.Prognosis
    honest: leakage.Prognosis
    journey: validation.Journey
    case: Case | None = None
    voters: small_trees.SmallForest | None = None


def _work(on: Opening) -> dict[str, Work]:
    # Chest pain's disputed code is a surprise for the first lesson.
    told = on.cohort.keep([name for name in on.cohort.features if name != "cp" or not on.case.is_heart])
    return {
        "growing": (tree.grove, (told, (DEFAULT_SEED,), (1, 2, *DEPTHS, UNLIMITED))),
        "dealt": (tree.grove, (told, SEEDS, (3,))),
        "lottery": (instability.lottery, (told,)),
        "voters": (small_trees.small_forest, (told,)),
        "panel": forest_lesson.panel(on),
        "noise": importance_lesson.with_noise(on),
        "leaky": leakage_lesson.leaky(on),
        "honest": leakage_lesson.honest(on),
        "journey": validation_lesson.journey(on),
    }


def slow_work(tables: Tables, split: Split, sample: Case | None = None) -> dict[str, Work]:
    """By field of `Facts`. `split` is of the `sample`, or else of the heart's patients."""
    return _work(Opening(tables, (sample or bundled.heart(tables)).cohort, split, DEFAULT_SEED, sample))


def gather(tables: Tables, fetch: Fetch = compute, case: Case | None = None) -> Facts:
    on = Opening.of(tables, case and case.sample, fetch=fetch)
    results = {name: result(work, fetch) for name, work in _work(on).items()}
    return Facts(on.cohort, leakage_lesson.hindsight(on), **results, case=None if on.case.is_heart else case)
