"""A class as the subject of `conform` and `hunt`."""

import functools
import math
import sys

import learners
import numpy as np
import pytest
from learners import Hedge

import regretcheck

SMALL = {"size": 3, "rounds": 8}


def findings(subject, **options):
    report = regretcheck.conform("hedge", subject, loss="linear", **SMALL, **options)
    assert (report.passed, report.exit_code, bool(report)) == (False, 1, False)
    return report.to_dict()["findings"]


def test_a_numpy_hedge_needs_one_line():
    regretcheck.assert_conforms("hedge", Hedge, loss="linear")


@pytest.mark.parametrize(
    ("algorithm", "subject"),
    [
        ("hedge", Hedge),
        ("hedge", learners.Forecaster),
        ("perceptron", learners.Perceptron),
        ("exp3", learners.Exp3),
    ],
)
def test_each_setting_gives_a_class_what_it_names(algorithm, subject):
    assert regretcheck.assert_conforms(algorithm, subject, **SMALL).to_dict()["runs"] > 0


def test_a_wrong_learner_fails_with_the_report():
    with pytest.raises(AssertionError, match="mismatch in round 2"):
        hasty = lambda size, eta: Hedge(size, 2 * eta)  # noqa: E731
        regretcheck.assert_conforms("hedge", hasty, loss="linear", **SMALL)


def test_a_learner_that_plays_no_run_does_not_pass():
    with pytest.raises(AssertionError, match="unsupported"):
        regretcheck.assert_conforms("hedge", learners.Forecaster, loss="absolute", **SMALL)


def test_a_class_gives_the_report_of_its_program():
    of_class = regretcheck.conform("hedge", Hedge, **SMALL).to_dict()
    of_program = regretcheck.conform("hedge", [sys.executable, learners.__file__], **SMALL)
    assert of_class["subject"] == "Hedge"
    assert of_class | {"subject": ""} == of_program.to_dict() | {"subject": ""}


@pytest.mark.parametrize(
    "error", [ZeroDivisionError("boom"), SystemExit("boom"), KeyError("\udc80")]
)
def test_an_exception_is_a_finding_with_its_traceback(error):
    class Raises(Hedge):
        def update(self, losses):
            raise error

    finding = findings(Raises)[0]
    assert finding["kind"] == "crash" and type(error).__name__ in finding["message"]
    assert "raise error" in finding["stderr"] and "_subject.py" not in finding["stderr"]
    assert "raise error" in str(regretcheck.conform("hedge", Raises, **SMALL))


@pytest.mark.parametrize(
    ("play", "kind"),
    [
        (None, "crash"),
        (object(), "crash"),
        ("abc", "protocol"),
        ([1.0], "protocol"),
        (np.ones((3, 1)) / 3, "protocol"),
        ([math.nan] * 3, "not-finite"),
        ([math.inf] * 3, "not-finite"),
    ],
)
def test_what_is_no_play_is_a_finding(play, kind):
    class Plays(Hedge):
        def predict(self):
            return play

    assert findings(Plays)[0]["kind"] == kind


def test_a_class_declares_its_precision():
    class Singles(Hedge):
        def predict(self):
            return super().predict().astype(np.float32)

    assert findings(Singles)[0]["kind"] == "mismatch"
    Singles.precision = "f32"
    regretcheck.assert_conforms("hedge", functools.partial(Singles), **SMALL)


def test_a_subject_that_cannot_be_called_is_bad_input():
    with pytest.raises(ValueError, match="needs experts, but it can be given only .*size"):
        regretcheck.conform("hedge", lambda experts: Hedge(experts, 1))
    with pytest.raises(ValueError, match="must be a class"):
        regretcheck.conform("hedge", Hedge(2, 1))
    with pytest.raises(ValueError, match="predict and update"):
        regretcheck.conform("hedge", lambda: 1)


def test_a_witness_replays_on_the_class(tmp_path):
    class Stuck(Hedge):
        def update(self, losses):
            pass

    findings(Stuck, out=tmp_path / "witness.json")
    assert regretcheck.replay(tmp_path / "witness.json", Stuck).exit_code == 1
    assert regretcheck.replay(tmp_path / "witness.json", Hedge).passed


def test_a_hunt_attacks_the_plays_of_a_class():
    def tuned(size, rounds):
        return Hedge(size, math.sqrt(8 * math.log(size) / rounds))

    options = {"bound": "2*sqrt(n*ln(N))", "loss": "linear", "size": 2}
    assert regretcheck.hunt(learners.FollowTheLeader, seconds=20, **options).exit_code == 1
    assert regretcheck.hunt(tuned, seconds=1, **options).passed


def test_an_option_is_varied_if_the_class_names_it():
    class Ucb:
        def __init__(self, size, scale):
            self.pulls, self.sums, self.scale = np.zeros(size), np.zeros(size), scale

        def predict(self):
            if self.pulls.min() == 0:
                return int(self.pulls.argmin())
            bonus = self.scale * np.sqrt(2 * np.log(self.pulls.sum()) / self.pulls)
            return int(np.argmax(bonus - self.sums / self.pulls))

        def update(self, action, loss):
            self.pulls[action] += 1
            self.sums[action] += loss

    assert regretcheck.conform("ucb1", Ucb, quick=True).passed
    under_the_root = regretcheck.conform(
        "ucb1", lambda size, scale: Ucb(size, math.sqrt(scale)), quick=True
    )
    assert under_the_root.exit_code == 1
    unnamed = regretcheck.conform("ucb1", lambda size: Ucb(size, 1), quick=True)
    assert unnamed.passed
    assert "option scale was not varied" in str(unnamed)
