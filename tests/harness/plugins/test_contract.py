"""Resolvers that need only words, work in batches, hold a model, or are plain functions."""

import re
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import harness
import scorer
from resolvers import Document, Link, Resolution
from scorer import InputError
from tests.support import INPUTS, SAMPLE, real_data, run, run_json

WORDS_ONLY = """
import re
from resolvers import Resolution

NEEDS = set()

def my_model(text):
    found = {}
    for word in re.finditer(r"\\b[^\\W\\d]{3,}", text):
        if word[0].istitle():
            found.setdefault(word[0], []).append(word.span())
    return [spans for spans in found.values() if spans[1:]]

def resolve(document, mentions):
    assert not mentions
    return Resolution.from_characters(document, my_model(document.text))
"""
HOLDER = """
import pathlib
from resolvers import Resolution

NEEDS = set()
folder = pathlib.Path(__file__).parent

def note(what):
    with open(folder / "log", "a") as log:
        print(what, file=log)

class Model:
    def __init__(self):
        note("load")
        self.end = int((folder / "model").read_text())

    def __call__(self, document, mentions):
        note("one")
        return Resolution.from_spans(document, [[(0, self.end)]])

    def batch(self, pairs):
        note(f"batch{len(pairs)}")
        return [Resolution.from_spans(document, [[(0, self.end)]]) for document, _ in pairs]

    def close(self):
        note("close")

def load(options):
    return Model()
"""


def needing(*needs):
    def decorate(function):
        function.NEEDS = set(needs)
        return function

    return decorate


def given_to_a_resolver(source):
    seen = []
    list(harness.resolve(source, needing()(lambda one, _: seen.append(one) or Resolution([]))))
    return seen


@pytest.mark.parametrize("name", ["litbank/ten.conll", "czech/pdtc.conllu", "litbank/dev"])
def test_words_alone_need_no_parser(write, name):
    found = run_json("compare", write("toy.py", WORDS_ONLY), "--corpus", real_data(name))
    assert found["systems"][0]["metrics"]["conll"]["f1"] > 0.01
    assert "parser" not in found["signature"]


@pytest.mark.parametrize("key", ["e2e.jsonlines", "crac.json", "fastcoref.jsonlines", "key.conll"])
def test_words_alone_in_each_format(key):
    @needing()
    def oracle(document, mentions):
        answers = {"".join(one.forms): one for one in scorer.read(INPUTS / key, gold=True)}
        gold = answers["".join(document.forms)]
        assert document.text == gold.text
        entities = (
            [(gold.offsets[m.start][0], gold.offsets[m.end - 1][1]) for m in entity]
            for entity in gold.entities
        )
        return Resolution.from_characters(document, entities)

    (system,) = harness.compare(oracle, INPUTS / key).systems
    assert system.result.metrics["conll"].f1 == 1


def test_plain_text_without_a_parser(write):
    text = "\ufeffMr. Berg can’t row.\r\nBerg  sails.\r\n"
    path = write("story.txt", text)
    (record,) = harness.resolve(path, write("toy.py", WORDS_ONLY))
    assert record["words"] == ["Mr.", "Berg", "ca", "n’t", "row", ".", "Berg", "sails", "."]
    assert [text[m["start_char"] : m["end_char"]] for m in record["entities"][0]] == ["Berg"] * 2
    (document,) = given_to_a_resolver(path)
    assert document.text == "Mr. Berg can’t row.\nBerg  sails.\n"
    assert [document.text[start:end] for start, end in document.offsets] == record["words"]
    assert len(document.sentences) == 2


def test_the_text_has_multiword_tokens_whole():
    rows = "1-2 del", "1 de", "2 el", "3 mar"
    text = "".join("\t".join([*row.split(), *"_" * 8]) + "\n" for row in rows)
    (document,) = given_to_a_resolver(text)
    assert (document.text, list(document.offsets)) == ("del mar", [(0, 3), (0, 3), (4, 7)])


def test_character_offsets_in_a_key_do_not_shape_the_words(write):
    line = '{"text": "The ex-pilot left.", "clusters": [[[%d, 12]]]}'
    first, second = (given_to_a_resolver(write("a.jsonl", line % start))[0] for start in (0, 7))
    assert first == second


def test_a_span_inside_a_word_takes_the_word():
    document = Document.from_words([["Ada", "Berg", "left"]])
    found = Resolution.from_characters(document, [[(5, 7), (9, 13)], [(4, 8)], [(1, 6)], []])
    assert sorted([m.nodes for m in entity] for entity in found.entities) == [
        [(0, 1)],
        [(1,)],
        [(2,)],
    ]
    for span, cause in ((3, 4), "no word"), ((9, 14), "outside"), ((1.5, 3), "whole numbers"):
        with pytest.raises(ValueError, match=cause):
            Resolution.from_characters(document, [[span]])


@pytest.mark.parametrize("mentions", ["detected", "gold"])
def test_a_mention_without_a_head_gets_it_from_the_keys_tree(write, sample_text, mentions):
    gold = {tuple(one.forms): one.entities for one in scorer.read(SAMPLE)}
    flat = re.sub(r"(?m)^([0-9]+(?:\t[^\t]*){5})\t[0-9]+\t[^\t]*", r"\1\t0\troot", sample_text)

    @needing()
    def oracle(document, _):
        spans = [[(m.start, m.end) for m in entity] for entity in gold[tuple(document.forms)]]
        return Resolution.from_spans(document, spans)

    trees = write("flat.conllu", flat)
    (system,) = harness.compare(oracle, trees=trees, heads="tree", mentions=mentions).systems
    assert system.result.metrics["conll"].f1 == 1


def test_functions_and_labels():
    def alone(document, mentions):
        return Resolution([[mention] for mention in mentions])

    assert [one.name for one in harness.compare([alone, "giant"]).systems] == ["alone", "giant"]
    comparison = harness.compare({"<mine>": alone, "theirs": "singletons"}, scorer.read(SAMPLE))
    mine, theirs = comparison.systems
    assert mine.conll_other_singletons == theirs.conll_other_singletons > 0
    assert "<th>&lt;mine&gt;</th>" in comparison._repr_html_()
    assert run_json("compare", "wide=sieve:window=9")["systems"][0]["name"] == "wide"


def test_needs_is_checked():
    with pytest.raises(InputError, match="subset"):
        harness.compare(needing("tree")(lambda *_: None))


def test_scores_are_shown_and_checked():
    def unsure(document, mentions, score=0.25):
        return Resolution.from_links(
            mentions, [Link(*mentions[1::-1])], scores={mentions[1]: score}
        )

    assert next(harness.resolve(SAMPLE, unsure))["entities"][0][1]["probability"] == 0.25
    with pytest.raises(InputError, match="from 0 to 1"):
        harness.compare(lambda *given: unsure(*given, score=float("nan")))


def test_a_model_is_loaded_for_each_call_used_in_batches_and_closed(write, tmp_path):
    holder = write("holder.py", HOLDER)
    for end in 1, 2:
        write("model", str(end))
        assert {one["entities"][0][0]["end"] for one in harness.resolve(SAMPLE, holder)} == {end}
    assert (tmp_path / "log").read_text().split() == ["load", "batch5", "close"] * 2


def test_workers_close_their_models_and_see_a_changed_one(write, tmp_path):
    holder = write("holder.py", HOLDER)
    with ProcessPoolExecutor(1) as pool:
        for end in 1, 2:
            write("model", str(end))
            first, *_ = harness.resolve(SAMPLE, holder, executor=pool)
            assert first["entities"][0][0]["end"] == end
    assert (tmp_path / "log").read_text().split() == ["load", "batch5", "close"] * 2


def test_a_failed_batch_loses_only_the_document_at_fault(write):
    holder = write("holder.py", HOLDER)
    write("model", "3")
    for name, text in ("a", "One two three"), ("b", "One"):
        write(f"in/{name}.txt", text)
    done = run("resolve", holder.parent / "in", "--resolver", holder)
    assert (done.returncode, "batch of 2 documents" in done.stderr) == (2, True)
    with pytest.warns(UserWarning, match="b.txt"):
        found = list(harness.resolve(holder.parent / "in", holder, keep_going=True))
    assert [len(one["entities"]) for one in found] == [1, 0]


def test_a_resolver_is_called_by_one_thread_at_a_time():
    busy = threading.Lock()

    def fragile(document, mentions):
        assert busy.acquire(blocking=False)
        time.sleep(0.02)
        busy.release()
        return Resolution([])

    with ThreadPoolExecutor(4) as pool:
        assert len(list(harness.resolve(SAMPLE, fragile, executor=pool))) == 5
