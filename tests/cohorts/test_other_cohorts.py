"""A cohort brings its own columns, and the experiments follow them."""

import ast
from dataclasses import replace

import numpy as np
import pytest

from lib.cohorts import splitting
from lib.cohorts.columns import Column
from lib.cohorts.patients import Cohort
from lib.experiments import cuts, forest, growth, models, own_rule, tree
from tests.support import ROOT

# "age" and "cp" mean other things in the bundled data.
COLUMNS = (
    Column("age", 0, 2, decimals=2, round_cuts=(0.5, 1)),
    Column("ward", codes=(1, 2, 3), nominal=True),
    Column("cp", 0, 100),
    Column("stage", codes=(1, 2, 3, 4)),
)


@pytest.fixture(scope="module")
def infants():
    chance = np.random.default_rng(0)
    X = np.column_stack([chance.integers(200, size=300) / 100, *(chance.integers(1, top, 300) for top in (4, 101, 5))])
    ill = (X[:, 1] == 2) | (X[:, 0] <= 0.37)
    return Cohort(tuple(column.name for column in COLUMNS), X, ill.astype(int), np.arange(300), COLUMNS)


def test_cohorts_are_equal_only_with_the_same_patients_and_columns(infants):
    assert infants == infants.take(np.arange(300))
    assert hash(infants) == hash(infants.take(np.arange(300)))
    others = [{"ids": infants.ids + 1}, {"y": 1 - infants.y}, {"X": infants.X + 1}, {"columns": ()}]
    assert [infants == replace(infants, **change) for change in others] == [False] * 4


def test_columns_travel_with_their_values(infants):
    derived = infants.keep(["cp", "age"]).add("noise", infants.y).take(np.arange(9))
    assert derived.filled_from(derived).columns[:2] == (COLUMNS[2], COLUMNS[0])
    assert derived.about("noise").codes == ()


def test_a_trees_questions_use_the_cohorts_own_precision(infants):
    parts = splitting.split(infants)
    highest = parts.train.column("age")[parts.train.column("age") <= 0.37].max()
    for root in (tree.fit(parts, 4).root, growth.growth(parts.train).root):
        ages = [node.question for node in root.walk() if node.question and node.question.feature == "age"]
        assert {question.column for question in ages} == {COLUMNS[0]}
        assert highest <= max(question.cut for question in ages) < 0.45
    assert cuts.search(parts.train).best_of["cp"].question.column == COLUMNS[2]
    assert [str(sign) for sign in own_rule.signs(infants.about("age"))] == ["over0.5", "over1", "to0.5", "to1"]
    assert tree.possible_findings(infants, "age")[0][:2] == [0, 0.01]


def test_regression_is_told_which_columns_have_no_order(infants):
    wards = infants.keep(["ward"])
    ordered = replace(wards, columns=(Column("ward", codes=(1, 2, 3)),))
    middle = wards.column("ward") == 2
    assert models.logistic(wards, wards)[middle].min() > 0.9 > 0.6 > models.logistic(ordered, ordered)[middle].max()


def test_the_forests_choices_follow_the_number_of_columns(infants, cohort):
    assert (forest.feature_choices(infants), forest.feature_choices(cohort)) == ((1, 2, 4), (1, 2, 3, 6, 13))


def test_nothing_outside_cohorts_counts_on_clevelands_size_or_its_list_of_columns():
    paths = [
        *(ROOT / "pages").glob("*.py"),
        *(ROOT / "lib" / "experiments").glob("*.py"),
        *(ROOT / "lib").glob("ch*/*.py"),
    ]
    nodes = [(path.name, node) for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    assert [
        name for name, node in nodes if isinstance(node, ast.alias) and node.name in ("COLUMNS", "PREDICTORS")
    ] == []
    assert [name for name, node in nodes if isinstance(node, ast.Constant) and node.value in (207, 237, 297)] == []
