"""The `harness` command."""

import atexit
import gc
import sys

from .supervisor import supervise

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _start() -> None:
    # These imports are slow, so they wait until Ctrl-C and errors can be handled.
    from scorer.exits import run

    def command() -> None:
        from .cli import app_for

        app_for("".join(sys.argv[1:2]))(prog_name="harness")

    run(command)


def main() -> None:
    # A book is millions of long-lived objects, which the default threshold scans again and again.
    # This saves over a quarter of the CPU time on 120,000 words. Only the command may do it: the
    # library leaves its caller's settings alone.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Skip the collection at exit, which is about a tenth of the time to score GUM dev.
    atexit.register(gc.freeze)
    supervise(_start)


if __name__ == "__main__":
    main()
