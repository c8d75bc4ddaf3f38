"""Finding resolvers by name or path, and importing only the one that is asked for."""

import hashlib
import importlib
import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from types import ModuleType

from scorer.problems import InputError, quoted

ENTRY_POINT_GROUP = "coref_harness.resolvers"
_SHARED_PACKAGE = "english"


class ResolverError(InputError):
    """A resolver failed to load, raised, or broke the contract."""


@contextmanager
def blamed_on(name: str, doing: str) -> Iterator[None]:
    """Run a resolver's code, so that whatever it raises names it."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = (
            "" if isinstance(error, SyntaxError) else f" ({frame.filename}, line {frame.lineno})"
        )
        cause = f"{type(error).__name__}: {error}{where}"
        raise ResolverError(f"resolver {quoted(name, 200)} failed {doing}: {cause}") from error


def suggestion(name: str, known: Iterable[str]) -> str:
    known = list(known)
    if close := get_close_matches(name, known, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from {', '.join(known)}."


def built_in() -> dict[str, Callable[[], ModuleType]]:
    return {
        module.name.replace("_", "-"): partial(
            importlib.import_module, f".{module.name}", __package__
        )
        for module in pkgutil.iter_modules([str(Path(__file__).parent)])
        if not module.name.startswith("_") and module.name != _SHARED_PACKAGE
    }


def available() -> dict[str, Callable[[], ModuleType]]:
    """Each name with the call that imports it. An installed package cannot replace a built-in."""
    from importlib.metadata import entry_points

    installed = {point.name: point.load for point in entry_points(group=ENTRY_POINT_GROUP)}
    return dict(sorted((installed | built_in()).items()))


def is_resolver(name: str) -> bool:
    return name.endswith(".py") or _importer(name) is not None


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
            f"there is no resolver {quoted(name, 200)}. {suggestion(name, available())}"
        )
    with blamed_on(name, "to load"):
        module = importer()
    if not any(callable(getattr(module, entry, None)) for entry in ("resolve", "load")):
        raise ResolverError(
            f"resolver {quoted(name, 200)} must be a module that defines "
            "resolve(document, mentions), or Options and load(options)."
        )
    return module


def _import_file(path: Path) -> ModuleType:
    # Named after its path, so that it shadows no other module; dataclasses need it registered.
    name = "resolver_" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
