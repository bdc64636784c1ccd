"""The patients read straight from the CSV files, and models from plain scikit-learn: nothing here comes from `lib`."""

import sys
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

from tests.support import ROOT


@pytest.fixture(scope="session")
def everyone():
    table = pd.read_csv(ROOT / "data" / "heart_disease.csv")
    return table.assign(ill=table["num"] > 0).set_axis(table.index + 1)


@pytest.fixture(scope="session")
def names(everyone):
    return list(everyone.columns.drop(["site", "num", "ill"]))


@pytest.fixture(scope="session")
def complete(everyone):
    return everyone[everyone["site"] == "cleveland"].dropna()


@pytest.fixture(scope="session")
def halves(complete):
    return train_test_split(complete, test_size=0.3, stratify=complete["ill"], random_state=42)


@pytest.fixture(scope="session")
def train(halves):
    return halves[0]


@pytest.fixture(scope="session")
def woods(train, names):
    return RandomForestClassifier(300, oob_score=True, random_state=42).fit(train[names].to_numpy(), train["ill"])


@pytest.fixture(scope="session")
def tested(halves, woods, names):
    """The test patients, with the forest's risk."""
    return halves[1].assign(risk=woods.predict_proba(halves[1][names].to_numpy())[:, 1])


@pytest.fixture(scope="session")
def failure():
    table = pd.read_csv(ROOT / "data" / "heart_failure.csv")
    return table.assign(ill=table["DEATH_EVENT"] == 1)


@pytest.fixture(scope="session")
def wards():
    """SUPPORT. `ill` is death within two months, and `week` death by day 7."""
    table = pd.read_csv(ROOT / "data" / "support.csv")
    dead = table["death"] == 1
    return table.assign(ill=dead & (table["d_time"] < 60), week=dead & (table["d_time"] <= 7)).set_axis(table.index + 1)


@pytest.fixture(scope="session")
def ward_findings(wards):
    return pd.get_dummies(wards.iloc[:, :20], columns=["dzgroup", "cancer"], drop_first=True).astype(float)


@pytest.fixture(scope="session")
def ward_halves(wards):
    return train_test_split(wards, test_size=0.3, stratify=wards["ill"], random_state=42)


@pytest.fixture(scope="session")
def ward_risks(wards, ward_findings):
    """SUPPORT, with the boosted model's cross-validated `risk`."""
    model = HistGradientBoostingClassifier(
        max_iter=200, learning_rate=0.05, max_depth=3, early_stopping=False, random_state=42
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    return wards.assign(
        risk=cross_val_predict(model, ward_findings, wards["ill"], cv=folds, method="predict_proba")[:, 1]
    )


@pytest.fixture(scope="session")
def rotterdam():
    """With the `years` until relapse or death, which is the `event`."""
    table = pd.read_csv(ROOT / "data" / "rotterdam.csv")
    days = np.where((table["death"] == 1) & (table["recur"] == 0), table["dtime"], table["rtime"])
    return table.assign(years=days / 365.25, event=table["recur"] + table["death"] > 0)


@pytest.fixture(scope="session")
def germany():
    table = pd.read_csv(ROOT / "data" / "gbsg.csv")
    return table.assign(years=table["rfstime"] / 365.25, event=table["status"] == 1)


@pytest.fixture(scope="session")
def sksurv():
    """The reference for censoring. Its licence keeps it out of the app."""
    if sys.version_info >= (3, 13):
        pytest.skip("scikit-survival is not installed on this Python")
    for part in ("datasets", "ensemble", "linear_model", "metrics", "nonparametric", "util"):
        import_module(f"sksurv.{part}")
    return import_module("sksurv")
