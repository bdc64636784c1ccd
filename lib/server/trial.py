"""Trying the files on disk in a second server, before the running server gives way to them."""

import ast
import atexit
import socket
import subprocess
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lib.server import probe

# The first page, and the one that a room's devices come back by.
_PAGES = ("", "workshop")
_START_SECONDS = 120
_PARSERS: dict[str, Callable[[str], object]] = {".py": ast.parse, ".toml": tomllib.loads}


def with_flags(command: Sequence[str], flags: Sequence[str]) -> list[str]:
    """Streamlit takes the last of a repeated flag, and none after `--`."""
    kept = [word for word in command if word not in flags]
    end = kept.index("--") if "--" in kept else len(kept)
    return [*kept[:end], *flags, *kept[end:]]


def _check_syntax(paths: Iterable[str]) -> None:
    for path in map(Path, paths):
        if parse := _PARSERS.get(path.suffix):
            try:
                parse(path.read_text(encoding="utf-8"))
            except (SyntaxError, ValueError, OSError) as error:
                raise probe.Failure(f"{path.name} cannot be read ({error})") from error


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def starts_listening(port: int, server: subprocess.Popen[bytes], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return True
        time.sleep(0.05)
    return False


def run(command: Sequence[str], environment: Mapping[str, str], changed: Iterable[str]) -> None:
    """Raises `probe.Failure` unless they work. The second server is on loopback, and touches no room."""
    _check_syntax(changed)
    port = free_port()
    plain = [f"--server.{name}=" for name in ("baseUrlPath", "sslCertFile", "sslKeyFile")]
    command = with_flags(command, ["--server.address=127.0.0.1", f"--server.port={port}", *plain])
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"RESTART": "off", "WARM_UP": "off", "DATA": "bundled", "ROOMS": f"{scratch}/rooms.sqlite3"}
        environment = {**environment, **{f"TREE_ROUNDS_{name}": value for name, value in settings.items()}}
        with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
            # This thread gets no `finally` if the running server is stopped meanwhile.
            atexit.register(server.kill)
            try:
                if not starts_listening(port, server, _START_SECONDS):
                    raise probe.Failure("a server did not start with them")
                for page in _PAGES:
                    probe.open_own_page(port, page)
            finally:
                server.kill()
                atexit.unregister(server.kill)
