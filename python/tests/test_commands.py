"""The commands that need no table or subject, and the process that they run in."""

import signal
import subprocess
import sys
from importlib import resources

import pytest

import regretcheck

THEOREM = """
param step in [1/4, 1] default 1/2
play softmax(-step * L)
claim regret <= {} * ln(N) / step + step * t / 8
"""
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")


def test_verify_is_the_command(command):
    report = regretcheck.verify("hoeffding-regret", cases=5, seed=3)
    assert report.to_dict() == command(*"verify hoeffding-regret --cases 5 --seed 3 --json".split())
    assert report.passed and "<html" in report.page and not hasattr(report, "predictions")
    assert regretcheck.verify("hoeffding-regret", cases=5, scale=0.1).exit_code == 1
    with pytest.raises(ValueError, match="hoeffding-regret"):
        regretcheck.verify("hoefding-regret")


def test_a_theorem_file_is_hunted_and_its_parameter_is_a_keyword(tmp_path):
    path = tmp_path / "mine.regret"
    path.write_text(THEOREM.format(1))
    assert regretcheck.hunt(path, seconds=0.5).passed
    path.write_text(THEOREM.format("1/10"))
    report = regretcheck.hunt(path, seconds=20, step="1/3")
    assert report.exit_code == 1 and report.to_dict()["witness"]["setup"]["step"] == "1/3"


def test_an_inequality_is_proved_or_refuted():
    assert regretcheck.prove("-x <= exp(x)", for_="x in [0, 1]").to_dict()["evidence"] == "proof"
    assert regretcheck.prove("x * y <= 1/2", for_={"x": "[0, 1]", "y": [0, 1]}).exit_code == 1


def test_the_package_is_typed_and_has_the_commands_version(command):
    assert resources.files(regretcheck).joinpath("py.typed").is_file()
    assert command("--version") == f"regretcheck {regretcheck.__version__}\n"


HANGS = """
class Hangs:
    def predict(self):
        while True: pass
    def update(self): pass
"""


@unix_only
@pytest.mark.parametrize(
    "call",
    ["hunt('hoeffding-regret', seconds=600)", "verify(cases=10**8)", "conform('hedge', Hangs)"],
)
def test_ctrl_c_ends_a_long_call(call):
    script = f"""
import os, signal, threading, time, regretcheck
{HANGS}
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    regretcheck.{call}
except KeyboardInterrupt:
    print(regretcheck.run("hedge", [[0, 1, 1]]).passed)
# The job's threads end too, or else this times out.
while os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) > 1:
    time.sleep(0.05)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"True\n"


@unix_only
def test_ctrl_c_ends_the_installed_command():
    arguments = [sys.executable, "-m", "regretcheck", "verify", "--cases", "100000000"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, preexec_fn=restore) as process:
        try:
            # The first line of progress shows that the job is under way.
            assert b" s] " in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) in (-signal.SIGINT, 130)
        finally:
            process.kill()


@unix_only
def test_a_forked_child_can_work_after_its_parent_has():
    script = """
import os, regretcheck
check = lambda: regretcheck.verify("hoeffding-regret", cases=20).exit_code
check()
os._exit(os.waitstatus_to_exitcode(os.wait()[1]) if os.fork() else check())
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
