"""About how much memory a result keeps alive."""

import gc
import sys
from collections.abc import Container
from types import FunctionType, ModuleType

import numpy as np

from lib.cohorts.breast import BreastTables
from lib.cohorts.case import Case
from lib.cohorts.columns import Column
from lib.cohorts.support import Support
from lib.cohorts.tables import Tables

# These would stay in memory anyway.
_EVERYONES = (type, ModuleType, FunctionType, Tables, BreastTables, Support, Column, Case)


def weight(thing: object, lasting: Container[int] = ()) -> int:
    """In bytes, of all that it refers to, but for the objects whose ids are in `lasting`."""
    total, seen, pending = 0, set(), [thing]
    while pending:
        each = pending.pop()
        if id(each) in seen or id(each) in lasting or isinstance(each, _EVERYONES):
            continue
        seen.add(id(each))
        total += sys.getsizeof(each)
        pending += [each.base] if isinstance(each, np.ndarray) else gc.get_referents(each)
    return total
