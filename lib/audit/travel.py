"""Does the forest hold up at each site, and on the latest patients? Among many groups, some differ by chance."""

from dataclasses import dataclass

from lib.audit.comparisons import Arrival
from lib.audit.performance import Performance
from lib.late import scipy
from lib.measures.scores import FEWEST, Z

# The chance of naming any group at all, when none differs from the rest.
_FALSE_ALARMS = 0.05


@dataclass(frozen=True)
class Fault:
    """`kind` is "risks" or "ranking". `chance` is how often a group like the rest would look this bad."""

    arrival: Arrival
    kind: str
    chance: float


def _chance_of_ranking(run: Performance, home: Performance) -> float | None:
    if run.too_few or run.auc is None or home.auc is None:
        return None
    logit = scipy.special.logit
    if run.auc.value in (0, 1):
        return run.auc.value
    error = (logit(run.auc.high) - logit(run.auc.low)) / (2 * Z)
    fall = logit(run.auc.value) - logit(home.auc.value)
    return float(scipy.stats.norm.cdf(fall / error)) if error else float(fall >= 0)


def _chance_of_risks(arrival: Arrival, run: Performance, home: Performance) -> float | None:
    """A binomial test of the group's events. An error that the forest makes everywhere is not held against it."""
    if arrival.rows < 2 * FEWEST:
        return None
    here, usual = run.calibration.overall, home.calibration.overall
    expected = min(max(here.predicted + usual.observed.value - usual.predicted, 0.001), 0.999)
    size = arrival.effective_size
    events = here.observed.value * size
    # Half of the count itself goes to each tail, or whole numbers would make the test too timid.
    tails = (scipy.special.betainc, scipy.special.betaincc)
    return float(2 * min(tail(events + 0.5, size - events + 0.5, expected) for tail in tails))


def _tests(arrivals: tuple[Arrival, ...], home: Performance) -> list[Fault]:
    found = []
    for arrival in arrivals:
        if run := arrival.performance:
            chances = {"risks": _chance_of_risks(arrival, run, home), "ranking": _chance_of_ranking(run, home)}
            found += [Fault(arrival, kind, chance) for kind, chance in chances.items() if chance is not None]
    return found


def faults(arrivals: tuple[Arrival, ...], home: Performance) -> list[Fault]:
    """The clearest first. `home` is the forest's cross-validated score."""
    tests = _tests(arrivals, home)
    return sorted((test for test in tests if test.chance < _FALSE_ALARMS / len(tests)), key=lambda test: test.chance)
