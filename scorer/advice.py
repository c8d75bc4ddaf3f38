"""Advice that names an option, given only where the running command has that option."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# None outside a command, where all advice is given.
_offered: ContextVar[Collection[str] | None] = ContextVar("offered", default=None)


@contextmanager
def offering(options: Collection[str]) -> Iterator[None]:
    """Within this block, advise only these options, such as `--strict`."""
    token = _offered.set(options)
    try:
        yield
    finally:
        _offered.reset(token)


def if_offered(option: str, advice: str) -> str:
    """Return the advice if the command has the option, and otherwise an empty string."""
    offered = _offered.get()
    return advice if offered is None or option in offered else ""


def naming_format(format: str, is_key: bool) -> str:
    """Return how a user gives a file's format, such as `--key-format json:field=gold`."""
    for option in "--key-format" if is_key else "--response-format", "--input-format":
        if advice := if_offered(option, f"{option} {format}"):
            return advice
    return f"`harness convert FILE --input-format {format}`, whose output can be given here"
