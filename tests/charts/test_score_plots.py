"""The score check's pictures, read back from their SVG."""

from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from lib.charts import palette, score_plots
from lib.score_check import example
from lib.score_check.check import ScoreCheck
from lib.score_check.choices import Alerting
from lib.text import Text

ROWS, TEXT = example.admissions(), Text("en", "score_check")
ILL, ALERTS = ROWS["sepsis"] == 1, ROWS["vendor_risk"] >= 0.2


@pytest.fixture(scope="module")
def result():
    return ScoreCheck(example.checked(), Alerting("0.2"))


def points(mark):
    return np.array([pair.split(",") for pair in mark.get("points").split()], float)


def read(figure):
    """Its marks, and a function from their places to shares of the two axes."""
    svg = ElementTree.fromstring(figure).find("svg")
    (left, top), _, (right, floor) = points(svg.findall("polyline")[-1])
    return svg, lambda places: (np.array(places, float) - (left, floor)) / (right - left, top - floor)


def dots(svg):
    return [(dot.get("cx"), dot.get("cy")) for dot in svg.iter("circle")]


def test_each_groups_dot_is_at_its_sensitivity(result):
    svg, shares = read(score_plots.groups(TEXT, result))
    expected = ALERTS[ILL].groupby(ROWS["age_group"]).mean()
    assert shares(dots(svg))[:, 0] == approx(expected.to_numpy(), abs=0.002)
    labels = {each.text: each.get("y") for each in svg.iter("text")}
    assert [labels[name] for name in expected.index] == [y for _, y in dots(svg)]


def test_each_months_dot_is_at_its_auc_and_the_line_at_its_alerts(result):
    svg, shares = read(score_plots.drift(TEXT, result))
    months = ROWS.groupby(ROWS["admitted"].str[:7])
    assert shares(dots(svg))[:, 1] == approx(
        [roc_auc_score(each["sepsis"], each["vendor_risk"]) for _, each in months], abs=0.002
    )
    [line] = svg.findall(f"polyline[@stroke='{palette.INK}']")
    assert shares(points(line))[:, 1] == approx([ALERTS[each.index].mean() for _, each in months], abs=0.002)


def test_the_curve_passes_through_the_observed_shares(result):
    svg, shares = read(score_plots.risks(TEXT, result))
    assert "100%" in [each.text for each in svg.iter("text")]
    curve = shares(points(svg.find(f"polyline[@stroke='{palette.DISEASE}']")))
    for risk in (0.1, 0.3, 0.6):
        assert np.interp(risk, *curve.T) == approx(ILL[(ROWS["vendor_risk"] - risk).abs() < 0.06].mean(), abs=0.04)


def test_the_bars_beyond_the_threshold_hold_those_who_get_an_alert(result):
    svg, shares = read(score_plots.spread(TEXT, result))
    line = shares(points(svg.find("polyline")))[0, 0]
    for colour, side, among in ((palette.DISEASE, 1, ILL), (palette.HEALTHY, -1, ~ILL)):
        bars = np.array([shares(points(bar)).mean(axis=0) for bar in svg.findall(f"polygon[@fill='{colour}']")])
        heights = side * (bars[:, 1] - 0.5)
        assert (heights.min() > 0, heights[bars[:, 0] > line].sum() / heights.sum()) == (
            True,
            approx(ALERTS[among].mean(), abs=0.04),
        )
