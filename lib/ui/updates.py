"""Starting the server afresh when its files change, as they do under a running app on a push to Community Cloud.

Streamlit would run the new pages against the old modules. Its own watcher reloads modules one session at a time, which
leaves old objects in caches and threads. Browsers reconnect by themselves, and their records and rooms are kept.
"""

import os
import stat
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from lib.ui import config, internals

_ROOT = Path(__file__).resolve().parents[2]
_WATCHED = (".py", ".toml", ".js", ".css", ".csv", ".zip")
_TICK_SECONDS = 2
_FIRST_DESCRIPTORS = 1024
_watching = threading.Lock()


def _files() -> dict[str, tuple[int, int]]:
    paths = [str(_ROOT / name) for name in ("app.py", "requirements.txt", ".streamlit/config.toml")]
    for folder, below, names in (step for top in ("lib", "pages", "data") for step in os.walk(_ROOT / top)):
        below[:] = [name for name in below if name != "__pycache__"]
        paths += [f"{folder}/{name}" for name in names if name.endswith(_WATCHED)]
    found = {}
    for path in paths:
        with suppress(OSError):
            # Not pathlib, which would triple the cost of a look that is taken all day.
            about = os.stat(path)  # noqa: PTH116
            found[path] = about.st_mtime_ns, about.st_size
    return found


def _let_go_of_the_port() -> None:
    """The listening socket would pass to the new server, which would then find its port taken."""
    for descriptor in range(3, _FIRST_DESCRIPTORS):
        with suppress(OSError):
            if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                os.set_inheritable(descriptor, False)


def _restart_when_changed(loaded: dict[str, tuple[int, int]]) -> None:
    last = loaded
    # Until two looks agree, the push may still be writing.
    while (now := _files()) == loaded or now != last:
        last = now
        time.sleep(_TICK_SECONDS)
    print("The app's files have changed, so it is starting again.", file=sys.stderr, flush=True)
    _let_go_of_the_port()
    # Streamlit copies secrets into the environment, where they would outlast their removal.
    copied = config.secrets() or {}
    os.execve(
        sys.executable, [sys.executable, *sys.orig_argv[1:]], {k: v for k, v in os.environ.items() if k not in copied}
    )


def watch() -> None:
    if internals.is_serving() and _watching.acquire(blocking=False):
        threading.Thread(target=_restart_when_changed, args=(_files(),), name="updates", daemon=True).start()
