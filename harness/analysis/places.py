"""Naming a mention's place, and showing it in its sentence."""

from scorer import Document, Mention

_CONTEXT_WORDS = 6
_LONGEST_MENTION = 12


def sentence_id(document: Document, number: int) -> str:
    return document.sentences[number].id or str(number + 1)


def place_of(document: Document, mention: Mention) -> str:
    """SENT_ID:WORD of its head, progress_bar from 1 where the file has no ids."""
    if not document.sentences:
        return f"1:{int(mention.head) + 1}"
    number = document.sentence_of(mention.head)
    word = int(mention.head // 1) - document.sentences[number].start + 1
    return f"{sentence_id(document, number)}:{word}"


def shortened(document: Document, mention: Mention) -> str:
    if len(mention.nodes) <= _LONGEST_MENTION:
        return document.text_of(mention)
    half = _LONGEST_MENTION // 2
    ends = mention.nodes[:half], mention.nodes[-half:]
    return " … ".join(document.text_of(mention._replace(nodes=nodes)) for nodes in ends)


def in_context(document: Document, mention: Mention) -> str:
    before = document.forms[max(0, mention.start - _CONTEXT_WORDS) : mention.start]
    after = document.forms[mention.end : mention.end + _CONTEXT_WORDS]
    return " ".join([*before, f"[{shortened(document, mention)}]", *after])
