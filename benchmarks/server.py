"""A server on a free loopback port, for benchmarks and browser tests."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import psutil

from lib.server.trial import free_port, starts_listening

ROOT = Path(__file__).resolve().parent.parent
APP = (sys.executable, "-m", "lib.launch")
_QUOTA = ROOT / "benchmarks" / "quota.py"


def wait_for_port(port: int, process: subprocess.Popen) -> None:
    if not starts_listening(port, process, 60):
        raise RuntimeError(f"{process.args!r} did not start")


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 2**20

    def _status(self, name: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        return int(status.partition(f"{name}:")[2].split()[0]) / 1024

    @property
    def own_megabytes(self) -> float:
        """Without the libraries' pages, which the system can drop and read again."""
        return self._status("RssAnon")

    @property
    def peak_megabytes(self) -> float:
        return self._status("VmHWM")

    def wait_until_idle(self, seconds: float = 2.5) -> None:
        """By default for longer than the pause before the warm-up."""
        while self.process.cpu_percent(interval=seconds) > 5:
            pass


@contextmanager
def held_to_share(pid: int) -> Iterator[None]:
    """With CORE_SHARE=0.5 in our own environment, the process is held to half a core until it ends."""
    share = os.environ.get("CORE_SHARE")
    with subprocess.Popen([sys.executable, _QUOTA, str(pid), share]) if share else nullcontext():
        yield


@contextmanager
def serve(
    *flags: str, command: Sequence[str] = APP, cwd: Path = ROOT, port: int = 0, **settings: str
) -> Iterator[Server]:
    """`settings` are environment variables. Unless they say otherwise, the rooms go in a scratch folder."""
    port = port or free_port()
    quiet = [
        "--server.address=127.0.0.1",
        f"--server.port={port}",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        usual = {"DATA": "bundled", "ROOMS": f"{scratch}/rooms.sqlite3", "RESTART": "off"}
        environment = os.environ | {f"TREE_ROUNDS_{name}": value for name, value in usual.items()} | settings
        process = subprocess.Popen([*command, *quiet, *flags], cwd=cwd, env=environment, stdout=subprocess.DEVNULL)
        with held_to_share(process.pid):
            try:
                wait_for_port(port, process)
                yield Server(port, psutil.Process(process.pid))
            finally:
                process.kill()
                process.wait()
