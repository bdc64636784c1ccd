"""The slow libraries, each part imported on first use. A lesson whose results are ready then opens without them.

Write `sklearn.tree.DecisionTreeClassifier` as usual, but only inside a function.
"""

import threading
from importlib import import_module
from types import ModuleType
from typing import Any

# Their modules import one another in circles, so two threads at once could each meet a half-loaded one.
_IMPORTING = threading.RLock()


def load(name: str) -> ModuleType:
    with _IMPORTING:
        return import_module(name)


class _Library:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, part: str) -> Any:
        with _IMPORTING:
            library = load(self._name)
            found = getattr(library, part) if hasattr(library, part) else load(f"{self._name}.{part}")
        setattr(self, part, found)
        return found


sklearn, scipy, imblearn, altair = map(_Library, ("sklearn", "scipy", "imblearn", "altair"))
statsmodels = _Library("statsmodels.duration")
