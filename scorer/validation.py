"""Finding every problem of one file."""

from .formats.lines import FilePath
from .formats.reading import read_annotated
from .heads import CYCLE, with_heads
from .problems import CollectingLog, InputError, Problem


def validate(path: FilePath, format: str | None = None) -> list[Problem]:
    """Return a file's errors and warnings by line. Bad bytes or a size limit end the search."""
    log = CollectingLog()
    try:
        for document in read_annotated(path, log, format, is_key=False):
            try:
                with_heads(document, document, "auto", "exact", log)
                for word in document.tree.cuts if document.rows else ():
                    log.warn(document.place_of(word), CYCLE, kind="cycles")
            except InputError as error:
                log.report(error)
    except InputError as error:
        if error.place is None:
            raise
        log.report(error)
    return sorted(dict.fromkeys(log.problems), key=lambda problem: problem.place.line or 0)
