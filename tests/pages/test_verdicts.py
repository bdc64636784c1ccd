"""Every sentence that a page chooses, over thirty seeds, against the independent rules in `verdicts`."""

import re
from itertools import cycle

import pytest

from lib.charts import forms
from lib.cohorts import splitting
from lib.experiments import leak_lab, overfitting, thresholds, validation
from lib.server.shared_results import SharedResults
from lib.text import Text
from tests.pages import verdicts
from tests.pages.verdicts import numbers, only
from tests.support import misprint, shared, visit, words

SEEDS = range(30)


def pages(page, *rotating, **query):
    """The page's words at each seed. With `rotating`, each seed takes the next of those settings."""
    app = None
    for seed, more in zip(SEEDS, cycle(rotating or [{}]), strict=False):
        app = visit(page, app, seed=seed, guess="skip", **query, **more)
        assert misprint(app) is None, (seed, more)
        yield words(app)


def each(name, *values):
    return [{name: value} for value in values]


@pytest.mark.parametrize(
    ("page", "query", "rule", "expected"),
    [
        ("overfitting", {"seed": 15, "depth": 5}, verdicts.fit, "**Overfitting."),
        *(
            ("overfitting", {"seed": seed, "depth": 2}, verdicts.fit, "**Below the best setting.")
            for seed in (1, 5, 6, 7)
        ),
        ("overfitting", {"depth": 12}, verdicts.fit, "**Overfitting."),
        ("overfitting", {"tab": "brakes", "brake": "prune", "prune": 0}, verdicts.fit, "**Overfitting, at little cost"),
        ("thresholds", {"tab": "calibration", "model": "tree", "seed": 6}, verdicts.level, "average, too high"),
        ("thresholds", {"tab": "calibration", "model": "tree"}, verdicts.spread, "no slope"),
        ("thresholds", {"tab": "benefit", "threshold": 2}, verdicts.benefit, "only ties"),
        (
            "forest",
            {"tab": "contest", "measure": "auc", "seed": 7},
            verdicts.contest,
            ("is ahead", "is ahead", "no clear difference"),
        ),
        ("validation", {"tab": "repair", "site": "hungarian"}, verdicts.level, "average, too high"),
        (
            "validation",
            {"tab": "repair", "site": "va", "correct": 1, "seed": 104},
            verdicts.repair,
            ("so the correction went too far", "The risks got worse"),
        ),
        ("validation", {"tab": "repair", "site": "va"}, verdicts.spread, "are too extreme"),
        (
            "validation",
            {"tab": "repair", "site": "va", "correct": 1},
            verdicts.repair,
            (", closer to", "mean is still off"),
        ),
        (
            "validation",
            {"tab": "repair", "site": "hungarian", "correct": 1, "seed": 17},
            verdicts.repair,
            (", closer to", "No clear gain"),
        ),
    ],
)
def test_settings_that_are_easy_to_misread(page, query, rule, expected):
    assert rule(words(visit(page, **query))) == expected


@pytest.mark.long
@pytest.mark.usefixtures("small_forests")
class TestOverThirtySeeds:
    def test_the_first_question_and_a_learners_rule(self):
        roots = set()
        for flowchart, surprise in zip(pages("tree", depth=1), pages("tree", tab="surprise"), strict=True):
            pain = "Chest pain: " in flowchart
            assert ("one of the four types of chest pain" in flowchart) == pain
            roots.add(only(surprise, {"first question is about chest pain": pain, "asks about another finding": True}))
        assert len(roots) == 2
        rules = pages("tree", *each("finding1", "thal", "ca", "exang"), tab="beat", reveal=1)
        assert len(set(map(verdicts.own_rule, rules))) == 3

    def test_a_patients_fate(self):
        for page in pages("tree", *each("group", "all", "missed", "false_alarms"), tab="follow"):
            ill, total = numbers(r"in this leaf, #/# had disease", page)
            called, sick = 2 * ill > total, "angiogram showed disease" in page
            only(page, {"tree was right": called == sick, "a missed case**": sick, "a false alarm**": True})

    def test_a_learners_cut(self):
        choices = [
            {"feature": "thal", "cut": 4.5},
            {"feature": "cp", "cut": 3.5},
            {"feature": "age"},
            {"feature": "sex"},
        ]
        assert len(set(map(verdicts.own_cut, pages("splits", *choices, reveal=1)))) == 3

    def test_a_trees_habits(self, cohort, monkeypatch):
        for page in pages("splits", tab="paper"):
            named = set(re.findall(r"chooses? \*(.*?)\*", page))
            only(page, {"Not for the first question": len(named) == 1, "Here it does": True})
        for page in pages("splits", tab="habits", habit="one_call"):
            before, after = numbers(r"Gini (?:falls )?from # to #", page)
            assert after < before
            assert len(set(re.findall(r"Predicts (?:no )?disease", page))) == ("This split is from" in page)
        for page in pages("splits", tab="habits", habit="units"):
            mg, mmol = (re.search(rf"{unit} (\d+%.*?False alarms: \d+)", page)[1] for unit in ("mg/dL", "mmol/L"))
            assert mg == mmol if "no prediction changed" in page else numbers("changed for #/", page)[0] > 0
        # The search fits two trees for every possible cut, and these measurements have most of the cuts.
        fewer = cohort.keep([name for name in cohort.features if name not in ("chol", "thalach", "trestbps")])
        monkeypatch.setattr("lib.ui.cached.cleveland", lambda: fewer)
        purer = [
            numbers("Gini # against #", page)
            for page in pages("splits", tab="habits", habit="greedy")
            if "lower final impurity" in page
        ]
        assert 0 < len(purer) < len(SEEDS)
        assert all(searched < greedy for searched, greedy in purer)

    def test_overfitting_at_every_setting(self, cohort, monkeypatch):
        # One round of folds in place of five. Results made so must not outlast this test.
        monkeypatch.setattr("lib.ui.cached.RESULTS", SharedResults(size=256))
        monkeypatch.setattr(overfitting, "repeated_folds", splitting.folds)
        text, found = Text("en", "overfitting"), set()
        for page in pages("overfitting", *each("depth", 1, 2, 3, 5, 8, 12)):
            verdicts.fit(page)
        for page in pages("overfitting", *each("brake", *overfitting.BRAKES), tab="brakes"):
            verdicts.fit(page)
        for seed, brake in zip(SEEDS, cycle(overfitting.BRAKES), strict=False):
            split = splitting.split(cohort, seed)
            for sweep in (shared(overfitting.depth_sweep, split), shared(overfitting.brake_sweep, split, brake)):
                sentences = (text(f"reading.{sweep.regime(at)}", point=at, best=sweep.best) for at in sweep.points)
                found |= set(map(verdicts.fit, sentences))
        assert len(found) == 7

    def test_the_map_and_the_swap(self):
        assert len(set(map(verdicts.decision_map, pages("overfitting", *each("depth", 1, 4, 9), tab="boundary")))) == 2
        app, found = None, set()
        for seed in SEEDS:
            app = visit("overfitting", app, tab="lottery", luck="swap", swapped=1 + seed % 10, seed=seed)
            after, before = (each.proto.body for each in app.get("html") if 'class="tr-flow"' in each.proto.body)
            asked = [re.findall(r'tr-fork"[^>]*><b>(.*?)</b>', tree) for tree in (before, after)]
            same = "aria-current" not in after
            assert not same or set(asked[1]) <= set(asked[0])
            choices = {
                "very first question changed": asked[0][0] != asked[1][0],
                "no new question": same,
                "stayed the same": True,
            }
            found.add(only(words(app), choices))
        assert len(found) == 3

    def test_the_forest(self, monkeypatch):
        # The contest's table of refits holds no verdict. Results made with fewer must not outlast this test.
        monkeypatch.setattr("lib.ui.cached.RESULTS", SharedResults(size=256))
        monkeypatch.setattr("lib.experiments.instability.REFITS", 2)
        sizes = (1, 8, 15, 40, 50, 300)
        panels = zip(pages("forest", *each("trees", *sizes)), cycle(sizes), strict=False)
        assert len({verdicts.out_of_bag(page, trees) for page, trees in panels}) == 3
        assert "Voting corrects a mistake" in map(
            verdicts.voting, list(pages("forest", tab="variety", source="errors"))
        )
        for measure, heading, scale in (("accuracy", "more accurate", 1), ("auc", "rank patients better", 0.01)):
            found = set()
            for page in pages("forest", tab="contest", measure=measure):
                found |= set(verdicts.contest(page))
                forest, tree = (numbers(rf"{name} #%? \(", page)[0] for name in ("Random forest", "Depth-3 tree"))
                assert heading in page
                assert abs(forest - tree - numbers("the depth-3 tree: #", page)[0]) <= 1.1 * scale
            assert {"is ahead", "no clear difference"} <= found

    def test_importance(self):
        for page in pages("importance"):
            rank, total = numbers(r"ranks # of #", page.replace("ranks last of", "ranks 14 of"))
            chart = re.findall(r"(\D+) \d+\.\d%", page.partition("Share of all Gini gain")[2])[:14]
            assert chart[int(rank) - 1].strip() == "► Random ID"
            below = ", ".join(name.strip() for name in chart[int(rank) :])
            only(page, {f"real findings: {below}.": rank < total, "ranks last": True})
        assert len(set(map(verdicts.shuffled_noise, pages("importance", method="permutation")))) == 2
        assert len(set(map(verdicts.twins, pages("importance", *each("copies", 1, 3), tab="twins")))) == 2
        for page in pages("importance", tab="writing"):
            top, drop = re.search(r"“(.*) ranked first .* lowered accuracy by (.*?%)", page).groups()
            assert f"Accuracy lost ► {top} {drop} (" in re.sub(r"Random ID .*?\) ", "", page)
            assert abs(numbers(r"least effect on this model's accuracy when shuffled \(#%", page)[0]) < 1

    def test_the_leakage_lab(self):
        found = dict.fromkeys(leak_lab.TRIALS, frozenset())
        for page, trial in zip(pages("leakage", *each("trial", *found), tab="lab"), cycle(list(found)), strict=False):
            found[trial] |= {verdicts.lab(page)}
        assert found["filling"] == {"gains little or nothing"}
        assert found["duplicates"] == found["oversampling"] == found["selection"] == {"wrong way scores higher"}

    def test_calibration_and_net_benefit(self, cohort):
        text, found = Text("en", "thresholds"), set()
        models = each("model", *thresholds.MODELS)
        for page in pages("thresholds", *models, tab="calibration"):
            found |= {verdicts.level(page), verdicts.spread(page)}
        for page in pages("thresholds", *each("threshold", 2, 10, 50, 95), tab="benefit"):
            verdicts.benefit(page)
            assert "test patients, of whom 47% had disease" in page
        for seed in SEEDS:
            for model in thresholds.MODELS:
                result = shared(thresholds.predictions, splitting.split(cohort, seed), model)
                found.add(verdicts.level(forms.level_reading(text, result.calibration)))
                found.add(verdicts.spread(forms.spread_reading(text, result.calibration)))
                gains = map(result.benefit, thresholds.THRESHOLDS)
                found |= {verdicts.benefit(text(f"best.{gain.regime}", benefit=gain)) for gain in gains}
        assert len(found) == 3 + 4 + 5

    def test_accuracy_against_doing_nothing(self):
        clinics = pages("thresholds", *each("prevalence", 1, 14, 16, 18, 60), tab="prevalence")
        assert len(set(map(verdicts.flattery, clinics))) == 3

    def test_the_repair_and_the_sexes(self):
        found = set()
        for site in validation.AWAY:
            for page in pages("validation", tab="repair", site=site, correct=1):
                found |= set(verdicts.repair(page))
                verdicts.spread(page)
            verdicts.level(words(visit("validation", tab="repair", site=site)))
        assert found >= {
            ", closer to",
            "but the correction went too far",
            "so the correction went too far",
            "no closer",
            "The risks improved.",
            "No clear gain",
        }
        places = each("place", "cleveland", "hungarian", "cleveland", "switzerland", "cleveland", "va")
        assert len(set(map(verdicts.sexes, pages("fairness", *places, tab="groups", compare="heart")))) == 3
