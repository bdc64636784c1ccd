"""A question's words, whether it is a lesson's or a teacher's own, and the names of a plan's steps."""

from dataclasses import dataclass

from markupsafe import Markup

from lib.charts.markup import tag
from lib.course.plans import Plan
from lib.course.questions import QUESTIONS
from lib.course.slides import Slide
from lib.text import Text

LETTERS = "ABCDE"


@dataclass(frozen=True)
class Asked:
    """`right` is 0 for a poll. A teacher's question has no `whys`."""

    name: str
    ask: str
    options: tuple[str, ...]
    right: int
    whys: tuple[str, ...] = ()

    def why(self, option: int) -> Markup:
        return tag("p", self.whys[option - 1], css="tr-why") if self.whys else Markup()

    def lettered(self, option: int) -> str:
        return f"{LETTERS[option - 1]}. {self.options[option - 1]}"


def question(text: Text, name: str, plan: Plan | None = None) -> Asked:
    if plan and (own := plan.own.get(name)):
        return Asked(name, own.ask, own.options, own.right)
    declared, words = QUESTIONS[name], text.of("questions")
    ask = words(f"{name}.ask")
    return Asked(
        name,
        words("paragraph", paragraph=ask) if declared.kind == "judge" else ask,
        tuple(words(f"{name}.option{option}") for option in declared.options),
        declared.right,
        tuple(words(f"{name}.why{option}") for option in declared.options),
    )


def scene(text: Text, name: str) -> Markup:
    """A room guesses before it has seen the lesson, so the lesson's opening words come with the question."""
    if name not in QUESTIONS or QUESTIONS[name].kind != "prediction":
        return Markup()
    return tag("p", text.of(QUESTIONS[name].lesson)("scene").replace("**", ""), css="tr-scene")


def slide_name(text: Text, plan: Plan, slide: Slide) -> str:
    return text.of("story")(f"{slide.scene}.title") if slide.scene else step_name(text, plan, slide.step)


def step_name(text: Text, plan: Plan, step: str) -> str:
    if step in plan.own:
        return text("own.numbered", number=list(plan.own).index(step) + 1)
    if step.startswith("story_"):
        return text.of("story")(f"{step.removeprefix('story_')}.title")
    return text(f"{step}.title")
