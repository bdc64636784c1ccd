"""Which room this tab leads. The browser's record names the latest, but each tab keeps to the one that it shows."""

from lib.ui import state
from lib.ui.workshop import room

# The room's code, in the URL. It opens nothing without the key, which only the record has.
_PARAMETER = "leading"


def key() -> str:
    return state.visit().led_key


def switch(to: str) -> None:
    """This tab leads that room, and so will a new tab."""
    current = state.visit()
    current.progress.host = current.led_key = to
    current.led_code = ""
    current.settings().pop(_PARAMETER, None)


def is_named() -> bool:
    return _PARAMETER in state.visit().settings()


def settle() -> None:
    """On the room in the URL, or else the one that this tab had, or else the browser's latest."""
    current = state.visit()
    settings, progress = current.settings(), current.progress
    named = settings.get(_PARAMETER, current.led_code)
    if not current.led_key or not current.led_code or named != current.led_code:
        if not (led := progress.rooms_led()):
            return
        with room.noting_trouble():
            codes = room.store().codes(led)
            found = next((each for each, code in codes.items() if code == named), "")
            if named and not found and settings.get("view") in ("projector", "remote"):
                # Another room must not take its place on the screen.
                del settings["view"]
            current.led_key = found or progress.host
            current.led_code = codes.get(current.led_key, "")
    if current.led_code:
        settings[_PARAMETER] = current.led_code
