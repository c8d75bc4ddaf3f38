"""Scoring a response against a key, a document at a time."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from . import selfcheck
from .fingerprint import digest, short_hash
from .formats.lines import STDIN
from .formats.reading import Documents, annotated_in
from .key import Key, settle_match
from .pairing import Missing, line_up, pair_or_miss
from .problems import InputError, Log
from .result import Result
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
    selfcheck.check_examples()
    log = Log(strict)
    keys = annotated_in(key_path, log, key_format)
    pairs = None
    if repair:
        from .repair.answers import paired_answers

        pairs = paired_answers(keys, response_path, response_format, log)
    if pairs is None:
        pairs = pair_or_miss(keys, annotated_in(response_path, log, response_format, is_key=False))
    documents, digests = [], []
    with without_garbage_collection():
        for document, found in pairs:
            digests.append(digest(document))
            if isinstance(found, Missing):
                found.excuse(keep_going, log)
                response = replace(document, annotations=())
            else:
                document, response = line_up(document, found, log)
            settings = settle_match(settings, document)
            key = Key(document, settings, log)
            selfcheck.check_key_against_itself(key)
            own = key.score(response)
            documents.append(
                own._replace(failed=isinstance(found, Missing), repairs=response.repairs)
            )
            if progress:
                progress()
    return Result(settings, documents, {"key": short_hash(digests)}, log.warnings)
