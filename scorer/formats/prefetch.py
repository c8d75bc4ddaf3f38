"""Reading a large response in a second process, while this one reads the key and scores.

On GUM train this takes about a third of the work off the main process.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

from ..document import Annotation, Document
from ..problems import BufferedLog, InputError, Log, Place
from .lines import FilePath
from .names import CONLLU
from .table import format_by_name

# Below this many bytes, starting the process costs what it saves.
MIN_BYTES = 4_000_000
Reader = Callable[[Log], Iterator[Document]]


@dataclass(frozen=True)
class Prefetched(os.PathLike[str]):
    """The path of a response that is only to be scored. Reading it forks, so avoid threads."""

    path: str

    def __fspath__(self) -> str:
        return self.path

    def documents(self, read: Reader, log: Log) -> Iterator[Document]:
        """Return what `read` gives, with its warnings and any error at the same points."""
        received = self._receive(read, log)
        # Start the process now. The generator ends it, even if no document is ever asked for.
        next(received)
        return filter(None, received)

    def _receive(self, read: Reader, log: Log) -> Iterator[Document | None]:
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


def prefetch_if_faster(key: str, response: str) -> FilePath:
    """Mark the response for prefetching if it is large and there is a second core.

    Both files must be CoNLL-U. With another key the response's lines are needed, and are not sent.
    """
    if sys.platform != "linux" or {format_by_name(key), format_by_name(response)} != {CONLLU}:
        return response
    is_large = os.path.isfile(response) and Path(response).stat().st_size >= MIN_BYTES  # noqa: PTH113
    return Prefetched(response) if is_large and len(os.sched_getaffinity(0)) > 1 else response


def _send_all(read: Reader, sending: Connection) -> None:
    # Ctrl-C reaches every process of the group; the parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log, failure = BufferedLog(), None
    with suppress(BrokenPipeError):
        try:
            for document in read(log):
                bare = replace(document, annotations=(), rows=(), chunk=None, multiword_tokens=())
                # Scoring needs no types or brackets, and plain tuples pickle fastest.
                sending.send((log.taken(), bare, [a[:4] for a in document.annotations]))
        except InputError as error:
            failure = error
        sending.send((log.taken(), failure, ()))
