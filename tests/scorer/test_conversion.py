"""To each format and back: all is kept, or a warning counts what is not."""

import logging
import re
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings

import scorer
from scorer import InputError
from scorer.conversion import Conversion
from scorer.formats.table import WRITABLE
from scorer.problems import Log

from ..support import INPUTS, conllu_text, real_data
from .test_properties import BLANK, documents

ENDINGS = {name: format.extensions[0][1:] for name, format in WRITABLE.items()}
NUMBERS = count()


def convert(source, path, format="conllu", key=None, **options):
    log = Log()
    Conversion(format, **options).write(source, path, log, key)
    return " ".join(log.warnings)


def there_and_back(original, folder, format, onto_key=False):
    there, back = (folder / f"{next(NUMBERS)}.{ending}" for ending in (ENDINGS[format], "conllu"))
    lost = convert(original, there, format)
    lost += convert(scorer.read(there), back, key=original if onto_key else None)
    return back, lost


def load_in_udapi(path, caplog):
    from udapi.core.document import Document

    with caplog.at_level(logging.ERROR):
        entities = Document(str(path)).coref_entities
    assert not caplog.records
    return entities


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize("name", ["gum/en_gum-ud-dev.conllu", "litbank/dev", "czech/pdtc.conllu"])
def test_real_corpora(tmp_path, caplog, name, format):
    # The whole corpus goes through CoNLL-U, and a sample of it through the others, to save time.
    original = list(scorer.read(real_data(name)))[:: 1 if format == "conllu" else 5]
    back, lost = there_and_back(original, tmp_path, format)
    found = scorer.score(original, back, singletons=True).metrics["conll"].f1
    assert found == 1 or (
        "czech" in name and found > 0.45 and re.search(r"nodes \([0-9,]+\)", lost)
    )
    assert load_in_udapi(back, caplog)


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize("onto_key", [False, True])
@settings(max_examples=40)
@given(document=documents())
def test_generated_documents(tmp_path_factory, format, onto_key, document):
    back, lost = there_and_back([document], tmp_path_factory.mktemp("trip"), format, onto_key)
    (found,) = scorer.read(back)
    assert found.forms == document.forms
    if not re.search("zero m|gaps|cross|another's span|zero heads|head's sentence", lost):
        assert words_of(found) == words_of(document)


def words_of(document):
    def words(mention):
        return [node for node in mention.nodes if node % 1 == 0]

    return sorted(sorted(map(words, entity)) for entity in document.entities)


def test_losses_are_counted_and_strict_writes_nothing(write, tmp_path):
    text = conllu_text("a=(1[1/2]--1) b c=(1[2/2]--1) #1:dep=(1--1) d=(1--1)")
    source = list(scorer.read(write("in/a.conllu", text)))
    with pytest.raises(InputError, match=r"zero mentions \(1\)"):
        Conversion("e2e").write(source, tmp_path / "a.jsonlines", Log(strict=True))
    assert not (tmp_path / "a.jsonlines").exists()
    lost = convert(source, tmp_path / "a.jsonlines", "e2e")
    assert all(f"{what} (1)" in lost for what in ("gaps", "empty nodes", "declared heads"))


def test_a_response_goes_onto_the_keys_lines(tmp_path):
    key, response = INPUTS / "key.conllu", INPUTS / "fastcoref.jsonlines"
    convert(scorer.read(response), tmp_path / "a.conllu", key=scorer.read(key))
    found = scorer.score(key, tmp_path / "a.conllu", heads="declared", strict=True)
    assert found.metrics == scorer.score(key, response).metrics
    assert all(one.has_tree for one in scorer.read(tmp_path / "a.conllu"))


def test_a_predicted_zero_takes_the_keys_or_gets_a_line(write, tmp_path):
    response = write("a.txt", "a|[e1] ##|[e1] ##|[e2] b c|[e2] ##|[e1] d e f g h\n")
    convert(scorer.read(response), tmp_path / "a.conllu", key=[BLANK])
    rows = [row.split("\t") for row in (tmp_path / "a.conllu").read_text().splitlines()]
    zeros = [(row[0], row[8], row[9][:13]) for row in rows if row[1:] and "." in row[0]]
    assert zeros == [
        ("1.1", "1:dep", "Entity=(d1.e2"),
        ("3.1", "1:dep", "Entity=(d1.e1"),
        ("3.2", "3:dep", "Entity=(d1.e1"),
        ("1.1", "1:dep", "_"),
    ]


def test_links_and_types_survive_fewer_and_shorter_mentions(write, tmp_path, caplog):
    words = "Ada=(e1-person-1) Bo=(e2-person-1) the=(e3-group-2|SplitAnte=e1<e3,e2<e3 two=e3) "
    words += "she=(e1-person-1) he=(e2-person-1) they=(e3-group-1)|Bridge=e1<e3:subset "
    words += "oar=(e4-thing-1)|Bridge=e3<e4"
    source = list(scorer.read(write("a.conllu", conllu_text(words))))
    lost = convert(source, tmp_path / "b.conllu", drop_singletons=True, heads_only=True)
    assert "links of dropped entities (1)" in lost
    text = (tmp_path / "b.conllu").read_text()
    assert "\tEntity=(e3-group-1)|SplitAnte=e1<e3,e2<e3\n" in text and "e4" not in text
    group = load_in_udapi(tmp_path / "b.conllu", caplog)[2]
    assert [one.eid for one in group.split_ante] == ["e1", "e2"]
    assert [link.relation for link in group.mentions[1].bridging] == ["subset"]


def test_brat_keeps_ids_and_overwrites_no_text(write, tmp_path):
    names = "bc/cctv_0", ".hidden", "50%"
    convert([replace(BLANK, id=name) for name in names], tmp_path / "brat", "brat")
    assert {one.id for one in scorer.read(tmp_path / "brat")} == set(names)
    for path, cause in (tmp_path / "brat", "not empty"), (tmp_path / "mine.ann", "holds another"):
        write("mine.txt", "mine")
        with pytest.raises(InputError, match=cause):
            convert([BLANK], path, "brat")


def test_a_key_without_heads_gains_none_in_json_lines(tmp_path):
    key = scorer.Document.from_words([["Ada", "Berg", "hurt", "herself"]], [[(0, 2), (3, 4)]])
    scorer.write(key, tmp_path / "key.jsonl")
    assert scorer.score(tmp_path / "key.jsonl", key).signature.startswith("match:exact")
