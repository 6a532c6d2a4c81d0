"""Proves the catalogue's lemmas and claims again, and stores their certificates.

Usage: python3 scripts/store_certificates.py BINARY [NAME ...]

Without names it takes every file that has a stored certificate. The binary holds the theorem files
and the certificates, so build it before and after.
"""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "theorems" / "certificates"


def store(binary: str, name: str) -> bool:
    """Whether it has a certificate, as a claim that only follows from a lemma has too."""
    draft = FOLDER / f"{name}.draft"
    command = [binary, "prove", name, "--seconds", "300", "--out", str(draft)]
    code = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    if code in (0, 3) and draft.exists():
        draft.replace(FOLDER / f"{name}.json")
        return True
    draft.unlink(missing_ok=True)
    return False


def main() -> int:
    binary, *names = sys.argv[1:]
    names = names or sorted(path.stem for path in FOLDER.glob("*.json"))
    failed = [name for name in names if not store(binary, name)]
    for name in failed:
        print(f"no proof of {name} was found", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
