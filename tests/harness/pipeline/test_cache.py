"""What a cache key depends on, and what an entry holds."""

import pytest

import harness
from harness.pipeline.cache import Cache, cache_key, document_content
from harness.pipeline.cached_resolution import (
    CachedResolution,
    decode_resolution,
    encode_resolution,
)
from harness.pipeline.strip_gold import strip_gold
from resolvers import Decision, Link, Mention, Quotation, Resolution
from scorer import Document, InputError
from scorer.repair.record import Repair
from tests.support import conllu_text, parse, tree_text

from .helpers import FakeParser, Spy

SENTENCE = "Ada/PROPN/2/nsubj saw/VERB/0/root Bo/PROPN/2/obj"


@pytest.mark.parametrize(
    "changed",
    [
        SENTENCE.replace("2/obj", "1/obj"),
        SENTENCE.replace("obj", "obl"),
        SENTENCE.replace("VERB", "NOUN"),
        f"speaker=Cy {SENTENCE}",
    ],
)
def test_the_same_words_with_another_tree_or_speaker_are_resolved_again(tmp_path, changed):
    spy, counts = Spy(needs=["trees"]), []
    for sentence in SENTENCE, SENTENCE, changed:
        list(harness.resolve(tree_text(sentence), spy, cache=tmp_path))
        counts.append(len(spy.calls))
    assert counts == [1, 1, 2]


def test_other_gold_mentions_are_resolved_again(tmp_path):
    spy = Spy()
    for span in (0, 1), (0, 1), (1, 2):
        key = Document.from_words([["Ada", "Bo", "Cy"]], [[span, (2, 3)]])
        harness.compare(spy, [key], mentions="gold", cache=tmp_path)
    assert len(spy.calls) == 2


@pytest.mark.parametrize("source", ["Ada saw Bo.", conllu_text("Ada saw Bo")])
def test_another_parser_model_parses_again(tmp_path, monkeypatch, source):
    spy, parsed = Spy(needs=["trees"]), []
    for model in "old", "old", "new":
        parser = FakeParser(model).install(monkeypatch)
        list(harness.resolve(source, spy, cache=tmp_path))
        parsed.append(parser.parsed)
    assert parsed == [1, 0, 1]
    assert [document.words[0].lemma for document, _ in spy.calls] == ["old", "new"]


def test_keys_and_entries_are_those_of_the_first_releases(tmp_path):
    """The hashes were computed by release 452bb3b."""
    rows = "1\tIt\tit\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\trains\train\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    content = document_content(strip_gold(parse(f"# speaker = Ada\n{rows}")))
    key = cache_key("resolver", ("f", "", "1"), content, [Mention((0,), 0)])
    assert key == "566b2edd53f0f763c29be2ee2bd09e3a652dd89935b5624ce56c77552db50f82"
    key = cache_key("parser", "model", ["It rains"])
    assert key == "0b49a469f2a44c60e2dc336f65bc9a6da0ce1f9653c09bf46e51dd5e5c28e0ee"
    Cache(tmp_path).put(key, [1])
    checksum = "6d46c922394c3348b968091e6016d4f5b04e562e345a6e4f379871540ddd5486"
    entry = (tmp_path / f"{key}.jsonl").read_text()
    assert entry == f'{{"version": 1, "sha256": "{checksum}"}}\n[1]\n'


def test_only_missing_values_are_computed_and_errors_are_not_stored(tmp_path):
    cache, error = Cache(tmp_path / "new" / "folder"), InputError("no")
    cache.put("b", [])
    values = cache.get_or_compute("abc", [1, 2, 3], lambda items: [items, error])
    assert values == [[1, 3], [], error]
    assert [cache.get(key) for key in "abc"] == [[1, 3], [], None]


def test_a_cache_that_cannot_be_written_is_named(write):
    with pytest.raises(InputError, match="file: cannot write to the cache"):
        Cache(write("file", "")).put("a", 1)


def test_every_part_of_a_resolution_is_stored(tmp_path):
    a, b, c, d = (Mention.span(start, start + 2, start + 1) for start in range(4))
    resolution = Resolution(
        [[a, b], [c]],
        [Link(b, a, "rule", "why")],
        {c},
        [Decision(b, "rule", "note", [(d, "too far")])],
        {a: ["plural"]},
        {b: 0.25},
        {a},
        [Repair("dropped word", 2, "it")],
        bridges=[Link(c, a, "part", "of it")],
        split_antecedents=[Link(c, b, "group", "both")],
        non_referring={d},
        deixis=[[a, d]],
        quotations=[Quotation(0, 1, a, c, "a tag", 0.5), Quotation(2, 3)],
        sureness={b: 0.125},
    )
    Cache(tmp_path).put("key", encode_resolution(resolution))
    assert decode_resolution(Cache(tmp_path).get("key", CachedResolution)) == resolution


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"entities": [[0]]},
        {"entities": [[-1]], "mentions": [[[0], 0]]},
        {"scores": [[0, 1.5]], "mentions": [[[0], 0]]},
        {"decisions": [[0, "rule", "", [[1, "why"]]]], "mentions": [[[0], 0]]},
        {"seconds": -1},
        {"links": None},
    ],
)
def test_an_entry_that_does_not_fit_its_schema_is_computed_again(tmp_path, change):
    spy, cache = Spy(), Cache(tmp_path)
    expected = list(harness.resolve(tree_text(SENTENCE), spy, cache=tmp_path))
    (path,) = tmp_path.iterdir()
    empty = {name: [] for name in cache.get(path.stem)} | {"seconds": 0}
    cache.put(path.stem, empty | change if change else cache.get(path.stem))
    assert list(harness.resolve(tree_text(SENTENCE), spy, cache=tmp_path)) == expected
    assert len(spy.calls) == (2 if change else 1)


@pytest.mark.parametrize("source", ["Ada saw Bo.", conllu_text("Ada saw Bo")])
def test_a_parse_that_does_not_fit_its_schema_is_made_again(tmp_path, monkeypatch, source):
    parser = FakeParser("model").install(monkeypatch)
    expected = list(harness.resolve(source, Spy(needs=["trees"]), cache=tmp_path))
    for path in tmp_path.iterdir():
        Cache(tmp_path).put(path.stem, [[["1", "Ada"]]])
    assert list(harness.resolve(source, Spy(needs=["trees"]), cache=tmp_path)) == expected
    assert parser.parsed == 2
