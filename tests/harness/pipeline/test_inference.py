"""From a resolver's answer to a response, and combining votes."""

from itertools import count

import pytest

import harness
from harness.pipeline import inference
from harness.pipeline.inference import ResolverInput, combine_votes, run_resolver
from harness.pipeline.settings import RunSettings
from harness.plugins.loading import LoadedResolver, Request
from harness.plugins.output import Output
from harness.plugins.systems import resolver_named
from resolvers import Resolution
from resolvers.english.detection import Detection
from scorer import Document, InputError, Mention
from scorer.document import Annotation
from scorer.problems import Place
from scorer.repair.record import Repair

from .helpers import Spy, documents

WORDS = Document.from_words([list("abcde")])
A, B, C, D, E = (Mention((word,), word) for word in range(5))


def response(resolution, gold=None, optional=()):
    given = ResolverInput(WORDS, WORDS, gold, 7)
    output = given.output("mine", Detection([], frozenset(optional)), resolution)
    return [(a.entity, a.nodes[0], a.head) for a in output.response.annotations]


def test_a_response_is_in_text_order_without_hidden_or_unlinked_optional_mentions():
    resolution = Resolution([[E], [D, B], [C], [A]], hidden={C}, headless={D})
    expected = [("d7.e1", 0, 0), ("d7.e2", 1, 1), ("d7.e2", 3, None)]
    assert response(resolution, optional={D, E}) == expected


def test_with_gold_mentions_a_response_has_those_and_no_others():
    pair, guess = Mention((3, 4), 4), Mention((3, 4), 3)
    resolution = Resolution([[A, guess], [C]], headless={guess})
    expected = [("d7.e1", 0, 0), ("d7.e1", 3, 4), ("d7.e2", 1, 1)]
    assert response(resolution, gold=[(A, B), (pair,)]) == expected


class Batching(Spy):
    def batch(self, pairs):
        return [self(*pair) for pair in pairs]


def answers(resolver, **settings):
    requests = [Request(document, [], Place("file")) for document in documents(2)]
    loaded = LoadedResolver(resolver_named(resolver)).load()
    return run_resolver(loaded, requests, RunSettings(**settings))


def test_documents_share_the_time_of_their_batch_and_the_cache_keeps_it(monkeypatch, tmp_path):
    monkeypatch.setattr(inference, "perf_counter", count(10).__next__)
    assert [seconds for _, seconds in answers(Spy())] == [1, 1]
    spy = Batching()
    for _ in range(2):
        assert [seconds for _, seconds in answers(spy, cache=tmp_path)] == [1.5, 1.5]
    assert len(spy.calls) == 2


def test_a_dry_run_calls_no_free_resolver():
    spy = Spy([(0, 1)])
    assert (answers(spy, dry_run=True), spy.calls) == ([(Resolution([]), 0)] * 2, [])


def test_a_failure_is_raised_or_with_keep_going_returned_and_not_cached(tmp_path):
    broken = Spy([(0, 99)])
    with pytest.raises(InputError, match="failed on file"):
        answers(broken)
    errors = answers(broken, keep_going=True, cache=tmp_path)
    assert [isinstance(error, InputError) for error in errors] == [True, True]
    assert not list(tmp_path.iterdir())


def test_repairs_and_training_documents_get_warnings():
    def resolver(document, mentions):
        return Resolution([], repairs=[Repair("dropped word", 0)] * (document.forms[0] == "w0"))

    resolver.NEEDS, resolver.was_trained_on = set(), lambda document: document.forms[0] == "w1"
    repaired, trained = harness.compare(resolver, documents(3)).warnings
    assert "d0" in repaired and "dropped word" in repaired
    assert "d1" in trained and "trained on" in trained


def voter(name, *mentions, document=WORDS):
    annotations = [Annotation("e", nodes, head, 1) for nodes, head in mentions]
    return Output(name, document, document.with_annotations(annotations))


def test_a_vote_drops_zeros_and_marks_heads_that_no_voter_gave():
    mentions = ((0, 1), None), ((2, 2.25), 2.25), ((3, 3.25, 4), 3)
    vote = resolver_named("vote:giant,singletons")
    resolution = combine_votes(vote, [voter("a", *mentions), voter("b", *mentions)], WORDS)
    assert list(map(sorted, resolution.entities)) == [[Mention((0, 1), 1), Mention((3, 4), 3)]]
    assert resolution.headless == {Mention((0, 1), 1)}
    with pytest.raises(InputError, match="b splits this text into other words"):
        combine_votes(vote, [voter("a"), voter("b", document=documents(1)[0])], WORDS)
