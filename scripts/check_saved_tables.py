"""Saves one table in the usual ways of pandas and NumPy, and requires the clean file's result.

Usage: check_saved_tables.py BINARY. `.ci/python` runs it.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

BINARY = sys.argv[1]
Save = Callable[[Path], object]
# Each command with the keys of its report that must not change. The last column is the outcome.
COMMANDS = {
    "run hedge": ["rounds", "regret", "loss", "best_loss"],
    "run hedge --loss linear": ["rounds", "regret", "loss", "best_loss"],
    "run perceptron": ["rounds", "mistakes"],
    "game": ["value"],
}


def indexes(frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    rows = len(frame)
    days = pd.date_range("2024-01-29", periods=rows)
    yield "the default index", frame
    yield "a shuffled index", frame.set_axis(np.arange(rows)[::-1] * 3 + 2)
    yield "dates", frame.set_axis(days)
    yield "named dates", frame.set_axis(days.rename("day"))
    yield "times", frame.set_axis(pd.date_range("2024-01-29", periods=rows, freq="h", tz="UTC"))
    yield "months", frame.set_axis(pd.period_range("2023-11", periods=rows, freq="M"))
    yield "words", frame.set_axis([f"row {letter}" for letter in "abcdefghijklmnop"[:rows]])
    pairs = pd.MultiIndex.from_tuples([divmod(row, 2) for row in range(rows)])
    yield "two indexes", frame.set_axis(pairs)


def ways(values: Any) -> Iterator[tuple[str, Save]]:
    named = pd.DataFrame(values, columns=["a", "b", "c", "y"])
    for columns, frame in [("named", named), ("numbered", pd.DataFrame(values))]:
        for index, indexed in indexes(frame):
            yield f"{columns} columns, {index}", indexed.to_csv
            yield f"{columns} columns, {index}, tabs", partial(indexed.to_csv, sep="\t")
        yield f"{columns} columns, no index", partial(frame.to_csv, index=False)
    options: list[dict[str, Any]] = [
        {"sep": ";", "decimal": ","},
        {"sep": " "},
        {"sep": "|"},
        {"float_format": "%.4f"},
        {"float_format": "%.6e"},
        {"quoting": 1},
        {"quoting": 2},
        {"lineterminator": "\r\n"},
        {"encoding": "utf-8-sig"},
        {"encoding": "utf-16"},
        {"index_label": False},
    ]
    for option in options:
        yield f"to_csv {option}", partial(named.to_csv, **option)
        yield f"to_csv {option}, no index", partial(named.to_csv, index=False, **option)
    yield "no header or index", partial(named.to_csv, index=False, header=False)
    yield "a reset index", named.reset_index().to_csv
    yield "saved twice", lambda path: (named.to_csv(path), pd.read_csv(path).to_csv(path))
    yield "a column of bool", named.astype({"y": bool}).to_csv
    yield "a column of int", named.astype({"y": int}).to_csv
    yield "singles", named.astype("float32").to_csv
    yield "to_string", named.to_string
    yield "to_string, no index", partial(named.to_string, index=False)

    for delimiter in [" ", ",", "\t", ";", ", "]:
        for header in ["", "a b c y", "a,b,c,y", "Run 3\na,b,c,y"]:
            for fmt in ["%.18e", "%g", "%8.4f"]:
                save = partial(np.savetxt, X=values, fmt=fmt, delimiter=delimiter, header=header)
                yield f"savetxt {fmt!r} {delimiter!r} {header!r}", save
        header = delimiter.join("abcy")
        save = partial(np.savetxt, X=values, delimiter=delimiter, header=header, comments="")
        yield f"savetxt {delimiter!r}, a bare header", save
    yield "savetxt, a footer", partial(np.savetxt, X=values, footer="made on Monday")


def result(command: str, path: Path) -> object:
    arguments = [BINARY, *command.split(), str(path), "--json"]
    report = json.loads(subprocess.run(arguments, capture_output=True, check=False).stdout)
    return report.get("error") or [report[key] for key in COMMANDS[command]]


random = np.random.default_rng(0)
faults = tried = 0
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "table.csv"
    for rows in (3, 12):
        # Sixteenths have the same value in every format, NumPy's 19 digits among them.
        advice, outcomes = random.integers(1, 16, (rows, 3)) / 16, np.arange(rows) % 3 == 0
        values = np.column_stack([advice, outcomes])
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in values))
        clean = {command: result(command, path) for command in COMMANDS}
        assert all(isinstance(figures, list) for figures in clean.values()), clean
        for way, save in ways(values):
            save(path)
            tried += 1
            for command in COMMANDS:
                if (found := result(command, path)) != clean[command]:
                    faults += 1
                    print(f"{way}, {rows} rows: {command} gives {str(found)[:200]}")
print(f"{tried} files, {faults} results that differ from the clean file's")
sys.exit(faults > 0)
