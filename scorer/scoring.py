"""Score a response against a key, one document at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from . import selfcheck
from .document import Document
from .fingerprint import digest, short_hash
from .formats.lines import STDIN
from .formats.reading import Documents, read_annotated
from .key import PreparedKey, choose_match
from .pairing import MissingDocument, align_words, pair_allowing_missing
from .problems import InputError, Log
from .repair.answers import paired_answers
from .result import Result
from .settings import Average, Heads, Match, Settings, Trait, Zeros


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
    """Score a response against a key.

    Args:
        key_path: The gold annotation: a path, "-" for stdin, or documents.
        response_path: The system's output, given in any of the same ways.
        match: How mentions match: "head", "partial" or "exact". None chooses "head" if the key has
            heads or trees, and otherwise "exact".
        singletons: Whether entities with one mention are scored.
        zeros: "dependent" matches zero mentions by their dependencies, "linear" by their position.
        heads: "declared" uses the heads that the files give, and "tree" derives them from the key's
            trees. "auto" uses a declared head where there is one, and otherwise the tree.
        strict: Whether a warning is an error.
        average: "corpus" sums the documents' counts. "documents" averages their recall and
            precision.
        key_format: The key's format. By default it is detected.
        response_format: The response's format. By default it is detected.
        progress: A function that is called after each document.
        keep_going: Whether a document that the response lacks is scored as empty, not refused.
        by: Also count each class of "head-tag", "mention-length", "entity-size" or "distance", for
            `harness.breakdown`.
        repair: Whether a language model's answers, in CRAC's text format, are first aligned to the
            key's words.

    Returns:
        The scores, with their signature and any warnings.

    Raises:
        InputError: An option or either file is faulty or, under `strict`, causes a warning.
        SelfCheckError: The scorer failed one of its checks on itself.
    """
    settings = Settings(match, singletons, zeros, heads, average, by)
    if key_path == response_path == STDIN:
        raise InputError("only one of the key and the response can come from stdin.")
    log = Log(strict)
    digests: list[bytes] = []
    keys = _recording_digests(read_annotated(key_path, log, key_format), digests)
    pairs = paired_answers(keys, response_path, response_format, log) if repair else None
    if pairs is None:
        responses = read_annotated(response_path, log, response_format, is_key=False)
        pairs = pair_allowing_missing(keys, responses)
    selfcheck.check_examples()
    scores = []
    for document, response in pairs:
        failed = isinstance(response, MissingDocument)
        if isinstance(response, MissingDocument):
            response.report(keep_going, log)
            response = replace(document, annotations=())
        else:
            document, response = align_words(document, response, log)
        settings = choose_match(settings, document)
        key = PreparedKey(document, settings, log)
        selfcheck.check_key_against_itself(key)
        scores.append(key.score(response)._replace(failed=failed))
        if progress:
            progress()
    return Result(settings, scores, {"key": short_hash(digests)}, log.warnings)


def _recording_digests(keys: Iterable[Document], digests: list[bytes]) -> Iterator[Document]:
    """Yield the keys, and append the hash of each to `digests`."""
    for key in keys:
        digests.append(digest(key))
        yield key
