"""Removing gold annotation from what resolvers are given, and checking that none is left."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace

from scorer import Document, InputError, Mention, SelfCheckError, Sentence
from scorer.document import Entity, Node, is_empty, reading_order, sentences_of
from scorer.formats import conllu
from scorer.heads import with_heads
from scorer.problems import CollectingLog, Log
from scorer.settings import Heads
from scorer.words import Tree, plain_row

from ..text.trees import split_long_sentences, with_trees

_CHECK_NAME = "blind to gold"
_ALLOWED_COMMENTS = frozenset({"newdoc", "doc_id", "newpar", "sent_id", "speaker", "addressee"})
_RELABELLED_ENTITIES = 3


def strip_gold(document: Document) -> Document:
    """Return a copy with only the words, basic trees, spacing, paragraphs and speakers.

    Allowed fields are copied one by one, so a field added to `Document` stays hidden from
    resolvers. Ids are left out too, since they can reveal the genre.
    """
    if document.forms and not any(document.forms):
        raise InputError("the file does not give the words, which resolvers need.", document.place)
    sentences = sentences_of(document) if document.forms else ()
    stripped = Document(
        id=None,
        forms=tuple(document.forms),
        sentences=tuple(
            Sentence(s.start, s.end, None, s.speaker, s.addressee, s.opens_paragraph)
            for s in sentences
        ),
        rows=tuple(map(plain_row, document.rows)),
        multiword_tokens=tuple(document.multiword_tokens),
        written=document.written,
    )
    if "tree" in vars(document):
        # Reuse the parsed tree, as a copy so that a resolver cannot change the key's.
        vars(stripped)["tree"] = Tree(*map(list, document.tree))
    return split_long_sentences(stripped) if stripped.has_tree else stripped


def word_nodes(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """Return the nodes that are words. Resolvers see no empty nodes."""
    return tuple(node for node in nodes if not is_empty(node))


def gold_entities(
    key: Document, parsed: Document, log: Log, heads: Heads = "auto"
) -> Sequence[Entity]:
    """Return the key's entities. If the key has no trees, missing heads come from `parsed`."""
    return with_heads(key, key if key.has_tree else parsed, heads, "exact", log).entities


def gold_mentions(entities: Iterable[Entity]) -> Mapping[Mention, Mention]:
    """Map each mention as a resolver sees it to the key's mention, in text order, without zeros."""
    by_words: dict[tuple[Node, ...], Mention] = {}
    for mention in sorted((m for entity in entities for m in entity), key=reading_order):
        if not is_empty(mention.head):
            by_words.setdefault(word_nodes(mention.nodes), mention)
    return {Mention(words, mention.head): mention for words, mention in by_words.items()}


def check_stripped(stripped: Document, key: Document, parsed: Document) -> None:
    """Check that the key would give the same `stripped` if it had never been annotated."""
    if chunk := key.chunk:
        bare = conllu.parse(chunk._replace(lines=list(_unannotated(chunk.lines))), CollectingLog())
    else:
        bare = key.with_annotations()
    expected = strip_gold(bare if parsed is key else with_trees(bare, parsed))
    for field in fields(Document):
        if getattr(stripped, field.name) != getattr(expected, field.name):
            finding = f"the {field.name} given to resolvers depend on the gold of {key.place}"
            raise SelfCheckError(_CHECK_NAME, finding)


def _unannotated(lines: Iterable[str]) -> Iterator[str]:
    """Yield CoNLL-U lines as a parser would write them. It shares no code with `strip_gold`."""
    for line in lines:
        if comment := conllu.comment_of(line):
            if comment[0] in _ALLOWED_COMMENTS:
                yield line
        elif conllu.is_blank(line):
            yield line
        else:
            *basic, _, misc = line.split("\t", 9)
            yield "\t".join([*basic, "_", "SpaceAfter=No" if "SpaceAfter=No" in misc else "_"])


def check_gold_mentions(key: Document, parsed: Document, heads: Heads) -> None:
    """Check that resolvers get the same gold mentions if the key's entities are shuffled."""
    relabelled = [
        annotation._replace(entity=f"x{index % _RELABELLED_ENTITIES}")
        for index, annotation in enumerate(reversed(key.annotations))
    ]
    original, shuffled = (
        list(gold_mentions(gold_entities(version, parsed, CollectingLog(), heads)))
        for version in (key, replace(key, annotations=relabelled))
    )
    if original != shuffled:
        finding = f"the gold mentions depend on the entities of {key.place}"
        raise SelfCheckError(_CHECK_NAME, finding)
