"""Visiting a running app as a browser does. Any path gets the same HTML, so only the websocket shows what opens."""

import time
import urllib.error
import urllib.request
from http.client import HTTPException
from typing import Literal
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.typing import Origin

from lib.text import Text

_SECONDS = 60
_PAGE, _LANGUAGE, _DEPTH = "tree", "zh-TW", 2


class Failure(Exception):
    """What went wrong, as the end of a sentence."""


def answering_base(base: str) -> str:
    """Where the server itself answers. On Community Cloud that is inside a frame."""
    cause = "it answers, but not as a Streamlit app. Check the base path, and that the app is awake and public"
    for each in (base, f"{base}/~/+"):
        try:
            if urlsplit(each).scheme not in ("http", "https"):
                raise ValueError("it is not a web address")
            with urllib.request.urlopen(f"{each}/_stcore/health", timeout=_SECONDS) as response:
                if response.read(10).strip() == b"ok":
                    return each
        except urllib.error.HTTPError as error:
            error.close()
        except (OSError, ValueError, HTTPException) as error:
            raise Failure(f"no answer ({getattr(error, 'reason', error)})") from error
    raise Failure(cause)


def _elements(base: str, page: str, query: str = "", proxy: Literal[True] | None = True) -> list[Element]:
    request, parts, deadline = BackMsg(), urlsplit(base), time.monotonic() + _SECONDS
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    elements = []
    try:
        stream, origin = f"ws{base.removeprefix('http')}/_stcore/stream", Origin(f"{parts.scheme}://{parts.netloc}")
        with connect(stream, origin=origin, max_size=2**24, proxy=proxy) as socket:
            socket.send(request.SerializeToString())
            while True:
                message = ForwardMsg.FromString(socket.recv(deadline - time.monotonic(), decode=False))
                elements.append(message.delta.new_element)
                if (
                    message.HasField("script_finished")
                    and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    break
    except (OSError, WebSocketException) as error:
        raise Failure(f"the websocket failed ({error}). A proxy must pass the Upgrade and Host headers") from error
    if any(each.HasField("exception") for each in elements):
        raise Failure(f"/{page} shows an error. See the server's log")
    return elements


def open_own_page(port: int, page: str) -> None:
    """Of a server on this machine."""
    if not any(each.HasField("heading") for each in _elements(f"http://127.0.0.1:{port}", page, proxy=None)):
        raise Failure(f"/{page} is empty")


def open_deep_link(base: str) -> float:
    """Returns the seconds that it took."""
    started = time.monotonic()
    elements = _elements(base, _PAGE, f"depth={_DEPTH}&lang={_LANGUAGE}")
    titled = any(each.heading.body == Text(_LANGUAGE, _PAGE)("title") for each in elements)
    if not titled or not any(list(each.slider.default) == [_DEPTH] for each in elements):
        raise Failure(f"/{_PAGE} did not open with the link's language and setting")
    return time.monotonic() - started
