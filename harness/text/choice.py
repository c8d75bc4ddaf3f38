"""The parser that `--parser` names."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import RLock

from resolvers import neural
from resolvers.fast import card as exported
from resolvers.neural.model_card import kind_of

from .parser import Parser
from .udpipe import UDPipe

ENGLISH, FAST = "english", "fast"
_SHIPPED = {ENGLISH: neural.SHIPPED / "parser", FAST: exported.SHIPPED}
# Neither loading a parser nor running one is safe in two threads at once.
_PARSING = RLock()


def default_parser(preferred: Iterable[Path | None] = ()) -> str:
    """Return the parser that all the resolvers prefer, or else the best one that is installed."""
    first, *others = set(preferred) or {None}
    if first and not others:
        return str(first)
    return ENGLISH if neural.is_installed() else str(_SHIPPED[FAST])


def pinned(name: str | os.PathLike[str]) -> str:
    """Make a parser's path absolute, for workers in another directory."""
    return ENGLISH if name == ENGLISH else str(_path_of(os.fspath(name)).absolute())


def _path_of(name: str) -> Path:
    # A user's model of a shipped one's name wins, unless a release already had that meaning.
    is_users = Path(name).is_file() or (name != ENGLISH and kind_of(Path(name)))
    return _SHIPPED[name] if name in _SHIPPED and not is_users else Path(name)


@contextmanager
def use_parser(name: str) -> Iterator[Parser]:
    """Yield the parser for this thread alone. It is loaded again only if its files change."""
    path = _path_of(name)
    stats = [file.stat() for file in (path, path / "model.json") if file.is_file()]
    with _PARSING:
        yield _load(path, tuple((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats))


@lru_cache(maxsize=2)
def _load(path: Path, state_of_files: object) -> Parser:
    # Each back end is imported only now: ONNX Runtime is slow to import, and torch is optional.
    if not path.is_dir():
        return UDPipe(str(path))
    if kind_of(path) == exported.KIND:
        from resolvers.fast import folder

        return folder.read_parser(path.absolute())
    neural.require("the built-in parser")
    from resolvers.neural.parser import stored

    return stored.read_parser(path)
