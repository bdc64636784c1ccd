"""Files to try the audit on, made from the bundled cohorts."""

import numpy as np

from lib.audit.checks import Audit, audit
from lib.audit.study import Choices, study
from lib.cohorts.patients import DEFAULT_SEED
from lib.cohorts.tables import Tables, to_csv
from lib.reading import table

_OUTCOMES = {"messy": "disease", "leaky": "DEATH_EVENT", "clean": "disease"}
# A reader cannot mark an example's columns, and but for the follow-up time they were all known at the start.
CHOICES = {name: Choices(outcome, rest_known=True) for name, outcome in _OUTCOMES.items()}
COPIED_ROWS = 150


def file(tables: Tables, name: str) -> bytes:
    if name == "leaky":
        return to_csv(tables.heart_failure).encode()
    rows = tables.heart_disease.assign(disease=np.where(tables.heart_disease["num"] > 0, "Yes", "No")).drop(
        columns="num"
    )
    if name == "clean":
        return to_csv(rows[rows["site"] == "cleveland"].drop(columns="site").dropna()).encode()
    rows = rows[rows["site"] == "va"].drop(columns="site").reset_index(drop=True)
    rows.insert(0, "record_no", 1001 + rows.index)
    copies = np.random.default_rng(DEFAULT_SEED).integers(len(rows), size=COPIED_ROWS)
    return to_csv(rows.iloc[[*rows.index, *copies]]).encode()


def audited(tables: Tables, name: str) -> Audit:
    return audit(study(table.read(file(tables, name)), CHOICES[name]))
