"""One allowance of memory for all visitors' files together."""

import threading

# Two of the largest files with their tables. That leaves a free host's 690 MB enough for a room and one fit.
MEGABYTES = 115
_held: dict[str, int] = {}
_changing = threading.Lock()


def claim(session: str, size: int) -> bool:
    """In place of what the session held before, which stays if there is no room. A lone file always has room."""
    with _changing:
        others = sum(held for each, held in _held.items() if each != session)
        if fits := not others or others + size <= MEGABYTES * 2**20:
            _held[session] = size
        return fits


def release(session: str) -> None:
    with _changing:
        _held.pop(session, None)
