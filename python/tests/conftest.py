import json
import subprocess
import sys

import pytest


@pytest.fixture
def command():
    """Runs the command line, as the reference for what a function must report."""

    def run(*words):
        arguments = [sys.executable, "-m", "regretcheck", *map(str, words)]
        ended = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=False)
        return json.loads(ended.stdout) if "--json" in words else ended.stdout

    return run
