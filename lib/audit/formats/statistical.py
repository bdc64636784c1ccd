"""SPSS and Stata files, with their value labels and declared missing values."""

import io
from typing import Any

import pyreadstat

from lib.audit import cells, limits
from lib.audit.formats import Rows, as_text, damage_refused

_READERS: dict[str, Any] = {"spss": pyreadstat.read_sav, "stata": pyreadstat.read_dta}
_CELLS_AT_ONCE = 500_000


def _part(data: bytes, package: str, **options: object) -> tuple[dict[str, list[Any]], Any]:
    with damage_refused():
        return _READERS[package](io.BytesIO(data), output_format="dict", **options)


def _labels(values: list[Any], labels: dict[Any, str]) -> dict[Any, str]:
    """A scale with a label at each end is still a scale. There, only a label for "not known" is used."""
    unlabelled = set(values) - labels.keys() - {None}
    if len(unlabelled) <= len(labels):
        return labels
    return {value: label for value, label in labels.items() if cells.clean(label) in cells.MISSING}


def _rows(data: bytes, package: str, about: Any) -> Rows:
    yield 1, list(about.column_names)
    step, labels = _CELLS_AT_ONCE // max(1, about.number_columns), None
    for start in range(0, limits.MAX_ROWS + 1, step):
        columns, _ = _part(data, package, row_offset=start, row_limit=step)
        if labels is None:
            labels = {
                name: _labels(values, about.variable_value_labels.get(name, {})) for name, values in columns.items()
            }
        written = [[labels[name].get(value) or as_text(value) for value in values] for name, values in columns.items()]
        yield from enumerate(map(list, zip(*written, strict=True)), start=start + 2)
        if not written or len(written[0]) < step or start + step == about.number_rows:
            return


def read(data: bytes, package: str) -> tuple[Rows, int]:
    """The names as line 1 and then the rows, and how many lines the file declares."""
    _, about = _part(data, package, metadataonly=True)
    # Some programs leave the count out. The reader then stops at the limit.
    declared = max(about.number_rows or 0, 0)
    row_bytes = sum(about.variable_storage_width.values())
    limits.check_size(declared, about.number_columns, row_bytes * (declared or limits.MAX_ROWS))
    return _rows(data, package, about), declared + 1
