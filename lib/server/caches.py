"""Every cache that visitors share. Keys are a function and its frozen arguments; cohorts count by content.

A visitor's own text or file never comes through here.
"""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from lib.cohorts import files
from lib.cohorts.tables import DataError, Tables
from lib.server import config, prepared
from lib.server.shared_results import SharedResults

T = TypeVar("T")

RESULTS = SharedResults(size=256, megabytes=32, ready=prepared.fetch)
DRAWINGS = SharedResults(size=512, megabytes=24, shared=RESULTS)
# Two trees can grow at once, since that happens outside Python. More threads would crowd out the reruns.
WORKER = ThreadPoolExecutor(max_workers=2, thread_name_prefix="fitting")
# A whole room waits for its projector, so that never queues behind the participants.
PROJECTORS_WORKER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="presenting")
_SOURCE = SharedResults(size=1)


def _load(source: str) -> tuple[Tables, DataError | None]:
    if source == "uci":
        from lib.cohorts import uci

        return uci.download_or_bundled()
    return files.read(), None if source == "bundled" else DataError(f"TREE_ROUNDS_DATA={source} is not bundled or uci")


@lru_cache(maxsize=1)
def source() -> tuple[Tables, DataError | None]:
    """The data, loaded once, and the reason if they are not the ones asked for."""
    return get(_SOURCE, _load, config.setting("TREE_ROUNDS_DATA", "bundled").lower())


def get(store: SharedResults, function: Callable[..., T], *arguments: Hashable) -> T:
    job = store.claim(function, arguments)
    try:
        return job.future.result()
    finally:
        store.release(job)
