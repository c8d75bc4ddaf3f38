"""From text as people write it to entities, with the shipped models."""

import subprocess
import sys
from itertools import chain

import pytest

import harness
import scorer
from resolvers import Resolution
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.resolvers.reported_texts import KINDS, wrong_kinds
from tests.support import SAMPLE, run


@pytest.mark.parametrize(("resolver", "least"), [("sieve", 9), ("learned", 11)])
def test_the_kinds_of_text_that_users_complain_about(resolver, least):
    wrong = wrong_kinds(resolver)
    assert len(KINDS) - len(wrong) >= least, wrong


def sentences(text):
    found = []

    def look(document, mentions):
        found.extend(" ".join(document.forms[start:end]) for start, end, *_ in document.sentences)
        return Resolution([])

    list(harness.resolve(text, look))
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Mr. J. R. Okafor came at 5 p.m. on Monday. Dr. Lund didn't.",
            ["Mr. J. R. Okafor came at 5 p.m. on Monday .", "Dr. Lund did n't ."],
        ),
        ("‘It’s late,’ she said. ‘Go home.’", ["' It 's late , ' she said .", "' Go home . '"]),
        ("Packing\n\n- a tent\n- two maps", ["Packing", "- a tent", "- two maps"]),
        ("Ida: Are you in?\nOlaf: I am.", ["Ida :", "Are you in ?", "Olaf :", "I am ."]),
        (
            "See https://example.org/a.b?c=1. It is _very_ good👍🏽👍🏽",
            ["See https://example.org/a.b?c=1 .", "It is very good 👍🏽 👍🏽"],
        ),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert sentences(text) == expected


def test_text_without_full_stops_is_cut_into_sentences():
    assert max(len(one.split()) for one in sentences("the boat and " * 200)) <= 160


@pytest.mark.parametrize("quotes", ["“”", ("``", "''"), ("‘‘", "’’")])
def test_typography_changes_no_entity_and_offsets_index_the_text(write, quotes):
    clean = 'Mary Berg opened the café. "I can\'t stay," she said.\n\nThe café was empty'
    saved = "\ufeff_Mary Berg_ opened the\r\ncafe\u0301. {}I can’t stay,{} she\r\nsaid.\r\n"
    saved = saved.format(*quotes) + "\r\nThe café was empty\r\n"
    (one,), (other,) = (
        harness.resolve(source, "learned") for source in (clean, write("a.txt", saved))
    )
    for mine, theirs in zip(chain(*one["entities"]), chain(*other["entities"]), strict=True):
        assert (mine["start"], mine["evidence"]) == (theirs["start"], theirs["evidence"])
        assert saved[theirs["start_char"] : theirs["end_char"]] == theirs["text"]
    assert [mention["text"] for mention in other["entities"][0]] == ["Mary Berg", "I", "she"]


@pytest.mark.parametrize(
    "text",
    [
        "A Log\n\nIda: I can't find _the_ oar.\n\nOlaf: It’s here 🙂",
        "`` Row, '' she said. ``He said `stop.''' ‘‘Why?’’ ʼʼ",
    ],
)
def test_the_parser_and_the_resolver_share_one_pass_of_the_encoder(monkeypatch, text):
    from resolvers.neural.pretrained import TorchTransformer

    depths, states = [], TorchTransformer.states

    def counted(transformer, ids, mask=None):
        # Loading adapters tries the encoder on an empty text, which has two pieces.
        if ids.shape[1] > 2:
            depths.append(transformer.layers[-1])
        return states(transformer, ids, mask)

    monkeypatch.delenv("HARNESS_VECTORS", raising=False)
    monkeypatch.setattr(TorchTransformer, "states", counted)
    list(harness.resolve(text, "learned"))
    # All ten layers, and then the two that have adapters.
    assert depths == [10, 2]


def test_the_first_vectors_are_freed_without_the_garbage_collector():
    script = """
import gc, weakref
from resolvers.neural import SHIPPED, model_card, model_folder, torch_encoder
gc.disable()
with model_folder.reading(SHIPPED / "gum", "learned", model_card.Card) as stored:
    spec = stored.encoder
def first():
    (encoded,) = torch_encoder.TorchEncoder(spec)._compute(["Ida rows."])
    return weakref.ref(encoded.vectors)
assert first()() is None
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_parse_keeps_a_corpus_and_agrees_with_the_parser_option(tmp_path):
    parsed = tmp_path / "parsed.conllu"
    assert run("parse", SAMPLE, "-o", parsed).returncode == 0
    for own, found in zip(scorer.read(SAMPLE), scorer.read(parsed), strict=True):
        assert (found.forms, found.sentences, found.annotations) == (
            own.forms,
            own.sentences,
            own.annotations,
        )
        assert found.tree.cuts == [] and found.rows != own.rows
        assert sum(word.deprel == "root" for word in found.words) == len(found.sentences)
    by_file, by_parser = (
        harness.compare("sieve", **how) for how in ({"trees": parsed}, {"parser": "english"})
    )
    assert by_file.systems[0].result.metrics == by_parser.systems[0].result.metrics


@pytest.mark.parametrize("name", ["a.conll", "a.jsonl", "a.ann"])
@pytest.mark.filterwarnings("ignore:.*left out")
def test_it_is_the_default_where_trees_are_missing(tmp_path, name):
    scorer.write(next(scorer.read(SAMPLE)), tmp_path / name)
    comparison = harness.compare("sieve", tmp_path / name)
    assert comparison.systems[0].result.metrics["conll"].f1 > 0.5
    assert "|parser:" in comparison.signature
