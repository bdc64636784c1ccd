"""The cases that come with the app. Each is read when it is first asked for."""

from functools import cache, lru_cache

from lib.cohorts import breast, files, patients, support
from lib.cohorts.case import HEART, Case, ready_to_teach
from lib.cohorts.roles import Roles
from lib.cohorts.tables import Tables

NAMES = (HEART, "icu", "breast")


@lru_cache(maxsize=2)
def heart(tables: Tables) -> Case:
    """Cleveland's table has no column known only later, so the heart-failure patients show the leak."""
    roles = Roles(first_cut="thalach", map=("thalach", "oldpeak"), twin="ca", sign="exang", units="chol", trend="age")
    return Case(HEART, patients.cleveland(tables), roles, patients.heart_failure(tables), HEART)


@cache
def _icu() -> Case:
    study = files.bundled_support()
    cohort, hindsight = ready_to_teach(support.cohort(study).add("d_time", study.column("d_time")))
    roles = Roles(first_cut="meanbp", map=("meanbp", "hrt"), twin="scoma", sign="scoma", units="crea", trend="age")
    return Case("icu", cohort, roles, hindsight, "icu")


@cache
def _breast() -> Case:
    cohort, hindsight = ready_to_teach(breast.at_three_years(files.bundled_breast()))
    roles = Roles(first_cut="nodes", map=("age", "nodes"), twin="nodes", sign="nodes", units="pgr", trend="age")
    return Case("breast", cohort, roles, hindsight, "breast")


def other(name: str) -> Case:
    """One of `NAMES` but the heart's, whose tables the deployer may have asked to be downloaded."""
    return {"icu": _icu, "breast": _breast}[name]()


def named(name: str, tables: Tables) -> Case:
    return heart(tables) if name == HEART else other(name)
