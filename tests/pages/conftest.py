import pytest

from lib.charts.plot import Plot
from tests.charts.reading import outside


@pytest.fixture(autouse=True)
def marks_stay_inside_their_axes(monkeypatch):
    """Holds for every figure that any page test draws, at every seed and setting."""
    finish = Plot.figure

    def checked(*arguments, **options):
        figure = finish(*arguments, **options)
        assert outside(figure) == [], figure.alt
        return figure

    monkeypatch.setattr(Plot, "figure", checked)
