"""The `cohort` command, and the files that it writes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer

from lib.cohorts import own
from lib.cohorts.own_settings import CaseError
from lib.new_case.__main__ import main
from lib.server import checkup
from lib.text import LANGUAGES, Text
from tests.new_case.odd_tables import LATER, edit, plain, write

pytestmark = pytest.mark.usefixtures("small_forests")
# Version 1 of the format, as a teacher may have edited it. Every later release must open it.
VERSION_1 = """
version = 1
private = false
known_later = ["stay"]
first_cut = "age"
map = ["lactate", "age"]
[words]
title = { zh-TW = "七病房", en = "Ward 7" }
had = "were readmitted"
outcome = ""
[columns.age]
label = "Age"
unit = "years"
[columns.stay]
[columns.lactate]
label = "Lactate"
power_of_ten = -3
[columns.smoker]
label = "Smoker"
levels = ["no", { en = "yes", zh-CN = "是" }]
"""
TABLE = (
    plain().assign(smoker=lambda t: (t["smoker"] == "yes").astype(int), outcome=lambda t: t["died"]).to_csv().encode()
)


def read(folder, name):
    return own.read(folder / f"{name}.toml", LANGUAGES)


def test_the_guides_example(tmp_path, capsys):
    source = load_breast_cancer(as_frame=True)
    table = source.data.assign(diagnosis=source.target_names[source.target])
    assert write(tmp_path, "tumours", table, ("--outcome", "diagnosis", "--positive", "malignant")) == 0
    case, said = read(tmp_path, "tumours"), capsys.readouterr().out
    assert (len(case.cohort), case.cohort.events, len(case.cohort.features), case.is_private) == (569, 212, 30, True)
    assert np.array_equal(case.cohort.column("mean_radius"), table["mean radius"])
    assert "made many values alike" not in said
    assert ("Will work: tree, splits, forest, importance." in said, "almost nothing to doubt" in said) == (True, True)


def test_identifiers_dates_and_free_text_are_never_written(tmp_path, capsys):
    table = plain()
    table = table.assign(
        mrn=[f"MRN{70000 + 13 * row}" for row in table.index],
        admitted=pd.date_range("2020-01-01", periods=len(table)).strftime("%Y-%m-%d"),
        note=[f"Mrs Lin's daughter rang on day {row} about the drip" for row in table.index],
    )
    assert write(tmp_path, "ward", table) == 0
    assert list(pd.read_csv(tmp_path / "ward.csv")) == ["age", "lactate", "smoker", "ward", "stay", "outcome"]
    written = (tmp_path / "ward.toml").read_text(encoding="utf-8")
    assert [words for words in ("MRN7", "2020", "daughter") if words in written] == []
    assert ("mrn" in capsys.readouterr().out, read(tmp_path, "ward").hindsight.known_later) == (True, ("stay",))


def test_long_numbers_rare_words_and_dropped_columns_are_never_written(tmp_path, capsys):
    table, chance = plain(), np.random.default_rng(0)
    table = table.assign(
        card=chance.integers(10**9, 10**10, 160),
        seen=chance.choice([20230205, 20230206, 20231130], 160),
        comment=["Mr Smith", "Mary"] + [None] * 158,
        postcode=chance.choice([100, 104, 220], 160),
    )
    assert write(tmp_path, "ward", table, (*LATER, "--no-patient", "--drop", "postcode")) == 0
    assert {"card", "seen", "postcode"}.isdisjoint(pd.read_csv(tmp_path / "ward.csv"))
    assert "Smith" not in (tmp_path / "ward.toml").read_text(encoding="utf-8")
    assert "moment of prediction: age, lactate, smoker, ward" in capsys.readouterr().out


def test_a_tick_box_is_kept_other_is_one_level_and_lost_detail_is_reported(tmp_path, capsys):
    table = plain().assign(ticked=np.where(np.arange(160) % 3, None, "Y"))
    table.loc[:1, "ward"], table.loc[2:20, "ward"], table.loc[5, "lactate"] = ["west", "roof"], "Other", 8_765_432
    assert write(tmp_path, "ward", table) == 0
    words = read(tmp_path, "ward").words["en"]
    assert [words[key] for key in words if key.startswith("code.ward")] == ["east", "north", "south", "other"]
    assert (words["code.ticked.1"], "missing”?): lactate." in capsys.readouterr().out) == ("ticked: not recorded", True)


def test_a_file_saved_another_way_gives_the_same_case(tmp_path):
    write(tmp_path, "clean", plain())
    (tmp_path / "other.txt").write_text("Ward 7\n\n" + plain().to_csv(index=False, sep=";", decimal=","), "utf-16")
    assert main([str(tmp_path / "other.txt"), *LATER, "--name", "other", "--to", str(tmp_path)]) == 0
    assert (tmp_path / "other.csv").read_bytes() == (tmp_path / "clean.csv").read_bytes()


def test_columns_named_like_the_pages_own_settings_are_told_apart(tmp_path):
    write(tmp_path, "ward", plain().rename(columns={"age": "None", "lactate": "seed", "ward": "SEED!"}))
    case = read(tmp_path, "ward")
    assert (case.cohort.features, case.parameter("seed")) == (("none_1", "seed", "smoker", "seed_4"), "x_seed")


@pytest.mark.parametrize(
    ("table", "flags", "said"),
    [
        (plain(99), LATER, "100 to 10,000 patients, and there are 99"),
        (plain(10_001), LATER, "and there are 10,001"),
        (plain(160, 0.1), LATER, "too few events"),
        (
            plain().join(pd.DataFrame(np.random.default_rng(0).random((160, 40)).round(2)).add_prefix("lab")),
            LATER,
            "up to 40",
        ),
        (plain().assign(died=lambda t: t["died"].map({0: "A", 1: "B"})), LATER, "--positive"),
        (
            plain().drop(columns="ward").assign(mrn=np.arange(160)).loc[np.arange(160).repeat(2)],
            (*LATER, "--patient", "mrn", "--rows", "all"),
            "one row for each",
        ),
        (plain()[["age", "stay", "died"]], LATER, "two columns"),
    ],
)
def test_a_table_that_cannot_be_taught_is_refused_by_its_cause(table, flags, said, tmp_path, capsys):
    assert write(tmp_path, "ward", table, flags) == 2
    assert (said in capsys.readouterr().err, [path.name for path in tmp_path.glob("ward.*")]) == (True, ["ward.source"])


def test_nothing_is_written_over_and_no_name_of_the_apps_is_taken(tmp_path, capsys):
    write(tmp_path, "ward", plain())
    edit(tmp_path / "ward.toml", 'about = ""', 'about = "Edited"')
    assert [write(tmp_path, name, plain()) for name in ("ward", "icu", "7up")] == [2, 2, 2]
    assert "Edited" in (tmp_path / "ward.toml").read_text(encoding="utf-8")


def test_the_report_names_too_few_events_and_the_cost_of_censoring(tmp_path, capsys):
    write(tmp_path, "rare")
    assert "There are too few events" in capsys.readouterr().out
    german = pd.read_csv("data/gbsg.csv")
    write(tmp_path, "german", german, ("--outcome", "status", "--time", "rfstime", "--horizon", "1826.25"))
    said = capsys.readouterr().out
    assert ("risk by then is 51%" in said, "becomes 70%" in said, "more weight" in said) == (True, True, False)
    assert "280 patients were not followed" in Text("en", "tree", read(tmp_path, "german"))("standing")


def test_version_1_opens_and_a_missing_language_falls_back_on_the_teachers():
    case = own.from_files("ward", VERSION_1.encode(), TABLE, LANGUAGES)
    assert (case.roles.first_cut, case.roles.map, case.is_private) == ("age", ("lactate", "age"), False)
    english, simplified = (Text(language, "tree", case) for language in ("en", "zh-CN"))
    keys = ("say.title", "node.counts", "code.smoker.1", "unit.lactate", "leaves.risk")
    assert list(map(english, keys)) == [
        "Ward 7",
        "{risk} were readmitted",
        "Smoker: yes",
        "× 10⁻³",
        "Risk of the outcome",
    ]
    assert list(map(simplified, keys[:3])) == ["七病房", "{risk} were readmitted", "Smoker: 是"]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("version = 1", "version = 2", "version is newer"),
        ("version = 1", "", "version must be"),
        ("private = false", 'private = "no"', "private must be"),
        ("private = false", "privat = false", "privat is not a key"),
        ('["stay"]', '["Stay"]', "known_later must name"),
        ('["stay"]', '"stay"', "known_later must name"),
        ('first_cut = "age"', 'first_cut = "stay"', "first_cut names"),
        ('["lactate", "age"]', '["age"]', "map must name two"),
        ('en = "Ward 7"', 'fr = "Ward 7"', "words.title.fr is not a key"),
        ('"were readmitted"', "were readmitted", "had cannot be read"),
        ('"were readmitted"', "3", "words.had must be words"),
        ('"years"', f'"{"y" * 81}"', "columns.age.unit is longer"),
        ("[columns.stay]", "[columns.stay]\n[columns.pulse]", "columns.pulse is not in its table"),
        ('unit = "years"', 'levels = ["a", "b"]', "columns.age.levels must have a name"),
        ("= -3", "= 0.5", "columns.lactate.power_of_ten"),
    ],
)
def test_a_slip_is_named_by_its_key(old, new, named):
    with pytest.raises(CaseError, match=named):
        own.from_files("ward", VERSION_1.replace(old, new).encode(), TABLE, LANGUAGES)


@given(st.integers(0, len(VERSION_1)), st.integers(0, 12), st.text('"[]{}=.,1a\n', max_size=4), st.integers(0, 400))
def test_no_damage_to_either_file_gives_a_traceback(at, length, typed, in_table):
    damaged = VERSION_1[:at] + typed + VERSION_1[at + length :]
    for toml, table in ((damaged, TABLE), (VERSION_1, TABLE[:in_table] + typed.encode() + TABLE[in_table + length :])):
        try:
            assert len(own.from_files("ward", toml.encode(), table, LANGUAGES).cohort) >= 150
        except CaseError as error:
            assert "\n" not in str(error)


def test_check_reports_each_case_and_fails_on_a_slip(tmp_path, monkeypatch, capsys):
    write(tmp_path, "one", plain())
    write(tmp_path, "two", plain(), private=False)
    monkeypatch.setenv("TREE_ROUNDS_COHORTS", str(tmp_path))
    assert checkup.main([]) == 0
    said = capsys.readouterr().out
    assert "Case one: 160 patients, 64 with the outcome. Its rows are private." in said
    assert "note  Case two: 160 patients, 64 with the outcome. Its rows are open to every visitor." in said
    edit(tmp_path / "two.toml", "map = []", "map = 3")
    assert (checkup.main([]), "FAULT two.toml is left out: map must" in capsys.readouterr().out) == (1, True)
