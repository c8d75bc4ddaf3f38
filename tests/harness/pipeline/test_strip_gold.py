"""Resolvers see none of the gold, and responses inherit none of it."""

import pickle
from dataclasses import fields

import pytest

import harness
from harness.pipeline import strip_gold as module
from harness.pipeline.inference import ResolverInput
from harness.pipeline.strip_gold import gold_mentions, strip_gold
from resolvers import Resolution
from scorer import Document, InputError, Mention, SelfCheckError, Sentence
from tests.support import conllu_text, parse, tree_text

from .helpers import Spy, documents

KEY = conllu_text(
    "Ada=(gold1-goldtype-1) Bo=(gold2-goldtype-1) #1:goldrel=(gold1-goldtype-1)",
    "They=(gold3-goldtype-1)|SplitAnte=gold1<gold3,gold2<gold3 "
    "hands=(gold4-goldtype-1)|Bridge=gold3<gold4:goldpart",
)
KEY = KEY.replace("id = d", "id = goldid\n# meta::genre = goldgenre").replace("= s", "= golds")
ALLOWED = {"forms", "sentences", "rows", "multiword_tokens", "written"}


@pytest.mark.parametrize("mentions", ["detected", "gold"])
def test_a_resolver_sees_no_ids_types_bridges_or_split_antecedents(write, mentions):
    key = parse(KEY)
    assert (len(key.entity_links), len(key.entity_types), len(key.empty_nodes)) == (3, 4, 1)
    spy = Spy()
    harness.compare(spy, write("key.conllu", KEY), mentions=mentions)
    ((document, given),) = spy.calls
    assert len(given) == (4 if mentions == "gold" else 0)
    assert b"gold" not in pickle.dumps([vars(document), given])
    blank = Document(None, ())
    shown = {f.name for f in fields(blank) if getattr(document, f.name) != getattr(blank, f.name)}
    assert shown <= ALLOWED


def test_a_response_inherits_no_links_or_types():
    key = parse(KEY)
    given = ResolverInput(key, key, None, 1)
    response = given.output("", given.mentions(None), Resolution([[Mention((0,), 0)]])).response
    assert (response.entity_ids, response.entity_types) == (["d1.e1"], {})
    assert not response.entity_links


def test_speakers_paragraphs_and_trees_stay():
    text = tree_text("speaker=Ada addressee=Bo Go/VERB/0/root home/NOUN/1/obj")
    key = parse(text.replace("# sent_id", "# newpar\n# sent_id"))
    parents = key.tree.parents
    stripped = strip_gold(key)
    assert stripped.sentences == (Sentence(0, 2, None, "Ada", "Bo", True),)
    assert stripped.tree.parents == parents and stripped.tree.parents is not parents


def test_a_document_without_sentences_is_one_sentence_unless_it_is_empty():
    assert strip_gold(Document("d", ["a", "b"])).sentences == (Sentence(0, 2),)
    assert strip_gold(Document("d", [])).sentences == ()
    with pytest.raises(InputError, match="does not give the words"):
        strip_gold(Document("d", ["", ""]))


def test_gold_mentions_come_in_text_order_without_empty_nodes():
    late, zero, early = Mention((3,), 3), Mention((0.25,), 0.25), Mention((0, 0.25, 1), 1)
    mapping = gold_mentions([(late, zero), (early,)])
    assert list(mapping.items()) == [(Mention((0, 1), 1), early), (late, late)]


def test_a_leak_from_a_document_in_memory_fails_the_self_check(monkeypatch):
    monkeypatch.setattr("harness.pipeline.inference.strip_gold", lambda document: document)
    monkeypatch.setattr(module, "strip_gold", lambda document: document)
    with pytest.raises(SelfCheckError, match="annotations"):
        harness.compare(Spy(), documents(1))
