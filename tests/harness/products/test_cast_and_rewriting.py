"""Entities by name: as a table, in place of pronouns, and in spaCy."""

import csv
import io
import subprocess
import sys
from importlib.util import find_spec
from itertools import accumulate, pairwise

import pytest

from harness.products.cast import cast_of
from scorer import Document
from tests.support import assert_refused, run, tree_text, unavailable

# Its entities are given as patterns. Only the link from "the captain" is unsure.
RESOLVER = """
import re
from dataclasses import replace
from resolvers import Link, Resolution
NEEDS, ENTITIES = set(), %r
print("loaded")
def resolve(document, mentions):
    patterns = (rf"(?<![^\\W_])(?:{one})(?![^\\W_])" for one in ENTITIES)
    spans = [[m.span() for m in re.finditer(one, document.text)] for one in patterns]
    found = Resolution.from_characters(document, spans)
    links = [Link(b, a) for entity in found.entities for a, b in zip(entity, entity[1:])]
    scores = {m: 0.5 if document.text_of(m) == "the captain" else 0.95 for m, *_ in links}
    return replace(found, links=links, scores=scores)
"""
MARIA = "Maria Lopez|Maria|the captain|[Ss]he|[Hh]er|hers|herself|I"


@pytest.fixture
def resolved(write):
    def resolve(text, entities, *options):
        files = write("story.txt", text), "--resolver", write("given.py", RESOLVER % (entities,))
        command = sys.executable, "-m", "harness", "resolve", *files, *options
        return subprocess.run(command, capture_output=True, check=True).stdout.decode()

    return resolve


def test_pronouns_become_names_and_no_other_byte_moves(resolved):
    text = (
        "\ufeffMaria  met us.\r\n\r\nMaria Lopez 😀 won. {0} ran. {1} dog saw _{2}_, "
        "gave {2} a bone, and thought it {3}.\t“I hurt,” {4} told herself. "
        "The twins ran. {5} hats fell.\r\n"
    )
    before = text.format("She", "Her", "her", "hers", "she", "Their")
    name = "Maria Lopez"
    after = text.format(name, f"{name}'s", name, f"{name}'s", name, "The twins'")
    entities = [MARIA, "The twins|Their", "it"]
    assert resolved(before, entities, "--format", "text", "--threshold", "0") == after


def test_a_threshold_stops_a_name_at_an_unsure_link(resolved):
    text, options = (
        "Maria sang. She saw the captain. She left.",
        ("--format", "text", "--threshold"),
    )
    assert resolved(text, [MARIA], *options, "0.4") == text.replace("She", "Maria")
    assert resolved(text, [MARIA], *options, "0.9") == text.replace("She", "Maria", 1)
    assert resolved(text, [MARIA], *options, "0.99") == text
    assert_refused(run("resolve", "sample", *options, "0.5"), "sieve gives none")
    assert_refused(run("resolve", "sample", "--threshold", "0.5"), "--format text")


def test_with_trees_a_name_loses_its_clause_and_her_goes_by_its_relation(write):
    path = write(
        "story.conllu",
        tree_text(
            "Poor/ADJ/2/amod Mary/PROPN/5/nsubj who/REL/4/nsubj sang/VERB/2/acl:relcl "
            "left/VERB/0/root",
            "We/PRON/2/nsubj gave/VERB/0/root her/PRON/2/iobj flowers/NOUNS/2/obj",
            "Her/PRON/2/nmod:poss dog/NOUN/3/nsubj barked/VERB/0/root",
        ),
    )
    text = run("resolve", path, "--format", "text").stdout
    assert text == "Poor Mary who sang left We gave Mary flowers Mary's dog barked"


def test_a_row_per_entity_in_which_formulas_stay_text(resolved, tmp_path):
    text = "Prices rose.\r\nMaria, the captain, is Maria Lopez. She and her crew left."
    resolved(text, ["Prices", MARIA], "-o", tmp_path / "out.csv")
    maria, other = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8")))
    assert list(maria.values())[:8] == [
        *("story", "Maria Lopez", "Maria; the captain", "person", "she; her", "5", "2", "14")
    ]
    assert other["count"] == "1"
    named = tree_text("=cmd|'x',\"y\"/PROPN/2/nsubj left/VERB/0/root").replace("id = d", "id = @A1")
    (row,) = csv.DictReader(io.StringIO(run("resolve", "-", "--format", "csv", input=named).stdout))
    assert (row["document"], row["name"]) == ("'@A1", "'=cmd|'x',\"y\"")


def test_the_text_is_not_written_over_itself(write):
    story = write("texts/story.txt", "She left.")
    for source in story, story.parent:
        assert_refused(run("resolve", source, "-o", story), "would be lost")


def test_the_spacy_component(write, capfd, tmp_path):
    if not find_spec("spacy"):
        unavailable("the extra 'spacy' is not installed")
    import spacy

    nlp = spacy.blank("en")
    resolver = write("given.py", RESOLVER % ([MARIA, "boat"],))
    nlp.add_pipe("coref_harness", config={"resolver": str(resolver)})
    texts = ["😀 Maria Lopez sold her boat.\r\n\r\nShe left.", "", "Nobody did."]
    first, *rest = nlp.pipe(texts)
    for doc in first, nlp(texts[0]):
        ((key, entity),) = doc.spans.items()
        assert (key, entity.attrs["name"]) == ("coref_clusters_1", "Maria Lopez")
        assert [span.text for span in entity] == ["Maria Lopez", "her", "She"]
    assert [len(doc.spans) for doc in rest] == [0, 0]
    assert capfd.readouterr().err.count("loaded") == 1
    nlp.to_disk(tmp_path / "pipeline")
    assert len(spacy.load(tmp_path / "pipeline")(texts[0]).spans) == 1


@pytest.mark.parametrize(
    ("mentions", "best"),
    [
        (["The TSI", "the Tessary Survey Institute", "the TSI"], "the Tessary Survey Institute"),
        (["Berg", "Ada Berg's", "a doctor"], "Ada Berg"),
        (["A van", "the poor thing", "that van"], "that van"),
        (["He", "his", "his"], "his"),
    ],
)
def test_the_best_name(mentions, best):
    sentences = [mention.replace("'s", " 's").split() for mention in mentions]
    spans = list(pairwise(accumulate(map(len, sentences), initial=0)))
    document = Document.from_words(sentences, [spans])
    assert [one.name for one in cast_of(document, document.entities)] == [best]
