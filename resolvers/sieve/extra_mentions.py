"""Mentions that are too doubtful to detect for every resolver, but that the passes may link."""

import re
from collections.abc import Container, Iterator

from .. import Document, Mention
from ..english.spans import Spans

_YEAR = re.compile(r"(1\d|20)\d\d")


def extra_mentions(document: Document, taken: Container[int], spans: Spans) -> Iterator[Mention]:
    """A noun in a compound if it also stands alone somewhere, and a year inside a phrase."""
    alone = {w.lemma for w in document.words if w.upos == "NOUN" and w.deprel != "compound"}
    for word in document.words:
        if word.deprel in ("compound", "nummod", "flat") and word.position not in taken:
            recurs = word.deprel == "compound" and word.upos == "NOUN" and word.lemma in alone
            if recurs or _YEAR.fullmatch(word.form):
                yield spans.phrase(word)
