"""Positions, trees and running text of a document."""

from dataclasses import replace

import pytest

from scorer import Document, InputError, Mention
from scorer.document import MultiwordToken, decimal_of, derived_head, empty_node, runs_of
from scorer.formats.clusters import word_span
from scorer.spacing import found_in

from ..support import conllu_text, parse, tree_text

TREE = parse(tree_text("the/DET/2/det cook/NOUN/3/nsubj left/VERB/0/root", "Go/VERB/0/root"))


def test_empty_nodes_sort_in_text_order_and_keep_their_number():
    nodes = [empty_node(2, 1), empty_node(2, 10), empty_node(2, 1, opens_sentence=True)]
    assert 2 < nodes[0] < nodes[1] < nodes[2] < 3
    assert list(map(decimal_of, nodes)) == [1, 10, 1]
    assert [TREE.sentence_of(node) for node in (2, *nodes, 3)] == [0, 0, 0, 1, 1]


def test_a_mentions_span_leaves_out_empty_nodes_at_its_edges():
    mention = Mention((empty_node(0, 1), 1, 2, empty_node(2, 1)), 1)
    assert (mention.start, mention.end, TREE.text_of(mention)) == (1, 3, "∅ cook left ∅")
    assert word_span(TREE, mention.nodes, "e2e") == (1, 3)
    with pytest.raises(InputError, match="e2e cannot express"):
        word_span(TREE, (0, 2), "e2e")


def test_runs():
    assert runs_of([1, 2, 4, 6, 7]) == [range(1, 3), range(4, 5), range(6, 8)]


def test_parents_depths_and_heads():
    assert [(w.parent, w.depth, w.sentence) for w in TREE.words] == [
        (1, 2, 0), (2, 1, 0), (-1, 0, 0), (-1, 0, 1)
    ]  # fmt: skip
    assert [derived_head(nodes, TREE) for nodes in [(0, 1), (0, 1, 2), (0, 2)]] == [1, 2, 2]


def test_a_cycle_is_cut():
    assert parse(tree_text("a/X/2/obj b/X/1/obj")).tree == ([1, -1], [1, 0], [1])


def test_placeholder_heads_are_no_tree():
    assert TREE.has_tree
    assert not parse(conllu_text("a b")).has_tree
    assert not parse(tree_text("a/X/0/root b/X/1/dep c/X/2/dep")).has_tree
    assert parse(tree_text("a/X/0/root b/X/1/obj")).has_tree


@pytest.mark.parametrize("span", [(1, 1), (-1, 1), (1, 3), (0.0, 1)])
def test_a_bad_span_is_refused(span):
    with pytest.raises(InputError, match="the span"):
        Document.from_words([["a", "b"]], [[span]])


def test_running_text_keeps_multiword_tokens_and_paragraphs():
    document = Document.from_words([["do", "n't", "de", "el", "!"], ["No"]])
    tokens = [MultiwordToken(0, 2, "don't", True), MultiwordToken(2, 4, "del", False)]
    sentences = [sentence._replace(opens_paragraph=True) for sentence in document.sentences]
    document = replace(document, multiword_tokens=tokens, sentences=sentences)
    assert document.text == "don't del!\n\nNo"
    assert document.offsets == [(0, 2), (2, 5), (6, 9), (6, 9), (9, 10), (12, 14)]


def test_words_are_found_only_in_a_text_that_spells_them_out():
    assert found_in("a, b", ["a", "b"]).offsets == [(0, 1), (3, 4)]
    assert found_in("a x b", ["a", "b"]) is None
    assert found_in("b a", ["a", "b"]) is None
