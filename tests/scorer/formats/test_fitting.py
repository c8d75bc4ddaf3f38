"""What a format cannot hold is removed and counted."""

from collections import Counter

import pytest

from scorer import Document
from scorer.document import empty_node
from scorer.formats.fitting import fit
from scorer.formats.table import FORMATS

from ...support import conllu_text, parse


def fitted(document, format):
    losses = Counter()
    mentions = [a.nodes for a in fit(document, FORMATS[format], losses).annotations]
    # Every test document has sentence ids.
    del losses["sentence ids and other comments"]
    return mentions, +losses


def test_of_a_discontinuous_mention_the_part_with_the_head_is_kept():
    document = parse(conllu_text("a=(e1[1/2]--2) b c=(e1[2/2]--2 d=e1[2/2])"))
    assert fitted(document, "jsonl") == ([(2, 3)], {"parts of mentions with gaps": 1})
    assert fitted(document, "brat") == ([(0, 2, 3)], {"declared heads": 1})
    assert fitted(document, "conllu") == ([(0, 2, 3)], {})


def test_a_zero_moves_to_its_parent_or_is_dropped():
    document = parse(conllu_text("a b c #2:obj=(e1--1)"))
    moved = [(empty_node(1, 1),)], {"places and relations of empty nodes": 1}
    assert fitted(document, "crac-json") == moved
    assert fitted(document, "e2e") == ([], {"empty nodes": 1, "zero mentions": 1})


@pytest.mark.parametrize(
    ("other", "format", "is_kept"),
    [
        ((1, 4), "conllu", False),
        ((2, 4), "conllu", True),
        ((1, 3), "conllu", True),
        ((1, 4), "conll-2012", False),
        ((1, 4), "e2e", True),
    ],
)
def test_brackets_cannot_hold_crossing_mentions(other, format, is_kept):
    mentions, losses = fitted(Document.from_words([list("abcd")], [[(0, 3), other]]), format)
    assert mentions == [(0, 1, 2), tuple(range(*other))][: 1 + is_kept]
    assert losses.total() == (not is_kept)
