"""Times the search for each proof of the catalogue, and the check of all its certificates.

Usage: time_proofs.py BINARY
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

BINARY = sys.argv[1]
REPEATS = 3
CERTIFICATES = Path(__file__).resolve().parents[1] / "theorems" / "certificates"


def seconds(*words: str) -> float:
    """The median time of a command. Exit code 3 is that of a claim which follows from a lemma."""
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        done = subprocess.run([BINARY, *words], capture_output=True, check=False)
        times.append(time.perf_counter() - started)
        if done.returncode not in (0, 3):
            sys.exit(f"{' '.join(words)} failed")
    return statistics.median(times)


listed = subprocess.run([BINARY, "list", "--json"], capture_output=True, check=True).stdout
claims = [it["id"] for it in json.loads(listed)["claims"] if it["standing"]["is"] != "tested"]
searches = [seconds("prove", claim) for claim in claims]
print(f"{statistics.median(searches):6.2f} s  the median proof of {len(claims)} claims")
print(f"{max(searches):6.2f} s  the slowest")
checks = [seconds("replay", str(path)) for path in sorted(CERTIFICATES.glob("*.json"))]
print(f"{sum(checks):6.2f} s  replay of all {len(checks)} certificates, each in its own process")
