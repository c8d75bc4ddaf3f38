"""Describes a mention for a reader: its place, its text and its context."""

from scorer import Document, Mention

_CONTEXT_WORDS = 6
_MAX_MENTION_WORDS = 12


def sentence_id(document: Document, number: int) -> str:
    return document.sentences[number].id or str(number + 1)


def place_of(document: Document, mention: Mention) -> str:
    """Return the head's SENT_ID:WORD. Sentences without an id are numbered from 1."""
    if not document.sentences:
        return f"1:{int(mention.head) + 1}"
    number = document.sentence_of(mention.head)
    word = int(mention.head // 1) - document.sentences[number].start + 1
    return f"{sentence_id(document, number)}:{word}"


def short_text(document: Document, mention: Mention) -> str:
    """Return the mention's text, without the middle if it is long."""
    if len(mention.nodes) <= _MAX_MENTION_WORDS:
        return document.text_of(mention)
    half = _MAX_MENTION_WORDS // 2
    ends = mention.nodes[:half], mention.nodes[-half:]
    return " … ".join(document.text_of(mention._replace(nodes=nodes)) for nodes in ends)


def in_context(document: Document, mention: Mention) -> str:
    before = document.forms[max(0, mention.start - _CONTEXT_WORDS) : mention.start]
    after = document.forms[mention.end : mention.end + _CONTEXT_WORDS]
    return " ".join([*before, f"[{short_text(document, mention)}]", *after])
