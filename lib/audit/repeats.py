"""Rows that belong together: copies, and one patient's visits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.audit.table import Column
from lib.late import scipy


def row_keys(columns: Iterable[np.ndarray]) -> np.ndarray:
    """The same number for rows that are the same, counted from 0 in order of appearance."""
    keys: np.ndarray | int = 0
    for values in columns:
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        keys = pd.factorize(keys * len(distinct) + codes)[0]
    return np.asarray(keys)


def first_of_each(keys: np.ndarray) -> np.ndarray:
    """The row where each of `row_keys`' numbers first appears."""
    return np.unique(keys, return_index=True)[1]


def numbered(ids: np.ndarray) -> np.ndarray:
    """Each row's patient, counted from 0. Rows without an id are not one patient."""
    return row_keys([np.where(np.isnan(ids), -1 - np.arange(len(ids)), row_keys([ids]))])


def repeated(keys: np.ndarray) -> int:
    return len(keys) - int(keys.max()) - 1


@dataclass(frozen=True, eq=False)
class Repeats:
    """`copies` repeat an earlier row, identifiers aside. Rows with one number in `groups` must share a fold."""

    copies: int
    by_chance: bool
    visits: int
    groups: np.ndarray


def find(content: Sequence[Column], patient: Column | None, people: np.ndarray | None = None) -> Repeats:
    """`people` numbers each row's patient, where that is already known."""
    keys = row_keys(column.values for column in content)
    # With a few coarse columns, different patients match anyway. Shuffling each column shows how often.
    generator = np.random.default_rng(0)
    by_chance = repeated(keys) > 0 and 2 * repeated(
        row_keys(generator.permutation(c.values) for c in content)
    ) >= repeated(keys)
    rows = np.arange(len(keys))
    links, visits = [rows if by_chance else keys], 0
    if patient:
        links.append(numbered(patient.identity) if people is None else people)
        visits = repeated(links[-1])
    firsts = np.concatenate([first_of_each(link)[link] for link in links])
    graph = scipy.sparse.coo_array(
        (np.ones(len(firsts)), (np.tile(rows, len(links)), firsts)), shape=(len(rows), len(rows))
    )
    return Repeats(
        repeated(keys), by_chance, visits, scipy.sparse.csgraph.connected_components(graph, directed=False)[1]
    )
