"""Set up `.venv` if needed, then start the app (`python -m lib.run`) or its tests (`python -m lib.run test`).

Further arguments go to `lib.launch` or pytest. This file uses the standard library alone.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_CREATED = ENVIRONMENT / "created"
# Left behind by a set-up that was interrupted, which may have left half a package.
_INSTALLING = ENVIRONMENT / "installing"
_PIP_FAILED = 1
_NO_BUILD = (
    "Set-up failed: a package has no ready-made build for Python {}.{} on this computer, or the network is down. "
    "Tree Rounds is tested on Python 3.11 to 3.14."
)


def _works() -> bool:
    """An environment made in another way is kept if it has pip."""
    if not PYTHON.exists():
        return False
    return _CREATED.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0


def install(*requirements: Path) -> None:
    """Install each file once per version of it, so that later starts need no network."""
    if not _works() or _INSTALLING.exists():
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    _CREATED.touch()
    for file in requirements:
        stamp = ENVIRONMENT / "-".join(file.relative_to(ROOT).parts)
        if not stamp.exists() or stamp.read_bytes() != file.read_bytes():
            print(f"Installing {file.relative_to(ROOT)} into .venv ...", file=sys.stderr)
            _INSTALLING.touch()
            # Building from source would need a compiler, and fail after minutes with pages of its errors.
            pip = subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "-r", file])
            # pip's own failure is orderly: it finds every package before it changes any.
            if pip.returncode in (0, _PIP_FAILED):
                _INSTALLING.unlink()
            pip.check_returncode()
            stamp.write_bytes(file.read_bytes())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tree Rounds needs Python 3.11 or later.")
    requirements = [ROOT / "requirements.txt"]
    if arguments[:1] == ["test"]:
        requirements.append(ROOT / "tests" / "requirements.txt")
        # Three workers on two cores, because the browser tests spend much of their time waiting.
        command = ["pytest", "-n", "3", "--dist", "loadgroup", "--no-loadscope-reorder", *arguments[1:]]
    else:
        command = ["lib.launch", *arguments]
    try:
        install(*requirements)
    except subprocess.CalledProcessError as error:
        no_venv = "Set-up failed: this Python cannot make an environment. On Debian or Ubuntu, install python3-venv."
        sys.exit(_NO_BUILD.format(*sys.version_info) if "install" in error.cmd else no_venv)
    except KeyboardInterrupt:
        sys.exit("Set-up was stopped. The next run starts it again.")
    if os.name != "nt":
        # Replacing this process lets a stop signal reach the server.
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    return subprocess.call([PYTHON, "-m", *command], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
