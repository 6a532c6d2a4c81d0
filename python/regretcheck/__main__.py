"""The `regretcheck` command, which the wheel installs."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command in the process's arguments, and returns its exit code."""
    # Python's own handler would hold Ctrl-C back until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
