"""The deployer's settings, from the environment or Streamlit's secrets."""

import os
from collections.abc import Mapping
from typing import Any

import psutil
import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from lib.server import internals

_ON, _OFF = ("on", "true", "yes", "1"), ("off", "false", "no", "0")
_PREFIX = "TREE_ROUNDS_"


def _restore_environment() -> None:
    """Under `streamlit run`, the secrets are written over the environment before any of our code runs."""
    for name in internals.stop_copying_secrets(_PREFIX):
        os.environ.pop(name, None)
        if name in (at_start := psutil.Process().environ()):
            os.environ[name] = at_start[name]


_restore_environment()


def secrets() -> dict[str, Any] | None:
    """None if there is a secrets file that cannot be read."""
    try:
        return st.secrets.to_dict()
    except StreamlitSecretNotFoundError as error:
        return {} if internals.means_no_secrets_file(error) else None


def environment_without_secrets() -> dict[str, str]:
    """For a new server. Streamlit's copies of the secrets would outlast their removal from the file."""
    copied = {name for name in secrets() or {} if not name.startswith(_PREFIX)}
    return {name: value for name, value in os.environ.items() if name not in copied}


def as_words(value: object) -> str:
    return (",".join(map(str, value)) if isinstance(value, list) else str(value)).strip()


def setting(name: str, default: str = "", stored: Mapping[str, Any] | None = None) -> str:
    """`stored` are the secrets, if they are already read."""
    value = os.environ[name] if name in os.environ else ((secrets() or {}) if stored is None else stored).get(name, "")
    return as_words(value) or default


def switch(value: str) -> bool | None:
    """None for a word that is neither on nor off."""
    return value.lower() in _ON if value.lower() in (*_ON, *_OFF) else None


def is_on(name: str, default: bool = True) -> bool:
    return switch(setting(name, "on" if default else "off")) is True
