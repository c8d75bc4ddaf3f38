"""Finding resolvers by name or path, and importing only the one that is asked for."""

import hashlib
import importlib
import os
import pkgutil
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

import resolvers
from scorer.formats.table import format_by_name
from scorer.problems import InputError, Log, Place, quoted, suggestion

from .errors import MAX_NAME_LENGTH, ResolverError, resolver_errors, resolver_label

ENTRY_POINT_GROUP = "coref_harness.resolvers"
VOTE = "vote"
_HASH_DIGITS = 12
_NEED_SETUP = ("command", "fast", "learned", "llm", VOTE)
# Users' plug-ins and files may have had these names before we did, so theirs win.
_ADDED_LATER = ("fast",)
_NOT_RESOLVERS = ("contract", "english", "metered", "neural", "progress", "two_stage")
# The folders of `.py` resolvers that were added to the import path.
_sibling_folders: set[str] = set()


@cache
def built_in() -> dict[str, Callable[[], ModuleType]]:
    """Map each built-in resolver's name to a function that imports it."""
    return {
        module.name.replace("_", "-"): partial(importlib.import_module, f"resolvers.{module.name}")
        for module in pkgutil.iter_modules(resolvers.__path__)
        if not module.name.startswith("_") and module.name not in _NOT_RESOLVERS
    }


def _installed() -> dict[str, Callable[[], ModuleType]]:
    return {point.name: point.load for point in entry_points(group=ENTRY_POINT_GROUP)}


@cache
def _installed_names() -> tuple[str, ...]:
    # Every run checks these, and reading all packages' metadata takes longer than a short text.
    return tuple(_installed())


def available() -> dict[str, Callable[[], ModuleType]]:
    """As `built_in`, with installed resolvers too. Built-in ones of the same name win."""
    installed = _installed()
    earlier = {name: installed[name] for name in _ADDED_LATER if name in installed}
    return dict(sorted((installed | built_in() | earlier).items()))


def self_contained() -> list[str]:
    """Return the resolvers that run with no option and no trained model."""
    return [name for name in available() if name not in _NEED_SETUP]


def note_hidden(names: Iterable[str], log: Log) -> None:
    """Warn of installed resolvers that have the name of a built-in one among `names`."""
    used = built_in().keys() & {name.replace("_", "-") for name in names} - {*_ADDED_LATER}
    for name in _installed_names() if used else ():
        if name.replace("_", "-") in used:
            cause = (
                f"the installed resolver {quoted(name)} is hidden by the built-in one of that "
                "name. Rename its entry point, or give the path of its .py file."
            )
            log.note(Place(ENTRY_POINT_GROUP), cause, kind="hidden resolvers")


def is_resolver(name: str) -> bool:
    """Return whether the name is a resolver's, and not that of a file of predictions."""
    could_be_data = format_by_name(name) is not None or name in _ADDED_LATER
    is_data_file = could_be_data and os.path.isfile(name)  # noqa: PTH113
    return name.endswith(".py") or (not is_data_file and _importer(name) is not None)


def _importer(name: str) -> Callable[[], ModuleType] | None:
    ours = None if name in _ADDED_LATER else built_in().get(name.replace("_", "-"))
    return ours or available().get(name)


def import_resolver(name: str) -> ModuleType:
    """Import a resolver by its name or the path of its `.py` file."""
    importer = partial(_import_file, Path(name)) if name.endswith(".py") else _importer(name)
    if name.endswith(".py") and not Path(name).is_file():
        raise InputError(f"{name}: no such resolver file.")
    if importer is None:
        hint = suggestion(name, available())
        raise InputError(f"there is no resolver {quoted(name, MAX_NAME_LENGTH)}. {hint}")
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


def _make_siblings_importable(folder: Path) -> None:
    """Put the folder on the import path: after the libraries, but before other resolvers'."""
    if str(folder) in sys.path and str(folder) not in _sibling_folders:
        return
    earlier = [name for name in sys.path if name in _sibling_folders and name != str(folder)]
    _sibling_folders.add(str(folder))
    sys.path[:] = [
        *(name for name in sys.path if name not in _sibling_folders),
        str(folder),
        *earlier,
    ]
    # Two resolvers may each have a `helper.py` of their own.
    siblings = {module.name for module in pkgutil.iter_modules([str(folder)])}
    for name in siblings & sys.modules.keys():
        file = Path(vars(sys.modules[name]).get("__file__") or "")
        if str(file.parent.parent if file.stem == "__init__" else file.parent) in earlier:
            for loaded in [key for key in sys.modules if key.partition(".")[0] == name]:
                del sys.modules[loaded]
    importlib.invalidate_caches()


def _import_file(path: Path) -> ModuleType:
    _make_siblings_importable(path.resolve().parent)
    # Named after its path, so that it shadows no other module; dataclasses need it registered.
    name = "resolver_" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:_HASH_DIGITS]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Compile it afresh, since cached bytecode misses an edit within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
