"""The `harness` command."""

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
    # A book is millions of long-lived objects, which the default would scan again and again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    supervise(_start)


if __name__ == "__main__":
    main()
