"""Times whole commands, and measures how close `hunt` comes to some bounds.

Usage: time_commands.py BINARY, from the repository's root. It takes about four minutes.
"""

import json
import shlex
import statistics
import subprocess
import sys
import time

BINARY = sys.argv[1]
REPEATS = 3
COMMANDS = [
    "verify",
    "verify --slides",
    "conform hedge -- python3 examples/subjects/hedge.py",
    "prove 'exp(x) <= 1 + x + (e - 2) * x^2' --for 'x in (-inf, 1]'",
    "prove 'ln(1 - p + p * exp(-eta)) <= -eta * p + eta^2 / 8'"
    " --for 'p in [0, 1]' --for 'eta in [1/10, 10]'",
]
CLAIMS = ["hoeffding-regret", "polynomial-regret", "anytime-regret", "rm-plus"]


def seconds(command: str) -> float:
    started = time.perf_counter()
    subprocess.run([BINARY, *shlex.split(command)], capture_output=True, check=True)
    return time.perf_counter() - started


def closest_ratio(claim: str, seed: int) -> float:
    hunt = [BINARY, "hunt", claim, "--seed", str(seed), "--json"]
    return json.loads(subprocess.run(hunt, capture_output=True, check=True).stdout)["ratio"]


for command in COMMANDS:
    median = statistics.median(seconds(command) for _ in range(REPEATS))
    print(f"{median:6.2f} s  {command}", flush=True)
for claim in CLAIMS:
    median = statistics.median(closest_ratio(claim, seed) for seed in range(REPEATS))
    print(f"{median:8.3f}  hunt {claim}", flush=True)
