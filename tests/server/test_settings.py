"""A deployer's settings: what they choose, and that a slip in them never turns uploads on."""

import os

import pytest
import streamlit as st
from streamlit import config as options
from streamlit.runtime.secrets import Secrets

from lib.rooms import database
from lib.server import checkup, deployment
from tests.support import visit, words


@pytest.fixture
def secrets(tmp_path, monkeypatch):
    """A real file, read by Streamlit's own reader."""
    before = options.get_option("secrets.files")
    options.set_option("secrets.files", [str(tmp_path / "secrets.toml")])
    # Streamlit copies other secrets into the environment.
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(Secrets, "_maybe_install_file_watchers", lambda self: None)
    monkeypatch.setattr(st, "secrets", Secrets())
    yield (tmp_path / "secrets.toml").write_text
    options.set_option("secrets.files", before)


@pytest.mark.parametrize(
    "slip",
    [
        "TREE_ROUNDS_UPLOADS = off",
        'TREE_ROUNDS_UPLOADS = "off"\nTREE_ROUNDS_URL = https://hidden.example.org',
        'TREE_ROUNDS_UPLOADS = "of"',
        'TREE_ROUNDS_UPLOAD = "off"',
        'tree_rounds_uploads = "off"',
        'UPLOADS = "off"',
        '[general]\nTREE_ROUNDS_UPLOADS = "off"',
    ],
)
def test_a_slip_keeps_uploads_off_and_says_so(secrets, slip):
    secrets(slip)
    app = visit("own_data")
    assert (len(app.file_uploader), "settings could not be used" in words(app)) == (0, True)
    assert "Uploads are off until" in app.text[0].value
    assert "hidden" not in app.text[0].value


@pytest.mark.parametrize(
    ("content", "uploads"), [(None, True), ('OTHER_KEY = "x"', True), ("TREE_ROUNDS_UPLOADS = false", False)]
)
def test_sound_secrets_raise_no_fault(secrets, content, uploads):
    if content:
        secrets(content)
    assert deployment.read() == deployment.Deployment(uploads=uploads)


@pytest.mark.parametrize(("environment", "stored"), [("off", "on"), ("on", "off")])
def test_off_in_either_place_wins(secrets, monkeypatch, environment, stored):
    monkeypatch.setenv("TREE_ROUNDS_UPLOADS", environment)
    secrets(f'TREE_ROUNDS_UPLOADS = "{stored}"')
    assert deployment.read() == deployment.Deployment(uploads=False)


def test_a_course_with_its_own_name_language_and_parts(secrets):
    secrets('TREE_ROUNDS_TITLE = "<b>Ward 7"\nTREE_ROUNDS_LANGUAGE = "zh_tw"\nTREE_ROUNDS_PARTS = ["Papers", "audit"]')
    home = visit("home")
    assert ("<b>Ward 7" in words(home), "決策樹" in home.title[0].value) == (True, True)
    linked = {link.proto.page for link in home.get("page_link")}
    assert linked == {"quiz", "boosting", "explanations", "imbalance", "paper", "glossary", "own_data", "score_check"}
    assert len(visit("quiz").tabs) == 2
    assert "26/42" in words(visit("tree", lang="en", guess="skip")), "a hidden lesson's URL still works"


def test_the_last_lesson_shown_leads_to_no_hidden_one(monkeypatch):
    monkeypatch.setenv("TREE_ROUNDS_PARTS", "story, trees")
    assert "boosting" not in {link.proto.page for link in visit("appraise").get("page_link")}


def checked(capsys, *arguments):
    code = checkup.main(list(arguments))
    return code, capsys.readouterr().out


def test_check_says_what_a_sound_deployment_will_do_and_makes_no_store(capsys, tmp_path):
    code, said = checked(capsys)
    assert (code, list(tmp_path.iterdir())) == (0, [])
    assert all(each in said for each in ("Uploads are on", "heart_disease (920 rows)", "will be made", "as required"))


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        ("LANGUAGE", "fr", "must be one of en"),
        ("PARTS", "tree", "may name only"),
        ("URL", "http://localhost:8501", "no phone can reach"),
        ("ROOMS", "/dev/null/rooms.sqlite3", "cannot be written"),
        ("DATTA", "uci", "Write TREE_ROUNDS_DATA"),
    ],
)
def test_check_names_a_wrong_setting(name, value, fault, monkeypatch, capsys):
    monkeypatch.setenv(f"TREE_ROUNDS_{name}", value)
    code, said = checked(capsys)
    assert (code, [fault in line for line in said.splitlines() if line.startswith("FAULT")]) == (1, [True])


def test_check_names_a_newer_store_and_a_wrong_package(capsys, tmp_path, monkeypatch):
    with database.transaction(tmp_path / "rooms.sqlite3") as store:
        store.execute("PRAGMA user_version = 99")
    (tmp_path / "requirements.txt").write_text("numpy==0.1\n")
    (tmp_path / "uv.lock").touch()
    monkeypatch.setattr(checkup, "_ROOT", tmp_path)
    assert all(each in checked(capsys)[1:][0] for each in ("newer release", "should be 0.1", "would use uv.lock"))
