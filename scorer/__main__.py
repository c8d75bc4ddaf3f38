"""The `corefud-scorer` command."""

import signal


def main() -> None:
    """Run the command."""
    # There is nothing to clean up, so Ctrl-C may simply end the process. The imports come after
    # this, so that Ctrl-C during one of them prints no traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from .drop_in import run_command
    from .exits import run

    run(run_command)


if __name__ == "__main__":
    main()
