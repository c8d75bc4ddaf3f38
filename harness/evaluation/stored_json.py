"""Read the versioned JSON files that hold baselines and stored runs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scorer import InputError
from scorer.formats.lines import BYTE_ORDER_MARK, FilePath, read_lines
from scorer.problems import Place


def read_versioned(path: FilePath, kind: str, version: int) -> Any:
    """Return a file's data, if it has this version. `kind` names the file in messages."""
    place = Place(str(path))
    try:
        stored = json.loads("".join(read_lines(path)).removeprefix(BYTE_ORDER_MARK))
    except json.JSONDecodeError as error:
        cause = f"this {kind} is damaged, and is not JSON: {error.msg}."
        raise InputError(cause, place.at(error.lineno)) from None
    if stored["version"] != version:
        cause = f"this {kind} is of format {stored['version']!r}. Upgrade coref-harness."
        raise InputError(cause, place)
    return stored


@contextmanager
def reporting_damage(path: FilePath, cause: str, remedy: str) -> Iterator[None]:
    """Turn the errors that data of the wrong shape causes into a message about the file."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        message = f"{cause} ({type(error).__name__}: {error}). {remedy}"
        raise InputError(message, Place(str(path))) from None
