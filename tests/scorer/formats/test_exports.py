"""The files of CoreNLP, BookNLP, LitBank, SemEval-2010 and ECB+, and files of no known format."""

import json
import shutil

import pytest

import scorer
from scorer.validation import validate

from ...support import ROOT, assert_refused, cases_in, run

EXPORTS = ROOT / "tests" / "exports"
KEY = EXPORTS / "key.conll"
WORDS = "Wanda Pike pruned her trees . They pleased her brother . He thanked her and watered them ."


def spans(document):
    return sorted(sorted(document.text_of(m) for m in entity) for entity in document.entities)


@pytest.fixture
def edited(tmp_path):
    """Copy the exports, and replace text in one of them."""

    def edit(name, *changes):
        shutil.copytree(EXPORTS, tmp_path, dirs_exist_ok=True)
        text = (tmp_path / name).read_text()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return edit


@pytest.mark.parametrize("case", cases_in(EXPORTS / "cases.jsonl"), ids=lambda case: case["kind"])
def test_an_export_scores_right_and_converts_to_its_words(case, tmp_path):
    paths = EXPORTS / case["key"], EXPORTS / case["response"]
    result = scorer.score(*paths, case["match"], strict=True)
    assert result.metrics["conll"].f1 == pytest.approx(case["conll_f1"], abs=1e-9)
    for path in paths:
        assert run("convert", path, "-o", tmp_path / "out.conllu").returncode == 0
        (document,) = scorer.read(tmp_path / "out.conllu")
        assert " ".join(document.forms) == WORDS
        assert [sentence.end for sentence in document.sentences] == [6, 11, 18]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("1 1999 1999 CD (1)\n2 ended end VBD _", ["1999", "ended"]),
        ("1\tNew York\tNew York\tNNP\t(1)\n\n1\tIt\tit\tPRP\t(1)", ["New York", "It"]),
        ("1 0 0 Ann NNP (1)\n\n1 0 0 She PRP (1)", ["Ann", "She"]),
        ("7 a 0 Ann NNP (1)\n7 a 1 left VBD -", ["Ann", "left"]),
        ("1\t1_0\ta.xml\t0\t1\t \tTrue\t-\n1\t1_0\ta.xml\t0\t2\tTrue\tFalse\t-", ["_", "True"]),
    ],
)
def test_the_whole_document_shows_which_column_has_the_words(write, rows, words):
    (document,) = scorer.read(write("a.conll", f"#begin document a\n{rows}\n#end document\n"))
    assert list(document.forms) == words


def test_ecb_has_topics_and_starts_a_sentence_with_each_file(write):
    files = ("1", "1_1ecb"), ("1", "1_2ecb"), ("2", "2_1ecb")
    rows = "".join(f"{topic}\t{topic}_0\t{name}\t0\t1\tIt\tTrue\t(5)\n" for topic, name in files)
    (document,) = scorer.read(write("a.conll", f"#begin document dev\n{rows}#end document"))
    assert (len(document.sentences), list(document.topics)) == (3, [(0, "1"), (2, "2")])
    assert document.entity_ids == ["5"] and not document.word_speakers


def test_a_bare_id_outside_its_mention_is_refused(edited):
    path = edited("bare-ids.conll", ("pleased\t_", "pleased\t2"))
    assert_refused(run("score", KEY, path), "line 10", "'2'")


def corenlp(tokens, chains, **more):
    sentence = {"tokens": [{"word": "-LRB-", "originalText": text} for text in tokens]}
    corefs = {
        str(number): [{"sentNum": 1, "startIndex": a, "endIndex": b} for a, b in chain]
        for number, chain in enumerate(chains)
    }
    return json.dumps({"sentences": [sentence], "corefs": corefs, **more})


def test_a_tool_may_cut_the_text_into_other_words(write):
    key = scorer.Document.from_words([["the", "ex-mayor", "lost", "it"]], [[(0, 2), (3, 4)]], "a")
    tokens = ["the", "ex", "-", "mayor", "lost", "it"]
    path = write("a.txt.json", corenlp(tokens, [[(1, 5), (6, 7)]], docId="a.txt"))
    for sides in (key, path), (path, key):
        assert scorer.score(*sides, strict=True).metrics["conll"].f1 == 1
    with pytest.raises(scorer.InputError, match="Word 2 is 'ex'"):
        scorer.score(key, write("b.json", corenlp(tokens[:-1], [[(1, 5)]])))


@pytest.mark.parametrize("span", [(0, 1), (1, 1), (2, 4)])
def test_a_mention_of_corenlp_must_lie_in_its_sentence(write, span):
    with pytest.raises(scorer.InputError, match="chain '0' needs"):
        list(scorer.read(write("a.json", corenlp(["a", "b"], [[span]]))))


def test_booknlp_gives_types_and_text_and_is_read_from_its_folder(tmp_path, write):
    for name in "orchard.entities", "orchard.tokens":
        write(f"out/{name}", (EXPORTS / name).read_text().replace("\n3\t", "\n-1\t"))
    write("out/orchard.book.html", "<html>")
    assert not scorer.score(KEY, tmp_path / "out").warnings
    (document,) = scorer.read(tmp_path / "out")
    assert document.text.startswith("Wanda Pike pruned her trees. They")
    assert (document.id, document.entity_types["2"], len(document.entities)) == (
        "orchard",
        "LOC",
        5,
    )


def test_booknlp_may_quote_the_end_of_its_input(edited):
    path = edited("orchard.entities", ("\tthem", "\tthem . [SEP]"))
    assert ["They", "her trees", "them"] in spans(*scorer.read(path))


def test_litbank_leaves_a_predicate_out_of_the_entity(edited):
    path = edited("litbank-tsv/orchard.ann", ("COREF\tT8\ther_brother-2", "COP\tT8\tT7"))
    (document,) = scorer.read(path)
    assert ["her"] in spans(document) and ["He", "her brother"] in spans(document)
    assert document.entity_types["Wanda_Pike-0"] == "PER"


@pytest.mark.parametrize(
    ("name", "old", "new", "read", "message"),
    [
        ("orchard.entities", "16\t16", "16\t18", None, "line 10: orchard.tokens has ''"),
        ("orchard.entities", "1\t3\t3", "1\t4\t4", None, "has 'trees' here, not 'her'"),
        ("orchard.entities", "COREF\t", "", None, "column 'COREF' is missing"),
        ("orchard.tokens", "0\t0\t2\t2\t", "0\t0\t2\t3\t", "orchard.entities", "token 3 where 2"),
        ("litbank-tsv/orchard.ann", "T9\t2\t5\t2\t5", "T9\t7\t5\t7\t5", None, "line 9"),
        ("litbank-tsv/orchard.ann", "COREF\tT9", "COREF\tT10", None, "'T10' is no MENTION"),
        ("litbank-tsv/orchard.ann", "COREF\tT9", "COREF\tT1", None, "already in another"),
        ("litbank-tsv/orchard.txt", "Wanda", "Mrs Wanda", "litbank-tsv/orchard.ann", "changed?"),
    ],
)
def test_a_fault_is_located(edited, tmp_path, name, old, new, read, message):
    edited(name, (old, new))
    assert_refused(run("score", KEY, tmp_path / (read or name), "--strict"), message)


@pytest.mark.parametrize("name", ["a.xml", "a.tsv", "a.conllu", "a.ann", "a"])
@pytest.mark.parametrize("line", ["<w>Ann</w>\n", "Ann\tB-PER\n", "1\tAnn\tB-PER\n"])
def test_a_file_of_no_known_format_gets_one_message(write, name, line):
    problems = validate(write(name, line * 50))
    if name == "a.conllu" and line[0].isdecimal():
        assert "10 tab-separated columns" in problems[-1].message
    else:
        (problem,) = problems
        assert "no known format" in problem.message and "webanno" in problem.message


def test_a_spreadsheet_in_a_folder_is_skipped(write, tmp_path):
    write("corpus/orchard.conll", KEY.read_text())
    write("corpus/notes.tsv", "name\tyear\n")
    assert "notes.tsv is skipped" in scorer.score(KEY, tmp_path / "corpus").warnings[0]
