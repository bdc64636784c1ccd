"""The teachers' cases in the folder that TREE_ROUNDS_COHORTS names. One is read again when its files change."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from lib.cohorts import own
from lib.cohorts.case import Case
from lib.cohorts.own_settings import CaseError
from lib.text import LANGUAGES

MOST = 12


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


@lru_cache(maxsize=2 * MOST)
def _case_or_fault(path: Path, stamps: object) -> Case | str:
    try:
        return own.read(path, LANGUAGES)
    except CaseError as error:
        return f"{path.name} is left out: {error}."


def read(folder: str) -> tuple[tuple[Case, ...], list[str]]:
    """The cases that can be used, and what is wrong with the others."""
    if not folder:
        return (), []
    try:
        paths = sorted(path for path in Path(folder).expanduser().iterdir() if path.suffix == ".toml")
    except (OSError, RuntimeError):
        return (), ["TREE_ROUNDS_COHORTS must name a folder that can be read."]
    found = [_case_or_fault(path, (_stamp(path), _stamp(path.with_suffix(".csv")))) for path in paths[:MOST]]
    faults = [each for each in found if isinstance(each, str)]
    if not 0 < len(paths) <= MOST:
        faults.append(f"The folder of TREE_ROUNDS_COHORTS must hold 1 to {MOST} cases, and it has {len(paths)}.")
    return tuple(each for each in found if isinstance(each, Case)), faults
