"""Each kind of loss is counted, and only where there is one."""

from collections import Counter

import pytest

from scorer import Document
from scorer.document import Annotation
from scorer.formats.fitting import fit, head_of
from scorer.formats.table import FORMATS

from ...support import conllu_text, parse

LINKED = conllu_text("a=(e1--1) b=(e2--1)|Bridge=e1<e2", "c", "d")


def losses_of(document, format):
    fit(document, FORMATS[format], losses := Counter())
    return losses


@pytest.mark.parametrize(
    ("kind", "count"),
    [("bridges and split antecedents", 1), ("document ids", 1), ("sentence breaks", 2)],
)
def test_a_loss_is_counted_only_if_the_format_causes_it(kind, count):
    assert losses_of(parse(LINKED), "crac-text")[kind] == count
    assert losses_of(parse(LINKED), "conllu")[kind] == 0
    assert losses_of(Document.from_words([["a"]]), "crac-text")[kind] == 0


def test_without_a_tree_only_a_single_word_has_a_head():
    document = Document.from_words([list("abc")], [[(0, 2), (2, 3)]])
    heads = [head_of(mention._replace(head=None), document) for mention in document.annotations]
    assert heads == [None, 2]


@pytest.mark.parametrize(
    ("other", "is_kept"),
    [((2,), True), ((2, 3), True), ((1, 2), True), ((2, 7), False), ((6, 8), True)],
)
def test_brackets_hold_a_span_in_a_gap_but_no_two_mentions_that_interleave(other, is_kept):
    mentions = [Annotation("e1", nodes, nodes[0], 1) for nodes in [(0, 4, 5), other]]
    document = Document(None, ["w"] * 9, annotations=mentions)
    assert fit(document, FORMATS["conllu"], Counter()).annotations == mentions[: 1 + is_kept]


@pytest.mark.parametrize(("nodes", "head"), [((0, 2), 0), ((4, 6), 4), ((4, 5), None)])
def test_of_brats_mentions_only_one_with_a_gap_is_given_a_head(nodes, head):
    mentions = [Annotation("e1", nodes, None, 1)]
    document = Document(None, ["w"] * 7, annotations=mentions, format="brat")
    assert fit(document, FORMATS["conllu"], Counter()).annotations[0].head == head
