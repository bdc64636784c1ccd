"""The default results, made ahead by `python3 -m lib.run prepare`, so that a server that has just woken fits nothing.

The file is stamped with the code and libraries that made it, and each result is filed under its function and the
content of its data. Whatever does not match is computed as usual. It holds pickles, trusted as the code beside it is.
"""

import dataclasses
import hashlib
import inspect
import pickle
import zipfile
from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from lib.cohorts.files import DATA
from lib.cohorts.patients import Split
from lib.course.lesson import Work

FILE = DATA / "defaults.zip"
_LIB = Path(__file__).resolve().parents[1]
_CODE = ("cohorts", "measures", "experiments")
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn", "statsmodels")


@cache
def stamp() -> bytes:
    digest = hashlib.sha256(repr([metadata.version(name) for name in _LIBRARIES]).encode())
    for path in [path for folder in _CODE for path in sorted((_LIB / folder).glob("*.py"))]:
        # As text, so that a checkout with Windows' line ends has the same stamp.
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest().encode()


def _content(argument: object) -> str:
    if isinstance(argument, Split):
        argument = (argument.train, argument.test)
    if isinstance(argument, tuple):
        return f"({','.join(map(_content, argument))})"
    if isinstance(argument, str | int | float | None):
        return repr(argument)
    if isinstance(digest := getattr(argument, "digest", None), str):
        return digest
    raise TypeError(f"A result cannot be filed under a {type(argument).__name__}, which has no digest of its content")


def _name(function: Callable[..., Any], arguments: tuple[Hashable, ...]) -> str:
    return f"{function.__module__}.{function.__name__}-{hashlib.sha256(_content(arguments).encode()).hexdigest()[:20]}"


@cache
def names(file: Path) -> frozenset[str]:
    """Empty if the file is missing, damaged or made by other code."""
    try:
        with zipfile.ZipFile(file) as archive:
            return frozenset(archive.namelist() if archive.comment == stamp() else ())
    except (OSError, zipfile.BadZipFile):
        return frozenset()


def has(function: Callable[..., Any], arguments: tuple[Hashable, ...]) -> bool:
    try:
        return _name(function, arguments) in names(FILE)
    except TypeError:
        return False


def fetch(function: Callable[..., Any], arguments: tuple[Hashable, ...]) -> Any:
    """None if it is not there."""
    if not has(function, arguments):
        return None
    try:
        with zipfile.ZipFile(FILE) as archive:
            # A push may have replaced the file since this code was loaded.
            return pickle.loads(archive.read(_name(function, arguments))) if archive.comment == stamp() else None
    except Exception:
        # Damage can show in the zip, its compression or the pickle. The result can always be computed.
        return None


def worked_out(result: Any) -> Any:
    """With every cached property filled in, since many of those need scikit-learn too."""
    if dataclasses.is_dataclass(result) and not hasattr(result, "digest"):
        for name, member in inspect.getmembers(type(result)):
            if isinstance(member, cached_property):
                getattr(result, name)
        worked_out([getattr(result, each.name) for each in dataclasses.fields(result)])
    elif isinstance(result, dict | list | tuple):
        for part in result.values() if isinstance(result, dict) else result:
            worked_out(part)
    return result


def write(jobs: Iterable[Work]) -> str:
    """Returns a line that says what was written. It refuses an argument that it cannot tell from another."""
    made = {_name(function, arguments): worked_out(function(*arguments)) for function, arguments in jobs}
    with zipfile.ZipFile(FILE, "w") as archive:
        archive.comment = stamp()
        for name, result in made.items():
            # With no date, so that the same results make the same file.
            archive.writestr(zipfile.ZipInfo(name), pickle.dumps(result, protocol=5), zipfile.ZIP_DEFLATED)
    names.cache_clear()
    return f"{FILE.name}: {len(made)} results, {FILE.stat().st_size / 2**20:.1f} MB"
