"""The shared data and results, as a page asks for them. `lib/server/caches.py` keeps them."""

from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import Any, TypeVar

import streamlit as st

from lib.cohorts import files, patients, splitting, support
from lib.cohorts.tables import Tables
from lib.server.caches import DRAWINGS, PROJECTORS_WORKER, RESULTS, WORKER, get, source
from lib.ui import state

T = TypeVar("T")


def tables() -> Tables:
    return source()[0]


def cleveland() -> patients.Cohort:
    return patients.cleveland(tables())


def heart_failure() -> patients.Cohort:
    return patients.heart_failure(tables())


def study() -> support.Support:
    return files.bundled_support()


def seriously_ill(last_day: int = support.TWO_MONTHS) -> patients.Cohort:
    return support.cohort(study(), last_day)


def split(seed: int | None = None) -> patients.Split:
    return quick(splitting.split, cleveland(), state.SEED.value if seed is None else seed)


def quick(function: Callable[..., T], *arguments: Hashable) -> T:
    """For a few hundredths of a second's work."""
    return get(RESULTS, function, *arguments)


def slow(function: Callable[..., T], *arguments: Hashable) -> T:
    """Joins the queue for the worker, and shows progress meanwhile."""
    job = RESULTS.claim(function, arguments, WORKER)
    if state.visit().is_presenting:
        RESULTS.hurry(job, PROJECTORS_WORKER)
    # Always there, so that what follows keeps its place on the page.
    slot = st.empty()
    try:
        if not job.future.done():
            with slot, st.spinner(state.visit().text("working")):
                while wait([job.future], timeout=0.2).not_done:
                    state.give_way()
        return job.future.result()
    finally:
        RESULTS.release(job)


def drawing(builder: Callable[..., Any], *arguments: Hashable) -> Any:
    return get(DRAWINGS, builder, *arguments)
