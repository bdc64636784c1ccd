"""Rows that belong together: copies, and one patient's visits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.late import scipy
from lib.reading.table import FileColumn

_HALVINGS = 8
# Times chance. Keeping rows in one fold does no harm, so it takes less evidence than counting them as one patient.
_SUSPICIOUS, _CERTAIN = 1.5, 5
# A row is distinctive if chance would give fewer other rows like it than this.
_SURPRISE = 0.5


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
    """`copies` repeat an earlier row, identifiers aside. Rows with one number in `groups` must share a fold.

    `are_certain` says that chance is no explanation at all for the copies.
    """

    copies: int
    by_chance: bool
    visits: int
    groups: np.ndarray
    are_certain: bool = False


def _matching_pairs(keys: np.ndarray) -> float:
    sizes = np.bincount(keys).astype(float)
    return float((sizes * (sizes - 1) / 2).sum())


def _times_chance(content: Sequence[np.ndarray], keys: np.ndarray) -> float:
    """At least how many times more often rows match than different patients would by chance.

    Rows that match on one half of the columns and rows that match on the other half show what chance gives.
    Findings go together, so several ways of halving are tried, and the largest estimate is used.
    """
    if len(content) < 2 or not _matching_pairs(keys):
        return 0
    pairs, chance, expected = len(keys) * (len(keys) - 1) / 2, np.random.default_rng(0), 0.0
    information = np.log([pairs / _matching_pairs(row_keys([values])) for values in content])
    for _ in range(_HALVINGS):
        order = chance.permutation(len(content))
        cut = 1 + abs(information[order].cumsum()[:-1] - information.sum() / 2).argmin()
        first, second = (row_keys(content[at] for at in half) for half in (order[:cut], order[cut:]))
        expected = max(expected, _matching_pairs(first) * _matching_pairs(second) / pairs)
    # The lower 99% limit of a Poisson count.
    return float(scipy.special.gammaincinv(_matching_pairs(keys), 0.01) / expected)


def _is_distinctive(content: Sequence[FileColumn]) -> np.ndarray:
    """For each row: would it be a surprise to meet its values again? Not if they are all blank, or all normal."""
    rows = len(content[0].values)
    shares = (np.bincount(keys)[keys] / rows for keys in (row_keys([column.values]) for column in content))
    return sum(map(np.log, shares)) < np.log(_SURPRISE / rows)


def find(content: Sequence[FileColumn], patient: FileColumn | None, people: np.ndarray | None = None) -> Repeats:
    """`people` numbers each row's patient, where that is already known."""
    keys = row_keys(column.values for column in content)
    rows = copies = np.arange(len(keys))
    times_chance = 0.0
    if repeated(keys):
        distinctive = _is_distinctive(content)
        times_chance = _times_chance([column.values[distinctive] for column in content], keys[distinctive])
        if times_chance > _SUSPICIOUS:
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
    groups = scipy.sparse.csgraph.connected_components(graph, directed=False)[1]
    return Repeats(repeated(keys if by_chance else copies), by_chance, visits, groups, times_chance > _CERTAIN)
