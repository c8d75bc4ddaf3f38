"""How both commands end on an error: with a message and an exit status, never a traceback."""

import io
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from .problems import InputError, SelfCheckError, printable

CHECK_FAILED = 1
BAD_INPUT = 2
# As shells report an end by SIGINT or SIGPIPE: 128 plus the signal's number.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def run(command: Callable[[], object]) -> None:
    """Run a command, and turn the errors that a user can cause into a message and a status."""
    # Scoring is single-threaded, and numpy would start a BLAS thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stdout is None:
        _open_closed_pipe()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            command()
        finally:
            sys.stdout.flush()
    except InputError as error:
        _stop(str(error), BAD_INPUT)
    except SelfCheckError as error:
        _stop(str(error), CHECK_FAILED)
    except KeyboardInterrupt:
        _stop("interrupted.", _INTERRUPTED)
    except MemoryError:
        _stop("out of memory.", BAD_INPUT)
    except OSError as error:
        # Python flushes stdout once more on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(_PIPE_CLOSED)
        _stop(printable(f"{error.filename or 'output'}: {error.strerror or error}."), BAD_INPUT)


def _open_closed_pipe() -> None:
    """Replace a closed stdout with a broken pipe, so that no opened file gets descriptor 1."""
    reading, writing = os.pipe()
    os.close(reading)
    if writing != 1:
        os.dup2(writing, 1)
        os.close(writing)
    sys.stdout = os.fdopen(1, "w")


def _stop(message: str, status: int) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(status)
