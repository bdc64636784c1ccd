"""The audit command's time and peak memory as a file grows, and how soon it refuses one that is too large."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyreadstat

from benchmarks.server import ROOT, held_to_share


def invented(rows: int, columns: int) -> pd.DataFrame:
    chance = np.random.default_rng(0)
    table = pd.DataFrame(chance.normal(50, 10, (rows, columns - 3)).round(1)).add_prefix("test_")
    disease = table["test_0"] + table["test_1"] + chance.normal(0, 15, rows) > 105
    return table.assign(id=range(rows), ward=chance.choice(["north", "south", "east"], rows), disease=disease)


def run(file: Path) -> str:
    command = [sys.executable, "-m", "lib.audit", str(file), "--outcome", "disease"]
    printed = file.with_suffix(".txt")
    started, findings, peak, cpu = time.perf_counter(), 0.0, 0, 0.0
    with (
        printed.open("w") as output,
        psutil.Popen(command, cwd=ROOT, stdout=output, stderr=subprocess.DEVNULL) as process,
        held_to_share(process.pid),
    ):
        while process.poll() is None:
            time.sleep(0.02)
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            findings = findings or (time.perf_counter() - started if printed.stat().st_size else 0)
    ending = {0: f"findings at {findings:.1f} s", 2: "refused"}[process.returncode]
    return f"{time.perf_counter() - started:5.1f} s, CPU {cpu:4.1f} s, peak {peak / 2**20:.0f} MB, {ending}"


def main() -> None:
    sizes = [
        (500, 20, "csv"),
        (5000, 20, "csv"),
        (50_000, 20, "csv"),
        (100_000, 40, "csv"),
        (5000, 300, "csv"),
        (50_000, 20, "xlsx"),
        (50_000, 20, "sav"),
        (100_001, 40, "csv"),
        (100_001, 20, "xlsx"),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        for rows, columns, kind in sizes:
            file, table = Path(scratch) / f"table.{kind}", invented(rows, columns)
            if kind == "sav":
                pyreadstat.write_sav(table, str(file))
            else:
                (table.to_csv if kind == "csv" else table.to_excel)(file, index=False)
            print(f"{rows:7,} × {columns:3} {kind:4} {file.stat().st_size / 2**20:5.1f} MB: {run(file)}", flush=True)


if __name__ == "__main__":
    main()
