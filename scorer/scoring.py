"""Score a response against a key, one document at a time."""

from collections.abc import Callable, Iterable, Iterator

from . import selfcheck
from .document import Document
from .formats.lines import STDIN
from .formats.reading import Documents, as_one_corpus, read_annotated
from .key import PreparedKey, choose_match
from .key_record import KeyRecord
from .links import scored_layer
from .official.heads import HeadWarning
from .pairing import MissingDocument, align_words, pair_allowing_missing
from .pooling import DocumentPair, pooled
from .problems import InputError, Log
from .repair.answers import paired_answers
from .result import Result
from .settings import Across, Average, Heads, Match, Settings, Trait, Zeros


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
    split_antecedents: bool = False,
    deixis: bool = False,
    across_documents: Across | None = None,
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
        split_antecedents: Whether an entity's members count too, as "Ada" and "Bo" do for "they".
            This keeps singletons.
        deixis: Whether discourse deixis is scored in place of the other entities. This keeps
            split antecedents and singletons.
        across_documents: "all" scores all documents as one, in which an entity's id means the same
            everywhere. "topic" does so within each topic.

    Returns:
        The scores, with their signature and any warnings.

    Raises:
        InputError: An option or either file is faulty or, under `strict`, causes a warning.
        SelfCheckError: The scorer failed one of its checks on itself.
    """
    settings = Settings(match, singletons, zeros, heads, average, by)
    settings = settings.extended(split_antecedents, deixis, across_documents)
    if key_path == response_path == STDIN:
        raise InputError("only one of the key and the response can come from stdin.")
    if across_documents:
        key_path, response_path = as_one_corpus(key_path), as_one_corpus(response_path)
    log = Log(strict)
    record = KeyRecord(settings)
    keys = map(record.add, read_annotated(key_path, log, key_format))
    paired = paired_answers(keys, response_path, response_format, log) if repair else None
    if paired is None:
        responses = read_annotated(response_path, log, response_format, is_key=False)
        paired = pair_allowing_missing(keys, responses)
    selfcheck.check_examples()
    pairs = _aligned(paired, settings, keep_going, log, progress)
    scores, head_warning = [], HeadWarning()
    for document, response, failed in (
        pooled(pairs, across_documents) if across_documents else pairs
    ):
        settings = choose_match(settings, document)
        key = PreparedKey(document, settings, log)
        selfcheck.check_key_against_itself(key)
        scores.append(key.score(response)._replace(failed=failed))
        if (settings.match, settings.heads) == ("head", "auto"):
            head_warning.add(response, document)
    head_warning.report(log)
    return Result(
        settings, scores, {"key": record.hash}, log.warnings, record.notes, record.digests
    )


def _aligned(
    pairs: Iterable[tuple[Document, Document | MissingDocument]],
    settings: Settings,
    keep_going: bool,
    log: Log,
    progress: Callable[[], object] | None,
) -> Iterator[DocumentPair]:
    """Put each pair on the same words, with the annotation that is to be scored."""
    for key, response in pairs:
        if isinstance(response, MissingDocument):
            response.report(keep_going, log)
            yield DocumentPair(scored_layer(key, settings), key.with_annotations(), failed=True)
        else:
            key, response = align_words(key, response, log)
            yield DocumentPair(scored_layer(key, settings), scored_layer(response, settings))
        if progress:
            progress()
