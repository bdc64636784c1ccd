import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import precision_recall_fscore_support

from benchmarks import honest_papers
from benchmarks.appraisal import share_asked
from lib.measures import abstract, sample_size, typed
from lib.measures.reported import TableError

FIRST = "patients=9,481 events=951 accuracy=88.22 specificity=90.29 ppv=44.42 f1=54.25"
SECOND = "patients=2516 events=367 sensitivity=87.7 specificity=85.1 accuracy=86.4"
THIRD = "prevalence=4.17 sensitivity=87 specificity=81.3"


def read(boxes):
    return abstract.read(dict(pair.split("=") for pair in boxes.split()))


def findings(boxes):
    return {each.name: each.values for each in read(boxes).findings}


def test_an_abstract_with_no_sensitivity_gives_it_away():
    assert (read(FIRST).fit, read(FIRST).known("sensitivity")) == ("fits", approx(0.70, abs=0.005))
    assert findings(FIRST)["guess"] == approx({"accuracy": 0.8822, "guess": 0.90}, abs=0.0005)
    assert not any(each.asks for each in read(FIRST).findings)


def test_an_accuracy_that_is_a_plain_mean_is_questioned():
    clash = findings(SECOND)["clash"]
    assert (clash["figure"], str(clash["reported"]), f"{clash['implied'].value:.1%}") == ("accuracy", "86.4%", "85.5%")
    assert "balanced" in findings(SECOND)


def test_a_ppv_is_worked_out_from_the_prevalence_alone():
    assert (f"{read(THIRD).known('ppv'):.1%}", read(THIRD).fit, read(THIRD).groups) == ("16.8%", "unchecked", None)


@pytest.mark.parametrize(
    ("boxes", "expected"),
    [
        ("", ""),
        (SECOND.replace("86.4", "85.5"), "fits guess"),
        (SECOND.replace("86.4", "85.7"), "near guess"),
        (SECOND.replace("86.4", "85.8"), "near guess"),
        (SECOND.replace("86.4", "86.1"), "clash other_group"),
        (SECOND.replace("86.4", "95"), "clash"),
        ("sensitivity=80 ppv=40 f1=53", "fits no_table"),
        ("sensitivity=80 ppv=40 f1=70", "clash no_table"),
        ("prevalence=10 sensitivity=80.0 specificity=80.0 accuracy=99 f1=99 ppv=99", "muddle"),
        ("patients=20 events=10 sensitivity=93 specificity=80", "unchecked not_whole guess"),
        ("patients=1000 events=100 prevalence=12", "miscounted"),
        ("patients=1000 events=104 prevalence=10", ""),
        ("auc=0.94 comparator=0.9", "no_table auc_alone rival_unknown"),
        ("auc=0.95 comparator=0.96", "no_table auc_high auc_alone rival_ahead"),
        ("auc=0.8 auc_low=0.75 auc_high=0.85 comparator=0.76", "no_table rival_close"),
        ("auc=0.8 auc_low=0.75 auc_high=0.85 comparator=0.74", "no_table rival_behind"),
        ("auc=0.8 auc_low=0.85 auc_high=0.75", "no_table"),
        ("auc=8.5", "no_table auc_poor auc_alone"),
        ("auc=0.90 auc_low=0.75 auc_high=0.85", "no_table auc_outside"),
        (
            "patients=300 events=30 auc=.800 auc_low=.790 auc_high=.810 comparator=.7",
            "no_table auc_narrow rival_unknown",
        ),
        ("patients=300 events=30 auc=.800 auc_low=.720 auc_high=.880", "no_table"),
        ("auc=0.70 sensitivity=90 specificity=90", "unchecked auc_impossible auc_alone"),
        ("auc=0.94 sensitivity=60 specificity=60", "unchecked auc_impossible auc_alone"),
        ("patients=9000 events=900 built_on=1700 predictors=15", "small"),
        ("built_on=1900 prevalence=0.1 predictors=15", "enough"),
        ("patients=900 events=90 built_on=12,000 predictors=15", "enough"),
        ("patients=900 events=90 predictors=15", ""),
        ("prevalence=10 sensitivity=.90 specificity=.90 ppv=.70", "clash other_group"),
        ("prevalence=2 sensitivity=80.0 specificity=95.0 ppv=45.0", "clash other_group"),
        ("sensitivity=.80 specificity=.80 accuracy=.85", "clash"),
        ("patients=1000 events=100 sensitivity=.85 specificity=.85 accuracy=.85 ppv=.99", "clash other_group"),
        ("sensitivity=0.92 accuracy=0.92", "averaged no_table"),
        ("sensitivity=0.92 accuracy=0.92 specificity=0.92", "unchecked"),
        ("prevalence=10 sensitivity=0.92 accuracy=0.92 ppv=0.56", "fits guess"),
    ],
)
def test_what_is_found(boxes, expected):
    assert list(findings(boxes)) == expected.split()


@settings(max_examples=25)
@given(st.tuples(*[st.integers(1, 3000)] * 4), st.integers(0, 2), st.sets(st.sampled_from(range(6)), min_size=2))
def test_a_real_table_always_fits_and_lies_within_what_is_worked_out(cells, decimals, reported):
    found, missed, _, _ = cells
    truth = honest_papers.figures_of(*cells)
    boxes = {name: f"{value:.{decimals}%}" for index, (name, value) in enumerate(truth.items()) if index in reported}
    paper = abstract.read(boxes | {"patients": f"{sum(cells):,}", "events": str(found + missed)})
    assert paper.fit in ("fits", "unchecked")
    assert not {"not_whole", "clash"} & {each.name for each in paper.findings}
    for name, value in truth.items():
        assert paper.worked_out[name].low - 1e-6 <= value <= paper.worked_out[name].high + 1e-6


@settings(max_examples=25)
@given(
    st.dictionaries(st.sampled_from(abstract.BOXES), st.sampled_from(["0", "1", "2", "50", "100", "999999999", "x"]))
)
def test_no_entry_breaks_the_reading(boxes):
    paper = abstract.read(boxes)
    assert all(each.name for each in paper.findings)
    assert {*paper.counts, *paper.rates, *paper.problems} == set(boxes)
    assert paper.scores is None or min(vars(paper.scores).values()) >= 0


@pytest.mark.parametrize(
    "words",
    [
        "0.632",
        ".632",
        "63.2",
        "63.2%",
        " 63.2 % ",
        "63,2",
        "0,632",
        "63·2",
        "６３．２％",
        "63.2%,",
        "0.632 ± 0.02",
        "63.2 (60-66)",
    ],
)
def test_a_rate_however_it_is_typed(words):
    rate = typed.rate(words)
    assert (rate.value, rate.reach, str(rate)) == (approx(0.632), approx(0.0005), "63.2%")


@pytest.mark.parametrize(
    "words",
    [
        "0.85 (0.81-0.89)",
        "AUC = 0.85 [95% CI 0.81 to 0.89]",
        "0·85 (95% CI: 0·81–0·89)",
        "0.85; 95% CI, 0.81, 0.89",
        "85% (95% CI 81%-89%)",
        "85 (81 to 89)",
        "0.85 (0.81; 0.89)",
        "0.85 (0.81,0.89)",
        "0,85 (0,81-0,89)",
        "0,85 (IC 95 %: 0,81, 0,89)",
        "0.85 (0.81−0.89)",
        "0.85 (95% C.I. 0.81-0.89)",
        "0.85（95% CI 为 0.81～0.89）",
        "0.85 (95% bootstrap CI 0.81-0.89)",
        "0.85, 95% CI 0.81-0.89",
        "0.85 95%CI 0.81~0.89",
        "0.85 (95% confidence interval [CI], 0.81 to 0.89).",
        "0.85（95%置信区间：0.81至0.89）",
    ],
)
def test_an_auc_pasted_with_its_interval(words):
    paper = abstract.read({"auc": words})
    assert (paper.headline, paper.unread) == ({"auc": "0.85", "auc_low": "0.81", "auc_high": "0.89"}, {})


@pytest.mark.parametrize(
    ("box", "words", "unread", "has_limits"),
    [
        ("auc", "0.85 ± 0.02", "± 0.02", False),
        ("auc", "0.85 (SD 0.02)", "(SD 0.02)", False),
        ("auc", "0.85 (90% CI 0.81-0.89)", "(90% CI 0.81-0.89)", False),
        ("auc", "0.85 (IQR 0.81-0.89)", "(IQR 0.81-0.89)", False),
        ("auc", "0.85 (0.81-0.89; P<0.001)", "P<0.001", True),
        ("auc", "0,85 (0,02)", "(0,02)", False),
        ("auc", "0.85 (95% CI 0.81-0.89, n=300)", "n=300", True),
        ("auc", "0.85 (0.81-0.89) vs 0.80", "vs 0.80", True),
        ("sensitivity", "96% (95% CI 93%-98%)", "(95% CI 93%-98%)", False),
        ("sensitivity", "0.96, 95% CI 0.93-0.98", "95% CI 0.93-0.98", False),
    ],
)
def test_whatever_is_not_read_is_named(box, words, unread, has_limits):
    paper = abstract.read({box: words})
    assert (paper.unread, paper.problems, "auc_low" in paper.rates) == ({box: unread}, {}, has_limits)


@pytest.mark.parametrize(
    "counts", ["", "specificity=0.95", "patients=1000 events=100", "patients=1000 events=100 specificity=0.95"]
)
def test_weighted_averages_are_not_taken_for_the_sensitivity(counts):
    truth, called = np.repeat([1, 1, 0, 0], [60, 40, 45, 855]), np.repeat([1, 0, 1, 0], [60, 40, 45, 855])
    ppv, recall, f1, _ = precision_recall_fscore_support(truth, called, average="weighted")
    boxes = f"sensitivity={recall:.2f} ppv={ppv:.2f} f1={f1:.2f} accuracy={np.mean(truth == called):.2f} {counts}"
    assert "averaged" in findings(boxes)
    assert not {"clash", "muddle"} & findings(boxes).keys()
    span = read(boxes).worked_out["sensitivity"]
    assert span.low <= 0.6 <= span.high


@pytest.mark.long
@pytest.mark.parametrize(("patients", "prevalence"), [(150, 0.4), (300, 0.1), (1000, 0.1)])
def test_correct_means_over_five_folds_are_seldom_questioned(patients, prevalence):
    chance = np.random.default_rng(0)
    papers = [honest_papers.at_a_threshold(chance, patients, prevalence, 5, trial % 2) for trial in range(80)]
    assert share_asked(papers) < 0.05
    slipped = [paper | {"accuracy": f"{float(paper['accuracy']) - 0.08:.3f}"} for paper in papers[:15]]
    assert share_asked(slipped) > 0.9


@pytest.mark.parametrize("auc", [0.8, 0.96, 0.98])
@pytest.mark.parametrize(("patients", "prevalence"), [(100, 0.3), (200, 0.1), (1000, 0.05), (600, 0.5)])
def test_an_honest_delong_interval_is_seldom_called_narrow(auc, patients, prevalence, monkeypatch):
    # The tables that fit have no bearing on it, and take most of the time.
    monkeypatch.setattr(abstract.Abstract, "findings", property(lambda paper: list(paper._auc())))
    monkeypatch.setattr(abstract.Abstract, "worked_out", {})
    chance = np.random.default_rng(0)

    def papers(counted):
        return [
            honest_papers.with_delongs_interval(chance, patients, prevalence, auc, spread, counted)
            for spread in (0.6, 1, 1.6) * 100
        ]

    assert share_asked(papers(counted=1), "auc_narrow") < 0.05
    assert share_asked(papers(counted=10), "auc_narrow") > 0.7


def test_a_decimal_comma_is_not_taken_for_the_start_of_an_interval():
    assert [typed.rate(words).value for words in ("63,95%", "63,95 % (60-66)")] == approx([0.6395] * 2)


def test_the_digits_say_how_a_rate_was_rounded():
    reaches = [typed.rate(words).reach for words in ("85", "85.0", "0.85", "0.9", "1", "1.0", "100")]
    assert reaches == approx([0.005, 0.0005, 0.005, 0.05, 0.005, 0.005, 0.005])
    assert [typed.rate(words).value for words in ("1", "1%", "0.5", "0.5%")] == [1, 0.01, 0.5, 0.005]


@pytest.mark.parametrize("words", ["2516", "2,516", "2 516", "2.516", "2'516", "２５１６", "n = 2516", "2,516 (10%)"])
def test_a_count_however_it_is_typed(words):
    assert typed.count(words) == 2516


@pytest.mark.parametrize(
    ("reader", "words", "cause"),
    [
        *((typed.rate, words, "not_a_rate") for words in ("-5", "%", ".", "0.8-0.9", "nan", "1e2", "<b>")),
        (typed.rate, "120", "percent"),
        *((typed.count, words, "not_a_count") for words in ("0", "25.5", "-3", "12%", "9" * 10)),
    ],
)
def test_what_cannot_be_read_is_refused_by_cause(reader, words, cause):
    with pytest.raises(TableError, match=cause):
        reader(words)


def test_a_bad_box_is_set_aside_and_the_rest_are_used():
    paper = read("patients=50 events=50 prevalence=100 sensitivity=80 specificity=70 f1=high")
    assert paper.problems == {"events": "too_many", "prevalence": "one_group", "f1": "not_a_rate"}
    assert (paper.scores.sensitivity.value, paper.scores.specificity.value) == (0.8, 0.7)


@pytest.mark.parametrize(
    ("r_squared", "parameters", "prevalence", "sizes"),
    [
        (0.288, 24, 0.174, (623, 662, 221)),
        (0.55, 24, 0.174, (255, 532, 221)),
        (0.288, 36, 0.174, (934, 992, 221)),
        (0.288, 24, 0.25, (623, 590, 289)),
    ],
)
def test_rileys_published_examples(r_squared, parameters, prevalence, sizes):
    assert sample_size.criteria(parameters, prevalence, r_squared) == sizes


def test_without_a_guess_the_model_explains_fifteen_per_cent_of_what_it_could():
    # At a prevalence of a half, the largest Cox-Snell R² is 0.75.
    assert sample_size.criteria(20, 0.5) == sample_size.criteria(20, 0.5, 0.15 * 0.75)


def test_the_expected_width_of_an_aucs_interval_matches_a_simulation():
    chance = np.random.default_rng(0)
    ill, well = chance.normal(1.19, size=(400, 30, 1)), chance.normal(size=(400, 1, 270))
    width = 2 * 1.96 * (ill > well).mean(axis=(1, 2)).std()
    narrow = findings("patients=300 events=30 auc=.800 auc_low=.790 auc_high=.810")["auc_narrow"]
    assert narrow == {"width": approx(0.02), "expected": approx(width, rel=0.25)}


@pytest.mark.parametrize(("low", "high", "narrow"), [(".76", ".85", False), (".760", ".850", True)])
def test_an_interval_is_not_called_narrow_if_rounding_could_explain_it(low, high, narrow):
    assert ("auc_narrow" in findings(f"patients=300 events=30 auc=.80 auc_low={low} auc_high={high}")) == narrow
