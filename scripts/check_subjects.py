"""Checks that the adapters give the expected findings and passes. `.ci/subjects` runs it."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jsonschema

BINARY = sys.argv[1]
SUBJECTS = Path(__file__).parent.parent / "examples" / "subjects"
Finding = tuple[str, str | None, str | None]


def conform(plan: str, adapter: str, expected: list[Finding]) -> Any:
    """Requires exactly these findings, each as its kind, blame and explanation."""
    program = "node" if adapter.endswith(".js") else sys.executable
    with tempfile.TemporaryDirectory() as folder:
        junit = f"{folder}/junit.xml"
        flags = ["--json", "--timeout", "60", "--junit", junit]
        command = [BINARY, "conform", *plan.split(), *flags, "--", program, str(SUBJECTS / adapter)]
        ended = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        failures = ElementTree.parse(junit).findall(".//failure")
    report = json.loads(ended.stdout)
    found = [(each["kind"], each["blame"], each["explanation"]) for each in report["findings"]]
    print(f"{plan} -- {adapter}: {found or 'passes'}", flush=True)
    assert found == expected, [each["message"] for each in report["findings"]]
    assert ended.returncode == bool(expected) == bool(failures)
    return report


def check_vectors() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([BINARY, "vectors", "--out", folder], check=True)
        files = {path.stem: json.loads(path.read_text()) for path in Path(folder).iterdir()}
    schema = files.pop("schema")
    assert len(files) == 10
    for vectors in files.values():
        jsonschema.validate(vectors, schema)


conform("hedge", "hedge.py", [])
conform("perceptron", "perceptron.js", [])
conform("perceptron", "sklearn_perceptron.py", [])
conform("perceptron --intercept", "sklearn_perceptron.py", [])
conform("perceptron", "river_perceptron.py", [("mismatch", "numerics", "sigmoid")])
# One overflow, met in three kinds of scenario.
overflow: list[Finding] = [
    ("mismatch", "numerics", "unshifted"),
    *[("crash", "numerics", None)] * 2,
]
conform("exp3-auer", "river_exp3.py", overflow)
ewa = conform(
    "hedge",
    "river_ewa.py",
    [
        ("mismatch", "formula", "unnormalised-start"),
        ("mismatch", "numerics", "underflow"),
        ("mismatch", "numerics", "common-loss"),
    ],
)
assert len(ewa["findings"][0]["witness"]["rounds"]) == 1
check_vectors()
