"""Finding resolvers by name or path, and importing only the one that is asked for."""

import hashlib
import importlib
import os
import pkgutil
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from types import ModuleType

import resolvers
from scorer.formats.names import format_by_name
from scorer.problems import InputError, Log, Place, quoted, suggestion

from .errors import MAX_NAME_LENGTH, ResolverError, resolver_errors, resolver_label

ENTRY_POINT_GROUP = "coref_harness.resolvers"
VOTE = "vote"
_NEED_SETTING_UP = ("command", "learned", "llm", VOTE)
_NO_RESOLVERS = ("contract", "english", "metered", "neural")


@cache
def built_in() -> dict[str, Callable[[], ModuleType]]:
    return {
        module.name.replace("_", "-"): partial(importlib.import_module, f"resolvers.{module.name}")
        for module in pkgutil.iter_modules(resolvers.__path__)
        if not module.name.startswith("_") and module.name not in _NO_RESOLVERS
    }


def _installed() -> dict[str, Callable[[], ModuleType]]:
    from importlib.metadata import entry_points

    return {point.name: point.load for point in entry_points(group=ENTRY_POINT_GROUP)}


def available() -> dict[str, Callable[[], ModuleType]]:
    """Each name with the call that imports it. An installed package cannot replace a built-in."""
    return dict(sorted((_installed() | built_in()).items()))


def self_contained() -> list[str]:
    """The resolvers that run as they are, with no option, extra or download."""
    return [name for name in available() if name not in _NEED_SETTING_UP]


def note_hidden(names: Iterable[str], log: Log) -> None:
    own = built_in().keys() & {name.replace("_", "-") for name in names}
    for name in _installed() if own else ():
        if name.replace("_", "-") in own:
            cause = (
                f"the installed resolver {quoted(name)} is hidden by the built-in one of that "
                "name. Rename its entry point, or give the path of its .py file."
            )
            log.note(Place(ENTRY_POINT_GROUP), cause, kind="hidden resolvers")


def is_resolver(name: str) -> bool:
    # Looking through the installed packages takes a while, and a file's name is none of theirs.
    return name.endswith(".py") or (not _is_data_file(name) and _importer(name) is not None)


def _is_data_file(name: str) -> bool:
    return format_by_name(name) is not None and os.path.isfile(name)  # noqa: PTH113


def _importer(name: str) -> Callable[[], ModuleType] | None:
    return built_in().get(name.replace("_", "-")) or available().get(name)


def import_resolver(name: str) -> ModuleType:
    if name.endswith(".py"):
        if not Path(name).is_file():
            raise InputError(f"{name}: no such resolver file.")
        importer: Callable[[], ModuleType] | None = partial(_import_file, Path(name))
    else:
        importer = _importer(name)
    if importer is None:
        raise InputError(
            f"there is no resolver {quoted(name, MAX_NAME_LENGTH)}. {suggestion(name, available())}"
        )
    # What a module prints as it loads must not end up among the results.
    with resolver_errors(name, "to load"), redirect_stdout(sys.stderr):
        module = importer()
    entries = ("combine",) if name == VOTE else ("resolve", "load")
    if not any(callable(getattr(module, entry, None)) for entry in entries):
        raise ResolverError(
            f"{resolver_label(name)} must be a module that defines "
            "resolve(document, mentions), or Options and load(options)."
        )
    return module


def _import_file(path: Path) -> ModuleType:
    # Named after its path, so that it shadows no other module; dataclasses need it registered.
    name = "resolver_" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Not through cached bytecode, which misses an edit within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
