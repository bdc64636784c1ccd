"""The score check: the command on a large file beside a bare script, and the page's work on 50,000 rows.

`SEISMOMETER_PYTHON` may name a Python that has Epic's seismometer, to time that too.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.server import ROOT
from lib.charts import score_check as charts
from lib.reading import table
from lib.score_check import example, report
from lib.score_check.check import Overall, ScoreCheck
from lib.score_check.choices import Alerting
from lib.score_check.records import gather
from lib.text import Text

BARE = """
import sys
import pandas as pd
from sklearn.metrics import roc_auc_score

rows = pd.read_csv(sys.argv[1])
print(roc_auc_score(rows["sepsis"], rows["vendor_risk"]))
for by in (rows["age_group"], pd.to_datetime(rows["admitted"]).dt.to_period("M")):
    print([roc_auc_score(part["sepsis"], part["vendor_risk"]) for _, part in rows.groupby(by)])
"""
# Its notebook needs a person, so this calls the function behind its curves and its table of thresholds.
SEISMOMETER = BARE.replace(
    "from sklearn.metrics import roc_auc_score", "from seismometer.data.performance import calculate_bin_stats"
).replace("roc_auc_score", "calculate_bin_stats")
FLAGS = ("--score=vendor_risk", "--outcome=sepsis", "--group=age_group", "--date=admitted", "--threshold=0.2")


def write(path: Path, size: int) -> None:
    """Nearly every risk and every time is different, which is the slowest case."""
    rows, chance = example.admissions(size), np.random.default_rng(0)
    rows["vendor_risk"] = (rows["vendor_risk"] + chance.uniform(0, 1e-4, size)).clip(upper=1).round(8)
    rows["admitted"] = rows["admitted"].astype("datetime64[s]") + chance.integers(86_400, size=size).astype("m8[s]")
    rows.to_csv(path)


def timed(*arguments: str, exit_code: int = 0, python: str = sys.executable) -> tuple[float, float]:
    """Seconds, and the peak in megabytes."""
    started = time.perf_counter()
    with subprocess.Popen([python, *arguments], cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        raise RuntimeError(f"{arguments} did not exit with {exit_code}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def page(size: int) -> None:
    source, text = table.read(example.admissions(size).to_csv(index=False).encode()), Text("en", "score_check")
    started = time.perf_counter()
    overall = Overall(gather(source, example.CHOICES, example.ABOUT)).worked_out()
    for name, threshold in (("The answer", None), ("Another threshold", "30%")):
        result = ScoreCheck(overall, Alerting(threshold))
        charts.answer(text, result) + charts.questions(text, result, list(report.QUESTIONS))
        print(f"{name} for {size:,} rows: {time.perf_counter() - started:.2f} s")
        started = time.perf_counter()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for size, rounds in ((1_000_000, 3), (5_000_000, 1)):
            path = Path(folder) / "scores.csv"
            # In a process of its own, since a child's peak memory starts from its parent's.
            subprocess.run([sys.executable, "-m", __spec__.name, str(path), str(size)], cwd=ROOT, check=True)
            commands = {"ours": ("-m", "lib.score_check", str(path), *FLAGS), "bare": ("-c", BARE, str(path))}
            runs = [{name: timed(*command) for name, command in commands.items()} for _ in range(rounds)]
            (ours, memory), (bare, theirs) = (min(run[name] for run in runs) for name in commands)
            print(f"{size:,} rows: {ours:.1f} s and {memory:.0f} MB; the bare script {bare:.1f} s and {theirs:.0f} MB")
            if rounds > 1 and (python := os.environ.get("SEISMOMETER_PYTHON")):
                seconds, memory = timed("-c", SEISMOMETER, str(path), python=python)
                print(f"  seismometer: {seconds:.1f} s and {memory:.0f} MB")
        with path.open("a", encoding="utf-8") as file:
            file.write("0,2025-01-01,18 to 64,0,0.1,0\n" * 100)
        print(f"Past the limit: refused in {timed(*commands['ours'], exit_code=2)[0]:.1f} s")
    page(50_000)


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2])) if sys.argv[1:] else main()
