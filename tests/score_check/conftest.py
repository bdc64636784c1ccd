import json

import pytest

from lib.score_check.__main__ import main


@pytest.fixture
def command(tmp_path, capsys):
    """Runs the command on a table, or on a file's bytes. Gives the exit code, and what it printed."""

    def run(rows, *flags):
        path = tmp_path / "scores.csv"
        path.write_bytes(rows if isinstance(rows, bytes) else rows.to_csv(index=False).encode())
        code = main([str(path), "--score=vendor_risk", "--outcome=sepsis", *map(str, flags)])
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return run


@pytest.fixture
def summary(command):
    def run(rows, *flags):
        code, printed = command(rows, "--json", *flags)
        assert code == 0, printed
        return json.loads(printed)

    return run


@pytest.fixture
def question(command):
    def run(rows, *flags):
        code, printed = command(rows, *flags)
        assert (code, printed.count("\n")) == (2, 1), printed
        return printed

    return run
