"""Running pytest in a forked process, within limits."""

import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

PYTEST_OPTIONS = (
    *("-p", "no:cacheprovider", "--disable-plugin-autoload", "--assert=plain", "--tb=no", "-q"),
    *("--override-ini", "addopts=", "-p", "_hypothesis_pytestplugin", "--hypothesis-profile=quick"),
    *("--basetemp=../temporary", "--continue-on-collection-errors"),
)
# Ends a mutant that waits for ever. It is not caught, since the machine may only have been busy.
WALL_SECONDS_PER_CPU_SECOND = 20
MEMORY_BYTES = 6 * 2**30
# The ways in which a process can end without a result.
ENDINGS = ("timeout", "stalled", "crashed")


def in_child(function: Callable[[], Any], cpu_seconds: int | None = None) -> Any:
    """Return what the function returns in a forked process, or else one of `ENDINGS`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    sys.stdout.flush()
    if (pid := os.fork()) == 0:
        try:
            os.setpgid(0, 0)
            log = os.open("../pytest.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(log, 1)
            os.dup2(log, 2)
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
            if cpu_seconds:
                resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 1))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            sender.send(function())
        finally:
            os._exit(0)
    sender.close()
    try:
        if not receiver.poll(cpu_seconds and cpu_seconds * WALL_SECONDS_PER_CPU_SECOND):
            return "stalled"
        with suppress(EOFError):
            return receiver.recv()
    finally:
        # The child's own group, so that any workers that it started end too.
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        _, status = os.waitpid(pid, 0)
    return "timeout" if os.waitstatus_to_exitcode(status) == -signal.SIGXCPU else "crashed"
