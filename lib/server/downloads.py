"""Downloads that hold a visitor's own data. Streamlit would keep each at its address until a later clean-up."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from lib.server import internals


@dataclass
class _Offered:
    """The `digests` of all that a session has downloaded. Its buttons from before the last withdrawal make nothing."""

    digests: set[bytes] = field(default_factory=set)
    withdrawals: int = 0


_by_session: dict[str, _Offered] = {}


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def private(label: str, name: str, content: Callable[[], str]) -> None:
    """`content` is called on the click, outside the page's run."""
    offered = _by_session.setdefault(internals.session_id(), _Offered())
    withdrawals = offered.withdrawals

    def made() -> bytes:
        data = content().encode()
        offered.digests.add(_digest(data))
        # The visitor may have cleared their file while this was being made.
        return data if offered.withdrawals == withdrawals else b""

    kind = "text/html" if name.endswith(".html") else "text/plain"
    st.download_button(label, made, file_name=name, mime=kind, on_click="ignore")


def unpublish(session: str) -> None:
    """The addresses stop working. The buttons still do, for a visitor whose connection comes back."""
    offered = _by_session.get(session)
    if offered and offered.digests:
        internals.remove_downloads(lambda content: _digest(content) in offered.digests)


def withdraw() -> None:
    """For when this visitor's file goes."""
    if offered := _by_session.get(internals.session_id()):
        offered.withdrawals += 1
        unpublish(internals.session_id())


def forget(session: str) -> None:
    unpublish(session)
    _by_session.pop(session, None)
