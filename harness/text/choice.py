"""The parser that `--parser` names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import RLock

from resolvers import neural

from .parser import Parser
from .udpipe import UDPipe

ENGLISH = "english"
# Neither loading a parser nor running one is safe in two threads at once.
_PARSING = RLock()


def pinned(name: str | os.PathLike[str]) -> str:
    """The name as a worker in another directory needs it."""
    return ENGLISH if name == ENGLISH else str(Path(name).absolute())


@contextmanager
def use_parser(name: str) -> Iterator[Parser]:
    # As released, a UDPipe model's file may have this name.
    is_shipped = name == ENGLISH and not Path(name).is_file()
    path = neural.SHIPPED / "parser" if is_shipped else Path(name)
    files = [file.stat() for file in (path, path / "model.json") if file.is_file()]
    with _PARSING:
        yield _load(path, tuple((one.st_ino, one.st_size, one.st_mtime_ns) for one in files))


@lru_cache(maxsize=2)
def _load(path: Path, state_of_files: object) -> Parser:
    if not path.is_dir():
        return UDPipe(str(path))
    neural.require("the built-in parser")
    from .biaffine.parsing import BiaffineParser

    return BiaffineParser.read(path)
