"""Scoring a response against a key, a document at a time."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from . import selfcheck
from .document import Document
from .fingerprint import digest, short_hash
from .formats.lines import STDIN
from .formats.reading import Documents, annotated_in
from .key import PreparedKey, choose_match
from .pairing import MissingDocument, align_words, pair_allowing_missing
from .problems import InputError, Log
from .result import DocumentScore, Result
from .settings import Average, Heads, Match, Settings, Trait, Zeros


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
    key_path: Documents,
    response_path: Documents,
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
    keep_going: bool = False,
    by: Trait | None = None,
    repair: bool = False,
) -> Result:
    """Score a response against a key. Each is documents, a path, or "-" for stdin.

    `match=None` means head matching if the key has heads or trees, and exact matching otherwise.
    `progress` is called after each document. With `keep_going`, a document that the response
    lacks counts as empty. `by` prepares the result for a breakdown by that trait. With `repair`,
    answers in CRAC's text format are aligned to the key's words.
    Raises `InputError` for a fault in either file, and under `strict` for any warning too.
    """
    settings = Settings(match, singletons, zeros, heads, average, by)
    if key_path == response_path == STDIN:
        raise InputError("only one of the key and the response can come from stdin.")
    log = Log(strict)
    digests: list[bytes] = []
    keys = _digested(annotated_in(key_path, log, key_format), digests)
    pairs = None
    if repair:
        from .repair.answers import paired_answers

        pairs = paired_answers(keys, response_path, response_format, log)
    if pairs is None:
        pairs = pair_allowing_missing(
            keys, annotated_in(response_path, log, response_format, is_key=False)
        )
    # Only now, so that a process that reads the response need not wait for it.
    selfcheck.check_examples()
    with without_garbage_collection():
        settings, documents = _score_pairs(pairs, settings, log, keep_going, progress)
    return Result(settings, documents, {"key": short_hash(digests)}, log.warnings)


def _digested(keys: Iterable[Document], digests: list[bytes]) -> Iterator[Document]:
    """Each is hashed before its response is awaited, which another process may be reading."""
    for key in keys:
        digests.append(digest(key))
        yield key


def _score_pairs(
    pairs: Iterable[tuple[Document, Document | MissingDocument]],
    settings: Settings,
    log: Log,
    keep_going: bool,
    progress: Callable[[], object] | None,
) -> tuple[Settings, list[DocumentScore]]:
    """The last pair, which may be a book, is freed on return, so the collector never scans it."""
    documents = []
    for document, found in pairs:
        if isinstance(found, MissingDocument):
            found.report(keep_going, log)
            response = replace(document, annotations=())
        else:
            document, response = align_words(document, found, log)
        settings = choose_match(settings, document)
        key = PreparedKey(document, settings, log)
        selfcheck.check_key_against_itself(key)
        own = key.score(response)
        documents.append(
            own._replace(failed=isinstance(found, MissingDocument), repairs=response.repairs)
        )
        if progress:
            progress()
    return settings, documents
