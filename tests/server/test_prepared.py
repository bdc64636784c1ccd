"""The results made ahead are those of a fresh run, and are used only for the code and data that made them."""

import dataclasses
import shutil

import numpy as np
import pandas as pd
import pytest

from lib.cohorts import splitting
from lib.experiments import tree
from lib.server import defaults, prepared
from lib.server.shared_results import SharedResults


def assert_same(made, fresh, where):
    assert type(made) is type(fresh), where
    if dataclasses.is_dataclass(made):
        # A cohort fills in its cached forms only when it is used.
        names = [each.name for each in dataclasses.fields(made)] if hasattr(made, "digest") else vars(made)
        for name in names:
            assert_same(getattr(made, name), getattr(fresh, name), f"{where}.{name}")
    elif isinstance(made, dict):
        assert list(made) == list(fresh), where
        assert_same(list(made.values()), list(fresh.values()), where)
    elif isinstance(made, list | tuple):
        for one, other in zip(made, fresh, strict=True):
            assert_same(one, other, where)
    elif isinstance(made, float) or (isinstance(made, np.ndarray | np.generic) and made.dtype.kind == "f"):
        # Another processor rounds differently, and a regression's solver then stops a little elsewhere.
        np.testing.assert_allclose(made, fresh, rtol=0, atol=2e-3, err_msg=where)
    else:
        assert made.equals(fresh) if isinstance(made, pd.DataFrame) else np.array_equal(made, fresh), where


def test_the_file_is_up_to_date():
    jobs = defaults.jobs()
    assert sum(prepared.has(*job) for job in jobs) == len(jobs) == len(prepared.names(prepared.FILE)), (
        "run: python3 -m lib.run prepare"
    )


@pytest.mark.long
def test_every_prepared_result_equals_a_fresh_run():
    # The other cases run the same code, and all of theirs would take minutes.
    for function, arguments in [*defaults.jobs(["heart"]), *defaults.jobs(["icu"])[:4], *defaults.jobs(["breast"])[:4]]:
        assert_same(prepared.fetch(function, arguments), function(*arguments), function.__name__)


def test_the_comparison_can_fail(split):
    with pytest.raises(AssertionError):
        assert_same(tree.fit(split, 3), tree.fit(split, 2), "tree")


def test_other_data_or_settings_are_computed(cohort, split):
    changed = dataclasses.replace(cohort, y=1 - cohort.y)
    assert prepared.fetch(tree.fit, (split, 3)).root.risk.total == 207
    assert [prepared.fetch(tree.fit, (split, 4)), prepared.fetch(splitting.split, (changed, 42))] == [None, None]


@pytest.mark.parametrize("change", ["code", "library", "damage", "absent"])
def test_a_mismatch_is_computed_afresh(change, split, tmp_path, monkeypatch):
    copy = shutil.copy(prepared.FILE, tmp_path / "defaults.zip")
    monkeypatch.setattr(prepared, "FILE", copy)
    monkeypatch.setattr(prepared, "stamp", prepared.stamp.__wrapped__)
    if change == "code":
        monkeypatch.setattr(prepared, "_LIB", shutil.copytree(prepared._LIB, tmp_path / "lib"))
        (prepared._LIB / "measures" / "scores.py").write_text("FEWEST = 11")
    elif change == "library":
        monkeypatch.setattr(prepared.metadata, "version", lambda name: "0")
    elif change == "damage":
        copy.write_bytes(bytes(10**6) + copy.read_bytes()[10**6 :])
    else:
        copy.unlink()
    assert prepared.fetch(tree.fit, (split, 3)) is None
    assert SharedResults(4, ready=prepared.fetch).claim(tree.fit, (split, 3)).future.result().root.risk.total == 207


@pytest.mark.parametrize("unknown", [[1], {"depth": 3}, frozenset({1}), (1, object())])
def test_a_result_is_never_filed_under_an_argument_that_has_no_name(unknown, tmp_path, monkeypatch):
    monkeypatch.setattr(prepared, "FILE", tmp_path / "defaults.zip")
    with pytest.raises(TypeError, match="cannot be filed"):
        prepared.write([(repr, (unknown,))])
    assert (prepared.FILE.exists(), prepared.fetch(repr, (unknown,))) == (False, None)
