"""`read`, `write` and `score` on documents."""

from dataclasses import replace

import pytest

import scorer
from scorer import Document, InputError

from ..support import INPUTS, SAMPLE, conllu_text, real_data

WORDS = [["Ada", "Berg", "left", "."], ["She", "ran", "."]]


def is_perfect(key, response, **options):
    return scorer.score(key, response, singletons=True, **options).metrics["conll"].f1 == 1


def test_documents_have_words_and_entities_in_any_format():
    for name in "key.conllu", "key.conll", "e2e.jsonlines":
        first, _ = scorer.read(INPUTS / name)
        assert first.id.removesuffix("_0") == "harbour"
        assert [word.form for word in first.words] == list(first.forms)
        assert [first.text[start:end] for start, end in first.offsets] == list(first.forms)
        assert sum(map(len, first.entities)) == len(first.annotations) > 0


def test_documents_score_as_their_files_do():
    key, response = INPUTS / "key.conllu", INPUTS / "clean.conllu"
    expected = scorer.score(key, response).to_dict()
    assert scorer.score(list(scorer.read(key)), scorer.read(response)).to_dict() == expected
    assert scorer.score(key, scorer.read(response)).to_dict() == expected


@pytest.mark.parametrize(
    "name", ["a.conllu", "a.conll", "a.jsonl", "a.conllu.gz", "a.json.xz", "a.txt.bz2"]
)
@pytest.mark.filterwarnings("ignore:.*left out")
@pytest.mark.parametrize("source", ["key.conllu", "e2e.jsonlines", "crac.json"])
def test_what_is_written_reads_back(tmp_path, source, name):
    scorer.write(scorer.read(INPUTS / source), tmp_path / name)
    assert is_perfect(scorer.read(INPUTS / source), tmp_path / name, match="exact")


def test_unchanged_conllu_keeps_its_bytes_and_a_part_keeps_its_header(tmp_path):
    scorer.write(scorer.read(SAMPLE), tmp_path / "all.conllu")
    assert (tmp_path / "all.conllu").read_bytes() == SAMPLE.read_bytes()
    _, second = scorer.read(INPUTS / "header-once.conllu")
    scorer.write(second, tmp_path / "part.conllu")
    assert [one.entities for one in scorer.read(tmp_path / "part.conllu")] == [second.entities]
    assert "global.Entity" in (tmp_path / "part.conllu").read_text("utf-8")


def test_changes_are_written(tmp_path):
    first, second, *_ = scorer.read(SAMPLE)
    changed = [replace(first, annotations=first.annotations[:3]), replace(second, id="other")]
    scorer.write(changed, tmp_path / "a.conllu")
    found = list(scorer.read(tmp_path / "a.conllu"))
    assert [(one.id, one.entities) for one in found] == [(one.id, one.entities) for one in changed]
    assert found[1].text == second.text


def test_zeros_and_gaps_are_written_without_the_original_lines(tmp_path):
    path = real_data("czech/pdtc.conllu")
    scorer.write((replace(one, chunk=None) for one in scorer.read(path)), tmp_path / "a.conllu")
    for own, found in zip(scorer.read(path), scorer.read(tmp_path / "a.conllu"), strict=True):
        assert (found.empty_nodes, found.text) == (own.empty_nodes, own.text)
        assert set(map(frozenset, found.entities)) == set(map(frozenset, own.entities))


def test_writing_warns_of_losses_and_refuses_an_unknown_extension(write, tmp_path):
    zeros = list(scorer.read(write("in/a.conllu", conllu_text("a #1:dep=(1--1) b=(1--1)"))))
    with pytest.warns(UserWarning, match=r"zero mentions \(1\)"):
        scorer.write(zeros, tmp_path / "a.jsonl")
    with pytest.raises(InputError, match="extension"):
        scorer.write(zeros, tmp_path / "a.csv")


def test_from_words():
    key = Document.from_words(WORDS, [[(0, 2), (4, 5)]])
    assert (key.text, key.words[4].sentence, key.offsets[1]) == (
        "Ada Berg left . She ran .",
        1,
        (4, 8),
    )
    assert is_perfect(key, [key])
    assert scorer.score(key, Document.from_words(WORDS, [[(1, 2), (4, 5)]])).metrics["muc"].f1 == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Document.from_words(["It", "rains"]), "list of words"),
        (lambda: Document.from_words(WORDS, [[(6, 8)]]), "outside the 7 words"),
        (lambda: Document.from_words(WORDS, [[(0, 1)], [(0, 1)]]), "given twice"),
        (lambda: scorer.score([], []), "empty"),
        (lambda: scorer.score([[1, 2]], [[1, 2]]), "score_clusters"),
        (lambda: scorer.score([Document.from_words(WORDS, id="a")] * 2, SAMPLE), "missing"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_reading_warns_as_python_does():
    with pytest.warns(UserWarning, match="annotated twice"):
        list(scorer.read(INPUTS / "span-in-two-entities.conllu"))


def test_a_result_shows_as_a_table():
    page = scorer.score(INPUTS / "key.conllu", INPUTS / "clean.conllu")._repr_html_()
    assert "<th>CoNLL</th><td>–</td><td>–</td><td>73.30</td>" in page
