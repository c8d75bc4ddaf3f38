"""Lines that are unusual but sound, and reading on after lines that are not."""

import json

import pytest

import scorer
from scorer.formats.reading import read_documents
from scorer.problems import CollectingLog, Log

from ...support import conllu_text, parse


def row(id, form, misc="_"):
    return f"{id}\t{form}\tlemma\t_\t_\t_\t0\t_\t_\t{misc}\n"


def errors(log):
    return [(problem.place.line, problem.message) for problem in log.problems if problem.is_error]


def texts(document):
    return [[document.text_of(mention) for mention in entity] for entity in document.entities]


@pytest.mark.parametrize("second", [row(2, "Berg", ""), row(" 2", "Berg")])
def test_conllu_with_an_empty_last_column_or_a_padded_id(second):
    document = parse(row(1, "Ada") + second + row(3, "left"))
    assert (list(document.forms), list(document.word_lines)) == (["Ada", "Berg", "left"], [1, 2, 3])


def test_conllu_words_are_numbered_from_one_in_every_sentence():
    log = CollectingLog()
    parse(row(1, "a") + "\n" + row(0, "b") + row(1, "c"), log)
    ((line, message),) = errors(log)
    assert (line, "'0' where 1 should come" in message) == (3, True)


def test_conll_2012_in_three_columns_may_have_a_space_in_a_word(write):
    text = "#begin document d\n0\tNew York\t(0)\n1\tit\t(0)\n\n#end document\n"
    assert texts(*scorer.read(write("a.conll", text))) == [["New York", "it"]]


def test_brat_reads_on_after_a_relation_to_nothing(write):
    write("a.txt", "Ada she\n")
    bounds = "T1\tMention 0 3\tAda\nT2\tMention 4 7\tshe\n"
    relations = "R1\tCoref Arg1:T1 Arg2:T9\nR2\tCoref Arg1:T1 Arg2:T2\n"
    log = CollectingLog()
    (document,) = read_documents(write("a.ann", bounds + relations), log)
    assert errors(log) == [(3, "'T9' is no text-bound annotation here.")]
    assert texts(document) == [["Ada", "she"]]


def test_of_a_file_with_gold_and_predictions_each_reader_takes_its_side(write):
    clusters = {"clusters": [[[0, 0], [1, 1]]], "predicted_clusters": [[[0, 0], [2, 2]]]}
    record = {"doc_key": "d", "sentences": [["a", "b", "c"]], **clusters}
    path = write("a.jsonlines", json.dumps(record))
    assert texts(*read_documents(path, Log())) == [["a", "b"]]
    assert texts(*scorer.read(path, gold=True)) == [["a", "b"]]
    assert texts(*scorer.read(path)) == [["a", "c"]]


@pytest.mark.parametrize(("first", "last"), [(1, 2), (2, 3), (1, 3), (2, 4)])
def test_a_multiword_token_covers_its_range_in_any_sentence(first, last):
    rows = [row(id, "w") for id in range(1, 5)]
    rows.insert(first - 1, row(f"{first}-{last}", "token"))
    (token,) = parse(row(1, "before") + "\n" + "".join(rows)).multiword_tokens
    assert (token.start, token.end) == (first, last + 1)


@pytest.mark.parametrize("parts", [2, 3, 300])
def test_a_mention_may_have_any_number_of_parts(parts):
    words = (f"w=(e1[{part}/{parts}]--1) gap" for part in range(1, parts + 1))
    (mention,) = parse(conllu_text(" ".join(words))).annotations
    assert mention.nodes == tuple(range(0, 2 * parts, 2))


@pytest.mark.parametrize("line", [1, 2, 7, 5000])
@pytest.mark.parametrize("fault", [b"\xe9", b"\0"])
def test_a_byte_that_is_no_text_is_located(write, line, fault):
    path = write("a.conllu", b"# a comment that fills the line\n" * (line - 1) + b"# " + fault)
    with pytest.raises(scorer.InputError, match="UTF-8") as raised:
        list(scorer.read(path))
    assert raised.value.place.line == line


def test_a_folders_file_is_refused_at_its_second_document_and_read_no_further(write):
    text = "".join(f"# newdoc id = {id}\n{row(1, 'w')}\n" for id in "ab")
    path = write("in/a.conllu", f"{text}# newdoc id = c\nbroken\n")
    with pytest.raises(scorer.InputError, match="each file holds one document") as raised:
        list(scorer.read(path.parent, gold=True))
    assert raised.value.place.document == "b"


@pytest.mark.parametrize("between", ["", row("3-4", "token"), row("2.1", "_"), "#note\n"])
def test_only_the_next_id_may_follow_any_kind_of_line(between):
    for id in range(2, 10):
        parse(row(1, "a") + row(2, "b") + between + row(id, "c"), log := CollectingLog())
        assert len(errors(log)) == (id != 3)


@pytest.mark.parametrize("ending", ["", " ", "\t", "\tAda", "\tAda ", "\r"])
def test_brat_needs_no_quoted_text_and_allows_trailing_space(write, ending):
    write("a.txt", "Ada left\n")
    assert texts(*scorer.read(write("a.ann", f"T1\tMention 0 3{ending}\n"))) == [["Ada"]]


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        (row(1, "a").replace("\t", " "), "not 1. Use tabs, not spaces."),
        (row(1, "a").replace("\t", " ", 1), "not 9. Use tabs, not spaces."),
        (row(1, "a").replace("\tlemma", ""), "not 9. Correct it."),
        (row(1, "a", "_\t_"), "not 11. Correct it."),
    ],
)
def test_spaces_are_blamed_only_if_they_would_give_ten_columns(line, ending):
    with pytest.raises(scorer.InputError, match=ending):
        parse(line)


def test_a_repeated_id_says_where_its_first_use_is(write):
    text = f"# newdoc id = d\n{row(1, 'w')}\n"
    with pytest.raises(scorer.InputError, match=r"line 4.*already used at line 1\."):
        list(scorer.read(write("twice.conllu", text * 2)))
    write("in/a.conllu", text)
    with pytest.raises(scorer.InputError, match=r"b\.conllu.*already used in .*a\.conllu, line 1"):
        list(scorer.read(write("in/b.conllu", text).parent))


@pytest.mark.parametrize("ids", [("1.1", "1.1"), ("1.2", "1.1"), ("2.1",), ("1.0",)])
def test_an_empty_node_that_is_repeated_or_out_of_place_is_refused(ids):
    with pytest.raises(scorer.InputError, match=f"empty node {ids[-1]} is out of order"):
        parse(row(1, "a") + "".join(row(id, "_") for id in ids))


@pytest.mark.parametrize(("gold", "option"), [(True, "--key"), (False, "--response")])
def test_two_candidates_for_the_clusters_get_the_option_for_their_side(write, gold, option):
    clusters = [[[0, 0], [1, 1]]]
    record = {"sentences": [["a", "b"]], "my_clusters": clusters, "your_clusters": clusters}
    with pytest.raises(scorer.InputError, match=f"{option}-format json:field="):
        list(scorer.read(write("a.jsonlines", json.dumps(record)), gold=gold))
