"""Naming the resolver whose code went wrong."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from scorer.problems import InputError, printable, quoted

from .. import supervisor


class ResolverError(InputError):
    """A resolver failed to load, raised, or broke the contract."""

    # The same without saying where, for a message that has a place of its own.
    brief = ""


def blame(name: str, did: str, where: str, cause: object) -> ResolverError:
    who = f"resolver {quoted(name, 200)} {did}"
    error = ResolverError(f"{who} {where}: {cause}")
    error.brief = f"{who}: {cause}"
    return error


@contextmanager
def blamed_on(name: str, doing: str) -> Iterator[None]:
    """Run a resolver's code, so that whatever it raises names it."""
    try:
        with supervisor.doing(printable(f"resolver {quoted(name, 200)} ({doing})")):
            yield
    except InputError as error:
        # Ours, raised on the resolver's behalf. It already gives the cause and the remedy.
        raise blame(name, "failed", doing, error) from error
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = (
            "" if isinstance(error, SyntaxError) else f" ({frame.filename}, line {frame.lineno})"
        )
        cause = f"{type(error).__name__}: {error}{where}"
        raise blame(name, "failed", doing, cause) from error
