"""The app's address as other people's phones must type it."""

import ipaddress
from urllib.parse import urlencode, urlsplit, urlunsplit

import streamlit as st

from lib.course.outline import PAGES
from lib.server import config, internals


def base_of(url: str, mounted_at: str = "") -> str:
    """Without the page, and without the inner frame's path on Community Cloud.

    `mounted_at` is the server's base path, which may itself end in a page's name.
    """
    parts = urlsplit(url if "://" in url else f"https://{url}")
    path, own = parts.path.rstrip("/"), f"/{mounted_at.strip('/')}".rstrip("/")
    above, _, last = path.rpartition("/")
    if last in PAGES and (above.endswith(own) or not path.endswith(own)):
        path = above
    return urlunsplit((parts.scheme, parts.netloc, path.removesuffix("/~/+"), "", ""))


def base() -> str:
    """The browser reports the address that it used, so a proxy or a base path needs no setting."""
    url = config.setting("TREE_ROUNDS_URL") or internals.browser_url() or "http://localhost:8501"
    return base_of(url, st.get_option("server.baseUrlPath"))


def link(page: str, **parameters: object) -> str:
    return f"{base()}/{page}?{urlencode(parameters)}".removesuffix("?")


def for_phones(page: str, **parameters: object) -> str:
    """LINE's own browser ignores downloads, and passes a link with this parameter to the phone's browser."""
    return link(page, **parameters, openExternalBrowser=1)


def is_private(url: str) -> bool:
    """Whether it reaches this computer only."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
