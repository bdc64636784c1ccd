"""Where a room is in its plan, and the moves that a teacher can make from there."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from lib.course import slides
from lib.course.outline import QUIZZES
from lib.course.plans import Plan
from lib.course.questions import QUESTIONS
from lib.course.slides import Part, Slide

# The name under which each quiz's results are revealed.
COMPARISONS = {"quiz": QUIZZES["trees"], "papers_quiz": QUIZZES["papers"]}


@dataclass(frozen=True)
class Showing:
    """`at` is the key of the slide on screen, or empty while nobody presents. `started` is the clock's zero."""

    plan: Plan = field(default_factory=Plan)
    at: str = ""
    started: float = 0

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

    def moved(self, by: int) -> "Showing":
        return replace(self, at=self.slides[min(max(self.index + by, 0), len(self.slides) - 1)].key)

    def jumped(self, step: str) -> "Showing":
        return next((replace(self, at=part.slides[0].key) for part in self.parts if part.name == step), self)

    def skipped(self) -> "Showing":
        """At the start of the next step."""
        return self.moved(len(self.part.slides) - self.part.slides.index(self.slide))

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
