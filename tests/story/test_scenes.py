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
from lib.course.outline import LESSONS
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


@pytest.mark.parametrize("name", NAMES)
def test_at_most_sixty_words_are_in_view(story, name):
    scene = story["scenes"][NAMES.index(name)]
    for seen in frames(story, name):
        choices = [seen.frame["choice"]] if scene["invitation"] else [frame["choice"] for frame in scene["frames"]]
        always = [
            scene["title"],
            scene["control"],
            *choices,
            *seen.labels,
            seen.frame["score"],
            *story["words"].values(),
            "1/11",
        ]
        always += [each[2] for each in seen.key] + [each[0] for each in scene["links"]]
        for says in (scene["invitation"], seen.frame["says"]):
            assert len(re.findall(r"\S*\w\S*", " ".join([says, *always]))) <= 60, says


def test_the_same_patients_stay_on_screen(story, complete):
    for name in ("meet", "cut", "ask", "memorise", "luck", "noise", "doubt"):
        for seen in frames(story, name):
            assert seen.marks.index.tolist() == complete.index.tolist()
            known = seen.marks[seen.marks["look"] != "u"]
            assert known["ill"].tolist() == complete["ill"][known.index].tolist()


def test_the_ringed_man_and_the_two_groups(story, complete):
    waiting, shown = frames(story, "meet")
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
        assert f"miss {(ill & ~called).sum()}, and falsely alarm {(~ill & called).sum()}." in seen.frame["says"]
    for tick in (shape for shape in seen.shapes if shape.get("words", "").isdigit()):
        assert (seen.marks["x"] < tick["x"]).tolist() == (complete["thalach"] <= int(tick["words"])).tolist()


def grown(train, names, depth):
    findings = [name for name in names if name != "cp"]
    return DecisionTreeClassifier(max_depth=depth, random_state=42).fit(train[findings], train["ill"]), findings


def test_patients_stand_under_the_answers_that_they_give(story, train, names):
    _, one, two = frames(story, "ask")
    normal, clear = train["thal"] == 3, train["ca"] == 0
    assert one.labels == [
        "Thallium scan: normal?",
        "Yes",
        "No",
        count(train["ill"][normal]),
        count(train["ill"][~normal]),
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
    assert {shape["x"] // 250: shape["words"] for shape in two.shapes if "/" in shape.get("words", "")} == {
        at: count(ill) for at, ill in train["ill"].groupby(quarter)
    }
    for depth, seen in enumerate((one, two), start=1):
        model, findings = grown(train, names, depth)
        seen.shows(train["ill"], model.predict(train[findings]))
        assert set(seen.marks["look"].drop(train.index)) == {"u"}


def test_the_perfect_tree_fails_new_patients(story, train, tested, names):
    *growing, new = frames(story, "memorise")
    for depth, seen in zip((3, 5, None), growing, strict=True):
        model, findings = grown(train, names, depth)
        seen.shows(train["ill"], model.predict(train[findings]))
        assert f"With {model.get_n_leaves()} leaves" in seen.frame["says"]
    assert not seen.marks["wrong"].any()
    new.shows(tested["ill"], model.predict(tested[findings]))
    both = pd.concat([train, tested])
    spans = new.marks["x"][both.index].groupby(model.apply(both[findings])).agg(["min", "max"])
    assert (spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all()
    perfect, simple = (grown(train, names, depth)[0].score(tested[findings], tested["ill"]) for depth in (None, 1))
    assert re.findall(r"\d+%", new.frame["says"]) == [f"{perfect:.0%}", f"{simple:.0%}"]
    assert perfect < simple
    fall = np.array([np.reshape(story["parts"][stop], (-1, 3)) for stop in new.frame["via"]])
    assert (set(fall[:, :, 0].ravel()), len(set(fall[0, :, 1]))) == (set(tested.index), 1)
    assert (np.diff(fall[:, :, 2], axis=0) >= 0).all()


def test_each_deal_is_another_split(story, complete, names):
    roots = set()
    for seed, seen in zip((42, 1, 2, 3, 4), frames(story, "luck"), strict=True):
        train, test = train_test_split(complete, test_size=0.3, stratify=complete["ill"], random_state=seed)
        model = DecisionTreeClassifier(max_depth=3, random_state=42).fit(train[names], train["ill"])
        seen.shows(test["ill"], model.predict(test[names]))
        assert seen.marks["y"][train.index].max() < seen.marks["y"][test.index].min()
        assert f"{model.score(test[names], test['ill']):.0%}" in seen.frame["says"]
        roots.add(root := Text()(f"column.{names[model.tree_.feature[0]]}"))
        assert f"First question: {root}" in seen.labels
    assert ("from 60% to 88%" in seen.frame["says"], len(roots) > 1) == (True, True)


@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")
def test_each_patient_stands_at_their_out_of_bag_risk(story, train, names):
    accuracies = []
    for seen in frames(story, "vote"):
        model = RandomForestClassifier(int(seen.frame["choice"]), oob_score=True, random_state=42)
        votes = model.fit(train[names], train["ill"]).oob_decision_function_
        judged = votes.sum(axis=1) > 0
        assert_stands_by_risk(seen, train["ill"][judged], votes[judged, 1])
        assert (seen.marks["look"][train.index] == "u").tolist() == (~judged).tolist()
        accuracies.append(((votes[:, 1] > 0.5) == train["ill"])[judged].mean())
    assert accuracies[0] < accuracies[1] < accuracies[-1]
    assert f"{accuracies[-1]:.0%}" in seen.frame["says"]


def test_the_random_number_looks_important_until_it_is_shuffled(story, results):
    dealt, usual, shuffled = frames(story, "noise")
    assert np.abs((dealt.marks["x"] - 25) / 0.95 - np.random.default_rng(42).integers(0, 1000, 297)).max() < 1000 / 12
    for seen, values, rank in ((usual, results.noise.impurity, 6), (shuffled, results.noise.permutation, 13)):
        bars = [shape for shape in seen.shapes if shape["tag"] == "rect"]
        assert [bar["class"] for bar in bars].index("suspect") + 1 == rank
        lengths = np.abs(list(values.values())) / max(values.values())
        assert [bar["width"] / bars[0]["width"] for bar in bars] == pytest.approx(lengths, abs=0.01)
        beside = {shape["words"]: (shape["y"] - bars[0]["y"]) // 40 + 1 for shape in seen.shapes if "words" in shape}
        assert (beside["Random ID"], beside["Age"]) == (rank, list(values).index("age") + 1)
    assert "6 of 14" in usual.frame["says"]
    assert "age" in results.noise.below("random_id")
    assert max(results.noise.permutation[name] for name in ("age", "random_id")) <= 0


def test_the_leak_and_its_removal(story, failure, results):
    died = failure["ill"].set_axis(failure.index + 1001)
    leaky, honest = frames(story, "leak")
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


def test_a_rarer_disease_keeps_the_test_and_loses_the_predictive_value(story, complete, at_home):
    values = []
    for seen in frames(story, "clinic"):
        ill, called = complete["ill"][seen.marks.index], at_home[seen.marks.index] > 0.5
        seen.shows(ill, called)
        assert seen.shaded.tolist() == called.tolist()
        assert (seen.frame["choice"], (~ill).sum()) == (f"{ill.mean():.0%}", 160)
        assert called[ill].mean() == pytest.approx(104 / 137, abs=0.03)
        assert re.findall(r"\d+", seen.frame["says"])[:2] == count(ill[called]).split("/")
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
        averages = [risks.mean(), rows["ill"].mean()]
        assert re.findall(r"\d+%", seen.frame["says"]) == [f"{share:.0%}" for share in (before, found, *averages)]
        assert found < before
        marked = {shape["words"]: (shape["x"] - 25) / 950 for shape in seen.shapes if "words" in shape}
        assert [marked["Predicted"], marked["Actual"]] == pytest.approx(averages, abs=0.001)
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
