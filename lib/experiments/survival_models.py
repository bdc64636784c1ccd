"""Lesson `survival`: a tree, a forest and Cox regression, built in Rotterdam and tested in Germany."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lib.cohorts.breast import BreastTables
from lib.cohorts.columns import BREAST_FINDINGS
from lib.cohorts.patients import DEFAULT_SEED
from lib.experiments.rules import Node, recordable
from lib.experiments.survival import HORIZONS, LAST, follow_up
from lib.late import sklearn, statsmodels
from lib.measures.calibration import Bin, Calibration, risk_groups
from lib.measures.discrimination import weighted_auc
from lib.measures.scores import Estimate, Scores, score, share
from lib.measures.survival import EventTimes, SurvivalCurve, c_index, c_index_lead, kaplan_meier, log_rank_scores

TREES, SMALLEST_LEAF = 100, 15
# Competing deaths are common enough to matter in women of this age, followed this long.
OLDER, COMPETING_YEARS = 70, 10
_FINDINGS = [column.name for column in BREAST_FINDINGS]


def cox_terms(table: pd.DataFrame) -> pd.DataFrame:
    """In units that make a hazard ratio easy to say: ten years, one size class, or one doubling."""
    doublings = np.log2(1 + table[["nodes", "pgr", "er"]])
    plain = table[["meno", "size"]].assign(age=table["age"] / 10, grade=table["grade"] == 3)
    return plain.join(doublings)[_FINDINGS].astype(float)


def fit_cox(terms: pd.DataFrame, women: EventTimes) -> Any:
    """On the first five years."""
    early = women.until(LAST)
    return statsmodels.hazard_regression.PHReg(early.years, terms.to_numpy(), early.event, ties="efron").fit()


def hazard_ratios(fitted: Any) -> list[Estimate]:
    ends = np.exp(np.column_stack([fitted.params, fitted.conf_int()]))
    return [Estimate(*each) for each in ends.tolist()]


def _cox_risks(fitted: Any, built_on: pd.DataFrame, tested: pd.DataFrame) -> np.ndarray:
    """A column for each horizon, from Breslow's baseline. statsmodels' own stops one event short."""
    women, rates = follow_up(built_on), np.exp(cox_terms(built_on).to_numpy() @ fitted.params)
    times = women.years[women.event]
    jumps = np.array([1 / rates[women.years >= time].sum() for time in times])
    baseline = [jumps[times <= horizon].sum() for horizon in HORIZONS]
    return 1 - np.exp(-np.outer(np.exp(cox_terms(tested).to_numpy() @ fitted.params), baseline))


def _forest_risks(built_on: pd.DataFrame, tested: pd.DataFrame) -> np.ndarray:
    """A woman's curve is the Kaplan-Meier curve of those who share her leaves, weighted by how often they do."""
    women = follow_up(built_on).until(LAST)
    order = np.lexsort((~women.event, women.years))
    known, new = (table[_FINDINGS].to_numpy() for table in (built_on, tested))
    forest = sklearn.ensemble.RandomForestRegressor(
        TREES, min_samples_leaf=SMALLEST_LEAF, max_features="sqrt", random_state=DEFAULT_SEED
    ).fit(known, log_rank_scores(women))
    their_leaves, women = forest.apply(known[order]), women.take(order)
    sizes = np.column_stack([np.bincount(leaves)[leaves] for leaves in their_leaves.T])
    last_rows = np.searchsorted(women.years, HORIZONS, side="right") - 1

    def risks(her_leaves: np.ndarray) -> np.ndarray:
        weights = np.where(their_leaves == her_leaves, 1 / sizes, 0).sum(axis=1)
        followed = weights[::-1].cumsum()[::-1]
        falls = np.divide(weights * women.event, followed, out=np.zeros(len(women)), where=followed > 0)
        return 1 - np.cumprod(1 - falls)[last_rows]

    return np.array([risks(leaves) for leaves in forest.apply(new)])


def _grow(table: pd.DataFrame) -> tuple[Node, dict[str, SurvivalCurve]]:
    """Two questions deep. Splitting on log-rank scores separates the women whose curves differ most."""
    women, values = follow_up(table).until(LAST), table[_FINDINGS].to_numpy()
    model = sklearn.tree.DecisionTreeRegressor(max_depth=2, min_samples_leaf=SMALLEST_LEAF, random_state=DEFAULT_SEED)
    tree = model.fit(values, log_rank_scores(women)).tree_
    reached, curves = model.decision_path(values).toarray().astype(bool), {}

    def node(index: int, path: str) -> Node:
        here = women.take(reached[:, index])
        if tree.children_left[index] < 0:
            curves[path] = kaplan_meier(here)
            return Node(path, share(here.event))
        question = recordable(BREAST_FINDINGS[tree.feature[index]], tree.threshold[index])
        children = node(tree.children_left[index], f"{path}y"), node(tree.children_right[index], f"{path}n")
        return Node(path, share(here.event), question, children)

    return node(0, ""), curves


@dataclass(frozen=True, eq=False)
class AtHorizon:
    """One model in Germany. The AUC and the scores are weighted for censoring."""

    c_index: Estimate
    auc: float
    calibration: Calibration
    scores: Scores


@dataclass(frozen=True, eq=False)
class Tested:
    """The models at one horizon. `threshold` is Rotterdam's average risk, and `lead` the forest's over Cox."""

    threshold: float
    models: dict[str, AtHorizon]
    lead: Estimate


@dataclass(frozen=True, eq=False)
class SurvivalModels:
    """`curves` holds each leaf's, by its path. `ratios` are Cox's hazard ratios."""

    root: Node
    curves: dict[str, SurvivalCurve]
    ratios: dict[str, Estimate]
    tested: dict[int, Tested]


def _calibration(women: EventTimes, risks: np.ndarray, horizon: int) -> Calibration:
    """What is observed in each group is its own Kaplan-Meier risk."""

    def group(rows: np.ndarray) -> Bin:
        these = women.take(rows)
        return Bin(float(risks[rows].mean()), share(these.had_event_by(horizon), these.weights(horizon)))

    groups = risk_groups(risks)
    brier = np.average((risks - women.had_event_by(horizon)) ** 2, weights=women.weights(horizon))
    bins = tuple(group(groups == each) for each in np.unique(groups))
    return Calibration(bins, group(np.arange(len(women))), float(brier), intercept=None, slope=None)


def _at_horizon(women: EventTimes, risks: np.ndarray, horizon: int, threshold: float) -> AtHorizon:
    outcomes, weights = women.had_event_by(horizon).astype(int), women.weights(horizon)
    return AtHorizon(
        c_index(women.until(horizon), risks),
        weighted_auc(outcomes, risks, weights),
        _calibration(women, risks, horizon),
        score(outcomes, risks, threshold, weights),
    )


def built_and_tested(tables: BreastTables) -> SurvivalModels:
    built_on, germans = follow_up(tables.rotterdam), follow_up(tables.gbsg)
    cox, (root, curves) = fit_cox(cox_terms(tables.rotterdam), built_on), _grow(tables.rotterdam)
    leaves = [root.route(woman)[-1].path for woman in tables.gbsg.to_dict("records")]
    risks = {
        "tree": np.array([1 - curves[leaf].at(np.array(HORIZONS)) for leaf in leaves]),
        "forest": _forest_risks(tables.rotterdam, tables.gbsg),
        "cox": _cox_risks(cox, tables.rotterdam, tables.gbsg),
    }
    average, tested = kaplan_meier(built_on), {}
    for column, horizon in enumerate(HORIZONS):
        threshold = round(average.risk(horizon), 2)
        by_then = {name: each[:, column] for name, each in risks.items()}
        tested[horizon] = Tested(
            threshold,
            {name: _at_horizon(germans, each, horizon, threshold) for name, each in by_then.items()},
            c_index_lead(germans.until(horizon), by_then["forest"], by_then["cox"]),
        )
    return SurvivalModels(root, curves, dict(zip(_FINDINGS, hazard_ratios(cox), strict=True)), tested)


def risk_after(risk: float, hazard_ratio: float) -> float:
    """What a risk becomes when the hazard is multiplied throughout."""
    return 1 - (1 - risk) ** hazard_ratio


@dataclass(frozen=True, eq=False)
class Competing:
    """The older women's risk of relapse at each of `years`, with those who died first counted in two ways."""

    women: int
    died_first: int
    years: np.ndarray
    as_censored: np.ndarray
    as_competing: np.ndarray


def competing(tables: BreastTables) -> Competing:
    table = tables.rotterdam[tables.rotterdam["age"] >= OLDER]
    women, relapsed = follow_up(table).until(COMPETING_YEARS), table["recur"].to_numpy() == 1
    relapse, years = EventTimes(women.years, women.event & relapsed), np.linspace(0, COMPETING_YEARS, 41)
    weights = women.weights(COMPETING_YEARS)
    incidence = np.array([np.average(relapse.had_event_by(year), weights=weights) for year in years])
    died_first = int((women.event & ~relapsed).sum())
    return Competing(len(women), died_first, years, 1 - kaplan_meier(relapse).at(years), incidence)
