"""Lessons `tree` and `splits`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from lib.cohorts import splitting
from lib.experiments import cuts, grower, growth, own_rule, quirks, tree
from lib.experiments.rules import TreeQuestion
from lib.measures.impurity import gini
from lib.measures.scores import Scores

small_cohorts = st.integers(2, 30).flatmap(
    lambda n: st.tuples(
        arrays(float, (n, 3), elements=st.integers(0, 9), fill=st.nothing()),
        arrays(int, n, elements=st.integers(0, 1), fill=st.nothing()),
    )
)


def test_the_depth_three_tree(split):
    fitted = tree.fit(split, 3)
    assert fitted.test_scores == Scores(26, 16, 8, 40)
    assert fitted.root.scores.accuracy.value == approx(0.879, abs=5e-4)
    assert fitted.root.question == TreeQuestion("cp", 3)
    assert [len(fitted.patients(group)) for group in ("all", "missed", "false_alarms")] == [90, 16, 8]


@pytest.mark.parametrize("seed", [42, 0, 7])
@pytest.mark.parametrize("depth", [1, 3, 6])
def test_the_flowchart_as_worded_matches_the_rows_and_the_model(cohort, seed, depth):
    split = splitting.split(cohort, seed)
    fitted = tree.fit(split, depth)
    routes = [fitted.root.route(split.train.findings(index)) for index in range(len(split.train))]
    for node in fitted.root.walk():
        here = split.train.y[[node in route for route in routes]]
        assert (node.risk.count, node.risk.total) == (here.sum(), len(here))
    model = DecisionTreeClassifier(max_depth=depth, random_state=42).fit(split.train.X, split.train.y)
    calls = [fitted.root.route(split.test.findings(index))[-1].calls_disease for index in range(len(split.test))]
    assert calls == model.predict(split.test.X).astype(bool).tolist()


def test_code_four_is_the_high_risk_chest_pain_and_often_hurts(cohort):
    counts = tree.chest_pain(cohort)
    assert counts.disease[4].low > counts.disease[1].high
    assert counts.exercise_angina[4].value > 0.5 > 0.2 > counts.exercise_angina[1].value


def test_a_learners_rule_counts_its_signs(split):
    slow, angina = own_rule.Sign(TreeQuestion("thalach", 140), True), own_rule.signs("exang")[0]
    rows = split.train
    signs = (rows.column("thalach") <= 140).astype(int) + (rows.column("exang") == 1)
    for needed in (1, 2):
        scores = own_rule.rule_scores(rows, [slow, angina], needed)
        assert (scores.positives, scores.found) == ((signs >= needed).sum(), rows.y[signs >= needed].sum())


def test_the_roots_arithmetic(split):
    search = cuts.search(split.train)
    sides = search.best.sides
    assert (search.best.question, sides.yes.total, sides.no.total) == (TreeQuestion("cp", 3.5), 104, 103)
    assert (sides.before, sides.yes_gini, sides.no_gini, sides.after, sides.gain) == approx(
        (0.497, 0.322, 0.405, 0.363, 0.133), abs=5e-4
    )
    assert search.best.scores == tree.fit(split, 1).root.scores
    opening = search.cuts["thalach"][search.opening_cut("thalach")]
    assert [search.standing(cut) for cut in (opening, search.best_of["thalach"], search.best)] == [
        "beatable",
        "best_here",
        "winner",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_the_entropy_winner_is_scikit_learns(cohort, seed):
    train = splitting.split(cohort, seed).train
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(train.X, train.y).tree_
    winner = cuts.search(train).entropy_winner.question
    assert (winner.feature, winner.cut) == (train.features[stump.feature[0]], approx(stump.threshold[0]))


def test_the_paper_examples():
    pain = cuts.FINDINGS["chest_pain"]
    assert (pain.yes_gini, pain.no_gini, pain.after, cuts.FINDINGS["circulation"].after) == approx(
        (0.395, 0.336, 0.364, 0.360), abs=5e-4
    )
    assert cuts.FIRST_FINDING == "circulation"
    assert cuts.LAST_BRANCH.before == approx(0.2005, abs=5e-5)
    six = cuts.search(cuts.SIX_PATIENTS)
    assert (len(six.cuts["age"]), six.best.question.cut, six.best.sides.yes_gini) == (5, 58, 0)


@given(small_cohorts)
def test_the_grower_finds_scikit_learns_gain_at_every_fork(data):
    def check(branch, X, y):
        stump = DecisionTreeClassifier(max_depth=1).fit(X, y).tree_
        assert grower.gini(y) == approx(stump.impurity[0])
        assert isinstance(branch, grower.Fork) == (stump.node_count == 3)
        if isinstance(branch, grower.Fork):
            assert branch.gain == approx(
                stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / len(y), abs=1e-12
            )
            yes = X[:, branch.column] <= branch.cut
            check(branch.yes, X[yes], y[yes])
            check(branch.no, X[~yes], y[~yes])

    check(grower.grow(*data, depth=30), *data)


def test_the_steps_show_each_reason_to_stop_and_end_in_the_whole_tree(split):
    result = growth.growth(split.train)
    steps = [result.step(number) for number in result.steps]
    assert {step.outcome for step in steps} == {"split", "pure", "depth", "size"}
    assert all(sum(leaf.risk.total for leaf in step.root.leaves()) == 207 for step in steps)
    assert (steps[0].waiting, steps[-1].waiting, steps[-1].root) == ({"y", "n"}, set(), result.root)


@pytest.mark.parametrize("seed", [42, 1, 2, 3])
def test_the_four_habits(cohort, seed):
    split = splitting.split(cohort, seed)
    units = quirks.units(split)
    assert units.changed.count == 0
    assert all(mg / mmol == approx(38.67) for mg, mmol in units.thresholds)

    node, sides = quirks.same_call(split)
    assert len({leaf.calls_disease for leaf in node.leaves()}) == 1
    assert sides.after < gini(node.risk.value)

    reach = quirks.reach(split)
    beyond = reach.oldest <= quirks.AGES
    assert np.ptp(reach.risks["tree"][beyond]) == 0 < np.ptp(reach.risks["logistic"][beyond])

    foresight = quirks.foresight(split.train)
    assert quirks.leaf_gini(foresight.greedy) == approx(quirks.leaf_gini(tree.fit(split, 2).root))
    assert quirks.leaf_gini(foresight.best) <= quirks.leaf_gini(foresight.greedy)


def test_greed_loses_on_the_default_split(split):
    assert quirks.foresight(split.train).regime == "better"
