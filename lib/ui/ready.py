"""Putting finished HTML on a page."""

from dataclasses import dataclass

import streamlit as st


@dataclass(frozen=True)
class _Finished:
    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(html: str) -> None:
    """Given a plain string, `st.html` would look for a file of that name, and then tidy every line."""
    st.html(_Finished(html))
