"""What a step of a plan puts on the projector."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from lib.cohorts.patients import DEFAULT_SEED
from lib.course.lesson import Opening
from lib.measures.scores import Scores
from lib.text import Text
from lib.ui import cached, controls
from lib.ui.state import Setting


@dataclass(frozen=True)
class Exhibit:
    """`who` says who was scored. `follows` is the slider that the figure moves with."""

    builder: Callable[..., Any]
    arguments: tuple[Hashable, ...]
    scores: dict[str, Scores]
    who: str
    says: str = ""
    follows: Setting | None = None


def opening() -> Opening:
    return cached.opening(DEFAULT_SEED)


def choose(text: Text, setting: Setting, wording: Callable[[Any], str] | None = None, control: str = "") -> Any:
    """In the lesson's own words. Its label is that of the setting, unless another `control` is named."""
    label = text(f"control.{control or setting.name}")
    return controls.radio(setting, wording or (lambda option: text(f"{setting.name}.{option}")), label=label)
