"""Starting the server afresh when its files change, as they do under a running app on a push to Community Cloud.

Streamlit would run the new pages against the old modules. Its own watcher reloads modules one session at a time, which
leaves old objects in caches and threads. Browsers reconnect by themselves, and their records and rooms are kept.
"""

import os
import re
import stat
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import streamlit as st

from lib.server import config, guard, internals, probe, trial

_ROOT = Path(__file__).resolve().parents[2]
_WATCHED = (".py", ".toml", ".js", ".css", ".csv", ".zip")
_TICK_SECONDS = 2
# A failure can pass with no file changing, as when pip finishes. So the trial is repeated, less and less often.
_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 15, 900
_FIRST_DESCRIPTORS = 1024
_watching = threading.Lock()

_Files = dict[str, tuple[int, int]]
"""Each path's time and size."""


def is_wanted() -> bool:
    """An installed copy changes only under pip, which removes it first. On Windows, `execve` can crash."""
    is_installed = _ROOT.name == "tree_rounds" and not (_ROOT / "pyproject.toml").exists()
    return config.is_on("TREE_ROUNDS_RESTART", default=not is_installed and sys.platform != "win32")


def _requirements() -> list[str]:
    with suppress(OSError):
        return re.sub("#.*", "", (_ROOT / "requirements.txt").read_text(encoding="utf-8")).split()
    return []


def _files() -> _Files:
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


def _say(words: str) -> None:
    print(f"The app's files have changed{words}.", file=sys.stderr, flush=True)


def _command() -> list[str]:
    """This server's own. It opens no second browser tab, and a half-saved config.toml cannot turn statistics on."""
    flags = ["--server.headless=true"]
    if not st.get_option("browser.gatherUsageStats"):
        flags.append("--browser.gatherUsageStats=false")
    return trial.with_flags([sys.executable, *sys.orig_argv[1:]], flags)


def _restart_if_sound(loaded: _Files, now: _Files) -> None:
    command, environment = _command(), config.environment_without_secrets()
    try:
        trial.run(command, environment, [path for path in now if now[path] != loaded.get(path)])
    except probe.Failure as failure:
        _say(f", but {failure}. The old code goes on")
        return
    if _files() == now:
        _say(", so it is starting again")
        _let_go_of_the_port()
        os.execve(sys.executable, command, environment)


def _restart_when_changed(loaded: _Files, requirements: list[str]) -> None:
    last, pause, next_try = loaded, _RETRY_SECONDS, 0.0
    while True:
        time.sleep(_TICK_SECONDS)
        with guard.carrying_on("watching the app's files"):
            # Until two looks agree, the push may still be writing.
            if (now := _files()) != last:
                last, pause, next_try = now, _RETRY_SECONDS, 0.0
            elif now != loaded and time.monotonic() >= next_try and is_wanted():
                next_try, pause = time.monotonic() + pause, min(2 * pause, _LONGEST_RETRY_SECONDS)
                if _requirements() == requirements:
                    _restart_if_sound(loaded, now)
                else:
                    _say(", and so have its requirements. It is left to the host to install them and start again")


def start() -> None:
    """For a process that is about to serve."""
    if _watching.acquire(blocking=False):
        arguments = (_files(), _requirements())
        threading.Thread(target=_restart_when_changed, args=arguments, name="updates", daemon=True).start()


def watch() -> None:
    if internals.is_serving():
        start()
