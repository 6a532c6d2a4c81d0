"""Times the Python package: `conform` on a NumPy Hedge, and `run` on a frame and on its file.

Usage: time_python.py BINARY, where the package, NumPy and pandas are installed.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import regretcheck

BINARY = sys.argv[1]
REPEATS = 7


class Hedge:
    def __init__(self, size: int, eta: float) -> None:
        self.eta, self.totals = eta, np.zeros(size)

    def predict(self) -> np.ndarray:
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, losses: list[float]) -> None:
        self.totals += losses


def clocks() -> tuple[float, float]:
    times = os.times()
    return time.perf_counter(), time.process_time() + times.children_user + times.children_system


def compare(jobs: dict[str, Callable[[], object]]) -> None:
    """Does the jobs in turn, so that a busy machine slows them alike, and prints their medians."""
    samples: dict[str, list[list[float]]] = {name: [] for name in jobs}
    for _ in range(REPEATS):
        for name, job in jobs.items():
            before = clocks()
            assert job(), name
            samples[name].append([end - start for start, end in zip(before, clocks(), strict=True)])
    for name, pairs in samples.items():
        wall, cpu = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name:<36} {wall:6.3f} s, and {cpu:6.3f} s of CPU", flush=True)


check = partial(regretcheck.conform, "hedge", Hedge, loss="linear")
compare({"conform, full": check, "conform, quick": partial(check, quick=True)})

values = np.random.default_rng(0).random((20_000, 101))
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "table.csv"
    command = partial(subprocess.check_output, [BINARY, "run", "hedge", path])
    for digits, table in [("17 digits", values), ("4 decimals", values.round(4))]:
        frame = pd.DataFrame(table, columns=[*(f"e{at}" for at in range(100)), "y"])
        frame.to_csv(path, index=False)
        on_frame = partial(regretcheck.run, "hedge", frame)
        compare({f"run on a frame, {digits}": on_frame, f"the command, {digits}": command})
