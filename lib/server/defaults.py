"""The results that the story and the lessons open on."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from lib.cohorts import patients, splitting
from lib.cohorts.patients import DEFAULT_SEED
from lib.course.lesson import Opening, Work
from lib.course.outline import DECLARED, PARTS
from lib.server import caches
from lib.story import facts


def _in_reading_order() -> Iterator[Work]:
    """The story's, and then a part at a time: every lesson's first result before any lesson's second.

    Lazy, so that a later part's data are not even read until the earlier part is ready.
    """
    tables = caches.source()[0]
    cohort = patients.cleveland(tables)
    opening = Opening(tables, cohort, caches.get(caches.RESULTS, splitting.split, cohort, DEFAULT_SEED), DEFAULT_SEED)
    yield splitting.split, (opening.cohort, DEFAULT_SEED)
    yield from facts.slow_work(opening.tables, opening.split).values()
    for pages in PARTS.values():
        by_turn = zip_longest(*(DECLARED[page].slow_defaults(opening) for page in pages if page in DECLARED))
        yield from filter(None, chain.from_iterable(by_turn))


def jobs() -> list[Work]:
    return list(dict.fromkeys(_in_reading_order()))


def prepare() -> None:
    """One at a time, so that a visitor's request waits behind one of these at most."""
    for function, arguments in _in_reading_order():
        try:
            job = caches.RESULTS.claim(function, arguments, caches.WORKER)
        except RuntimeError:
            return  # The server is shutting down, and the worker takes no more.
        job.future.exception()
        caches.RESULTS.pin(job)
