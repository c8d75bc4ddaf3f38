"""Running a command in the tests' own process, which saves a second of imports each time."""

import gc
import importlib
import io
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from unittest import mock

_PACKAGES = ("harness", "resolvers", "scorer", "tests")
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def run_in_process(module, arguments, env, cwd=None, input=None):
    """Call `module.__main__.main()`. An exception that would be a traceback fails the test."""
    entry = importlib.import_module(f"{module}.__main__")
    with ExitStack() as stack:
        stdin, stdout, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        stdin.write((input or "").encode())
        stdin.seek(0)
        with (
            _standard_streams(stdin, stdout, stderr),
            _interpreter_restored(),
            _user_modules_forgotten(),
            chdir(cwd or Path.cwd()),
            mock.patch.dict(os.environ, {name: str(value) for name, value in env.items()}),
            mock.patch.object(sys, "argv", [module, *arguments]),
            # `python -m` puts the current folder first.
            mock.patch.object(sys, "path", [str(Path.cwd()), *sys.path]),
            # The supervisor would fork the test run.
            mock.patch.object(entry, "supervise", lambda start: start(), create=module == "scorer"),
        ):
            status = _exit_status(entry.main)
        return subprocess.CompletedProcess(arguments, status, _text_of(stdout), _text_of(stderr))


def _exit_status(main):
    try:
        main()
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
            return 1
        return ending.code or 0
    return 0


def _text_of(file):
    file.seek(0)
    return io.StringIO(file.read().decode(), newline=None).read()


@contextmanager
def _standard_streams(*files):
    """Redirect the descriptors too: commands use them directly, and so do their subprocesses."""
    streams_before = sys.stdin, sys.stdout, sys.stderr
    descriptors_before = [os.dup(number) for number in range(3)]
    for number, file in enumerate(files):
        os.dup2(file.fileno(), number)
    streams = sys.stdin, sys.stdout, sys.stderr = (
        _open_descriptor(0, "r"),
        _open_descriptor(1, "w"),
        _open_descriptor(2, "w", errors="backslashreplace", buffering=1),
    )
    try:
        yield
    finally:
        for stream in sys.stdout, *streams[1:]:
            stream.flush()
        # A command that fails leaves its own copy of stdout open.
        if sys.stdout not in streams:
            sys.stdout.close()
        sys.stdin, sys.stdout, sys.stderr = streams_before
        for number, descriptor in enumerate(descriptors_before):
            os.dup2(descriptor, number)
            os.close(descriptor)


def _open_descriptor(number, mode, **options):
    return os.fdopen(number, mode, encoding="utf-8", closefd=False, **options)


@contextmanager
def _interpreter_restored():
    """A command may tune the garbage collector and take over Ctrl-C."""
    threshold, collecting = gc.get_threshold(), gc.isenabled()
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        gc.set_threshold(*threshold)
        (gc.enable if collecting else gc.disable)()
        signal.signal(signal.SIGINT, on_interrupt)


@contextmanager
def _user_modules_forgotten():
    """Drop the plug-ins that a command imported, and what the harness remembers by name."""
    modules_before = set(sys.modules)
    _clear_caches()
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for name in sys.modules.keys() - modules_before:
            if name.partition(".")[0] not in _PACKAGES and _is_user_module(sys.modules[name]):
                del sys.modules[name]
        _clear_caches()


def _is_user_module(module):
    # Not `getattr`, which makes a lazy module load.
    file = getattr(module, "__dict__", {}).get("__file__")
    if not isinstance(file, str) or file.startswith(_LIBRARIES):
        return False
    return "site-packages" not in file and Path(file).is_file()


def _clear_caches():
    for name, module in list(sys.modules.items()):
        if name.startswith("harness."):
            for value in list(vars(module).values()):
                if hasattr(type(value), "cache_clear") and value.__module__ == name:
                    value.cache_clear()
