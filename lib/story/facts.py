"""The results that the story tells of. They are the lessons' own, at the default seed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lib.cohorts import patients, splitting
from lib.cohorts.patients import DEFAULT_SEED, Cohort, Split
from lib.cohorts.tables import Tables
from lib.course.lesson import Work
from lib.experiments import forest, importance, instability, leakage, tree, validation

DEPTHS, SEEDS = (3, 5), (DEFAULT_SEED, 1, 2, 3, 4)
# Deeper than any tree grows.
UNLIMITED = 1000


@dataclass(frozen=True)
class Facts:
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


def slow_work(tables: Tables, split: Split) -> dict[str, Work]:
    """By field of `Facts`, with the arguments that the lessons use, so that they share one fit."""
    cohort, failure = patients.cleveland(tables), patients.heart_failure(tables)
    # Chest pain's disputed code is a surprise for the first lesson.
    without_pain = cohort.keep([name for name in cohort.features if name != "cp"])
    return {
        "growing": (tree.grove, (without_pain, (DEFAULT_SEED,), (1, 2, *DEPTHS, UNLIMITED))),
        "dealt": (tree.grove, (cohort, SEEDS, (3,))),
        "lottery": (instability.lottery, (cohort,)),
        "panel": (forest.panel, (split,)),
        "noise": (importance.with_noise, (cohort, DEFAULT_SEED, importance.NOISE_LEVELS[-1])),
        "leaky": (leakage.prognosis, (failure, DEFAULT_SEED, failure.features)),
        "honest": (leakage.prognosis, (failure, DEFAULT_SEED, leakage.ON_ADMISSION)),
        "journey": (validation.journey, (tables, DEFAULT_SEED, "all")),
    }


def gather(tables: Tables, fetch: Callable[..., Any] = lambda function, *arguments: function(*arguments)) -> Facts:
    """`fetch(function, *arguments)` may get each result from a cache."""
    split = fetch(splitting.split, patients.cleveland(tables), DEFAULT_SEED)
    results = {name: fetch(function, *arguments) for name, (function, arguments) in slow_work(tables, split).items()}
    return Facts(patients.cleveland(tables), patients.heart_failure(tables), **results)
