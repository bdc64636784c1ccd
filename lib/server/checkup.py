"""Say what a deployment from this folder will do, and what is wrong with it. Given its URL, also try it."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from lib.cohorts import files
from lib.cohorts.tables import DataError
from lib.course import fitness
from lib.rooms import database
from lib.rooms.database import RoomError
from lib.server import address, caches, config, defaults, deployment, prepared, probe

Line = tuple[str, str]
"""A grade of "ok", "note" or "FAULT", and its words."""
_ROOT = Path(__file__).resolve().parents[2]
_TESTED = ((3, 11), (3, 14))
# Community Cloud would install from any of these instead of requirements.txt.
_RIVALS = ("uv.lock", "Pipfile", "environment.yml")
_STORE_FAULTS = {"newer_store": "is from a newer release", "damaged_store": "is damaged"}


def _settings() -> Iterator[Line]:
    chosen = deployment.read()
    yield from (("FAULT", fault) for fault in chosen.faults)
    shown = [part for part, pages in deployment.PARTS.items() if not chosen.hidden.issuperset(pages)]
    yield "ok", f"Course: {chosen.title or 'Tree Rounds'}, showing {', '.join(shown)}."
    yield "ok", f"Language: {chosen.language or 'each browser’s own'}."
    yield (
        ("note", "Uploads are on: visitors' files reach this server.") if chosen.uploads else ("ok", "Uploads are off.")
    )
    for case in chosen.own_cases:
        rows = "private" if case.is_private else "open to every visitor"
        counts = f"{len(case.cohort):,} patients, {case.cohort.events:,} with the outcome"
        yield "ok" if case.is_private else "note", f"Case {case.name}: {counts}. Its rows are {rows}."
        yield from (("note", f"Case {case.name}: {doubt}") for doubt in fitness.doubts(case))
    if url := config.setting("TREE_ROUNDS_URL"):
        link = address.link("workshop")
        yield (
            ("FAULT", f"QR codes will hold {link}, which no phone can reach.")
            if address.is_private(address.base_of(url))
            else ("ok", f"QR codes will hold {link}.")
        )
    else:
        yield "ok", "QR codes will hold the address in the facilitator's browser."


def _data() -> Iterator[Line]:
    try:
        tables, problem = caches.source()
        study, breast = files.bundled_support(), files.bundled_breast()
    except DataError as error:
        yield "FAULT", f"Data: {error}."
        return
    named = files.by_name(tables, study, breast)
    yield from (("FAULT", f"Data: using the bundled copy. {line}") for line in str(problem or "").splitlines())
    yield (
        "ok",
        f"Data: {', '.join(f'{name} ({len(rows):,} rows)' for name, rows in named.items())}.",
    )
    if tables.failure_is_rounded:
        yield "note", "The heart-failure table is the rounded copy. `python -m lib.cohorts` fetches UCI's own."
    jobs = defaults.jobs()
    if late := sum(not prepared.has(*job) for job in jobs):
        yield (
            "note",
            f"{late} of {len(jobs)} default results will be computed at each waking. Run `python3 -m lib.run prepare`.",
        )
    else:
        yield "ok", f"All {len(jobs)} default results are ready."


def _store() -> Iterator[Line]:
    """A store that is there is only read, so that a check cannot upgrade it under a running server."""
    try:
        path = deployment.rooms_path()
        version = database.stored_version(path)
    except RoomError as error:
        yield "FAULT", f"The room store {_STORE_FAULTS.get(error.cause, 'cannot be opened')}."
        return
    nearest = next(each for each in (path, *path.parents) if each.exists())
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        yield "FAULT", f"The room store cannot be written at {path}."
    else:
        state = "will be made" if not version else "will be upgraded" if version < database.VERSION else "is ready"
        yield "ok", f"The room store {state} at {path}."
    if path.is_relative_to(tempfile.gettempdir()):
        yield "note", "Rooms there may not outlast a reboot. TREE_ROUNDS_ROOMS moves them."


def _installed(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "absent"


def _versions() -> Iterator[Line]:
    is_tested = _TESTED[0] <= sys.version_info[:2] <= _TESTED[1]
    yield "ok" if is_tested else "note", f"Python {platform.python_version()}{'' if is_tested else ' is not tested'}."
    listed = _ROOT / "requirements.txt"
    pins = listed.read_text(encoding="utf-8").split() if listed.exists() else metadata.requires("tree-rounds") or []
    wrong = [
        ("FAULT", f"{name} is {_installed(name)}, and should be {wanted or 'installed'}.")
        for name, _, wanted in (pin.partition("==") for pin in pins)
        if _installed(name) == "absent" or wanted not in ("", _installed(name))
    ]
    yield from wrong or [("ok", f"All {len(pins)} packages are as required.")]
    yield from (
        ("FAULT", f"Community Cloud would use {name}, and not requirements.txt.")
        for name in _RIVALS
        if (_ROOT / name).exists()
    )


def _running(url: str) -> Iterator[Line]:
    try:
        base = probe.answering_base(address.base_of(url))
        yield "ok", f"{url} answers."
        seconds = probe.open_deep_link(base)
        yield "ok", f"A deep link opens with its language and setting, in {seconds:.1f} s."
    except probe.Failure as failure:
        yield "FAULT", f"{url}: {failure}."


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="check", description=__doc__)
    parser.add_argument("url", nargs="?", metavar="URL", help="of the running app, with any base path")
    url, faults = parser.parse_args(arguments).url, 0
    for lines in (_settings(), _data(), _store(), _versions(), _running(url) if url else ()):
        for grade, words in lines:
            print(f"{grade:6}{words}", flush=True)
            faults += grade == "FAULT"
    return 1 if faults else 0
