"""Every cache that visitors share. Keys are a function and its frozen arguments; cohorts count by content.

A visitor's own text or file never comes through here.
"""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from typing import Any, TypeVar

import streamlit as st

from lib.cohorts import files, patients, splitting, support
from lib.cohorts.tables import DataError, Tables
from lib.ui import config, shelf, state
from lib.ui.shared_results import SharedResults

T = TypeVar("T")

RESULTS = SharedResults(size=256, megabytes=32, ready=shelf.fetch)
DRAWINGS = SharedResults(size=512, megabytes=24, shared=RESULTS)
# One thread: Python runs one at a time anyway, and a queue of fits must leave room for everyone's reruns.
WORKER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="fitting")
# A whole room waits for its projector, so that never queues behind the participants.
_PROJECTORS_WORKER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="presenting")
_SOURCE = SharedResults(size=1)


def _load(source: str) -> tuple[Tables, DataError | None]:
    if source == "uci":
        from lib.cohorts import uci

        return uci.download_or_bundled()
    return files.read(), None if source == "bundled" else DataError(f"TREE_ROUNDS_DATA={source} is not bundled or uci")


@lru_cache(maxsize=1)
def source() -> tuple[Tables, DataError | None]:
    """The data, loaded once, and the reason if they are not the ones asked for."""
    return _get(_SOURCE, _load, config.setting("TREE_ROUNDS_DATA", "bundled").lower())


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


def _get(store: SharedResults, function: Callable[..., T], *arguments: Hashable) -> T:
    job = store.claim(function, arguments)
    try:
        return job.future.result()
    finally:
        store.release(job)


def quick(function: Callable[..., T], *arguments: Hashable) -> T:
    """For a few hundredths of a second's work."""
    return _get(RESULTS, function, *arguments)


def slow(function: Callable[..., T], *arguments: Hashable) -> T:
    """Joins the queue for the worker, and shows progress meanwhile."""
    job = RESULTS.claim(function, arguments, WORKER)
    if state.visit().is_presenting:
        RESULTS.hurry(job, _PROJECTORS_WORKER)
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
    return _get(DRAWINGS, builder, *arguments)
