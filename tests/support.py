import asyncio
import json
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from lib.ui import cached

ROOT = Path(__file__).parent.parent
# The trees in each of the app's forests, and in its stand-in under the fixture `small_forests`.
SMALLER = {500: 5, 300: 15, 100: 9}
# The same for boosting's rounds.
FEWER_ROUNDS = {200: 20}
MISPRINT = re.compile(
    r"\{[a-z_]+[.:\[}]|\b(nan|NaN|inf|None)\b(?! of)|Proportion\(|np\."  # Python showing through
    r"|(?<![\w.])-0(\.0+)?(?![.\d])"  # a negative zero
    r"|(?<![\w.,/])1 (of (those|them) (are|have)|leaves|patients|boxes|findings|trees|rows|hours|points|mistakes)\b"
)


# An experiment's result from the app's own cache, so that tests and pages fit each forest once.
shared = cached.quick


def need(thing, reason):
    """Skip on a machine that lacks a tool, but never in CI, which installs them all."""
    if not thing:
        (pytest.fail if os.environ.get("FULL_CHECKS") else pytest.skip)(reason)
    return thing


def eventually(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(0.3)
    return held


def awaited(work):
    """In a thread, since a browser test's event loop may still be running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def visit(page, app=None, **query):
    app = app or AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).run()
    app.switch_page(f"pages/{page}.py")
    app.query_params.clear()
    app.query_params.update({name: str(value) for name, value in query.items()})
    return ran(app)


def ran(app):
    app = app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def markup(app):
    plain = [element.proto.body for element in app.get("html") if not element.proto.body.startswith("<style")]
    live = [
        json.loads(each.proto.json)["html"] for each in app.get("bidi_component") if each.proto.component_name == "live"
    ]
    return "\n".join(plain + live)


def words(app):
    """What a visitor reads, without tags or folded code."""
    prose = [
        element.value
        for kind in ("title", "header", "markdown", "caption", "warning", "info")
        for element in app.get(kind)
    ]
    return "\n".join([*prose, " ".join(unescape(re.sub("<[^>]+>", " ", markup(app))).split())])


def misprint(app):
    """Outside the formulas, whose braces are their own."""
    return MISPRINT.search(re.sub(r"\$\$.*?\$\$|\$.*?\$", "", words(app), flags=re.DOTALL))


def widget(app, kind, name):
    [found] = [each for each in app.get(kind) if (each.key or "").startswith(f"{name}__")]
    return found


def press(app, label):
    [button] = [each for each in app.button if each.label == label]
    return ran(button.click())


def url(app):
    return {name: value[0] if isinstance(value, list) else value for name, value in app.query_params.items()}
