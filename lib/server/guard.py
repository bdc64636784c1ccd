"""For work whose failure must not end a thread, or a page, that others depend on."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

_LOG = logging.getLogger("tree_rounds")
_last_fault: dict[str, str] = {}


@contextmanager
def carrying_on(doing: str) -> Iterator[None]:
    """Logs a fault and goes on. A fault that keeps repeating is logged once, or it would fill the log."""
    try:
        yield
    except Exception as error:
        if _last_fault.get(doing) != repr(error):
            _last_fault[doing] = repr(error)
            _LOG.exception("Failed while %s. The app goes on.", doing)
