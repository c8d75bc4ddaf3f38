"""Reading a large response in a second process, while this one reads the key and scores."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..document import Annotation, Document
from ..problems import BufferedLog, InputError, Log, Place
from .lines import FilePath
from .names import CONLLU
from .table import format_by_name

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# Below this many bytes, starting the process costs what it saves.
LEAST_SIZE = 4_000_000
Reader = Callable[[Log], Iterator[Document]]


@dataclass(frozen=True)
class Ahead(os.PathLike[str]):
    """A response that is only to be scored. It forks, so it is not for a program with threads."""

    path: str

    def __fspath__(self) -> str:
        return self.path

    def documents(self, read: Reader, log: Log) -> Iterator[Document]:
        """With the warnings and any error just where `read` would give them."""
        received = self._received(read, log)
        # This starts the process, and has it ended even if no document is ever asked for.
        next(received)
        return filter(None, received)

    def _received(self, read: Reader, log: Log) -> Iterator[Document | None]:
        from multiprocessing import get_context

        context = get_context("fork")
        receiving, sending = context.Pipe(duplex=False)
        child = context.Process(target=_send_all, args=(read, sending), daemon=True)
        child.start()
        sending.close()
        try:
            yield None
            while True:
                warnings, found, annotations = receiving.recv()
                warnings.pass_to(log)
                if not isinstance(found, Document):
                    break
                yield replace(found, annotations=[Annotation(*fields) for fields in annotations])
        except EOFError:
            raise InputError("the process that read this file died.", Place(self.path)) from None
        finally:
            child.kill()
            child.join()
        if found:
            raise found


def ahead_if_faster(key: str, response: str) -> FilePath:
    """With any other key, the response's own lines may be needed, and those are not sent."""
    if sys.platform != "linux" or {format_by_name(key), format_by_name(response)} != {CONLLU}:
        return response
    is_large = os.path.isfile(response) and Path(response).stat().st_size >= LEAST_SIZE  # noqa: PTH113
    return Ahead(response) if is_large and len(os.sched_getaffinity(0)) > 1 else response


def _send_all(read: Reader, sending: "Connection") -> None:
    # Ctrl-C reaches every process of the group; the parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Reading makes no cycles, and the parent waits for a book's end.
    gc.disable()
    log, ending = BufferedLog(), None
    with suppress(BrokenPipeError):
        try:
            for document in read(log):
                bare = replace(document, annotations=(), rows=(), chunk=None, multiword_tokens=())
                # Plain tuples travel several times as fast.
                sending.send((log.taken(), bare, [a[:4] for a in document.annotations]))
        except InputError as error:
            ending = error
        sending.send((log.taken(), ending, ()))
