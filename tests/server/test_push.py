"""A real server on loopback, while its files change under it."""

import sys

import pytest
from websockets.exceptions import WebSocketException

from benchmarks.visitor import visitor
from lib.server import trial, updates
from tests.server.pushing import Checkout
from tests.support import awaited, eventually

STREAMLIT, LAUNCHER = ("-m", "streamlit", "run", "app.py"), ("-m", "lib.launch")


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def shown(server, page=""):
    async def look():
        async with visitor(server.port) as person:
            return (await person.open(page)).words

    try:
        return awaited(look())
    except (OSError, WebSocketException, RuntimeError) as error:
        return str(error)


@pytest.mark.long
def test_the_old_code_goes_on_until_the_new_code_works(checkout, capfd):
    def said(words):
        return eventually(lambda: words in capfd.readouterr().err)

    with checkout.serving(*LAUNCHER) as server:
        assert "Read, use and doubt" in shown(server)
        for path, content, cause in [
            # Half of it is sound Python, and starts nothing.
            ("lib/launch.py", checkout.original("lib/launch.py").partition("if __name__")[0], "did not start"),
            ("lib/ui/workshop/follower.py", "raise RuntimeError('half a push')", "/workshop shows an error"),
            (".streamlit/config.toml", "[browser", "config.toml cannot be read"),
            ("requirements.txt", "streamlit==99", "left to the host"),
        ]:
            checkout.write(path, content)
            assert said(cause), path
            assert "Read, use and doubt" in shown(server), path
            checkout.write(path, checkout.original(path))
        checkout.append("lib/ui/lesson.py", "NEWS = 'A new page and its new helper'\n")
        checkout.append("pages/home.py", "st.markdown(lesson.NEWS)\n")
        assert eventually(lambda: "its new helper" in shown(server))


def test_a_server_that_woke_broken_is_mended_though_only_a_deep_link_was_opened(checkout):
    checkout.append("lib/charts/workshop.py", "def half(")
    with checkout.serving(*STREAMLIT) as server:
        assert "SyntaxError" in shown(server, "workshop")
        checkout.append("lib/charts/workshop.py", "")
        assert eventually(lambda: "Learn it together" in shown(server, "workshop"))


def test_a_restart_opens_no_tab_and_keeps_usage_statistics_off(monkeypatch):
    monkeypatch.setattr(sys, "orig_argv", ["python", *STREAMLIT, "--server.headless=false", "--", "word"])
    flags = ["--server.headless=true", "--browser.gatherUsageStats=false"]
    command = updates._command()
    assert command == [sys.executable, *STREAMLIT, "--server.headless=false", *flags, "--", "word"]
    assert trial.with_flags(command, flags) == command


def test_restarting_is_a_setting_and_is_off_when_installed_and_on_windows(monkeypatch, tmp_path):
    wanted = [updates.is_wanted()]
    for owner, name, value in ((updates, "_ROOT", tmp_path / "tree_rounds"), (sys, "platform", "win32")):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, value)
            wanted.append(updates.is_wanted())
    monkeypatch.setenv("TREE_ROUNDS_RESTART", "off")
    assert [*wanted, updates.is_wanted()] == [True, False, False, False]


@pytest.mark.parametrize("command", [STREAMLIT, LAUNCHER])
def test_the_environment_outranks_the_secrets_that_streamlit_copies_over_it(checkout, command):
    checkout.write(".streamlit/secrets.toml", 'TREE_ROUNDS_UPLOADS = "on"\nTREE_ROUNDS_TITLE = "From secrets"')
    with checkout.serving(*command, TREE_ROUNDS_UPLOADS="off", TREE_ROUNDS_TITLE="From the shell") as server:
        page = shown(server, "own_data")
    assert ("Uploads are switched off" in page, "From the shell" in page) == (True, True)
