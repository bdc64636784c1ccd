"""The slow results that the lessons open on. Importing this imports every experiment, and so scikit-learn."""

from importlib import import_module
from itertools import chain, zip_longest
from pkgutil import iter_modules

from lib import experiments
from lib.cohorts.patients import DEFAULT_SEED
from lib.course.lesson import Opening, Work
from lib.course.outline import DECLARED
from lib.story import facts
from lib.ui import cached

for _module in iter_modules(experiments.__path__, f"{experiments.__name__}."):
    import_module(_module.name)


def jobs() -> list[Work]:
    """The story's, and then every lesson's first result before any lesson's second: the order that a reader meets."""
    opening = Opening(cached.tables(), cached.cleveland(), cached.split(DEFAULT_SEED), DEFAULT_SEED)
    by_turn = zip_longest(*(lesson.slow_defaults(opening) for lesson in DECLARED.values()))
    return list(dict.fromkeys([*facts.slow_work(opening.tables).values(), *filter(None, chain.from_iterable(by_turn))]))


def prepare() -> None:
    """One at a time, so that a visitor's request waits behind one of these at most."""
    for function, arguments in jobs():
        try:
            job = cached.RESULTS.claim(function, arguments, cached.WORKER)
        except RuntimeError:
            return  # The server is shutting down, and the worker takes no more.
        job.future.exception()
        cached.RESULTS.pin(job)
