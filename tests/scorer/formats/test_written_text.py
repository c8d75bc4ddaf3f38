"""Exactly what the writers give for small documents."""

import gzip
import json

import pytest

import scorer
from scorer import Document, InputError
from scorer.document import empty_node
from scorer.formats.clusters import word_span
from scorer.formats.conllu_lines import chunk_of
from scorer.formats.jsonl import line_of

from ...support import conllu_text, parse

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")
ADA = Document.from_words(
    [["Ada", "Berg", "left"], ["She", "met", "Bo"]], [[(0, 2), (3, 4)], [(5, 6)]], id="d"
)


def written(document, path, format=None):
    scorer.write(document, path, format)
    return path.read_text(encoding="utf-8")


def test_crac_text_numbers_entities_from_one(tmp_path):
    assert written(ADA, tmp_path / "a.txt") == "Ada|[e1 Berg|e1] left She|[e1] met Bo|[e2]\n"


def test_brat_links_each_mention_to_the_one_before(tmp_path):
    assert written(ADA, tmp_path / "a.ann").splitlines() == [
        "T1\tMention 0 8\tAda Berg",
        "T2\tMention 14 17\tShe",
        "T3\tMention 22 24\tBo",
        "R1\tCoreference Arg1:T2 Arg2:T1",
    ]
    assert (tmp_path / "a.txt").read_text() == "Ada Berg left\nShe met Bo\n"


def test_brat_gives_a_mention_one_span_for_each_line(tmp_path):
    document = Document.from_words([["a", "b"], ["c", "d", "e"], ["f", "g"]], [[(0, 7)]])
    assert written(document, tmp_path / "a.ann") == "T1\tMention 0 3;4 9;10 13\ta b c d e f g\n"


def test_a_gzip_file_holds_neither_its_name_nor_a_time(tmp_path):
    plain = written(ADA, tmp_path / "a.conllu")
    scorer.write(ADA, tmp_path / "a.conllu.gz")
    content = (tmp_path / "a.conllu.gz").read_bytes()
    flags_and_time = content[3:8]
    assert (flags_and_time, gzip.decompress(content).decode()) == (bytes(5), plain)


@pytest.mark.parametrize("nodes", [(1, 3), (empty_node(1, 1),)])
def test_what_is_no_span_of_words_is_refused_at_its_first_line(nodes):
    document = parse(conllu_text("a b #1:obj c d"))
    with pytest.raises(InputError, match="e2e cannot express") as raised:
        word_span(document, nodes, "e2e")
    assert raised.value.place.line == document.word_lines[1]


def test_brat_names_files_by_escaped_id_or_else_by_number(tmp_path):
    documents = [Document.from_words([["a"]], id=id) for id in (None, "a/b", ".c", None)]
    scorer.write(documents, tmp_path / "out", "brat")
    names = {path.stem for path in (tmp_path / "out").glob("*.ann")}
    assert names == {"000001", "a%2Fb", "%2Ec", "000004"}


@pytest.mark.parametrize("separator", "\x85\u2028\u2029")
def test_a_json_record_is_one_line_for_every_reader(separator):
    record = {"text": f"a{separator}b"}
    assert list(map(json.loads, line_of(record).splitlines())) == [record]


def test_empty_nodes_keep_their_places_in_rebuilt_lines():
    document = parse(conllu_text("#1:nsubj a #1:obj b", "#0:root c"))
    assert parse("".join(chunk_of(document).lines)).empty_nodes == document.empty_nodes
