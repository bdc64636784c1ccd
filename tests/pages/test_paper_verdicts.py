"""The second part's chosen sentences, over thirty seeds, against the numbers printed with them."""

import re
from decimal import Decimal

import pytest

from lib.experiments import prognosis
from tests.pages import verdicts
from tests.pages.test_verdicts import each, pages
from tests.pages.verdicts import numbers, only

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("small_study")]


def line(page, phrase):
    [found] = [each for each in page.splitlines() if phrase in each]
    return found


def by_interval(words, above, below, neither):
    low, high = numbers(r"# to #\)", words)
    return only(words, {above: low > 0, below: high < 0, neither: True})


def test_each_tree_and_the_rounds():
    sides = {"above" in line(page, "raises the risk") for page in pages("boosting", *each("trees", 1, 3, 4, 5, 6))}
    assert sides == {True, False}
    seen = set()
    for page in pages("boosting", *each("rounds", 1, 10, 20, 100), tab="rounds"):
        if "best number of trees tried" in page:
            [test] = numbers(r"and # on test patients", page)
            assert test == max(Decimal(area) for area in re.findall(r" \d+ [01]\.\d{3} (0\.\d{3})", page))
            seen.add("best")
            continue
        test, best, best_round, _, high = numbers(r"AUC is #, against # with # trees \(95% .*? # to #", page)
        stop = min(int(n) for n in re.findall(rf" (\d+) {numbers('training AUC is #', page)[0]} {test}", page))
        assert test <= best
        seen.add(
            only(page, {"Not clearly worse": high >= 0, "**Overfitting": stop > best_round, "Too few trees": True})
        )
    assert len(seen) == 4


def test_the_contest_and_the_doctors(monkeypatch):
    # No sentence is about these two.
    for model in ("tree", "forest"):
        monkeypatch.delitem(prognosis.MODELS, model)
    seen = set()
    for page in pages("boosting", tab="contest", size=200):
        for rival in ("plain logistic regression.**", "regression with curves.**"):
            seen.add(by_interval(line(page, rival), "is ahead", "is behind", "not clearly different"))
    for page in pages("boosting", *each("judge", "doctors", "boosting", "together"), tab="doctors"):
        seen.add(by_interval(line(page, "the model.**"), "are ahead", "are behind", "no clear difference"))
        seen.add(by_interval(line(page, "averaging their"), "beat either", "do worse", "no clear gain"))
        doctors, model, both = numbers(r"The doctors # .*? Boosting # .*? The mean of both #", page)
        assert abs(numbers("AUC by #", page)[0] - (both - max(doctors, model))) <= Decimal("0.001")
        verdicts.level(page)
    assert {"not clearly different", "are ahead", "beat either"} <= seen


def test_reading_shap():
    seen = set()
    for page in pages("explanations", *each("patient", 1, 150, 300)):
        [value] = numbers(r"which \w+ the risk \(#", page)
        seen.add(only(page, {"which raises": value > 0, "which lowers": True}))
    for page in pages("explanations", *each("row", "scoma", "meanbp", "alb", "hrt", "wblc"), tab="swarm"):
        words = line(page, "The mean SHAP value")
        high, low = numbers(r"is # for high values, and # for low", words)
        choices = {": high values raise": low < 0 < high, ": low values raise": high < 0 < low}
        seen.add(only(words, choices | {"both high and low": min(low, high) > 0, "no simple pattern": True}))
    for seed, page in enumerate(pages("explanations", *each("shuffled", 0, 1), tab="doubt")):
        low, high = numbers(r"other patients is .*? interval # to #", page)
        if seed % 2:
            seen.add(only(page, {"by luck alone": not low <= 0.5 <= high, "explains that noise": True}))
        else:
            seen.add(only(page, {"has learned something": low > 0.5, "not clearly better": True}))
    assert {"which raises", "which lowers", ": high values raise", ": low values raise", "explains that noise"} <= seen


def test_rebalancing():
    settings = [
        {"correction": name, "threshold": percent}
        for name, percent in zip(["weights", "under", "smote"] * 2, (1, 8, 9, 20, 3, 10), strict=False)
    ]
    seen = set()
    for page in pages("imbalance", *settings):
        before, after, low, high = numbers(r"It goes from # to #\. .*? is # to #", page)
        choices = {"does not clearly change": low <= 0 <= high, "barely moves": abs(after - before) <= Decimal("0.01")}
        seen.add(only(page, choices | {"AUC is better": low > 0, "AUC is worse": True}))
        corrected, plain = numbers(r"100 patients is #, against #", page)
        choices = {"worse decisions": corrected < plain, "does better here": corrected > plain}
        seen.add(only(page, choices | {"makes no difference here": True}))
        assert (numbers(r"intercept is .*? to #\)", page)[0] < 0) == ("risks are too high" in page)
    for page in pages("imbalance", *settings, tab="threshold"):
        found, cleared, goal, rival = numbers(r"sensitivity of #% and a specificity of #%.*? has #% and #%", page)
        choices = {"Lower the threshold to": found < goal - 3, "Raise the threshold": found > goal + 3}
        seen.add(only(page, choices | {"perform much the": abs(cleared - rival) <= 3, "specificities differ": True}))
    assert len(seen) >= 6


def test_missing_values():
    for page, _ in zip(
        pages("imbalance", *each("gap", "any", "pafi", "alb", "bili"), tab="missing"), range(4), strict=False
    ):
        by_interval(line(page, "Within two months"), "more often", "less often", "No clear difference")


def test_the_claim_against_the_truth():
    seen, settings = set(), [{}, {"balance": 1}, {}, {"complete": 1}, {"select": 1, "handicap": 1}]
    for page in pages("paper", *settings):
        low, high = numbers("interval of the difference is # to #", page)
        honest = "No shortcut is on" in page
        choices = {"by luck alone": low > 0 and honest, "overstates the AUC.**": low > 0}
        seen.add(only(page, choices | {"understates": high < 0, "No clear gap between": honest, "still a fault": True}))
        ours, theirs = numbers(r"the AUC was # .*? regression \(AUC #\)", page)
        seen.add(only(page, {"Boosting outperformed": ours > theirs, "did not outperform": True}))
    assert len(seen) >= 4
