"""What an abstract reports, what follows from it, and what does not add up."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lib.measures import consistency, sample_size, typed
from lib.measures.consistency import FIGURES, Range
from lib.measures.reported import TableError
from lib.measures.scores import Scores, Z
from lib.measures.typed import Rounded

# `patients` and `events` are those that the model was tested on.
_COUNTS = ("patients", "events", "built_on", "predictors")
_LIMITS = ("auc_low", "auc_high")
_AREAS = ("auc", *_LIMITS, "comparator")
BOXES = (*_COUNTS, *FIGURES, *_AREAS, "c_index")
# These boxes also take an interval, and these are the names of its ends.
_WITH_INTERVAL = {"auc": _LIMITS, "c_index": ("c_low", "c_high")}
_RANKING_IN_TIME = {"c_index", *_WITH_INTERVAL["c_index"]}
# If leaving out one figure would do, it is the first of these that is questioned.
_SUSPECTS = ("accuracy", "f1", "positives", "ppv", "npv", "sensitivity", "specificity")
# Software that averages over both outcomes, weighted by their size, prints these three. Its recall is the accuracy.
_AVERAGED = ("sensitivity", "ppv", "f1")
# A figure printed as 0.9 ranges over ten points, and is still worth using.
_KNOWN = 0.11
_SUSPICIOUS_AUC = 0.95
_EVENTS_A_PREDICTOR = 10
# By simulation, honest intervals are seldom under this share of the least that is expected.
_NARROWEST = 0.7


@dataclass(frozen=True)
class Remark:
    """`name` chooses the words and `values` fill them. One that `asks` leaves a question for the authors."""

    name: str
    values: dict[str, object] = field(default_factory=dict)
    asks: bool = True


def _hanley_mcneil(area: float, ill: int, well: int) -> float:
    """The width of an AUC's 95% interval that this many patients would give."""
    spread = (ill - 1) * (area / (2 - area) - area**2) + (well - 1) * (2 * area**2 / (1 + area) - area**2)
    return 2 * Z * math.sqrt(max(area * (1 - area) + spread, 0) / (ill * well))


def _lies_outside(figure: Rounded, low: Rounded, high: Rounded) -> bool:
    return not low.value - low.reach - figure.reach <= figure.value <= high.value + high.reach + figure.reach


@dataclass(frozen=True, eq=False)
class Abstract:
    """`problems` names the cause for each box that could not be used, and `unread` has what stood beside a figure.

    A study `over_time` has censored patients, so the checks that need a yes or a no for everyone are left out.
    """

    counts: dict[str, int]
    rates: dict[str, Rounded]
    problems: dict[str, str]
    unread: dict[str, str] = field(default_factory=dict)
    over_time: bool = False

    @cached_property
    def groups(self) -> tuple[int, int] | None:
        """The patients with the outcome, and those without."""
        if self.over_time:
            return None
        patients, events = self.counts.get("patients"), self.counts.get("events")
        if patients and not events and "prevalence" in self.rates:
            events = round(patients * self.rates["prevalence"].value)
        return (events, patients - events) if patients and events and events < patients else None

    @cached_property
    def reported(self) -> dict[str, Rounded]:
        """The figures at a threshold, and the prevalence. Counts outrank a stated prevalence."""
        given = {name: self.rates[name] for name in FIGURES if name in self.rates}
        if self.groups and "events" in self.counts:
            given["prevalence"] = Rounded(self.groups[0] / sum(self.groups))
        return given

    @cached_property
    def _slack(self) -> consistency.Slack:
        return consistency.fold_slack(self.reported, self.groups)

    @cached_property
    def may_be_averaged(self) -> bool:
        """Whether recall equals accuracy, and no other figure confirms that it is the sensitivity."""
        figures = self.reported
        recall, accuracy, specificity = map(figures.get, ("sensitivity", "accuracy", "specificity"))
        if recall is None or accuracy is None or abs(recall.value - accuracy.value) > max(recall.reach, accuracy.reach):
            return False
        if specificity and abs(specificity.value - accuracy.value) <= specificity.reach + accuracy.reach + 1e-9:
            # The accuracy lies between the two, so the true sensitivity is much the same.
            return False
        is_checked = figures.keys() & {"prevalence", "specificity"} and consistency.can_be_checked(figures)
        return not (is_checked and consistency.fits(figures, near=True, slack=self._slack if self.groups else None))

    @cached_property
    def given(self) -> dict[str, Rounded]:
        """The figures that describe a two-by-two table."""
        set_aside = _AVERAGED if self.may_be_averaged else ()
        return {name: figure for name, figure in self.reported.items() if name not in set_aside}

    @property
    def lacking_for_size(self) -> list[str]:
        """The boxes to fill before the study's size can be judged."""
        needed = ("built_on", "predictors") if "prevalence" in self.reported else _COUNTS
        return [name for name in needed if name not in self.counts]

    @property
    def headline(self) -> dict[str, str]:
        """The counts, the AUCs and the C-index, as they were read."""
        counts = {name: f"{number:,}" for name, number in self.counts.items()}
        read = {name: f"{rate.value:.4g}" for name, rate in self.rates.items()}
        if "c_low" in read:
            read["c_index"] += f" ({read['c_low']}–{read['c_high']})"
        return counts | {name: read[name] for name in ("c_index", *_AREAS) if name in read}

    def _without(self, figure: str) -> dict[str, Rounded]:
        return {name: value for name, value in self.given.items() if name != figure}

    @cached_property
    def fit(self) -> str:
        if consistency.fits(self.given):
            return "fits" if consistency.can_be_checked(self.given) else "unchecked"
        return "near" if consistency.fits(self.given, near=True, slack=self._slack) else "clash"

    @cached_property
    def doubted(self) -> str | None:
        """In a clash, a figure without which the rest would fit."""
        suspects = (name for name in _SUSPECTS if self.fit == "clash" and name in self.given)
        return next((name for name in suspects if consistency.fits(self._without(name), True, self._slack)), None)

    @cached_property
    def worked_out(self) -> dict[str, Range]:
        return consistency.ranges(self._without(self.doubted or ""), self._slack)

    def known(self, figure: str) -> float | None:
        """As reported, or else as worked out if that is close enough to use."""
        if figure in self.given and figure != self.doubted:
            return self.given[figure].value
        span = self.worked_out.get(figure)
        return span.value if span and span.width <= _KNOWN else None

    @property
    def scores(self) -> Scores | None:
        """The nearest table. Without `groups` its size is arbitrary, and it has no intervals worth showing."""
        sensitivity, specificity = self.known("sensitivity"), self.known("specificity")
        if sensitivity is None or specificity is None:
            return None
        ill, well = self.groups or (10**6, 10**6)
        found, cleared = round(ill * sensitivity), round(well * specificity)
        return Scores(found, ill - found, well - cleared, cleared)

    @cached_property
    def findings(self) -> list[Remark]:
        return [
            *self._agreement(),
            *self._whole_patients(),
            *self._accuracy(),
            *self._c_index(),
            *self._auc(),
            *self._size(),
        ]

    def _agreement(self) -> Iterator[Remark]:
        if self.may_be_averaged:
            yield Remark("averaged", {"reported": self.reported["sensitivity"]})
        if self.fit != "clash":
            if not self.may_be_averaged and (self.fit != "unchecked" or self._without("prevalence")):
                yield Remark(self.fit, asks=False)
        elif self.doubted in self.worked_out:
            values = {"reported": self.given[self.doubted], "implied": self.worked_out[self.doubted]}
            yield Remark("clash", {"figure": self.doubted, **values})
        else:
            yield Remark("muddle")
        if self.fit == "clash" and (other := consistency.ranges(self._without("prevalence")).get("prevalence")):
            yield Remark("balanced" if other.low <= 0.5 <= other.high else "other_group", {"implied": other})
        stated, counted = self.rates.get("prevalence"), self.given.get("prevalence")
        if stated and counted and abs(stated.value - counted.value) > stated.reach + 1e-9:
            yield Remark("miscounted", {"reported": stated, "counted": counted.value})
        # A C-index has no threshold, and so no table to ask for.
        without_table = {"prevalence", *_RANKING_IN_TIME, *(["comparator"] if "c_index" in self.rates else [])}
        if self.scores is None and self.rates.keys() - without_table and not self.over_time:
            yield Remark("no_table")

    def _whole_patients(self) -> Iterator[Remark]:
        for name, total in zip(("sensitivity", "specificity"), self.groups or (), strict=False):
            if "events" in self.counts and (figure := self.given.get(name)):
                nearest = round(figure.value * total)
                if abs(nearest / total - figure.value) > figure.reach + consistency.NEAR:
                    # An honest mean over folds is seldom a whole number of patients, so this asks nothing.
                    values = {"figure": name, "reported": figure, "total": total, "nearest": nearest}
                    yield Remark("not_whole", values, asks=False)

    def _accuracy(self) -> Iterator[Remark]:
        prevalence, accuracy = self.known("prevalence"), self.known("accuracy")
        if prevalence is not None and accuracy is not None and self.fit != "clash":
            yield Remark("guess", {"accuracy": accuracy, "guess": max(prevalence, 1 - prevalence)}, asks=False)

    @property
    def _rival_is_a_c_index(self) -> bool:
        return "c_index" in self.rates and (self.over_time or "auc" not in self.rates)

    def _c_index(self) -> Iterator[Remark]:
        index, low, high, rival = (self.rates.get(name) for name in ("c_index", "c_low", "c_high", "comparator"))
        if index is None:
            return
        values: dict[str, object] = {"c": index.value}
        yield Remark("c_poor", values) if index.value < 0.5 else Remark("c_index", values, asks=False)
        if index.value >= _SUSPICIOUS_AUC:
            yield Remark("c_high", values)
        if low is None or high is None:
            yield Remark("c_alone", values)
        elif _lies_outside(index, low, high):
            yield Remark("c_outside", values)
        if rival and self._rival_is_a_c_index:
            yield Remark("c_rival", values | {"rival": rival.value})

    def _auc(self) -> Iterator[Remark]:
        area, low, high, rival = (self.rates.get(name) for name in _AREAS)
        if area is None:
            return
        values: dict[str, object] = {"auc": area.value}
        if area.value >= _SUSPICIOUS_AUC:
            yield Remark("auc_high", values)
        elif area.value < 0.5:
            yield Remark("auc_poor", values)
        sensitivity, specificity = self.worked_out.get("sensitivity"), self.worked_out.get("specificity")
        if sensitivity and specificity:
            # A ROC curve never falls, so one point on it bounds its area.
            least, most = sensitivity.low * specificity.low, 1 - (1 - sensitivity.high) * (1 - specificity.high)
            if not least - area.reach <= area.value <= most + area.reach:
                yield Remark("auc_impossible", values | {"least": least, "most": most})
        doubt = self._interval_doubt(area, low, high)
        if doubt:
            yield doubt
        if rival and not self._rival_is_a_c_index:
            side = "rival_unknown" if doubt or not low else "rival_behind" if rival.value < low.value else "rival_close"
            side = "rival_ahead" if rival.value > area.value else side
            yield Remark(side, values | {"rival": rival.value}, asks=side != "rival_behind")

    def _interval_doubt(self, area: Rounded, low: Rounded | None, high: Rounded | None) -> Remark | None:
        if low is None or high is None:
            return Remark("auc_alone", {"auc": area.value})
        if _lies_outside(area, low, high):
            return Remark("auc_outside", {"auc": area.value})
        # An interval that reaches 1 may have been cut off there.
        if self.groups and high.value + high.reach < 1:
            expected, width = _hanley_mcneil(area.value, *self.groups), high.value - low.value
            # Their formula has the scores of one group spread widely. A study's may be spread the other way round.
            least = min(
                _hanley_mcneil(min(area.value + area.reach, 1), *way) for way in (self.groups, self.groups[::-1])
            )
            if width + low.reach + high.reach < min(expected / 2, _NARROWEST * least):
                return Remark("auc_narrow", {"width": width, "expected": expected})
        return None

    def _size(self) -> Iterator[Remark]:
        """Of the patients that it was built on, taking the outcome to be as common there as in the test."""
        if self.lacking_for_size:
            return
        patients, predictors = self.counts["built_on"], self.counts["predictors"]
        if self.over_time:
            # Riley's criteria for survival need the rate of events in time, which an abstract seldom gives.
            stated = self.reported.get("prevalence")
            rate = stated.value if stated else self.counts["events"] / self.counts["patients"]
            each = round(patients * rate / predictors)
            few = each < _EVENTS_A_PREDICTOR
            yield Remark("few_events" if few else "events_each", {"each": each}, asks=few)
        else:
            needed = max(sample_size.criteria(predictors, self.reported["prevalence"].value))
            values: dict[str, object] = {"patients": patients, "needed": needed, "predictors": predictors}
            yield Remark("small" if patients < needed else "enough", values, asks=patients < needed)


def read(boxes: Mapping[str, str | None], over_time: bool = False) -> Abstract:
    """A box that cannot be read is set aside, and the others are still used."""
    counts, rates, problems, unread = {}, {}, {}, {}
    for name in BOXES:
        if words := (boxes.get(name) or "").strip():
            try:
                if name in _COUNTS:
                    counts[name] = typed.count(words)
                else:
                    rates[name] = typed.rate(words)
                if name in _WITH_INTERVAL:
                    rates.update(zip(_WITH_INTERVAL[name], typed.limits(words), strict=False))
                if rest := (typed.beyond_limits if name in _WITH_INTERVAL else typed.beside)(words):
                    unread[name] = rest
            except TableError as error:
                problems[name] = error.cause
    for ends in _WITH_INTERVAL.values():
        if rates.keys() >= set(ends):
            rates.update(zip(ends, sorted((rates[name] for name in ends), key=lambda each: each.value), strict=True))
    if counts.get("events", 0) >= counts.get("patients", math.inf):
        del counts["events"]
        problems["events"] = "too_many"
    if "prevalence" in rates and rates["prevalence"].value in (0, 1):
        del rates["prevalence"]
        problems["prevalence"] = "one_group"
    return Abstract(counts, rates, problems, unread, over_time)


# Its name in earlier releases.
Finding = Remark
