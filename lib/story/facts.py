"""The results that the story tells of. They are the lessons' own, at the default seed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lib.cohorts import patients, splitting
from lib.cohorts.patients import DEFAULT_SEED, Cohort
from lib.cohorts.tables import Tables
from lib.course.lesson import Work
from lib.experiments import forest, importance, instability, leakage, validation


@dataclass(frozen=True)
class Facts:
    cohort: Cohort
    failure: Cohort
    lottery: instability.Lottery
    panel: forest.Panel
    noise: importance.Importances
    leaky: leakage.Prognosis
    honest: leakage.Prognosis
    journey: validation.Journey


def slow_work(tables: Tables) -> dict[str, Work]:
    """By field of `Facts`, with the arguments that the lessons use, so that they share one fit."""
    cohort, failure = patients.cleveland(tables), patients.heart_failure(tables)
    return {
        "lottery": (instability.lottery, (cohort,)),
        "panel": (forest.panel, (splitting.split(cohort),)),
        "noise": (importance.with_noise, (cohort, DEFAULT_SEED, importance.NOISE_LEVELS[-1])),
        "leaky": (leakage.prognosis, (failure, DEFAULT_SEED, failure.features)),
        "honest": (leakage.prognosis, (failure, DEFAULT_SEED, leakage.ON_ADMISSION)),
        "journey": (validation.journey, (tables, DEFAULT_SEED, "all")),
    }


def gather(tables: Tables, fetch: Callable[..., Any] = lambda function, *arguments: function(*arguments)) -> Facts:
    """`fetch(function, *arguments)` may get each result from a cache."""
    results = {name: fetch(function, *arguments) for name, (function, arguments) in slow_work(tables).items()}
    return Facts(patients.cleveland(tables), patients.heart_failure(tables), **results)
