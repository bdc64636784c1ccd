"""The system's Chromium, for benchmarks and browser tests."""

import shutil

# The first does the same work in four fifths of the time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, _NAMES)), None)
