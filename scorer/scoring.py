"""Scoring one file against another, a document at a time."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from . import selfcheck
from .fingerprint import digest, short_hash
from .formats import read_annotated
from .formats.lines import STDIN, FilePath
from .key import Key, settle_match
from .pairing import line_up, pair_documents
from .problems import InputError, Log
from .result import Result
from .settings import Average, Heads, Match, Settings, Zeros


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Scoring makes millions of small tuples and no cycles; scanning them is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def score(
    key_path: FilePath,
    response_path: FilePath,
    match: Match | None = None,
    singletons: bool = False,
    zeros: Zeros = "dependent",
    heads: Heads = "auto",
    strict: bool = False,
    *,
    average: Average = "corpus",
    key_format: str | None = None,
    response_format: str | None = None,
    progress: Callable[[], object] | None = None,
) -> Result:
    """Score a response file against a key file. Either may be gzipped, or "-" for stdin.

    `match=None` means head matching if the key has heads or trees, and exact matching otherwise.
    `progress` is called after each document.
    Raises `InputError` for a fault in either file, and under `strict` for any warning too.
    """
    settings = Settings(match, singletons, zeros, heads, average)
    if key_path == response_path == STDIN:
        raise InputError("only one of the key and the response can come from stdin.")
    selfcheck.check_examples()
    log = Log(strict)
    keys = read_annotated(key_path, log, key_format)
    responses = read_annotated(response_path, log, response_format, is_key=False)
    documents, digests = [], []
    with without_garbage_collection():
        for document, response in pair_documents(keys, responses):
            digests.append(digest(document))
            document, response = line_up(document, response, log)
            settings = settle_match(settings, document)
            key = Key(document, settings, log)
            selfcheck.check_key_against_itself(key)
            documents.append(key.score(response))
            if progress:
                progress()
    return Result(settings, documents, {"key": short_hash(digests)}, log.warnings)
