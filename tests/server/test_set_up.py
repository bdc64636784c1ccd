"""`python3 -m lib.run` on a copy of itself, with a folder of wheels in place of a package index."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.support import ROOT


@pytest.fixture
def project(tmp_path):
    (tmp_path / "lib").mkdir()
    shutil.copy(ROOT / "lib" / "run.py", tmp_path / "lib")
    (tmp_path / "lib" / "launch.py").write_text("import needed; print(needed.WORD)")
    (tmp_path / "requirements.txt").write_text("needed==1\n")
    return tmp_path


def offer(project, tag):
    with zipfile.ZipFile(project / f"needed-1-{tag}.whl", "w") as wheel:
        wheel.writestr("needed.py", "WORD = 'started'")
        wheel.writestr("needed-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: needed\nVersion: 1\n")
        wheel.writestr("needed-1.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        wheel.writestr("needed-1.dist-info/RECORD", "")


def start(project):
    local = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(project), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    return subprocess.run([sys.executable, "-m", "lib.run"], cwd=project, env=local, capture_output=True, text=True)


@pytest.mark.long
def test_set_up_recovers_from_each_way_of_failing(project):
    # Stopped before pip was in place.
    venv.create(project / ".venv", symlinks=True)
    offer(project, "cp27-cp27m-win32")
    failed = start(project)
    assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
    assert "no ready-made build for Python {}.{}".format(*sys.version_info) in failed.stderr.splitlines()[-1]
    offer(project, "py3-none-any")
    assert start(project).stdout == "started\n"
    # Stopped with half a package written, which pip would take for installed.
    next(project.glob(".venv/lib/*/site-packages/needed.py")).unlink()
    (project / ".venv" / "installing").touch()
    assert start(project).stdout == "started\n"
