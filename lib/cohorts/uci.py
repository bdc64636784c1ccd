"""Download from the UCI repository: `ucimlrepo` first, then the direct files."""

import io
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

import pandas as pd
import ucimlrepo

from lib.cohorts import files, support
from lib.cohorts.columns import HEART_DISEASE, SITE_ROWS
from lib.cohorts.tables import DataError, Tables, validated

FILES_URL = "https://archive.ics.uci.edu/ml/machine-learning-databases"
TIME_LIMIT = 20.0
MAX_BYTES = 1_000_000

Fetch = Callable[[], pd.DataFrame]


def _start(fetch: Fetch) -> Future[pd.DataFrame]:
    """ucimlrepo has no time limit, so it runs in a thread that can be abandoned, even at exit."""
    job: Future[pd.DataFrame] = Future()

    def work() -> None:
        try:
            job.set_result(fetch())
        except Exception as error:
            job.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return job


def _package(dataset: int) -> pd.DataFrame:
    return ucimlrepo.fetch_ucirepo(id=dataset).data.original.rename(columns={"death_event": "DEATH_EVENT"})


def _file(path: str, seconds: float, **layout: object) -> pd.DataFrame:
    with urllib.request.urlopen(f"{FILES_URL}/{path}", timeout=seconds) as response:
        return pd.read_csv(io.BytesIO(response.read(MAX_BYTES)), na_values="?", **layout)


@contextmanager
def _naming_the_cause(seconds: float) -> Iterator[None]:
    """ucimlrepo lets JSON, key and socket errors through unwrapped, so any exception is a failed download."""
    try:
        yield
    except TimeoutError as error:
        raise DataError(f"UCI did not answer within {seconds:g} seconds") from error
    except Exception as error:
        raise DataError(f"the download from UCI failed: {error}") from error


def download(seconds: float = TIME_LIMIT) -> Tables:
    """Both heart tables, validated, within `seconds`; otherwise a DataError that names the cause."""
    started = time.monotonic()
    names = [column.name for column in HEART_DISEASE]

    def site_file(site: str) -> Fetch:
        return lambda: _file(f"heart-disease/processed.{site}.data", seconds, names=names)

    def wait(job: Future[pd.DataFrame], share: float = 1) -> pd.DataFrame:
        return job.result(max(0, started + seconds * share - time.monotonic()))

    def assemble(cleveland: pd.DataFrame, failure: pd.DataFrame) -> Tables:
        parts = zip(SITE_ROWS, [cleveland, *others], strict=True)
        disease = pd.concat([part.assign(site=site) for site, part in parts], ignore_index=True)
        return validated(disease, failure)

    from_package = [_start(lambda: _package(45)), _start(lambda: _package(519))]
    other_sites = [_start(site_file(site)) for site in SITE_ROWS if site != "cleveland"]
    with _naming_the_cause(seconds):
        others = [wait(job) for job in other_sites]
        try:
            return assemble(*(wait(job, share=0.5) for job in from_package))
        except Exception:
            failure = _start(lambda: _file("00519/heart_failure_clinical_records_dataset.csv", seconds))
            return assemble(wait(_start(site_file("cleveland"))), wait(failure))


def download_support(seconds: float = TIME_LIMIT) -> support.Support:
    with _naming_the_cause(seconds):
        return support.from_source(_start(lambda: _package(880)).result(seconds))


def download_or_bundled() -> tuple[Tables, DataError | None]:
    try:
        return download(), None
    except DataError as error:
        return files.read(), error
