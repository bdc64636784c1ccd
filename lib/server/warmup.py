"""Getting ready for other settings than the defaults, while the first visitor reads the first page."""

import gc
import importlib
import threading
import time

from lib import late
from lib.server import config

# Until the first page has been sent and drawn, half a core has no room for anything else.
_PAUSE_SECONDS = 2
_LIBRARIES = ("altair", "scipy.special", "scipy.stats", "sklearn.tree", "sklearn.ensemble")
_started = threading.Lock()
FINISHED = threading.Event()


def import_models() -> None:
    for name in _LIBRARIES:
        late.load(name)


def _prepare() -> None:
    time.sleep(_PAUSE_SECONDS)
    import_models()
    # The libraries' objects live for ever, so the collector can stop walking them.
    gc.collect()
    gc.freeze()
    # By default the collector would run several times in every rerun.
    gc.set_threshold(10_000)
    importlib.import_module("lib.server.defaults").prepare()
    FINISHED.set()


def start() -> None:
    if _started.acquire(blocking=False) and config.is_on("TREE_ROUNDS_WARM_UP"):
        threading.Thread(target=_prepare, name="warm-up", daemon=True).start()
