"""What wraps every command: a check for repeated options, the guard of inputs, and stdout."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from copy import copy
from functools import partial, wraps
from typing import Any

from typer.core import TyperCommand, TyperOption

from scorer.advice import offering
from scorer.exits import run
from scorer.guard import protecting_inputs

_STDOUT_FD, _STDERR_FD = 1, 2


class NoRepeatsCommand(TyperCommand):
    """Refuses two values for an option that takes one, where typer would keep only the last.

    While it runs, messages advise only the options that it has.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Parse once with a copy of the command in which every option collects all its values.
        collector = copy(self)
        collector.params = [copy(param) for param in self.params]
        options = [p for p in collector.params if isinstance(p, TyperOption) and not p.multiple]
        for option in options:
            option.multiple = True
        collected, *_ = collector.make_parser(ctx).parse_args(args=list(args))
        for option in options:
            values = collected.get(option.name or "")
            if isinstance(values, list) and len(set(values)) > 1:
                name = max(option.opts, key=len)
                listed = " and ".join(map(repr, dict.fromkeys(values)))
                ctx.fail(f"{name} takes one value here, but is given {listed}.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with offering([name for param in self.params for name in param.opts]):
            return super().invoke(ctx)


def with_exit_status(command: Callable[..., None]) -> Callable[..., None]:
    """Turn errors into exit statuses before typer does, since it mishandles closed pipes."""

    @wraps(command)
    def wrapper(**arguments: object) -> None:
        with protecting_inputs():
            run(partial(_run_with_private_stdout, partial(command, **arguments)))

    return wrapper


def _run_with_private_stdout(command: Callable[[], None]) -> None:
    """Print results through a copy of stdout's descriptor, so the original can be redirected."""
    stdout, private = sys.stdout, os.fdopen(os.dup(_STDOUT_FD), "wb")
    sys.stdout = io.TextIOWrapper(private, stdout.encoding, stdout.errors)
    command()
    sys.stdout.flush()
    # What a resolver prints while the interpreter exits must not end up among the results.
    sys.stdout = stdout


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Send whatever a resolver, its C libraries or its subprocesses print to stderr."""
    if sys.stderr:
        # This is never undone, since a library may buffer its output until the process exits.
        os.dup2(_STDERR_FD, _STDOUT_FD)
    with redirect_stdout(sys.stderr):
        yield
