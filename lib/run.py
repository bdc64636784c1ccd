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


def install(*requirements: Path) -> None:
    """Install each file once per version of it, so that later starts need no network."""
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    for file in requirements:
        stamp = ENVIRONMENT / "-".join(file.relative_to(ROOT).parts)
        if not stamp.exists() or stamp.read_bytes() != file.read_bytes():
            print(f"Installing {file.relative_to(ROOT)} into .venv ...", file=sys.stderr)
            subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "-r", file], check=True)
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
    except subprocess.CalledProcessError:
        sys.exit("Set-up failed (see above). The first run needs a network and Python's venv module.")
    if os.name != "nt":
        # Replacing this process lets a stop signal reach the server.
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    return subprocess.call([PYTHON, "-m", *command], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
