"""Study designs whose true counts are known: the audit gives them, or it asks, and the true answer then gives them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lib.audit import report
from lib.audit.flags import ANSWERS
from lib.reading.limits import Refusal
from tests.audit.test_patients import NUMBERS, WARD, same_patients, seen_again
from tests.audit.wards import ENGLISH, inspected, ward

HORIZON = 30


@dataclass(frozen=True)
class Study:
    patients: int
    name: str
    form: str
    sites: int
    restart: bool
    shape: str
    timed: bool
    coarse: bool
    gaps: float
    shuffled: bool
    seed: int


STUDIES = st.builds(
    Study,
    patients=st.integers(90, 200),
    name=st.sampled_from(["patient_id", "id", "person", "MRN", "x7", "病歷號"]),
    form=st.sampled_from(["{}", "P{:04}", "90{:05}"]),
    sites=st.integers(1, 4),
    restart=st.booleans(),
    shape=st.sampled_from(["one row", "visits", "eyes", "outcome later"]),
    timed=st.booleans(),
    coarse=st.booleans(),
    gaps=st.sampled_from([0, 0.1, 0.5]),
    shuffled=st.booleans(),
    seed=st.integers(0, 999),
)


def built(design):
    """The file, each row's true patient, and the true answer to any question."""
    chance, count = np.random.default_rng(design.seed), design.patients
    people = pd.DataFrame({"true": range(count), "hospital": chance.integers(design.sites, size=count)})
    restart = design.restart and design.sites > 1
    numbers = 1 + (people.groupby("hospital").cumcount() if restart else people["true"])
    people[design.name] = numbers.map(design.form.format)
    people["age"] = chance.integers(30, 90, count) // (10 if design.coarse else 1)
    people = people.assign(sex=chance.choice(["F", "M"], count), died=chance.integers(2, size=count))
    repeats = {"one row": 1, "visits": chance.integers(1, 5, count)}.get(design.shape, 2)
    table = people.loc[people.index.repeat(repeats)].reset_index(drop=True)
    lab = chance.integers(0, 3 if design.coarse else 400, len(table))
    table = table.assign(lab=np.where(chance.random(len(table)) < design.gaps, np.nan, lab))
    table["days"] = chance.integers(1, 60, count)[table["true"]]
    if design.shape == "eyes":
        table = table.assign(died=chance.integers(2, size=len(table)), days=chance.integers(1, 60, len(table)))
    if design.shape == "outcome later":
        table["died"] = table["died"].where(table["true"].duplicated())
    elif design.shuffled:
        table = table.sample(frac=1, random_state=design.seed)
    answers = {"patient": design.name, "rows": "first" if design.shape == "outcome later" else "all"}
    answers |= {"ids": "separate", "site": "hospital"} if restart else {"ids": "shared"}
    return table.drop(columns=["true"] + ["days"] * (not design.timed)), table["true"], answers


@given(STUDIES)
def test_the_counts_are_right_or_it_asks(design):
    table, truth, answers = built(design)
    follow_up = {"time": "days", "horizon": HORIZON} if design.timed else {}
    events = ((table["died"] == 1) & (table.get("days", 0) <= HORIZON)).sum()
    try:
        results = [inspected(table, **follow_up)]
    except Refusal as question:
        assert question.cause in ANSWERS
        results = []
    for result in [*results, inspected(table, **follow_up, **answers)]:
        assert (result.patients, result.study.events) == (design.patients, events)
        if len(result.groups) == len(truth):
            assert pd.Series(result.groups).groupby(truth.to_numpy()).nunique().max() == 1


def test_a_guess_never_overrules_an_id_that_does_not_repeat():
    copied = pd.concat([WARD, WARD[:30]]).assign(record_id=range(150))
    result = inspected(copied)
    assert (result.patients, same_patients(result, copied.index)) == (150, True)
    assert ("copies", {"count": 30}) in result.findings["repeats"]
    with pytest.raises(Refusal, match="which_patient"):
        inspected(seen_again(NUMBERS, "x7").assign(record_id=range(240)))
    flares = np.random.default_rng(0).integers(2, size=240)
    with pytest.raises(Refusal, match="which_patient"):
        inspected(seen_again(NUMBERS, "x7").assign(visit_id=range(240), died=flares))


def test_copies_with_no_id_count_once_and_the_guess_is_shown():
    copied = pd.concat([WARD, WARD[:30]])
    assert [inspected(copied, no_patient=answer).patients for answer in (False, True)] == [120, 150]
    assert "30 rows look like copies" in report.head_count(ENGLISH, inspected(copied))[-1]


@pytest.mark.parametrize("seed", range(10))
def test_patients_who_only_look_alike_are_all_counted(seed):
    chance = np.random.default_rng(seed)
    severity = chance.normal(size=(300, 1))
    signs = pd.DataFrame(severity + chance.normal(size=(300, 9)) > 0.8).add_prefix("sign_")
    assert inspected(signs.assign(died=severity[:, 0] > 0)).patients == 300


def test_a_guessed_patient_column_joins_no_rows():
    start = WARD.assign(x7=NUMBERS, died=np.nan)
    table = pd.concat([start, start.assign(died=WARD["died"], sbp=80)])
    with pytest.raises(Refusal, match="which_rows"):
        inspected(table)
    assert len(inspected(table, patient="x7").study.table) == 120


def test_a_measurement_that_goes_with_the_outcome_is_no_patient():
    table = ward(600)
    table["enzyme"] = np.random.default_rng(0).integers(40, 200, 600) * 3 + table["died"]
    assert (inspected(table.assign(enzyme=table["enzyme"] * 7)).patients, len(inspected(table).predictors)) == (600, 5)


def test_when_rows_are_joined_the_earliest_event_decides():
    courses = [
        [("death", 50), ("death", 10)],
        [("death", 20), ("transplant", 5)],
        [("waiting", 90), ("death", 25)],
        [("waiting", 40), ("waiting", 3)],
    ]
    rows = [(4 * lot + at, *row) for lot in range(15) for at, course in enumerate(courses) for row in course]
    table = pd.DataFrame(rows, columns=["id", "died", "days"]).assign(age=WARD["age"])
    choices = {"positive": ("death",), "competing": ("transplant",), "time": "days", "horizon": HORIZON}
    found = inspected(table, patient="id", rows="first", **choices).study
    assert (found.y.tolist(), found.roles["time"].values[:4].tolist()) == ([1, 0, 1, 0] * 15, [10, 5, 25, 40])


def test_a_blank_outcome_means_no_only_when_the_user_says_so():
    table = WARD.assign(died=["Yes"] * 30 + ["unknown"] * 10 + [""] * 80)
    with pytest.raises(Refusal, match="which_blank_outcome"):
        inspected(table)
    result = inspected(table, blank_means_no=True)
    assert (result.study.y.tolist(), result.findings["missing"][0][1]["count"]) == ([1] * 30 + [0] * 80, 10)
    assert ["Empty", "No disease", "80"] in report.outcome_rows(ENGLISH, result)


@pytest.mark.parametrize("order", ["oldest first", "newest first", "by date"])
def test_a_join_predicts_from_the_earliest_visit(order):
    visits = [WARD.assign(id=range(120), day=day, sbp=100 + day, died=WARD["died"] * (day == 40)) for day in (0, 9, 40)]
    table = pd.concat(visits).assign(year=lambda rows: 2000 + rows["day"] + rows["id"] % 3)
    table = {"oldest first": table, "newest first": table[::-1]}.get(order, table.sample(frac=1, random_state=0))
    found = inspected(table, rows="first", time="day", horizon=40, date="year" if order == "by date" else None).study
    assert (set(found.table.columns["sbp"].values), found.events) == ({100}, WARD["died"].sum())


def test_an_event_with_no_time_does_not_borrow_an_earlier_visits():
    undated = (WARD["died"] == 1) & (WARD.index % 2 == 0)
    last = WARD.assign(id=range(120), day=np.where(undated, np.nan, 40))
    result = inspected(pd.concat([last.assign(day=0, died=0), last]), rows="first", time="day", horizon=40)
    assert result.study.events == WARD["died"].sum() - undated.sum()
    assert result.findings["untimed"][0][1]["well"] == 1


@pytest.mark.parametrize("copies", [40, 200])
def test_in_a_plain_table_copies_stay_with_their_originals(copies):
    chance = np.random.default_rng(0)
    table = ward(200)[["age", "died"]].assign(
        sex=chance.integers(2, size=200), albumin=chance.normal(4, 0.5, 200).round(1)
    )
    groups = inspected(pd.concat([table, table[:copies]])).groups
    assert (groups[:copies] == groups[200:]).mean() > 0.9
