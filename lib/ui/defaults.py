"""The slow results that the lessons open on. Importing this imports every experiment, and so scikit-learn."""

from importlib import import_module
from itertools import chain, zip_longest
from pkgutil import iter_modules

from lib import experiments
from lib.cohorts.patients import DEFAULT_SEED
from lib.course.lesson import Opening, Work
from lib.course.outline import DECLARED
from lib.ui import cached

for _module in iter_modules(experiments.__path__, f"{experiments.__name__}."):
    import_module(_module.name)


def jobs() -> list[Work]:
    """Every lesson's first result before any lesson's second, since a reader meets the first tabs first."""
    opening = Opening(cached.tables(), cached.cleveland(), cached.split(DEFAULT_SEED), DEFAULT_SEED)
    by_turn = zip_longest(*(lesson.slow_defaults(opening) for lesson in DECLARED.values()))
    return [work for work in chain.from_iterable(by_turn) if work]


def prepare() -> None:
    """One at a time, so that a visitor's request waits behind one of these at most."""
    for function, arguments in jobs():
        try:
            job = cached.RESULTS.claim(function, arguments, cached.WORKER)
        except RuntimeError:
            return  # The server is shutting down, and the worker takes no more.
        job.future.exception()
        cached.RESULTS.pin(job)
