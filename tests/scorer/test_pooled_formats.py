"""Entities that span documents, through conversion and in formats that have no ids."""

import pytest

import harness
import scorer

from ..support import run
from .test_pooling import scico, text

KEY = text("a", "x=(e1) y=(e1) z=(e2)") + text("b", "x=(e3) y=(e3) z=(e2)")


def muc(*files):
    return scorer.score(*files, across_documents="all").metrics["muc"][:2]


@pytest.mark.parametrize("format", ["e2e", "jsonl", "crac-text", "brat", "webanno"])
def test_a_format_without_ids_joins_no_documents_and_conversion_says_so(write, format):
    key = write("key.conllu", KEY)
    response = key.with_name("response")
    done = run("convert", key, "--format", format, "-o", response)
    assert "entity ids of earlier documents (1)" in done.stderr
    if format == "crac-text":
        response = response.rename(response.with_suffix(".txt"))
    assert muc(key, response) == (2 / 3, 1)
    (system,) = harness.compare([str(response)], key, across_documents="all").systems
    assert system.metrics["muc"][:2] == (2 / 3, 1)
    (note,) = scorer.score(response, key, across_documents="all").notes
    assert "no ids" in note


@pytest.fixture
def topics(write):
    """A SciCo file whose one entity has a mention in each document, and its copy in CoNLL-U."""
    source = write("key.jsonl", scico([0, 0, 0, 4], [1, 2, 2, 4], [1, 0, 0, 5]))
    run("convert", source, "-o", source.with_suffix(".conllu"))
    return source, source.with_suffix(".conllu")


def test_links_between_documents_are_copied_onto_a_key_with_topics(topics, tmp_path):
    source, key = topics
    for response in source, key:
        run("convert", response, "--key", key, "-o", tmp_path / "out.conllu")
        assert muc(key, tmp_path / "out.conllu") == (1, 1)


def test_they_are_announced_if_the_key_has_none(topics, write):
    source, key = topics
    plain = write("plain.conllu", key.read_text().replace("meta::topic", "note"))
    done = run("convert", source, "--key", plain)
    assert "<stdout>: left out of conllu: entity ids of earlier documents (2)" in done.stderr


def test_an_entity_with_a_mention_in_each_document_is_no_singleton(topics, tmp_path):
    source, key = topics
    run("convert", source, "--drop-singletons", "-o", tmp_path / "out.conllu")
    assert muc(key, tmp_path / "out.conllu") == (1, 1)
    assert [len(document.entities) for document in scorer.read(tmp_path / "out.conllu")] == [1] * 4
