"""Doubtful mentions that the sieve adds to the detected ones, and outputs only if it links them."""

import re
from collections.abc import Container, Iterator

from .. import Document, Mention
from ..english.spans import Spans

_YEAR = re.compile(r"(1\d|20)\d\d")


def extra_mentions(document: Document, heads: Container[int], spans: Spans) -> Iterator[Mention]:
    """Yield years inside phrases, and nouns inside compounds that also occur on their own.

    `heads` are the positions of the words that already head a mention.
    """
    free_nouns = {w.lemma for w in document.words if w.upos == "NOUN" and w.deprel != "compound"}
    for word in document.words:
        if word.deprel in ("compound", "nummod", "flat") and word.position not in heads:
            recurs = word.deprel == "compound" and word.upos == "NOUN" and word.lemma in free_nouns
            if recurs or _YEAR.fullmatch(word.form):
                yield spans.phrase(word)
