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
# A mean or a probability over the draws has no script.
ON_ONE_RUN = [path for path in FILES if "\nadaptive\n" not in path.read_text()]
LINES_OF_A_CLAIM = ("claim ", "wrong ", "origin ", "slide ", "step", "slack ", "baseline ")


def recomputed(witness, folder):
    show = [sys.executable, "-m", "regretcheck", "show", "-", "--as", "python"]
    script = folder / "script.py"
    script.write_text(subprocess.check_output(show, input=json.dumps(witness), text=True))
    assert "import regretcheck" not in script.read_text()
    return subprocess.check_output([sys.executable, script], text=True).splitlines()


def assert_recomputed(report, folder):
    check = report["checks"][0]
    assert check["verdict"] == "violated"
    verdict, *sides = recomputed(report["witness"], folder)
    assert "violated" in verdict
    for key, value in map(str.split, sides):
        assert float(value) == pytest.approx(float(Fraction(check[key]["lo"])), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("path", ON_ONE_RUN, ids=str)
def test_each_built_in_learner_against_a_bound_that_is_far_too_small(path, tmp_path):
    lines = path.read_text().splitlines()
    wrong = next(line for line in lines if line.startswith("wrong "))
    claim = wrong.removeprefix("wrong ")
    if claim.count(" <= ") == 1:
        smaller, larger = claim.split(" <= ")
        claim = f"{smaller} <= ({larger}) / 2"
    rule = [line for line in lines if not line.startswith(LINES_OF_A_CLAIM)]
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


def case(lines, rounds=(), chosen=None, **setup):
    return {
        "format": 1,
        "claim": "c",
        "file": lines.replace("; ", "\n").replace("claim ", "claim c: "),
        "setup": {"algorithm": "mine", "size": 2, **setup},
        "for": chosen or {},
        "rounds": list(rounds),
    }


INF = float("inf")
PARENT = "\n#: the file of the learner parent\n"


# The losses are (0, 1), (1, 0) and (1, 0). Each result follows from them by hand.
@pytest.mark.parametrize(
    ("lines", "first_round", "lhs", "rhs"),
    [
        ("state v = zeros; play ones; update v = t; claim sum(v) <= 3", 2, 4, 3),
        ("assume sum(L) + l[1] <= t - l[2]; play ones; claim t <= 1", 2, 2, 1),
        ("state s = 0; assume s + h < t; update s = s + 1; play ones; claim t <= 2", 3, 3, 2),
        ("assume shifting(0) < h; play ones; claim t <= 1", 2, 2, 1),
        ("play ones; claim if(t <= N, l[t], 7) <= 1", 3, 7, 1),
        ("let k = 100000000000000000000; play ones; claim (k + 1) / 3 - k / 3 <= 0", 1, 1 / 3, 0),
        ("play ones; claim 1 + (t - 1) / 10^100 <= 1", 2, 1, 1),
        ("play ones; claim 1 + (2 - t) / 10^1000 > 1", 2, 1, 1),
        ("let c = pi; let pi = 0; play ones; claim floor(c) <= pi", 1, 3, 0),
        ("play ones; let k = loss(1); let loss = 5; claim loss <= 1", 1, 5, 1),
        ("let x = 2; learner parent; claim x * k <= 5" + PARENT + "let k = 3; play ones", 1, 6, 5),
        ("learner parent; claim t <= 1" + PARENT + "play ones; assume t < 0", 2, 2, 1),
        ("learner hedge with eta = 2 / t; claim 1 <= eta", 3, 1, 2 / 3),
        ("play argmin(L); claim max(1 / w) <= N", 2, INF, 2),
        ("play argmin(L); claim t + sum(w * ln(w)) <= 1", 2, 2, 1),
        ("play ones; claim 0 <= ln(l[1])", 1, 0, -INF),
        ("play ones; claim -1 / l[1] >= exp(-inf) + 1 / inf", 1, 0, -INF),
        ("play ones; claim l[1]^(-1) <= 2", 1, INF, 2),
        ("play ones; claim softmax(ln(l))[2] + logsumexp(ln(l)) <= 0", 1, 1, 0),
        ("play ones; claim l[1] / l[1] <= 0", 2, 1, 0),
        ("state s = n; play ones; claim s + t <= n + 1", 2, 5, 4),
        ("play ones; claim n <= 1", 2, 2, 1),
    ],
)
def test_a_script_reads_a_file_as_the_checker_does(lines, first_round, lhs, rhs, tmp_path):
    rounds = [{"losses": losses} for losses in (["0", "1"], ["1", "0"], ["1", "0"])]
    verdict, *sides = recomputed(case(lines, rounds, loss="linear"), tmp_path)
    assert verdict == f"c: violated in round {first_round}"
    assert [float(side.split()[1]) for side in sides] == pytest.approx([lhs, rhs])


@pytest.mark.parametrize(
    ("lines", "chosen", "size", "printed"),
    [
        ("for x in [0,1]; claim x <= 1/2", {"x": "3/4"}, 1, ["violated", "0.75", "0.5"]),
        ("for x in [0,1]; claim x <= 1", {"x": "3/4"}, 1, ["holds", "0.75", "1.0"]),
        ("for N in 2..9; claim N <= 8", {"N": "9"}, 1, ["violated", "9.0", "8.0"]),
        ("for u in [0,1]^N; claim sum(u) <= 1", {"u": ["1", "1"]}, 2, ["violated", "2.0", "1.0"]),
    ],
)
def test_a_lemma_has_a_script(lines, chosen, size, printed, tmp_path):
    lines = recomputed(case(f"setting lemma; {lines}", chosen=chosen, size=size), tmp_path)
    assert [line.split()[1] for line in lines] == printed


def test_an_unbounded_domain_has_an_infinite_diameter_and_regret(tmp_path):
    lines = "setting convex; domain free; play zeros; claim min(regret, diameter) <= 5"
    witness = case(lines, [{"gradient": ["1", "0"]}], domain="free")
    verdict, *sides = recomputed(witness, tmp_path)
    assert verdict == "c: violated in round 1"
    assert [float(side.split()[1]) for side in sides] == [INF, 5]
