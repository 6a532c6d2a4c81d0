"""The script that `show --as python` writes finds what the certified check found."""

import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import regretcheck

CHECKOUT = Path(os.environ.get("REGRETCHECK_CHECKOUT", Path(__file__).parents[2]))
FILES = sorted(
    path for path in CHECKOUT.glob("theorems/*/*.regret") if "\nwrong " in path.read_text()
)


def assert_recomputed(report, folder):
    check = report["checks"][0]
    assert check["verdict"] == "violated"
    show = [sys.executable, "-m", "regretcheck", "show", "-", "--as", "python"]
    script = folder / "script.py"
    script.write_text(subprocess.check_output(show, input=json.dumps(report["witness"]), text=True))
    assert "import regretcheck" not in script.read_text()
    verdict, *sides = subprocess.check_output([sys.executable, script], text=True).splitlines()
    assert "violated" in verdict
    for key, value in map(str.split, sides):
        assert float(value) == pytest.approx(float(Fraction(check[key]["lo"])), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("path", [path for path in FILES if path.stem != "exp3-ix"], ids=str)
def test_each_built_in_learner_against_a_bound_that_is_far_too_small(path, tmp_path):
    lines = path.read_text().splitlines()
    wrong = next(line for line in lines if line.startswith("wrong "))
    smaller, relation, larger = wrong.removeprefix("wrong ").partition(" <= ")
    claim = f"{smaller} <= ({larger}) / 2" if relation else smaller
    rule = [line for line in lines if not line.startswith(("claim ", "wrong "))]
    (tmp_path / "mine.regret").write_text("\n".join([*rule, f"claim {claim}"]))
    report = regretcheck.hunt(tmp_path / "mine.regret", cases=2000, rounds=100)
    assert_recomputed(report.to_dict(), tmp_path)


class Uniform:
    def __init__(self, size):
        self.size = size

    def predict(self):
        return [1 / self.size] * self.size

    def update(self, losses):
        pass


@pytest.mark.parametrize(
    ("learner", "bound", "options"),
    [
        ("hedge", "sqrt(n)/4", {"eta": "anytime", "loss": "pinball:0.9", "gradient": True}),
        ("hedge", "1", {"beta": "1/2", "loss": "linear", "sleeping": True}),
        ("greedy", "ln(N)/eta", {"eta": 3}),
        ("polynomial", "sqrt(n)/2", {"p": 3, "loss": "square"}),
        ("perceptron", "D + (X*U)^2", {"intercept": True}),
        ("winnow", "D + U", {"eta": "1/2", "signed": True}),
        ("ogd", "D*G", {}),
        ("pa-1", "D + 1", {}),
        (Uniform, "sqrt(n)", {"loss": "linear"}),
    ],
)
def test_typed_bounds(learner, bound, options, tmp_path):
    report = regretcheck.hunt(learner, bound=bound, cases=2000, rounds=100, **options)
    assert_recomputed(report.to_dict(), tmp_path)
