"""Where a room is in its plan, and the moves that a teacher can make from there."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from lib.course import slides
from lib.course.outline import QUIZZES
from lib.course.plans import OwnQuestion, Plan
from lib.course.questions import QUESTIONS
from lib.course.slides import Part, Slide
from lib.course.taught import Minutes, Taught

# The name under which each quiz's results are revealed.
COMPARISONS = {"quiz": QUIZZES["trees"], "papers_quiz": QUIZZES["papers"], "ward_quiz": QUIZZES["ward"]}


@dataclass(frozen=True)
class Showing:
    """`at` is the key of the slide on screen, or empty while nobody presents. `started` is the clock's zero.

    `recorded` is None for a room of an earlier release, which did not record what it taught.
    """

    plan: Plan = field(default_factory=Plan)
    at: str = ""
    started: float = 0
    recorded: Taught | None = None
    # The teacher got here by skipping a step. It is not stored.
    by_skipping: bool = field(default=False, compare=False)

    @cached_property
    def parts(self) -> list[Part]:
        return slides.parts(self.plan)

    @cached_property
    def slides(self) -> list[Slide]:
        return [slide for part in self.parts for slide in part.slides]

    @cached_property
    def index(self) -> int:
        return next((index for index, slide in enumerate(self.slides) if slide.key == self.at), 0)

    @property
    def slide(self) -> Slide:
        return self.slides[self.index]

    @property
    def part(self) -> Part:
        return next(part for part in self.parts if part.name == self.slide.step)

    @property
    def _plan_and_minutes(self) -> tuple[str, int]:
        return self.plan.name, self.parts[-1].end

    def _finishing(self, shown: list[Slide]) -> Minutes:
        """The steps whose last slide is one of these."""
        return tuple((part.name, part.end - part.start) for part in self.parts[:-1] if part.slides[-1] in shown)

    @property
    def taught(self) -> Taught:
        """With no record, the plan as far as it has got."""
        if self.recorded is not None or not self.started:
            return self.recorded or Taught()
        shown = self.slides[: self.index + 1] if self.at else self.slides
        return Taught((self._plan_and_minutes,), self._finishing(shown))

    def taught_by(self, after: "Showing", attended: bool) -> Taught:
        """Once the room has changed to `after`. A step counts when a move forward gets to its end."""
        if after.plan != self.plan or not after.at or after.index <= self.index:
            return self.taught
        # A step of one slide can still be skipped after arriving at it, so it counts only once it is left.
        left, reached = [self.slide], [after.slide] if len(after.part.slides) > 1 else []
        if after.by_skipping and len(self.part.slides) == 1:
            left = []
        finished = self._finishing(left + reached) if attended else ()
        if not self.taught.topics:
            # A rehearsal or a false start has taught nothing, and this plan takes its place.
            return Taught(steps=self.taught.steps).adding(self._plan_and_minutes, finished)
        is_news = dict(finished).keys() - dict(self.taught.steps).keys()
        return self.taught.adding(self._plan_and_minutes, finished) if is_news else self.taught

    def with_question(self, old: str, question: OwnQuestion) -> "Showing":
        """In the place of the one named `old`, if any. It stays on screen, though new words give it a new name."""
        at = self.at.replace(old, question.name) if old in self.plan.own else self.at
        return replace(self, plan=self.plan.replacing(old, question), at=at)

    def moved(self, by: int) -> "Showing":
        return replace(self, at=self.slides[min(max(self.index + by, 0), len(self.slides) - 1)].key)

    def jumped(self, step: str) -> "Showing":
        return next((replace(self, at=part.slides[0].key) for part in self.parts if part.name == step), self)

    def skipped(self) -> "Showing":
        """At the start of the next step."""
        return replace(self.moved(len(self.part.slides) - self.part.slides.index(self.slide)), by_skipping=True)

    def planned(self, plan: Plan) -> "Showing":
        """If the slide on screen is not in the new plan, at the next one that is."""
        changed = replace(self, plan=plan)
        if not self.at:
            return changed
        kept = {slide.key for slide in changed.slides}
        following = self.slides[self.index :] if plan.name == self.plan.name else [self.slide, changed.slides[0]]
        return replace(changed, at=next(slide.key for slide in following if slide.key in kept))

    def holds_back(self, name: str) -> bool:
        """Whether this question's explanation is waiting for a reveal that is still to come."""
        if not self.at:
            return False
        kind = QUESTIONS[name].kind if name in QUESTIONS else ""
        item = next((item for item, forms in COMPARISONS.items() if kind in forms), name)
        return any(each.reveals and each.item == item for each in self.slides[self.index + 1 :])
