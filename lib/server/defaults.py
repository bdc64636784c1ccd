"""The results that the story and the lessons open on."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest

from lib.cohorts import bundled, splitting
from lib.cohorts.case import HEART
from lib.course.lesson import Opening, Work
from lib.course.outline import DECLARED, PARTS
from lib.server import caches
from lib.story import facts


def _in_reading_order(name: str) -> Iterator[Work]:
    """A case's story, and then a part at a time: every lesson's first result before any lesson's second.

    Lazy, so that a later part's data are not even read until the earlier part is ready.
    """
    tables, fetch = caches.source()[0], partial(caches.get, caches.RESULTS)
    case = bundled.named(name, tables)
    on, sample = Opening.of(tables, case, fetch=fetch), Opening.of(tables, case.sample, fetch=fetch)
    yield from ((splitting.split, (each.cohort, each.seed)) for each in (on, sample))
    yield from facts.slow_work(tables, sample.split, case.sample).values()
    for pages in PARTS.values():
        lessons = [DECLARED[page] for page in pages if page in DECLARED]
        by_turn = zip_longest(*(each.slow_defaults(on) for each in lessons if each.any_case or case.is_heart))
        yield from filter(None, chain.from_iterable(by_turn))


def jobs(cases: Sequence[str] = bundled.NAMES) -> list[Work]:
    return list(dict.fromkeys(chain.from_iterable(map(_in_reading_order, cases))))


def prepare() -> None:
    """The heart's, one at a time, so that a visitor's request waits behind one of these at most."""
    for function, arguments in _in_reading_order(HEART):
        try:
            job = caches.RESULTS.claim(function, arguments, caches.WORKER)
        except RuntimeError:
            return  # The server is shutting down, and the worker takes no more.
        job.future.exception()
        caches.RESULTS.pin(job)
