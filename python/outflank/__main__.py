"""The `outflank` command, and `python -m outflank`."""

import signal
import sys

from outflank._native import run_command


def main() -> int:
    """Runs the same code as the native binary, and returns its exit status."""
    # Python's handler would only note a Ctrl-C, for when the command has returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["outflank", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
