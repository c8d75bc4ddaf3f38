"""A hash of a resolver's code, so that the cache notices an edit."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import resolvers

from .discovery import built_in

_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


def code_hash(module: Any) -> str:
    """Hash the module's whole package, and whatever it imports that is not an installed library."""
    package = sys.modules.get(getattr(module, "__name__", "").partition(".")[0])
    pending = [path for folder in getattr(package, "__path__", ()) for path in _code_in(folder)]
    if file := getattr(module, "__file__", None):
        pending.append(Path(file))
    contents: dict[Path, bytes] = {}
    while pending:
        if (path := pending.pop()) not in contents and path.is_file():
            contents[path] = path.read_bytes()
            pending += _imported_files(path, contents[path])
    digests = sorted(hashlib.sha256(content).digest() for content in contents.values())
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _code_in(folder: str | Path) -> list[Path]:
    # The built-in lexicon is as much a part of the rules as their code.
    return [*Path(folder).rglob("*.py"), *Path(folder).rglob("lexicon.tsv.gz")]


def _imported_files(path: Path, content: bytes) -> Iterator[Path]:
    if path.suffix != ".py" or _is_library(path):
        return
    try:
        nodes = list(ast.walk(ast.parse(content)))
    except (SyntaxError, ValueError):
        return
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and not node.level:
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    # Built-in resolvers count even when installed, since an upgrade changes their answers.
    ours = {name.split(".")[1] for name in names if name.startswith("resolvers.")}
    if ours & {"english", *(name.replace("-", "_") for name in built_in())}:
        yield from _code_in(resolvers.__path__[0])
    for name in {name.partition(".")[0] for name in names}:
        spec = getattr(sys.modules.get(name), "__spec__", None) or PathFinder.find_spec(name)
        # By now the name may stand for another resolver's module, so look beside the file too.
        for found in filter(None, [spec, PathFinder.find_spec(name, [str(path.parent)])]):
            for location in map(Path, found.submodule_search_locations or [found.origin or ""]):
                if location.name and not _is_library(location):
                    yield from _code_in(location) if location.is_dir() else [location]


def _is_library(path: Path) -> bool:
    return "site-packages" in path.parts or any(map(path.is_relative_to, _LIBRARIES))
