"""Batches, parsing, skipping, and what a run leaves alone."""

import gc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import pytest

import harness
from harness.pipeline.pipeline import Run, total_usage
from harness.pipeline.settings import RunSettings
from harness.plugins.systems import resolver_named
from resolvers import Resolution
from resolvers.metered import Metered
from scorer import Document, InputError
from scorer.problems import Place
from tests.support import conllu_text, tree_text

from .helpers import FakeParser, Spy, documents

NAME = attrgetter("name")


class Paid(Metered):
    NEEDS, batch_size = frozenset(), 3

    def __init__(self, fails_on=None):
        self.usage, self.sizes, self.fails_on = Counter(), [], fails_on

    def batch(self, pairs):
        self.sizes.append(len(pairs))
        self.usage["requests"] += len(pairs)
        return [
            InputError("no") if d.forms[0] == self.fails_on else Resolution([]) for d, _ in pairs
        ]


@pytest.mark.parametrize(("count", "words", "expected"), [(17, 3, [16, 1]), (3, 2000, [2, 1])])
def test_a_batch_ends_at_a_number_of_documents_or_words(count, words, expected):
    spy, sizes = Spy(), []
    spy.batch = lambda pairs: sizes.append(len(pairs)) or [Resolution([]) for _ in pairs]
    list(harness.resolve(documents(count, words), spy))
    assert sizes == expected


def test_without_batches_documents_are_read_one_at_a_time():
    source = iter(documents(3))
    assert next(Run(RunSettings()).over(source, [resolver_named(Spy())], NAME)) == "d0"
    assert len(list(source)) == 2


def test_a_paid_resolver_sets_the_batch_size_and_is_counted_even_when_it_fails():
    runs, paid = [Run(RunSettings()), Run(RunSettings())], Paid()
    list(runs[0].over(documents(4, 3000), [resolver_named(paid)], NAME))
    assert paid.sizes == [3, 1]
    with pytest.raises(InputError, match="d3"):
        list(runs[1].over(documents(5), [resolver_named(Paid("w3"))], NAME))
    assert total_usage(runs) == {"Paid": {"requests": 9}}


def test_one_document_can_be_chosen_by_its_id():
    assert list(Run(RunSettings()).over(documents(3), [], NAME, only="d1")) == ["d1"]
    with pytest.raises(InputError, match=r"no document 'd11'\. Did you mean 'd1'"):
        list(Run(RunSettings()).over(documents(3), [], NAME, only="d11"))


def test_a_repeated_id_gets_a_warning_but_a_missing_one_does_not():
    run, unnamed = Run(RunSettings()), Document(None, ["a"])
    assert list(run.over([unnamed, unnamed, *documents(1) * 2], [], NAME)) == [
        "#1",
        "#2",
        "d0",
        "d0",
    ]
    (warning,) = run.log.warnings
    assert "'d0' is repeated" in warning


def test_keep_going_skips_only_errors_about_the_document():
    def examine(prepared, place=None):
        if prepared.name == "d1":
            raise InputError("bad.", place or prepared.document.place)
        return prepared.name

    ticks = []
    run = Run(RunSettings(keep_going=True), progress=lambda: ticks.append(1))
    assert list(run.over([InputError("unreadable."), *documents(3)], [], examine)) == ["d0", "d2"]
    assert ([error.message for error in run.skipped], len(ticks)) == (["unreadable.", "bad."], 3)
    with pytest.raises(InputError, match="cache: bad"):
        list(run.over(documents(3), [], lambda prepared: examine(prepared, Place("cache"))))
    with pytest.raises(InputError, match="bad"):
        list(Run(RunSettings(keep_going=True)).over(documents(2)[1:], [], examine))
    with pytest.raises(InputError, match="bad"):
        list(Run(RunSettings()).over(documents(3), [], examine))


def test_gold_mentions_need_some_annotated_document():
    settings, bare = RunSettings(gold_mentions=True), Document("bare", ["a"])
    assert list(Run(settings).over([*documents(1), bare], [], NAME)) == ["d0", "bare"]
    with pytest.raises(InputError, match="needs annotated input"):
        list(Run(settings).over([bare], [], NAME))


@pytest.mark.parametrize("parser", [None, "model"])
def test_a_words_only_resolver_sees_a_parse_only_if_the_user_asked_for_one(monkeypatch, parser):
    FakeParser("model").install(monkeypatch)
    words, trees = Spy(), Spy(needs=["trees"])
    comparison = harness.compare({"words": words, "trees": trees}, documents(1), parser=parser)
    assert [spy.calls[0][0].has_tree for spy in (words, trees)] == [bool(parser), True]
    assert "parser:model" in comparison.signature


def test_the_inputs_trees_are_replaced_only_if_the_user_asked_for_a_parser(monkeypatch):
    FakeParser("model").install(monkeypatch)
    spy = Spy(needs=["trees"])
    for parser in None, "model":
        list(harness.resolve(tree_text("Go/VERB/0/root"), spy, parser=parser))
    assert [document.words[0].lemma for document, _ in spy.calls] == ["go", "model"]


def test_trees_from_a_file_reach_the_resolver_and_the_signature(write):
    key, spy = write("key.conllu", conllu_text("Ada=(e1--1) left=(e1--1)")), Spy()
    trees = write("trees.conllu", tree_text("Ada/PROPN/2/nsubj left/VERB/0/root"))
    assert "trees:" in harness.compare(spy, key, trees=trees).signature
    assert spy.calls[0][0].words[0].deprel == "nsubj"
    with pytest.raises(InputError, match="not both"):
        RunSettings(trees=trees, parser="model")


def test_a_voter_that_is_also_compared_runs_once(write, tmp_path):
    code = "from resolvers import Resolution\nNEEDS = set()\ndef resolve(document, mentions):\n"
    code += "    print(end='x', file=open(__file__ + '.log', 'a'), flush=True)\n"
    first, second = (write(name, code + "    return Resolution([])") for name in ("a.py", "b.py"))
    harness.compare([first, f"vote:{first},{second}"], documents(2))
    assert (tmp_path / "a.py.log").read_text() == "xx"


@pytest.mark.parametrize("threads", [0, 2])
def test_the_library_leaves_the_garbage_collector_alone(monkeypatch, threads):
    changes, spy = [], Spy()
    for name in "set_threshold", "disable", "enable", "freeze":
        monkeypatch.setattr(gc, name, lambda *_, name=name: changes.append(name))
    book = Document.from_words([["word"] * 10] * 2000, [[(0, 1), (2, 3)]])
    with ThreadPoolExecutor(2) as pool:
        list(harness.resolve(book, spy, executor=pool if threads else None))
        harness.compare(spy, [book], executor=pool if threads else None)
    assert (changes, len(spy.calls)) == ([], 2)
