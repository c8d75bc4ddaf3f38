"""Import a package's public names when they are first used.

This lets a command set up its Ctrl-C handling before any slow import. It also keeps the resolvers
and the pipeline out of `harness score`, which on GUM dev would take about 15% more CPU time.

Three other imports are put off for speed. At the top of their modules, they would add this much to
that command: polars in `harness.breakdown` 30%, and in `assignment`, `scipy.sparse` 40% and
`scipy.optimize` 60%.
"""

from importlib import import_module

# Type checkers treat this name as true. Importing `typing` for it would delay the Ctrl-C handler.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def lazy_exports(
    package: "dict[str, Any]", modules: tuple[str, ...]
) -> "tuple[Callable[[str], object], Callable[[], list[str]]]":
    """Return `__getattr__` and `__dir__` for the package whose globals are given.

    A name of its `__all__` is looked for in the submodules, in the order given.
    """

    def get(name: str) -> object:
        for module in modules if name in package["__all__"] else ():
            if found := getattr(import_module(f".{module}", package["__name__"]), name, None):
                return found
        raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")

    return get, lambda: sorted({*package, *package["__all__"]})
