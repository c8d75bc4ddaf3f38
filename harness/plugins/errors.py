"""Turning whatever a resolver's code raises into an error that names the resolver."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from scorer.problems import InputError, printable, quoted

from .. import supervisor

# Resolvers' names and paths are cut to this many characters in messages.
MAX_NAME_LENGTH = 200


class ResolverError(InputError):
    """A resolver failed to load, raised an exception, or broke the contract."""

    # The message without the place, for a warning that gives the place itself.
    brief = ""


def resolver_label(name: str) -> str:
    """Return how messages refer to a resolver."""
    return f"resolver {quoted(name, MAX_NAME_LENGTH)}"


def resolver_error(name: str, problem: str, where: str, cause: object) -> ResolverError:
    """Return an error that reads "resolver NAME PROBLEM WHERE: CAUSE"."""
    subject = f"{resolver_label(name)} {problem}"
    error = ResolverError(f"{subject} {where}: {cause}")
    error.brief = f"{subject}: {cause}"
    return error


@contextmanager
def resolver_errors(name: str, action: str) -> Iterator[None]:
    """Run a resolver's code, and raise any failure as a `ResolverError`.

    `action` completes "the resolver failed ...", as "to load" or "on dev.conllu" do.
    """
    try:
        with supervisor.activity(printable(f"{resolver_label(name)} ({action})")):
            yield
    except InputError as error:
        # Our own errors already give the cause and the remedy, so they need no file and line.
        raise resolver_error(name, "failed", action, error) from error
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        if not isinstance(error, SyntaxError):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause += f" ({frame.filename}, line {frame.lineno})"
        raise resolver_error(name, "failed", action, cause) from error
