"""What a resolver is given, and the check that none of it comes from gold annotation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace

from scorer import Document, InputError, Mention, SelfCheckError, Sentence
from scorer.document import Entity, is_empty, reading_order
from scorer.formats import conllu
from scorer.heads import with_heads
from scorer.problems import FullLog, Log
from scorer.settings import Heads
from scorer.words import Tree, plain_row

from ..text.trees import with_short_sentences

_CHECK = "blind to gold"
_FAIR_COMMENTS = frozenset({"newdoc", "doc_id", "newpar", "sent_id", "speaker", "addressee"})


def blind(document: Document) -> Document:
    """Words, basic trees, spacing, paragraphs and voices. Even an id can give a genre away."""
    if document.forms and not any(document.forms):
        raise InputError("the file does not give the words, which resolvers need.", document.place)
    whole = [Sentence(0, len(document.forms))] if document.forms else []
    given = Document(
        id=None,
        forms=tuple(document.forms),
        sentences=tuple(sentence._replace(id=None) for sentence in document.sentences or whole),
        rows=tuple(map(plain_row, document.rows)),
        multiword_tokens=tuple(document.multiword_tokens),
        written=document.written,
    )
    if "tree" in vars(document):
        # It is not parsed again, but copied, so that a resolver cannot change the key's.
        vars(given)["tree"] = Tree(*map(list, document.tree))
    return with_short_sentences(given) if given.has_tree else given


def headed_gold(
    key: Document, parsed: Document, log: Log, heads: Heads = "auto"
) -> Sequence[Entity]:
    """The key's entities. If it has no trees of its own, undeclared heads follow the parse."""
    return with_heads(key, key if key.has_tree else parsed, heads, "exact", log).entities


def gold_mentions(entities: Iterable[Entity]) -> Mapping[Mention, Mention]:
    """From each key mention's words to that mention, in text order. Zeros have no word as head."""
    given: dict[tuple[float, ...], Mention] = {}
    for mention in sorted((m for entity in entities for m in entity), key=reading_order):
        if not is_empty(mention.head):
            given.setdefault(tuple(node for node in mention.nodes if not is_empty(node)), mention)
    return {Mention(words, mention.head): mention for words, mention in given.items()}


def without_gold(document: Document) -> Document:
    """The document read again from its lines, less all that a parser would not have written."""
    if (chunk := document.chunk) is None:
        return replace(document, annotations=())
    return conllu.parse(chunk._replace(lines=list(_fair_lines(chunk.lines))), FullLog())


def _fair_lines(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if comment := conllu.comment_of(line):
            if comment[0] in _FAIR_COMMENTS:
                yield line
        elif conllu.is_blank(line):
            yield line
        else:
            *basic, _, misc = line.split("\t", 9)
            yield "\t".join([*basic, "_", "SpaceAfter=No" if "SpaceAfter=No" in misc else "_"])


def check_document(given: Document, given_without_gold: Document, where: str) -> None:
    for field in fields(Document):
        if getattr(given, field.name) != getattr(given_without_gold, field.name):
            finding = f"the {field.name} given to resolvers depend on the gold of {where}"
            raise SelfCheckError(_CHECK, finding)


def check_mentions(key: Document, parsed: Document, heads: Heads) -> None:
    """Give the key's mentions other entities and another order, and expect the same input."""
    annotations = enumerate(reversed(key.annotations))
    relabelled = [annotation._replace(entity=f"x{at % 3}") for at, annotation in annotations]
    given, given_if_relabelled = (
        list(gold_mentions(headed_gold(version, parsed, FullLog(), heads)))
        for version in (key, replace(key, annotations=relabelled))
    )
    if given != given_if_relabelled:
        raise SelfCheckError(_CHECK, f"the gold mentions depend on the entities of {key.place}")
