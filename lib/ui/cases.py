"""Choosing the patients that the general lessons are taught on."""

from collections.abc import Callable
from typing import Any

from lib.cohorts import bundled
from lib.cohorts.case import HEART
from lib.text import entries
from lib.ui import controls, state
from lib.ui.state import Setting


def titles() -> dict[str, str]:
    """By name. A bundled case's title is looked up without reading its patients."""
    current = state.visit()
    found = {name: entries(current.text.language, f"case_{name}")["say.title"] for name in bundled.NAMES}
    for case in current.deployment.own_cases:
        title = current.text.about(case)("say.title")
        # A widget tells its options apart by their labels.
        found[case.name] = f"{title} ({case.name})" if title in found.values() else title
    return found


def chooser(
    widget: Callable[..., Any], changed: Callable[[str], None] | None = None, chosen: str = "", **style: Any
) -> None:
    """Of the visitor's own case, unless a room's is `chosen`."""
    current, named = state.visit(), titles()
    changed = changed or Setting(state.COHORT, tuple(named), HEART).set
    label = current.text("control.cohort")
    controls.one_of(
        widget,
        state.COHORT,
        label,
        tuple(named),
        chosen or current.case_name,
        changed,
        format_func=named.__getitem__,
        **style,
    )
