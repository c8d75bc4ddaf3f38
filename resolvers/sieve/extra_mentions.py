"""Mentions that are too doubtful to detect for every resolver, but that the passes may link."""

from collections.abc import Container, Iterator

from .. import Document, Mention
from ..english.spans import Spans


def extra_mentions(document: Document, taken: Container[int], spans: Spans) -> Iterator[Mention]:
    """A noun in a compound if it also stands alone somewhere, and a year in a compound."""
    alone = {w.lemma for w in document.words if w.upos == "NOUN" and w.deprel != "compound"}
    for word in document.words:
        if word.deprel == "compound" and word.position not in taken:
            is_year = word.upos == "NUM" and len(word.form) == 4
            if is_year or (word.upos == "NOUN" and word.lemma in alone):
                yield spans.phrase(word)
