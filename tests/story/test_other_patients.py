"""The story on other patients: every mark is on the stage, and every count is of the marks that are drawn."""

import re
from collections import Counter

import pytest

from lib.cohorts import bundled, own
from lib.course import slides
from lib.story import facts, package
from lib.story.__main__ import main
from lib.story.stage import SIDE
from lib.text import LANGUAGES, Text
from tests.new_case import odd_tables
from tests.support import MISPRINT, shared


def check(told, language):
    scenes = package.scenes(Text(language), told)
    assert [scene.name for scene in scenes] == list(slides.SCENES)
    for scene in scenes:
        for frame in scene.frames:
            assert all(0 <= x <= SIDE and 0 <= y <= SIDE for x, y in frame.places.values()), scene.name
            said = " ".join([frame.says, frame.choice, *(str(shape.get("words", "")) for shape in frame.shapes)])
            assert (MISPRINT.search(said), re.search("<[a-z_]+>", said)) == (None, None), said
            if frame.score and scene.name in ("cut", "vote", "leak", "threshold", "clinic", "travel"):
                marks = Counter(frame.looks[patient] for patient in frame.places)
                counted = [f"{marks['i']}/{marks['i'] + marks['I']}", f"{marks['w']}/{marks['w'] + marks['W']}"]
                assert re.findall(r"\d+/\d+", frame.score) == counted, scene.name
    return {scene.name: scene for scene in scenes}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "total"), [("icu", "4,232"), ("breast", "2,950")])
def test_a_large_case_is_told_on_a_stated_sample(name, total, language, tables):
    scenes = check(facts.gather(tables, shared, bundled.other(name)), language)
    opening = scenes["meet"].frames[0]
    assert (len(opening.places), "300" in opening.says, total in opening.says) == (300, True, True)
    heart = re.compile("Cleveland|coronary|angiogra|克里夫蘭|克利夫兰")
    assert [name for name, scene in scenes.items() if any(heart.search(each.says) for each in scene.frames)] == [
        "travel",
        "calibration",
    ]


def test_the_line_catches_the_side_where_the_outcome_is_commoner(tables):
    cuts = {name: check(facts.gather(tables, shared, bundled.other(name)), "en")["cut"] for name in ("icu", "breast")}
    assert [scene.control for scene in cuts.values()] == ["Mean blood pressure ≤", "Positive lymph nodes >"]
    sample, frame = bundled.other("breast").sample.cohort, cuts["breast"].frames[3]
    caught = (sample.column("nodes") > float(frame.choice))[sample.y == 1]
    assert f"Sensitivity {caught.sum()}/{len(caught)}" in frame.score


@pytest.mark.parametrize("name", odd_tables.ODD)
def test_an_odd_table(name, tables, tmp_path, small_forests):
    odd_tables.write(tmp_path, name)
    scenes = check(facts.gather(tables, shared, own.read(tmp_path / f"{name}.toml", LANGUAGES)), "en")
    assert ("extra patients from the rarer outcome" in scenes["meet"].frames[0].says) == (name == "rare")
    assert ("no mistakes at all" in scenes["memorise"].frames[2].says) == (name not in ("coded", "gaps"))
    assert ("heart failure" in scenes["leak"].frames[0].says) == (name == "coded")


@pytest.mark.parametrize("name", ["icu", "breast"])
def test_the_command_writes_a_small_file_whose_links_keep_the_case(name, tables, tmp_path, monkeypatch):
    monkeypatch.setattr("lib.story.__main__.compute", shared)
    out = tmp_path / "story.html"
    assert main([str(out), "--cohort", name, "--lang", "zh-TW", "--url", "https://a.example"]) == 0
    assert (out.stat().st_size < 300_000, f"cohort={name}" in out.read_text(encoding="utf-8")) == (True, True)


def test_an_unknown_case_gets_a_message(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path / "story.html"), "--cohort", "ward"])
    assert "heart, icu, breast" in capsys.readouterr().err
