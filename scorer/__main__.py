"""The `corefud-scorer` command."""

import signal
from importlib import import_module


def main() -> None:
    """Run the command."""
    # There is nothing to clean up, so Ctrl-C may simply end the process. The imports come after
    # this, so that Ctrl-C during one of them prints no traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from .exits import run

    run(lambda: import_module("scorer.drop_in").run_command())


if __name__ == "__main__":
    main()
