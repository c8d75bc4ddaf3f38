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
    """Make a parser's path absolute, for workers in another directory."""
    return ENGLISH if name == ENGLISH else str(Path(name).absolute())


@contextmanager
def use_parser(name: str) -> Iterator[Parser]:
    """Yield the parser for this thread alone. It is loaded again only if its files change."""
    # A UDPipe model in a file of that name takes precedence.
    is_shipped = name == ENGLISH and not Path(name).is_file()
    path = neural.SHIPPED / "parser" if is_shipped else Path(name)
    stats = [file.stat() for file in (path, path / "model.json") if file.is_file()]
    with _PARSING:
        yield _load(path, tuple((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats))


@lru_cache(maxsize=2)
def _load(path: Path, state_of_files: object) -> Parser:
    if not path.is_dir():
        return UDPipe(str(path))
    neural.require("the built-in parser")
    # Imported here, since it needs the optional torch.
    from resolvers.neural.parser.parsing import BiaffineParser

    return BiaffineParser.read(path)
