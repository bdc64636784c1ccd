"""The deployer's settings, from the environment or Streamlit's secrets."""

import os
from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from lib.ui import internals

_ON, _OFF = ("on", "true", "yes", "1"), ("off", "false", "no", "0")


def secrets() -> dict[str, Any] | None:
    """None if there is a secrets file that cannot be read."""
    try:
        return st.secrets.to_dict()
    except StreamlitSecretNotFoundError as error:
        return {} if internals.means_no_secrets_file(error) else None


def setting(name: str, default: str = "", stored: Mapping[str, Any] | None = None) -> str:
    """`stored` are the secrets, if they are already read."""
    value = os.environ[name] if name in os.environ else ((secrets() or {}) if stored is None else stored).get(name, "")
    return (",".join(map(str, value)) if isinstance(value, list) else str(value)).strip() or default


def switch(value: str) -> bool | None:
    """None for a word that is neither on nor off."""
    return value.lower() in _ON if value.lower() in (*_ON, *_OFF) else None


def is_on(name: str) -> bool:
    return switch(setting(name, "on")) is True
