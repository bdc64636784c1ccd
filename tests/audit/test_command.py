"""The command: its flags, its order, and that a report can be repeated from its own words."""

import json
import re
import runpy
import shlex
import subprocess
import sys
from dataclasses import fields

import pytest

from lib.audit import fitting, flags
from lib.audit.__main__ import main
from lib.audit.study import Choices
from lib.reading.sources import Options
from tests.audit.wards import ENGLISH, as_text, as_workbook, lines_of, ward
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("quick_models")
CASES = ROOT.parent / "shared" / "cases"
RIGHT = {
    str(path.with_name(name).relative_to(CASES)): case
    for path in sorted(CASES.rglob("right.json"))
    for name, case in json.loads(path.read_text()).items()
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "ward.csv").write_text(ward().to_csv(index=False))
    return str(tmp_path / "ward.csv")


def printed(capsys, *arguments):
    assert main(list(map(str, arguments))) == 0, capsys.readouterr().err
    return capsys.readouterr().out


@pytest.mark.parametrize("name", RIGHT)
def test_a_shared_case(name, capsys):
    expected = dict(RIGHT[name]["right"])
    code, (out, error) = main([str(CASES / name), *RIGHT[name]["flags"], "--json"]), capsys.readouterr()
    if expected.pop("may_ask", False) and code == 2:
        assert re.fullmatch(r".*\(--[a-z, -]+\)\n", error)
        return
    summary = json.loads(out)
    assert not set(expected.pop("findings_absent", ())) & set(summary["findings"])
    assert all(column in summary["verdict"] for column in expected.pop("verdict_names", ()))
    for key, right in expected.items():
        assert (
            set(right) <= set(summary[key])
            if isinstance(right, list)
            else summary[key] == pytest.approx(right, abs=5e-4)
        ), key


def test_every_setting_has_a_flag_and_the_same_default():
    given = flags.parse(["a.csv", "--outcome", "died"], "audit", None)
    assert (flags.gathered(Options, given), flags.gathered(Choices, given)) == (Options(), Choices("died"))
    manual = (ROOT / "docs" / "own-data.md").read_text()
    assert [
        each.name for each in fields(Options) + fields(Choices) if f"--{each.name.replace('_', '-')}" not in manual
    ] == []


def test_the_report_repeats_itself_by_command_and_by_script(tmp_path, capsys, monkeypatch):
    table = ward().assign(died=lambda t: 1 - 2 * t["died"], **{'it\'s "$x" `y`': 1, "mrn": range(120)})
    rows = [["junk"] * 7, *lines_of(table), *lines_of(table.assign(sbp=999))[1:]]
    path, script = tmp_path / "my ward's.csv", tmp_path / "again.py"
    path.write_bytes(as_text(rows, ";").encode("utf-16"))
    given = [path, "--outcome", "DIED", "--positive=-1", "--header", 2, "--skip-line", 3, "--missing", 999]
    given += ["--drop", table.columns[5], "--baseline", "age", "--threshold", "30%", "--as-category", "sodium"]
    given += ["--missing-in", "sbp=120", "--rest-known"]
    summary = json.loads(printed(capsys, *given, "--json", "--script", script))
    command = shlex.split(printed(capsys, *given).splitlines()[-1])
    assert command[:4] == ["python3", "-m", "lib.run", "audit"]
    assert "--patient=mrn" in command
    assert json.loads(printed(capsys, *command[4:], "--json")) == summary
    monkeypatch.setattr(sys, "argv", [str(script)])
    monkeypatch.setattr(sys, "path", list(sys.path))
    runpy.run_path(str(script))
    assert json.loads(capsys.readouterr().out) == summary


def test_the_reading_and_findings_are_printed_before_any_model(file, capsys, monkeypatch):
    before, fit = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda *arguments: before.append(capsys.readouterr().out) or fit(*arguments))
    after = printed(capsys, file, "--outcome", "died")
    assert all(words in before[0] for words in ("Header", "120 patients", "too few patients"))
    assert after.split()[0] == "Verdict"


def test_a_preview_fits_nothing_and_needs_no_outcome(file, capsys, monkeypatch):
    monkeypatch.setattr(fitting, "fit", lambda *arguments: pytest.fail("a model was fitted"))
    assert "120 rows" in printed(capsys, file, "--preview")
    assert "120 patients" in printed(capsys, file, "--preview", "--outcome", "died")


def test_the_visible_sheet_with_the_outcome_is_chosen(tmp_path, capsys):
    rows = lines_of(ward())
    sheets = {"old": rows[:50], "notes": [["Read me"]], "drugs": [["drug", "dose"], ["a", 1]], "data": rows}
    (tmp_path / "book.xlsx").write_bytes(as_workbook(hidden=["old"], **sheets))
    assert "Sheet: data" in printed(capsys, tmp_path / "book.xlsx", "--outcome", "died", "--preview")


def test_lost_can_be_the_outcome(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(ward().assign(died=["Lost", "Kept", "Kept"] * 40).to_csv(index=False))
    assert "40 of them had the outcome" in printed(
        capsys, tmp_path / "a.csv", "--outcome", "died", "--positive", "Lost", "--preview"
    )


def test_no_file_is_overwritten(file, capsys):
    assert main([file, "--outcome", "died", "--script", file]) == 2
    out, error = capsys.readouterr()
    assert (out, "exists" in error) == ("", True)


def test_every_question_has_its_words():
    assert [cause for cause in flags.ANSWERS if f"refusal.{cause}" not in ENGLISH and cause not in ENGLISH] == []


def test_a_refusal_does_not_wait_for_scikit_learn(file):
    code = f"import sys, lib.audit.__main__ as m; print(m.main([{file!r}, '--outcome', 'x']), 'sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout == "2 False\n"
