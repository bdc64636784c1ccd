"""Rows that belong together: copies, and one patient's visits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.audit.table import Column
from lib.late import scipy

_HALVINGS = 8
_SURPRISE = 0.1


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


def _matching_pairs(keys: np.ndarray) -> float:
    sizes = np.bincount(keys).astype(float)
    return float((sizes * (sizes - 1) / 2).sum())


def _match_by_chance(content: Sequence[np.ndarray], keys: np.ndarray) -> bool:
    """With a few coarse columns, different patients match anyway.

    Rows that match on one half of the columns and rows that match on the other half show how often. Findings go
    together, so several ways of halving are tried, and copies must be well over the largest estimate.
    """
    if len(content) < 2 or not _matching_pairs(keys):
        return True
    pairs, chance, expected = len(keys) * (len(keys) - 1) / 2, np.random.default_rng(0), 0.0
    information = np.log([pairs / _matching_pairs(row_keys([values])) for values in content])
    for _ in range(_HALVINGS):
        order = chance.permutation(len(content))
        cut = 1 + abs(information[order].cumsum()[:-1] - information.sum() / 2).argmin()
        first, second = (row_keys(content[at] for at in half) for half in (order[:cut], order[cut:]))
        expected = max(expected, _matching_pairs(first) * _matching_pairs(second) / pairs)
    return bool(scipy.stats.poisson.sf(_matching_pairs(keys) - 1, 2 * expected) > 0.01)


def _is_distinctive(content: Sequence[Column]) -> np.ndarray:
    """For each row: would it be a surprise to meet its values again? Not if they are all blank, or all normal."""
    rows = len(content[0].values)
    shares = (np.bincount(keys)[keys] / rows for keys in (row_keys([column.values]) for column in content))
    return sum(map(np.log, shares)) < np.log(_SURPRISE / rows)


def find(content: Sequence[Column], patient: Column | None, people: np.ndarray | None = None) -> Repeats:
    """`people` numbers each row's patient, where that is already known."""
    keys = row_keys(column.values for column in content)
    rows = copies = np.arange(len(keys))
    if repeated(keys):
        distinctive = _is_distinctive(content)
        if not _match_by_chance([column.values[distinctive] for column in content], keys[distinctive]):
            copies = numbered(np.where(distinctive, keys, np.nan))
    by_chance = repeated(keys) > 0 and repeated(copies) == 0
    links, visits = [copies], 0
    if patient:
        links.append(numbered(patient.identity) if people is None else people)
        visits = repeated(links[-1])
    firsts = np.concatenate([first_of_each(link)[link] for link in links])
    graph = scipy.sparse.coo_array(
        (np.ones(len(firsts)), (np.tile(rows, len(links)), firsts)), shape=(len(rows), len(rows))
    )
    return Repeats(
        repeated(keys if by_chance else copies),
        by_chance,
        visits,
        scipy.sparse.csgraph.connected_components(graph, directed=False)[1],
    )
