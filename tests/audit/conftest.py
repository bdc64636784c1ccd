import pytest

from lib.audit import fitting
from lib.experiments import models


@pytest.fixture
def quick_models(monkeypatch):
    monkeypatch.setattr(models, "TREES", 25)
    monkeypatch.setattr(models, "FEWER_TREES", 15)
    monkeypatch.setattr(fitting, "ROUNDS", 10)
