"""Each scene's marks and numbers, as the player gets them, against the CSV files and plain scikit-learn."""

import json
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.tree import DecisionTreeClassifier

from benchmarks.visitor import tabs_of
from lib.course import slides
from lib.course.outline import LESSONS
from lib.course.plans import Plan
from lib.rooms.showing import Showing
from lib.story import __main__ as command
from lib.story import facts, package
from lib.text import LANGUAGES, Text
from tests.charts.reading import count
from tests.support import MISPRINT, shared

NAMES = [scene.__name__ for scene in package.SCENES]


@dataclass
class Seen:
    """`marks` has a row a patient: x, y, `look`, and what the look says of them."""

    marks: pd.DataFrame
    frame: dict
    shapes: list
    key: list

    @property
    def labels(self):
        return [shape["words"] for shape in self.shapes if "words" in shape]

    @property
    def shaded(self):
        [box] = [shape for shape in self.shapes if shape.get("class") == "shade"]
        return self.marks["x"].between(box["x"], box["x"] + box["width"]) & self.marks["y"].between(
            box["y"], box["y"] + box["height"]
        )

    def shows(self, ill, called):
        """These patients are drawn as they are, hollow if wrongly called, and the score is theirs."""
        marks, called = self.marks.loc[ill.index], pd.Series(np.asarray(called), ill.index)
        assert marks["ill"].tolist() == ill.tolist()
        assert marks["wrong"].tolist() == (called != ill).tolist()
        assert self.frame["score"] == f"Sensitivity {count(called[ill])} · Specificity {count(~called[~ill])}"


@pytest.fixture(scope="module")
def results(tables):
    return facts.gather(tables, shared)


@pytest.fixture(scope="module")
def story(results):
    return json.loads(package.payload(Text(), results))


def frames(story, name):
    found = []
    for frame in story["scenes"][NAMES.index(name)]["frames"]:
        places, looks, shapes, key = (story["parts"][frame[part]] for part in ("places", "looks", "shapes", "key"))
        marks = (
            pd.DataFrame(np.reshape(places, (-1, 3)), columns=["id", "x", "y"]).set_index("id").assign(look=list(looks))
        )
        marks = marks.assign(ill=marks["look"].str.lower() == "i", wrong=marks["look"].str.isupper())
        found.append(Seen(marks, frame, shapes, key))
    return found


def assert_stands_by_risk(seen, ill, risks):
    marks = seen.marks.loc[ill.index]
    assert np.abs((marks["x"] - 25) / 950 - risks).max() <= 0.1
    assert seen.shaded[ill.index].tolist() == (np.asarray(risks) > 0.5).tolist()
    assert marks["y"][ill].max() < marks["y"][~ill].min()
    seen.shows(ill, np.asarray(risks) > 0.5)


@pytest.mark.parametrize("name", NAMES)
def test_every_mark_is_on_the_stage_and_clear_of_the_others(story, name):
    for seen in frames(story, name):
        assert seen.marks[["x", "y"]].stack().between(10, story["side"] - 10).all()
        assert pdist(seen.marks[["x", "y"]]).min() >= 0.85 * seen.frame["size"]
        assert ("Mistakes" in [words for *_, words in seen.key]) == seen.marks["wrong"].any()
        assert not MISPRINT.search(seen.frame["says"])


@pytest.mark.parametrize("language", LANGUAGES)
def test_about_ten_terms_are_named_one_at_a_time(results, language):
    scenes = package.scenes(Text(language), results)
    screens = [says for scene in scenes for says in (scene.invitation, *(frame.says for frame in scene.frames))]
    terms = [re.findall(r"\*\*(.*?)\*\*", says) for says in screens]
    assert max(map(len, terms)) == 1
    assert len({term for found in terms for term in found}) == 10
    assert not re.search("Gini|基尼|out-of-bag|袋外|cross-valid|交叉", " ".join(screens))


def test_old_links_and_stored_slides_open_the_same_idea(story):
    released = "meet cut ask memorise luck vote noise leak clinic travel doubt"
    assert story["numbered"] == released.split()
    stored = {"luck": "014", "vote": "013", "ask": "012", "leak": "01", "clinic": "023", "travel": "0123"}
    for scene, stops in stored.items():
        for stop in stops:
            slide = Showing(Plan("story"), f"story_{scene}.scene.{stop}").slide
            assert (slide.scene, slide.frame) == (scene, int(stop))
    shown = Showing(Plan("story", skipped=("story_travel",))).slides
    assert set(slides.SCENES) - {slide.scene for slide in shown} == {"travel", "calibration"}


def test_the_same_patients_stay_on_screen(story, complete):
    for name in ("meet", "cut", "ask", "memorise", "luck", "noise", "doubt"):
        for seen in frames(story, name):
            assert seen.marks.index[seen.marks["look"] != "s"].tolist() == complete.index.tolist()
            known = seen.marks[~seen.marks["look"].isin(["u", "s"])]
            assert known["ill"].tolist() == complete["ill"][known.index].tolist()


def test_the_ringed_man_and_the_two_groups(story, complete):
    waiting, shown, yes, no = frames(story, "meet")
    assert [each.frame["choice"] for each in (waiting, shown, yes, no)] == ["", "", "Yes", "No"]
    assert [each.frame["says"].split(".")[0] for each in (yes, no)] == ["Not this time", "You guessed right"]
    for seen in (waiting, shown):
        [ring] = [shape for shape in seen.shapes if shape["tag"] == "circle"]
        [man] = complete[(seen.marks["x"] == ring["cx"]) & (seen.marks["y"] == ring["cy"])].itertuples()
        assert (man.sex, man.cp < 4, man.ill) == (1, True, False)
    assert f"man of {man.age:g}" in waiting.frame["says"]
    assert set(waiting.marks["look"]) == {"u"}
    assert (shown.marks["x"] < 500).tolist() == complete["ill"].tolist()
    assert [(shape["words"], shape["x"] < 500) for shape in shown.shapes[1:]] == [
        ("137 had disease", True),
        ("160 did not", False),
    ]


def test_the_line_at_every_step(story, complete):
    ill = complete["ill"]
    for seen in frames(story, "cut"):
        called = complete["thalach"] <= int(seen.frame["choice"].split()[0])
        assert seen.shaded.tolist() == called.tolist()
        seen.shows(ill, called)
        assert re.findall(r"\d+", seen.frame["says"]) == [str((ill & ~called).sum()), str((~ill & called).sum())]
    for tick in (shape for shape in seen.shapes if shape.get("words", "").isdigit()):
        assert (seen.marks["x"] < tick["x"]).tolist() == (complete["thalach"] <= int(tick["words"])).tolist()


def grown(train, names, depth):
    findings = [name for name in names if name != "cp"]
    return DecisionTreeClassifier(max_depth=depth, random_state=42).fit(train[findings], train["ill"]), findings


def test_patients_stand_under_the_answers_that_they_give(story, train, names):
    _, _, one, two = frames(story, "ask")
    normal, clear = train["thal"] == 3, train["ca"] == 0
    assert one.labels == [
        "Thallium scan: normal?",
        f"{train['ill'][normal].mean():.0%} ▲",
        "Yes",
        f"{train['ill'][~normal].mean():.0%} ▲",
        "No",
    ]
    assert one.frame["score"] == two.frame["score"]
    assert two.labels.count("Calcified vessels: 0?") == 2
    assert [
        shape["words"]
        for shape in sorted(two.shapes, key=lambda shape: (shape.get("y", 0), shape.get("x", 0)))
        if shape.get("words") in ("Yes", "No")
    ] == ["Yes", "No"] * 3
    quarter = 2 * ~normal + ~clear
    assert (two.marks["x"][train.index] // 250).tolist() == quarter.tolist()
    assert {shape["x"] // 250: shape["words"] for shape in two.shapes if "%" in shape.get("words", "")} == {
        at: f"{ill.mean():.0%} ▲" for at, ill in train["ill"].groupby(quarter)
    }
    for depth, seen in enumerate((one, two), start=1):
        model, findings = grown(train, names, depth)
        seen.shows(train["ill"], model.predict(train[findings]))
        assert set(seen.marks["look"].drop(train.index)) == {"u"}


def test_a_weak_question_loses_to_the_best(story, train):
    _, weak, best, _ = frames(story, "ask")
    low, normal = train["trestbps"] <= 130, train["thal"] == 3
    assert weak.labels[0] == "Resting blood pressure ≤ 130 mmHg?"
    assert (weak.marks["x"][train.index] < 500).tolist() == low.tolist()
    gaps = []
    for seen, yes in ((weak, low), (best, normal)):
        shares = train["ill"][yes].mean(), train["ill"][~yes].mean()
        assert re.findall(r"\d+%", seen.frame["says"]) == [f"{share:.0%}" for share in shares]
        gaps.append(abs(shares[0] - shares[1]))
    assert gaps[0] < 0.1 < 0.5 < gaps[1]


def test_the_perfect_tree_fails_new_patients(story, train, tested, names):
    *growing, new = frames(story, "memorise")
    for depth, seen in zip((3, 5, None), growing, strict=True):
        model, findings = grown(train, names, depth)
        seen.shows(train["ill"], model.predict(train[findings]))
        assert f"{model.get_n_leaves()} groups" in seen.frame["says"]
    assert not seen.marks["wrong"].any()
    new.shows(tested["ill"], model.predict(tested[findings]))
    both = pd.concat([train, tested])
    spans = new.marks["x"][both.index].groupby(model.apply(both[findings])).agg(["min", "max"])
    assert (spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all()
    assert re.findall(r"\d+%", new.frame["says"]) == ["100%", f"{model.score(tested[findings], tested['ill']):.0%}"]
    fall = np.array([np.reshape(story["parts"][stop], (-1, 3)) for stop in new.frame["via"]])
    assert (set(fall[:, :, 0].ravel()), len(set(fall[0, :, 1]))) == (set(tested.index), 1)
    assert (np.diff(fall[:, :, 2], axis=0) >= 0).all()


def test_each_split_drops_a_mark_at_its_accuracy(story, complete, names):
    accuracies, (*each, spread) = {}, frames(story, "luck")
    for seed in range(200):
        train, test = train_test_split(complete, test_size=0.3, stratify=complete["ill"], random_state=seed)
        model, findings = grown(train, names, 3)
        accuracies[seed] = model.score(test[findings], test["ill"])
        if seed in facts.SEEDS:
            seen = each[facts.SEEDS.index(seed)]
            seen.shows(test["ill"], model.predict(test[findings]))
            assert seen.marks["y"][train.index].max() < seen.marks["y"][test.index].min()
            assert f"{accuracies[seed]:.0%}" in seen.frame["says"]
    for seen, seeds in zip([*each, spread], [*(facts.SEEDS[:end] for end in range(1, 5)), range(200)], strict=True):
        ticks = {shape["x"]: int(shape["words"][:-1]) for shape in seen.shapes if shape.get("words", "").endswith("%")}
        read = np.interp(seen.marks["x"][seen.marks["look"] == "s"], list(ticks), list(ticks.values())) / 100
        assert sorted(read) == pytest.approx(sorted(accuracies[seed] for seed in seeds), abs=0.001)
    assert f"from {min(accuracies.values()):.0%} to {max(accuracies.values()):.0%}" in spread.frame["says"]


def test_the_first_try_is_the_tree_of_the_scenes_before(results):
    assert results.dealt.trees[42, 3].root == results.growing.trees[42, 3].root


def test_drawn_trees_vote_as_scikit_learns_do(story, train, tested, names):
    one, five, many, everyone = frames(story, "vote")
    findings = [name for name in names if name != "cp"]
    model = RandomForestClassifier(300, max_depth=3, random_state=42).fit(train[findings], train["ill"])
    votes = pd.DataFrame([tree.predict(tested[findings].to_numpy()) == 1 for tree in model], columns=tested.index)
    [patient] = many.marks.index[many.marks["look"] != "u"]
    for seen, trees in ((one, 1), (five, 5)):
        assert seen.labels == ["Votes positive" if vote else "Votes negative" for vote in votes[patient][:trees]]
        leaves = [shape for shape in seen.shapes if shape["tag"] == "rect"]
        assert len(leaves) == sum(tree.get_n_leaves() for tree in model.estimators_[:trees])
        for ring, vote in zip(
            (shape for shape in seen.shapes if shape["tag"] == "circle"), votes[patient], strict=False
        ):
            reached = min(
                leaves, key=lambda leaf: np.hypot(leaf["x"] + leaf["width"] / 2 - ring["cx"], leaf["y"] - ring["cy"])
            )
            assert (reached["class"] == "for") == vote
    twigs = {shape["class"]: shape["d"].count("M") for shape in many.shapes if shape["tag"] == "path"}
    assert twigs == {"for": votes[patient].sum(), "against": (~votes[patient]).sum()}
    assert f"{twigs['for']} of 300" in many.frame["says"]
    assert (votes[patient][0], twigs["for"] > 150, tested["ill"][patient]) == (False, True, True)
    assert_stands_by_risk(everyone, tested["ill"], votes.mean())
    together, alone = ((votes.mean() > 0.5) == tested["ill"]).mean(), (votes == tested["ill"]).mean(axis=None)
    assert re.findall(r"\d+%", everyone.frame["says"]) == [f"{together:.0%}", f"{alone:.0%}"]
    assert together > alone


def test_the_random_number_looks_important_until_it_is_shuffled(story, results):
    dealt, usual, shuffled = frames(story, "noise")
    assert np.abs((dealt.marks["x"] - 25) / 0.95 - np.random.default_rng(42).integers(0, 1000, 297)).max() < 1000 / 12
    for seen, values, rank in ((usual, results.noise.impurity, 6), (shuffled, results.noise.permutation, 13)):
        bars = [shape for shape in seen.shapes if shape["tag"] == "rect"]
        named = {f"{at}. {Text()(f'column.{name}')}": value for at, (name, value) in enumerate(values.items(), start=1)}
        lengths = np.clip([named[words] for words in seen.labels[::2]], 0, None) / max(values.values())
        assert seen.labels[1::2] == [f"{named[words]:z.1%}" for words in seen.labels[::2]]
        assert [bar["width"] / bars[0]["width"] for bar in bars] == pytest.approx(lengths, abs=0.015)
        assert seen.labels[::2][[bar["class"] for bar in bars].index("suspect")] == f"{rank}. Random ID"
    assert ("6 of 14" in usual.frame["says"], "7. Age" in usual.labels) == (True, True)
    assert results.noise.permutation["random_id"] <= 0


def test_the_leak_and_its_removal(story, failure, results):
    died = failure["ill"].set_axis(failure.index + 1001)
    leaky, by_time, honest = frames(story, "leak")
    assert (by_time.marks["ill"].tolist(), "leak" in by_time.frame["says"]) == (died.tolist(), False)
    for tick in (shape for shape in by_time.shapes if shape.get("words", "").isdigit()):
        assert (by_time.marks["x"] < tick["x"]).tolist() == (failure["time"] <= int(tick["words"])).tolist()
    assert (results.leaky.top, failure["time"][failure["ill"]].median() < 60) == ("time", True)
    for seen, model, area in ((leaky, results.leaky, "0.9"), (honest, results.honest, "0.77")):
        assert_stands_by_risk(seen, died, model.validation.risks)
        assert area in seen.frame["says"]
        assert [words for *_, words in seen.key][:2] == ["Died", "Alive"]


@pytest.fixture(scope="module")
def at_home(complete, names):
    folds, model = StratifiedKFold(5, shuffle=True, random_state=42), RandomForestClassifier(300, random_state=42)
    return pd.Series(
        cross_val_predict(model, complete[names], complete["ill"], cv=folds, method="predict_proba")[:, 1],
        complete.index,
    )


def test_the_threshold_at_every_step(story, complete, at_home):
    ill = complete["ill"]
    for seen in frames(story, "threshold"):
        called = at_home.round(9) > int(seen.frame["choice"][:-1]) / 100
        assert seen.shaded.tolist() == called.tolist()
        seen.shows(ill, called)
        assert re.findall(r"\d+", seen.frame["says"])[1:] == [str((ill & ~called).sum()), str((~ill & called).sum())]


def test_calibration_draws_each_thirds_predicted_and_actual_share(story, complete, at_home, results):
    swiss = results.journey.sites["switzerland"]
    sites = [(complete["ill"].to_numpy(), at_home.to_numpy()), (swiss.patients.y, swiss.risks)]
    errors = []
    for seen, (ill, risks) in zip(frames(story, "calibration"), sites, strict=True):
        floor, *lines = (int(shape["points"].split(",")[-1]) for shape in seen.shapes if shape["tag"] == "polyline")
        for third, rows in enumerate(np.array_split(np.argsort(risks, kind="stable"), 3)):
            column = seen.marks[seen.marks["x"] // 334 == third]
            height = floor - column["y"].min()
            assert (len(column), column["ill"].sum()) == (len(rows), ill[rows].sum())
            assert (floor - lines[third]) / height == pytest.approx(risks[rows].mean(), abs=0.03)
            assert (floor - column["y"][column["ill"]].min()) / height == pytest.approx(ill[rows].mean(), abs=0.06)
            assert seen.labels[3 * third + 1 :][:2] == [
                f"Predicted {risks[rows].mean():.0%}",
                f"Actual {ill[rows].mean():.0%}",
            ]
            errors.append(ill[rows].mean() - risks[rows].mean())
    assert np.abs(errors[:3]).max() < 0.06 < 0.2 < min(errors[3:])
    assert re.findall(r"\d+%", seen.frame["says"]) == re.findall(r"\d+%", " ".join(seen.labels[:3]))


def test_a_rarer_disease_keeps_the_test_and_loses_the_predictive_value(story, complete, at_home):
    values = []
    for seen in frames(story, "clinic"):
        ill, called = complete["ill"][seen.marks.index], at_home[seen.marks.index] > 0.5
        seen.shows(ill, called)
        assert seen.shaded.tolist() == called.tolist()
        assert (seen.frame["choice"], (~ill).sum()) == (f"{ill.mean():.0%}", 160)
        assert called[ill].mean() == pytest.approx(104 / 137, abs=0.03)
        assert sorted(re.findall(r"\d+(?![\d%])", seen.frame["says"]), key=int) == count(ill[called]).split("/")
        values.append(ill[called].mean())
    assert values == sorted(values, reverse=True)
    assert values[-1] < 0.25


def test_other_hospitals(story, everyone, complete, names, at_home):
    home, *away = frames(story, "travel")
    assert_stands_by_risk(home, complete["ill"], at_home)
    model = RandomForestClassifier(300, random_state=42).fit(complete[names], complete["ill"])
    for site, seen in zip(("switzerland", "va", "hungarian"), away, strict=True):
        rows = everyone[everyone["site"] == site]
        risks = model.predict_proba(
            rows[names].replace({"trestbps": 0, "chol": 0}, np.nan).fillna(complete[names].median())
        )[:, 1]
        assert_stands_by_risk(seen, rows["ill"], risks)
        before, found = (at_home[complete["ill"]] > 0.5).mean(), (risks[rows["ill"]] > 0.5).mean()
        assert re.findall(r"\d+%", seen.frame["says"]) == [f"{found:.0%}", f"{before:.0%}"]
        assert found < before
        assert seen.frame["choice"] == Text()(f"site.{site}")


def test_the_risks_are_shown_to_be_too_low_wherever_the_story_says_so(results):
    assert [result.calibration.level for result in results.journey.sites.values()] == ["fits", "low", "low", "low"]


def test_the_closing_questions_lead_to_lessons(story):
    links = story["scenes"][-1]["links"]
    assert all(page in LESSONS and tab in tabs_of(page) for _, page, tab in links)
    assert links[-1][1] == "appraise"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_command_writes_one_small_file_that_fetches_nothing(results, tmp_path, monkeypatch, language):
    monkeypatch.setattr(facts, "gather", lambda *given: results)
    assert command.main([str(tmp_path / "story.html"), "--lang", language.upper()]) == 0
    page = (tmp_path / "story.html").read_text(encoding="utf-8")
    assert len(page.encode()) <= 300_000
    assert Text(language, "story")("meet.title") in page
    assert "Janosi" in page
    assert re.findall(r"https?://[^\s\"']+|\bsrc=|^import ", page, re.MULTILINE) == ["http://www.w3.org/2000/svg"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["notes.docx"], "must end in .html"),
        (["a.html", "--lang", "fr"], "invalid choice"),
        (["a.html", "--url", "javascript:1"], "must start with"),
    ],
)
def test_the_command_refuses_by_cause(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        command.main(arguments)
    assert (cause in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [])


def test_a_folder_that_is_not_there_gets_a_message(results, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(facts, "gather", lambda *given: results)
    assert command.main([str(tmp_path / "absent" / "story.html")]) == 1
    assert "Cannot write" in capsys.readouterr().err
