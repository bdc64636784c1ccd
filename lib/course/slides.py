"""A plan as the steps and slides that one Next goes through."""

from dataclasses import dataclass
from itertools import accumulate

from lib.course import runsheets
from lib.course.plans import Plan
from lib.course.questions import QUESTIONS

_OWN_MINUTES = 2
# The story's scenes in order, by the names of the functions that build them, and the frames that Next stops at.
# `None` is a slider's opening.
SCENES: dict[str, tuple[int | None, ...]] = {
    "meet": (0, 1),
    "cut": (None, 6, 10, 14),
    "ask": (0, 1, 2, 3),
    "memorise": (0, 1, 2, 3),
    "luck": (0, 1, 4),
    "vote": (0, 1, 2, 3),
    "noise": (0, 1, 2),
    "leak": (0, 1, 2),
    "threshold": (None, 1, 7),
    "clinic": (0, 2, 3),
    "travel": (0, 1, 2, 3),
    "calibration": (0, 1),
    "doubt": (0,),
}
# These share a neighbour's step of the plan, so a stored plan keeps or skips the two together.
TOLD_WITH = {"threshold": "clinic", "calibration": "travel"}
# A link names its scene. It may also give a number, which counts these from 1.
NUMBERED_SCENES = tuple(scene for scene in SCENES if scene not in TOLD_WITH)
_STORY = {"gather": 3, **{f"story_{scene}": 2 for scene in NUMBERED_SCENES}}
# What a run sheet's step asks the room. A prediction comes before its figure, and any other question after it.
_ASKED = {
    "flowchart": ("predict_tree", "small_leaf"),
    "cut": ("predict_splits",),
    "deep": ("predict_overfitting",),
    "dealt": ("best_split",),
    "panel": ("predict_forest",),
    "noise": ("predict_importance", "cause"),
    "leak": ("predict_leakage", "length_of_stay"),
    "lab": ("judge_nested",),
    "rare": ("predict_thresholds",),
    "risks": ("calibrated",),
    "travel": ("predict_filled_gaps",),
    "verdict": ("first_question",),
    "newer": ("predict_boosting",),
    "shap": ("predict_explanations", "shap_and_treatment"),
    "smote": ("predict_imbalance",),
    "precision": ("f1_elsewhere",),
    "shortcuts": ("predict_paper",),
    "censored": ("predict_survival",),
    "unequal": ("predict_fairness", "blind_model"),
    "alerts": ("predict_impact",),
    "helps": ("treated_did_worse", "working_alert"),
}
# What a step shows, as kinds of slide and their items, where that is not just its figure.
_SHOWN = {
    "gather": (("join", ""),),
    "before": (("quiz", "before"),),
    "after": (("quiz", "after"), ("compare", "quiz")),
    "papers_before": (("quiz", "papers_before"),),
    "papers_after": (("quiz", "papers_after"), ("compare", "papers_quiz")),
    "ward_before": (("quiz", "ward_before"),),
    "ward_after": (("quiz", "ward_after"), ("compare", "ward_quiz")),
    "helps": (("figure", ""), ("task", "")),
    "decide": (("task", ""),),
    "dealt": (("dealt", ""), ("spread", "splits")),
    "beat": (("task", ""),),
    "verdict": (("task", ""),),
    "own_paper": (("task", ""),),
    "end": (("end", ""),),
}


@dataclass(frozen=True)
class Slide:
    """`item` is a question, a form of the quiz, a scene's frame, or the name under which a result is revealed."""

    step: str
    kind: str
    item: str = ""

    @property
    def key(self) -> str:
        """Rooms store this, and not a number, so that changing the plan does not move them."""
        return f"{self.step}.{self.kind}.{self.item}"

    @property
    def reveals(self) -> bool:
        return self.kind in ("reveal", "spread", "compare")

    @property
    def scene(self) -> str:
        if self.kind != "scene":
            return ""
        return self.item.rpartition(":")[0] or self.step.removeprefix("story_")

    @property
    def frame(self) -> int | None:
        """Of a scene. None is a slider's opening."""
        number = self.item.rpartition(":")[2]
        return int(number) if number else None


@dataclass(frozen=True)
class Part:
    """A step of the plan, and its minutes from the start."""

    name: str
    start: int
    end: int
    slides: tuple[Slide, ...]


def minutes_of(plan_name: str) -> dict[str, int]:
    """Each step, before any is skipped."""
    return _STORY if plan_name == "story" else {each.name: each.end - each.start for each in runsheets.sheet(plan_name)}


def _asking(step: str, name: str) -> list[Slide]:
    return [Slide(step, kind, name) for kind in ("ask", "tally", "reveal")]


def _frames(step: str) -> list[Slide]:
    """The item is the frame's number, after the name of its scene if that is not the step's own."""
    own, slides = step.removeprefix("story_"), []
    for scene, stops in SCENES.items():
        if TOLD_WITH.get(scene, scene) == own:
            named = "" if scene == own else f"{scene}:"
            slides += [Slide(step, "scene", named + ("" if at is None else str(at))) for at in stops]
    return slides


def _slides(step: str, case: str) -> list[Slide]:
    if step.startswith("story_"):
        return _frames(step)
    if step.startswith("own_") and step not in _SHOWN:
        return _asking(step, step)
    slides = [Slide(step, kind, item) for kind, item in _SHOWN.get(step, [("figure", "")])]
    for name in [name for name in _ASKED.get(step, ()) if QUESTIONS[name].is_asked_on(case)]:
        ask, tally, reveal = _asking(step, name)
        slides = (
            [ask, tally, *slides, reveal] if QUESTIONS[name].kind == "prediction" else [*slides, ask, tally, reveal]
        )
    return slides


def parts(plan: Plan) -> list[Part]:
    """The join code is always first. A teacher's question whose step is not in this plan comes last."""
    steps, minutes = minutes_of(plan.name), {}
    for step, length in steps.items():
        if step == "gather" or step not in plan.skipped:
            minutes[step] = length
        minutes |= {each.name: _OWN_MINUTES for each in plan.questions if each.after == step}
    minutes |= {each.name: _OWN_MINUTES for each in plan.questions if each.after not in steps} | {"end": 0}
    ends = accumulate(minutes.values())
    return [
        Part(name, end - minutes[name], end, tuple(_slides(name, plan.cohort)))
        for name, end in zip(minutes, ends, strict=True)
    ]
