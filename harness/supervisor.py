"""Ending a command promptly and cleanly, whatever a resolver does.

The command runs in a child of this small process, which no resolver's code can block or end. It
handles signals at once, reports a child that crashed, and leaves no process behind.
"""

import mmap
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread

INTERRUPTED = 130
_CRASHED = 2
_SECONDS_TO_CLEAN_UP, _SECONDS_TO_DIE, _POLL_SECONDS = 1.0, 0.3, 0.1
_SLOTS, _SLOT_SIZE = 256, 512
_FINISHED = _SLOTS * _SLOT_SIZE
# Memory shared with forked processes: a slot for each one's activity, then a byte that is set when
# the command has finished.
_shared = mmap.mmap(-1, _FINISHED + 1)


@contextmanager
def activity(what: str) -> Iterator[None]:
    """Record what this process is running, for the error message if it crashes."""
    start = os.getpid() % _SLOTS * _SLOT_SIZE
    slot = slice(start, start + _SLOT_SIZE)
    before, _shared[slot] = _shared[slot], what.encode()[:_SLOT_SIZE].ljust(_SLOT_SIZE, b"\0")
    try:
        yield
    finally:
        _shared[slot] = before


def describe_activity() -> str:
    """Return a sentence about what was running, if anything, and clear the record."""
    notes = _shared[:_FINISHED].decode(errors="ignore").replace("\0", "\n").splitlines()
    _shared[:_FINISHED] = bytes(_FINISHED)
    running = "; ".join(filter(None, notes))
    return f" It was running {running}." if running else ""


def stop_signals() -> list[signal.Signals]:
    """Return the signals that stop a command, without any that are ignored, as under `nohup`."""
    names = [name for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [signal.Signals[name] for name in names]
    return [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]


def supervise(command: Callable[[], object]) -> None:
    """Run the command in a child process, where the system can fork, and exit as it does."""
    if not hasattr(os, "fork"):
        command()
        return
    stops = stop_signals()
    signal.pthread_sigmask(signal.SIG_BLOCK, stops)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    supervisor = os.getpid()
    if child := os.fork():
        os._exit(_watch(child, stops))
    for number in stops:
        signal.signal(number, _interrupt)
    try:
        exit_with_parent(supervisor)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, stops)
        command()
    except KeyboardInterrupt:
        _exit_now(INTERRUPTED)
    except SystemExit as ending:
        if isinstance(ending.code, int) and ending.code:
            _exit_now(ending.code)
        raise
    finally:
        _shared[_FINISHED] = 1


def _interrupt(number: int, frame: object) -> None:
    for stop in stop_signals():
        signal.signal(stop, lambda *_: None)
    # An import or a destructor that is interrupted may print a traceback of its own.
    _silence_stderr()
    raise KeyboardInterrupt


def _silence_stderr() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _exit_now(status: int) -> None:
    """Exit without waiting for threads or workers, which may be busy for long."""
    _shared[_FINISHED] = 1
    with suppress(OSError, ValueError, AttributeError):
        sys.stderr.flush()
    _silence_stderr()
    _kill_descendants()
    os._exit(status)


def _kill_descendants(wait: bool = True) -> None:
    # Imported here, since it would delay every command's handling of Ctrl-C.
    import psutil

    # Suspend them all first, or one could start a child that is missed.
    stopped: set[psutil.Process] = set()
    with suppress(psutil.Error):
        while running := set(psutil.Process().children(recursive=True)) - stopped:
            stopped |= running
            for process in running:
                with suppress(psutil.Error):
                    process.suspend()
    for process in stopped:
        with suppress(psutil.Error):
            process.kill()
    if wait:
        with suppress(psutil.Error):
            psutil.wait_procs(psutil.Process().children(), timeout=_SECONDS_TO_DIE)


def exit_with_parent(parent: int) -> None:
    """End this process and its children soon after the parent ends, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        _silence_stderr()
        _kill_descendants()
        os._exit(INTERRUPTED)

    Thread(target=watch, daemon=True).start()


def _watch(child: int, stops: list[signal.Signals]) -> int:
    """Wait for the child, and return the status to exit with."""
    interrupted = False

    def forward(number: int, frame: object) -> None:
        nonlocal interrupted
        if not interrupted:
            interrupted = True
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_CLEAN_UP)
            with suppress(ProcessLookupError):
                os.kill(child, number)

    signal.signal(signal.SIGALRM, lambda *_: _kill_descendants(wait=False))
    for number in stops:
        signal.signal(number, forward)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, stops)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    signal.pthread_sigmask(signal.SIG_BLOCK, [*stops, signal.SIGALRM])
    if status and (interrupted or (_shared[_FINISHED] and status == INTERRUPTED)):
        return _report("interrupted.", INTERRUPTED)
    if _shared[_FINISHED] and status >= 0:
        return status
    how = f"was ended by a signal ({signal.strsignal(-status)})" if status < 0 else "exited"
    hint = " It may have run out of memory." * (status == -signal.SIGKILL)
    return _report(
        f"the process {how} before its work was done.{describe_activity()}{hint}", _CRASHED
    )


def _report(message: str, status: int) -> int:
    # A progress bar may have been left with the cursor hidden.
    reset_terminal = "\r\x1b[K\x1b[?25h" * os.isatty(2)
    with suppress(OSError):
        os.write(2, f"{reset_terminal}error: {message}\n".encode())
    return status
