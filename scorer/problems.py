"""Errors and warnings. Those about input name its file, line and document."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

# Further warnings of one kind in one file are only counted.
SHOWN_PER_KIND = 5
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Escape the characters that would restyle, reorder or break a line of output."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(text: str, width: int = 60) -> str:
    """Put text in quotes for a message, cut short if it is longer than `width`."""
    return f"'{text}'" if len(text) <= width else f"'{text[:width]}...'"


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the closest known name, or else lists them all."""
    known = list(known)
    if close := get_close_matches(name, known, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from {', '.join(known)}."


class Place(NamedTuple):
    """A location in the input."""

    path: str
    line: int | None = None
    document: str | None = None

    def at(self, line: int) -> "Place":
        """Return the same place with another line number."""
        return Place(self.path, line, self.document)

    def __str__(self) -> str:
        line = "" if self.line is None else f", line {self.line}"
        document = "" if self.document is None else f", document {quoted(self.document, 200)}"
        return f"{self.path}{line}{document}"


class InputError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the remedy.

    Args:
        message: What is wrong and how to correct it. It is kept as the attribute `message`.
        place: The file, line and document, if known. It is kept as the attribute `place`.
    """

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(printable(f"{place}: {message}" if place else message))
        self.message = message
        self.place = place

    def __reduce__(self) -> tuple[type, tuple[str, Place | None]]:
        return type(self), (self.message, self.place)


class SelfCheckError(RuntimeError):
    """The program failed one of its checks on itself, so its figures cannot be trusted.

    Args:
        check: The name of the check.
        finding: What it found to be wrong.
    """

    def __init__(self, check: str, finding: str = "") -> None:
        super().__init__(check, finding)

    def __str__(self) -> str:
        return printable(f"self-check '{self.args[0]}' failed: {self.args[1]}.")


class Problem(NamedTuple):
    """One error or warning."""

    place: Place
    message: str
    is_error: bool

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.message}")


class Log:
    """Receives the faults found in the input. It raises errors and collects warnings."""

    def __init__(self, strict: bool = False) -> None:
        self._strict = strict
        self._shown: list[Problem] = []
        self._counts: Counter[tuple[str, str]] = Counter()

    def error(self, place: Place, message: str) -> None:
        """Report an error. In a subclass this may return, and the caller must then carry on."""
        raise InputError(message, place)

    def report(self, error: InputError) -> None:
        """Report an error that was caught, after which the next document can still be read."""
        raise error

    def warn(self, place: Place, message: str, kind: str) -> None:
        """Record a warning. `kind` is a plural noun phrase, as in "3 more missing documents"."""
        if self._strict:
            raise InputError(f"{message} (A warning, made an error by --strict.)", place)
        self.note(place, message, kind)

    def note(self, place: Place, message: str, kind: str) -> None:
        """Record a warning that --strict allows, because nothing is wrong with the input."""
        self._counts[place.path, kind] += 1
        if self._counts[place.path, kind] <= SHOWN_PER_KIND:
            self._shown.append(Problem(place, message, is_error=False))

    def emit_python_warnings(self) -> None:
        """Issue the warnings through Python, for a call that has no result to put them in."""
        for warning in self.warnings:
            warnings.warn(warning, stacklevel=3)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The first warnings of each kind, followed by counts of the others."""
        counted = [
            printable(f"{path}: {count - SHOWN_PER_KIND} more {kind}.")
            for (path, kind), count in self._counts.items()
            if count > SHOWN_PER_KIND
        ]
        return (*dict.fromkeys(map(str, self._shown)), *counted)


class BufferedLog(Log):
    """Holds a worker's warnings until they can be passed to the main log."""

    def __init__(self) -> None:
        super().__init__()
        self._held: list[tuple[Place, str, str]] = []

    def warn(self, place: Place, message: str, kind: str) -> None:
        self._held.append((place, message, kind))

    def taken(self) -> "BufferedLog":
        """Move the warnings so far into a new buffer, and return it."""
        taken = BufferedLog()
        taken._held, self._held = self._held, []
        return taken

    def pass_to(self, log: Log) -> None:
        """Record each distinct warning in another log."""
        for warning in dict.fromkeys(self._held):
            log.warn(*warning)


class CollectingLog(Log):
    """Collects errors as well as warnings, so that reading goes on after an error."""

    def __init__(self) -> None:
        super().__init__()
        self.problems: list[Problem] = []

    def error(self, place: Place, message: str) -> None:
        self.problems.append(Problem(place, message, is_error=True))

    def report(self, error: InputError) -> None:
        self.error(error.place or Place("<input>"), error.message)

    def warn(self, place: Place, message: str, kind: str) -> None:
        self.problems.append(Problem(place, message, is_error=False))
