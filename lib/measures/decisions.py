"""What a two-by-two table means for other patients, and for a decision."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from lib.measures.printing import compare
from lib.measures.scores import Proportion, Scores, Z

PEOPLE = 1000


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _ratio_interval(ill: Proportion, well: Proportion) -> tuple[float, float]:
    """For a likelihood ratio, on the log scale. If a cell is empty, half a patient is added to each."""
    pad = 0.5 if 0 in (ill.count, ill.rest, well.count, well.rest) else 0
    (top, top_total), (bottom, bottom_total) = ((side.count + pad, side.total + 2 * pad) for side in (ill, well))
    ratio = (top / top_total) / (bottom / bottom_total)
    factor = math.exp(Z * math.sqrt(1 / top - 1 / top_total + 1 / bottom - 1 / bottom_total))
    return ratio / factor if ill.count else 0.0, ratio * factor if well.count else math.inf


@dataclass(frozen=True)
class Clinic:
    """A test moved to another prevalence, assuming that sensitivity and specificity move with it.

    A measure is None where its denominator is empty.
    """

    scores: Scores
    prevalence: float

    @property
    def _found(self) -> float:
        return self.prevalence * self.scores.sensitivity.value

    @property
    def _cleared(self) -> float:
        return (1 - self.prevalence) * self.scores.specificity.value

    @property
    def ppv(self) -> float | None:
        return _ratio(self._found, self._found + (1 - self.prevalence) * (1 - self.scores.specificity.value))

    @property
    def npv(self) -> float | None:
        return _ratio(self._cleared, self._cleared + self.prevalence * (1 - self.scores.sensitivity.value))

    @property
    def positive_ratio(self) -> float | None:
        return _ratio(self.scores.sensitivity.value, 1 - self.scores.specificity.value)

    @property
    def negative_ratio(self) -> float | None:
        return _ratio(1 - self.scores.sensitivity.value, self.scores.specificity.value)

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals by the measure's name. A predictive value's follows from its likelihood ratio's."""
        sensitivity, specificity = self.scores.sensitivity, self.scores.specificity
        positive = _ratio_interval(sensitivity, Proportion(specificity.rest, specificity.total))
        negative = _ratio_interval(Proportion(sensitivity.rest, sensitivity.total), specificity)
        odds = self.prevalence / (1 - self.prevalence)

        def chance_well(ratio: float) -> float:
            return 1 / (1 + odds * ratio)

        return {
            "ppv": (1 - chance_well(positive[0]), 1 - chance_well(positive[1])),
            "npv": (chance_well(negative[1]), chance_well(negative[0])),
            "positive_ratio": positive,
            "negative_ratio": negative,
        }

    @property
    def accuracy(self) -> float:
        return self._found + self._cleared

    @property
    def f1(self) -> float:
        return 2 * self._found / (self._found + 1 - self._cleared)

    @property
    def accuracy_of_nobody_ill(self) -> float:
        return 1 - self.prevalence

    @property
    def flattery(self) -> str:
        return {1: "ahead", 0: "level", -1: "behind"}[compare(self.accuracy, self.accuracy_of_nobody_ill, ".0%")]

    @property
    def people(self) -> Scores:
        """A thousand people, in whole numbers."""
        ill = round(PEOPLE * self.prevalence)
        found = round(ill * self.scores.sensitivity.value)
        cleared = round((PEOPLE - ill) * self.scores.specificity.value)
        return Scores(found, ill - found, PEOPLE - ill - cleared, cleared)


def whole_people(counts: Mapping[str, int], people: int) -> dict[str, int]:
    """The same groups among this many people. The largest remainders are rounded up, so that nobody is lost."""
    exact = {name: people * count / sum(counts.values()) for name, count in counts.items()}
    spare = people - sum(map(math.floor, exact.values()))
    rounded_up = sorted(exact, key=lambda name: exact[name] % 1, reverse=True)[:spare]
    return {name: math.floor(amount) + (name in rounded_up) for name, amount in exact.items()}


def net_benefit(scores: Scores, threshold: float) -> float:
    """Cases found a patient, less the false alarms priced at the threshold's odds."""
    return (scores.found - scores.false_alarms * threshold / (1 - threshold)) / scores.patients


def treat_all(scores: Scores, threshold: float) -> float:
    return net_benefit(Scores(scores.sensitivity.total, 0, scores.specificity.total, 0), threshold)


def net_benefit_margins(scores: Scores, threshold: float) -> tuple[float, float]:
    """How far a 95% interval reaches below and above the net benefit, with the prevalence held as it is.

    Net benefit is a weighted sum of sensitivity and specificity, so their Wilson margins add as squares.
    """
    sensitivity, specificity = scores.sensitivity, scores.specificity
    ill, well = sensitivity.total / scores.patients, specificity.total / scores.patients * threshold / (1 - threshold)
    below = math.hypot(ill * (sensitivity.value - sensitivity.low), well * (specificity.value - specificity.low))
    above = math.hypot(ill * (sensitivity.high - sensitivity.value), well * (specificity.high - specificity.value))
    return below, above
