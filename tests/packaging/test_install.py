"""The installed command, from a wheel and from a git URL. These fetch a build tool, so only `.ci/run` runs them."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from benchmarks.server import serve
from benchmarks.visitor import visitor
from lib.text import Text
from tests.support import ROOT, awaited

pytestmark = pytest.mark.skipif(not os.environ.get("FULL_CHECKS"), reason="needs a package index; .ci/run runs it")


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The working tree as a repository, with a secret lying in it."""
    folder = tmp_path_factory.mktemp("checkout")
    ignored = shutil.ignore_patterns(".git", ".venv", "node_modules", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, folder, ignore=ignored, dirs_exist_ok=True)
    (folder / ".streamlit" / "secrets.toml").write_text('TREE_ROUNDS_URL = "https://example.org/from-secrets"')
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        run("git", *command, cwd=folder)
    return folder


def build(source, folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    [wheel] = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    return build(checkout, tmp_path_factory.mktemp("wheel"))


def test_the_wheel_holds_one_package_and_no_secret(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0] for name in names if ".dist-info" not in name} == {"tree_rounds"}
    assert not any("secrets" in name for name in names)


async def view(server, page, query):
    async with visitor(server.port) as person:
        return await person.open(page, query)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_command_runs_from_any_folder(origin, wheel, checkout, tmp_path):
    source = wheel if origin == "wheel" else f"git+{checkout.as_uri()}"
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    # The dependencies are borrowed from this environment; the app itself can only come from the wheel.
    packages = home / sysconfig.get_path("purelib", "venv", {"base": str(home)})
    run(sys.executable, "-m", "pip", "--python", home / "bin" / "python", "install", "--no-deps", "--compile", source)
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    command, installed = str(home / "bin" / "tree-rounds"), sorted(packages.rglob("*"))

    with serve(command=[command], cwd=tmp_path, TREE_ROUNDS_WARM_UP="off") as server:
        assert "26/42" in awaited(view(server, "tree", "guess=skip")).words
        shown = awaited(view(server, "forest", "lang=zh-CN"))
        assert Text("zh-CN", "forest")("title") in shown.words
        assert shown.primary_colour == "#1F5F8B"
        assert "default results are ready" in run(command, "check", server.url, cwd=tmp_path)
    summary = run(
        command, "audit", ROOT / "data" / "heart_failure.csv", "--outcome", "DEATH_EVENT", "--json", cwd=tmp_path
    )
    assert json.loads(summary)["suspected_leaks"] == ["time"]
    run(command, "story", "story.html", "--lang", "zh-TW", cwd=tmp_path)
    assert Text("zh-TW", "story")("meet.title") in (tmp_path / "story.html").read_text(encoding="utf-8")
    assert sorted(packages.rglob("*")) == installed, "the app wrote into its own folder"


def test_a_setting_can_come_from_secrets(checkout):
    with serve(cwd=checkout) as server:

        async def open_room():
            async with visitor(server.port) as host:
                await host.open("workshop", "tab=lead")
                return await host.press("Open a room")

        assert "https://example.org/from-secrets/workshop?room=" in awaited(open_room()).words
