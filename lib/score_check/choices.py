"""What the user says about a score, beyond the audit's `Choices` about the outcome and the patients."""

from dataclasses import dataclass

SCALES = ("risk", "percent", "points")
DIRECTIONS = ("higher", "lower")


@dataclass(frozen=True)
class ScoreChoices:
    """Each has a flag of its own name; see docs/score-check.md."""

    score: str
    score_is: str | None = None
    worse: str | None = None
    claimed_auc: float | None = None
    group: tuple[str, ...] = ()
    score_time: str | None = None
    event_time: str | None = None
    stay: str | None = None


@dataclass(frozen=True)
class Alerting:
    """When to alert: a threshold as it was typed, or else how many alerts a day the ward can take."""

    threshold: str | None = None
    alerts_a_day: float | None = None

    @property
    def is_chosen(self) -> bool:
        return self.threshold is not None or self.alerts_a_day is not None
