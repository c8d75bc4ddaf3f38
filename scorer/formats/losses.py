"""Counting what a format leaves out of a document, apart from the mentions themselves."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from ..document import Document
from ..links import words_in
from . import conll2012, conllu
from .format import JOINED_WORDS, Format, Holds, joined_words

# How many things of each kind were lost. A kind is a plural noun phrase, shown to the user.
Losses = Counter[str]
# The comments, bracket fields and items of MISC that a `Document` has fields for.
_KNOWN_COMMENTS = frozenset(
    {"newdoc", "doc_id", "global.Entity", "text", "speaker"}
    | {"sent_id", "addressee", "newpar", "meta::genre", "meta::topic"}
)
_KNOWN_FIELDS = ("eid", "GRP", "etype", "head")
_KNOWN_ITEMS = ("Entity=", "Bridge=", "SplitAnte=", "coref_chains=", "SpaceAfter=")


def count_losses(document: Document, format: Format) -> Losses:
    """Count what the format's writer leaves out or changes, if the mentions stay as they are."""
    losses = Counter(document.unread)
    for flag, kind, count in _KINDS:
        if flag not in format.holds:
            losses[kind] += count(document)
    losses.update(format.alters(document))
    return losses


def _speakers(document: Document) -> int:
    return len(set(map(document.speaker_of, range(len(document.forms)))) - {None})


def _changes_of_speaker(document: Document) -> int:
    starts = {sentence.start for sentence in document.sentences}
    pairs = enumerate(pairwise(document.word_speakers), 1)
    return sum(before != after and at not in starts for at, (before, after) in pairs)


def _declared_heads(document: Document) -> int:
    return sum(a.head is not None and len(a.nodes) > 1 for a in document.annotations)


def _minimal_spans(document: Document) -> int:
    """Count those that are neither a head nor the whole mention."""
    return sum(1 < len(a.minimal) < len(words_in(a.nodes)) for a in document.annotations)


def _morphology(document: Document) -> int:
    cells = (row.split("\t") for row in document.rows)
    return sum({lemma, upos, feats} != {"_"} for _, _, lemma, upos, _, feats, *_ in cells)


def _other_items(document: Document) -> int:
    count = 0
    for row in document.rows:
        *_, deps, misc = row.rstrip().split("\t")
        items = (item for item in misc.split("|") if item not in ("_", ""))
        count += (deps != "_") + sum(not item.startswith(_KNOWN_ITEMS) for item in items)
    return count


def _comments(document: Document) -> int:
    comments = filter(None, map(conllu.comment_of, document.chunk.lines if document.chunk else ()))
    known = (bool(s.id) + bool(s.addressee) + s.opens_paragraph for s in document.sentences)
    others = (name not in _KNOWN_COMMENTS for name, _ in comments)
    return bool(document.genre) + sum(known) + sum(others)


def other_fields(document: Document) -> int:
    """Count the values in brackets that are no id, type or head."""
    names = document.entity_fields.split("-")
    return sum(
        bool(value) and name not in _KNOWN_FIELDS
        for annotation in document.annotations
        for name, value in zip(names, annotation.bracket.split("-"), strict=False)
    )


# What a format loses without each flag, and how to count it.
_KINDS: list[tuple[Holds, str, Callable[[Document], int]]] = [
    (Holds.TREES, "trees", lambda d: len(d.sentences) * d.has_tree),
    (Holds.ENTITY_LINKS, "bridges and split antecedents", lambda d: len(d.entity_links)),
    (Holds.SENTENCES, "sentence breaks", lambda d: len(d.sentences[1:])),
    (Holds.HEADS, "declared heads", _declared_heads),
    (Holds.TYPES, "types of mentions", lambda d: sum(bool(a.type) for a in d.annotations)),
    (Holds.SPEAKERS, "speakers", _speakers),
    (Holds.WORD_SPEAKERS, "changes of speaker within a sentence", _changes_of_speaker),
    (Holds.DOCUMENT_IDS, "document ids", lambda d: d.id is not None),
    (Holds.DOCUMENT_IDS, "empty documents", lambda d: not d.forms),
    (Holds.SPACING, JOINED_WORDS, joined_words),
    (Holds.TAGS, "XPOS tags", lambda d: sum(map(bool, conll2012.tags_of(d)))),
    (Holds.UD_FIELDS, "words' lemmas, UPOS and features", _morphology),
    (Holds.UD_FIELDS, "multiword tokens", lambda d: len(d.multiword_tokens)),
    (Holds.UD_FIELDS, "items of DEPS and MISC", _other_items),
    (Holds.UD_FIELDS, "sentence ids and other comments", _comments),
    (Holds.UD_FIELDS, "further fields of mentions", other_fields),
    (Holds.OTHER_COLUMNS, "values in parse and other columns", conll2012.other_values),
    (Holds.OTHER_ANAPHORA, "non-referring expressions", lambda d: len(d.non_referring)),
    (Holds.OTHER_ANAPHORA, "mentions of discourse deixis", lambda d: len(d.deixis)),
    (Holds.OTHER_ANAPHORA, "minimal spans", _minimal_spans),
    (Holds.TOPICS, "topics, with any links between documents", lambda d: len(d.topics)),
]
