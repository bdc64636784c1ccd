import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scipy import special, stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import class_likelihood_ratios, confusion_matrix, roc_auc_score

from lib.measures import reported
from lib.measures.calibration import calibration, shift
from lib.measures.decisions import Clinic, net_benefit, treat_all
from lib.measures.discrimination import auc_interval
from lib.measures.impurity import Division, entropy, gini
from lib.measures.scores import Proportion, Scores, by_majority, score, wilson

predictions = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 20)), min_size=4, max_size=60).map(
    lambda rows: (np.array([row[0] for row in rows]), np.array([row[1] / 20 for row in rows]))
)
shares = st.integers(1, 300).flatmap(lambda total: st.builds(Proportion, st.integers(0, total), st.just(total)))
tables = st.builds(lambda ill, well: Scores(ill.count, ill.rest, well.rest, well.count), shares, shares)


@pytest.mark.parametrize(
    ("count", "total", "interval"),
    [(32, 42, (0.615, 0.865)), (43, 48, (0.778, 0.955)), (81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))],
)
def test_wilson_gives_the_published_intervals(count, total, interval):
    assert wilson(count, total) == approx(interval, abs=5e-4)


@given(predictions)
def test_scores_are_the_confusion_matrix(data):
    outcomes, risks = data
    cleared, alarms, missed, found = confusion_matrix(outcomes, risks > 0.5, labels=[0, 1]).ravel()
    assert score(outcomes, risks) == Scores(found, missed, alarms, cleared)


@given(predictions)
def test_auc_and_its_delong_interval_match_the_pairwise_definition(data):
    outcomes, risks = data
    assume(np.bincount(outcomes, minlength=2).min() >= 2)
    estimate = auc_interval(outcomes, risks)
    assert estimate.value == approx(roc_auc_score(outcomes, risks))
    assume(0 < estimate.value < 1)
    wins = (np.sign(risks[outcomes == 1, None] - risks[outcomes == 0]) + 1) / 2
    error = np.sqrt(sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1)))
    margin = 1.959964 * error / (estimate.value * (1 - estimate.value))
    assert (estimate.low, estimate.high) == approx(
        special.expit(special.logit(estimate.value) + np.array([-margin, margin])), abs=1e-5
    )


def test_one_class_has_no_auc_and_no_slope():
    outcomes, risks = np.ones(30, int), np.linspace(0.1, 0.9, 30)
    assert auc_interval(outcomes, risks) is None
    assert (calibration(outcomes, risks).intercept, calibration(outcomes, risks).spread) == (None, "unknown")


def test_gini_and_the_perfect_split():
    assert [gini(risk) for risk in (0.5, 1, 0.75)] == [0.5, 0, 0.375]
    assert Division(Proportion(3, 3), Proportion(0, 3)).gain == 0.5


@given(shares, shares)
def test_a_split_never_raises_impurity(yes, no):
    sides = Division(yes, no)
    assert sides.after <= sides.before + 1e-12
    assert sides.information_gain >= -1e-12
    assert entropy(yes.value) == approx(stats.entropy([yes.count, yes.rest], base=2))


def test_predictive_values_at_five_percent():
    clinic = Clinic(Scores(32, 10, 5, 43), 0.05)
    assert (clinic.ppv, clinic.npv, clinic.negative_ratio) == approx((0.278, 0.986, 0.266), abs=5e-4)
    ratios = class_likelihood_ratios([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=[32, 10, 5, 43])
    assert (clinic.positive_ratio, clinic.negative_ratio) == approx(ratios)
    assert clinic.flattery == "behind"


@given(tables, st.integers(1, 95))
def test_the_thousand_people_are_all_there(scores, percent):
    people = Clinic(scores, percent / 100).people
    assert (people.patients, people.sensitivity.total) == (1000, 10 * percent)
    assert min(people.found, people.missed, people.false_alarms, people.cleared) >= 0


def test_empty_cells_give_no_number():
    clinic = Clinic(Scores(0, 10, 0, 10), 0.1)
    assert (clinic.ppv, clinic.positive_ratio, clinic.npv) == (None, None, approx(0.9))


def test_net_benefit_gives_the_dcurves_example():
    scores = Scores(24, 81, 91, 554)
    assert (net_benefit(scores, 0.1), treat_all(scores, 0.1)) == approx((0.018519, 0.044444), abs=1e-6)


@pytest.mark.parametrize(
    ("distort", "intercept", "slope", "level", "spread"),
    [
        (lambda odds: odds, 0, 1, "fits", "fits"),
        (lambda odds: odds - 1, 1, 1, "low", "fits"),
        (lambda odds: 2 * odds, 0, 0.5, "fits", "extreme"),
    ],
)
def test_calibration_recovers_a_known_distortion(distort, intercept, slope, level, spread):
    chance = np.random.default_rng(1)
    odds = chance.normal(0, 1.2, 20_000)
    outcomes, risks = (chance.random(len(odds)) < special.expit(odds)).astype(int), special.expit(distort(odds))
    result = calibration(outcomes, risks)
    assert (result.intercept.value, result.slope.value) == approx((intercept, slope), abs=0.05)
    assert (result.level, result.spread) == (level, spread)
    assert shift(risks, result.intercept.value).mean() == approx(outcomes.mean())


@given(predictions)
def test_calibration_bins_are_scikit_learns(data):
    outcomes, risks = data
    assume(np.ptp(outcomes))
    observed, predicted = calibration_curve(outcomes, risks, n_bins=5, strategy="quantile")
    bins = calibration(outcomes, risks).bins
    assert [group.observed.value for group in bins] == approx(observed)
    assert [group.predicted for group in bins] == approx(predicted)


def test_each_group_gets_its_majoritys_call_and_a_tie_is_negative():
    assert by_majority([Proportion(7, 10), Proportion(2, 9), Proportion(4, 8)]) == Scores(7, 6, 3, 11)


def test_unusual_tables_that_are_still_possible():
    assert reported.from_counts(5, 5, 7, 7) == Scores(5, 5, 7, 7)
    assert reported.from_rates(33, 1, 3, 100) == Scores(1, 2, 99, 1)


@given(tables)
def test_a_table_survives_being_printed_as_rates(scores):
    rates = [round(100 * share.value, 1) for share in (scores.sensitivity, scores.specificity)]
    assume(max(rates) > 1)
    assert reported.from_rates(*rates, scores.sensitivity.total, scores.specificity.total) == scores


@pytest.mark.parametrize(
    ("read", "numbers", "cause"),
    [
        (reported.from_counts, (1, None, 3, 4), "empty"),
        (reported.from_counts, (0, 0, 3, 4), "one_group"),
        (reported.from_counts, (-1, 5, 3, 4), "negative"),
        (reported.from_rates, (93, 80, 10, 10), "impossible"),
        (reported.from_rates, (33.39, 80, 3, 10), "impossible"),
        (reported.from_rates, (0.85, 0.9, 100, 100), "percent"),
        (reported.from_rates, (120, 80, 10, 10), "percent"),
        (reported.from_rates, (90, 80, 0, 10), "one_group"),
    ],
)
def test_an_impossible_table_is_refused_by_cause(read, numbers, cause):
    with pytest.raises(reported.TableError, match=cause):
        read(*numbers)
