"""The shared data and results, as a page asks for them. `lib/server/caches.py` keeps them."""

from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import Any, TypeVar

import streamlit as st

from lib.cohorts import files, patients, splitting, support
from lib.cohorts.tables import Tables
from lib.course.lesson import Opening, Work, result
from lib.server.caches import DRAWINGS, PROJECTORS_WORKER, RESULTS, WORKER, get, source
from lib.ui import state

T = TypeVar("T")


def tables() -> Tables:
    return source()[0]


def cleveland() -> patients.Cohort:
    return patients.cleveland(tables())


def cohort() -> patients.Cohort:
    """Of the open page's case."""
    case = state.visit().case
    return case.cohort if case else cleveland()


def heart_failure() -> patients.Cohort:
    return patients.heart_failure(tables())


def study() -> support.Support:
    return files.bundled_support()


def seriously_ill(last_day: int = support.TWO_MONTHS) -> patients.Cohort:
    return support.cohort(study(), last_day)


def split(seed: int | None = None) -> patients.Split:
    return quick(splitting.split, cleveland(), state.SEED.value if seed is None else seed)


def opening(seed: int | None = None) -> Opening:
    """The open page's patients, split by the visitor's seed unless another is given."""
    return Opening.of(tables(), state.visit().case, state.SEED.value if seed is None else seed, quick)


def at_once(work: Work[T]) -> T:
    return result(work, quick)


def queued(work: Work[T]) -> T:
    return result(work, slow)


def quick(function: Callable[..., T], *arguments: Hashable) -> T:
    """For a few hundredths of a second's work."""
    return get(RESULTS, function, *arguments)


def slow(function: Callable[..., T], *arguments: Hashable) -> T:
    """Joins the queue for the worker, and shows progress meanwhile."""
    job = RESULTS.claim(function, arguments, WORKER)
    if state.visit().is_presenting:
        RESULTS.hurry(job, PROJECTORS_WORKER)
    try:
        if not job.future.done():
            with st.spinner(state.visit().text("working")):
                while wait([job.future], timeout=0.2).not_done:
                    state.give_way()
        return job.future.result()
    finally:
        RESULTS.release(job)


def drawing(builder: Callable[..., Any], *arguments: Hashable) -> Any:
    return get(DRAWINGS, builder, *arguments)
