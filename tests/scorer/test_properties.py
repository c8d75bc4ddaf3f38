"""Seeded properties of whole files, and of error repair."""

from dataclasses import replace

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from scorer import InputError
from scorer.document import Annotation, all_nodes
from scorer.error_types import ERROR_TYPES, ErrorAnalysis
from scorer.formats import conll2012, conllu, conllu_writer
from scorer.formats.format import InputFile
from scorer.formats.table import FORMATS
from scorer.key import PreparedKey
from scorer.problems import Log
from scorer.result import compute_scores
from scorer.settings import Settings

from ..support import conllu_text, parse

TEXT = conllu_text("a b c #1:dep d e", "f #1:dep g h")
(CHUNK,) = conllu.split(TEXT.splitlines(keepends=True), "test.conllu")
BLANK = parse(TEXT)
NODES = all_nodes(BLANK)
matches = st.sampled_from(["head", "partial", "exact"])


@st.composite
def documents(draw, nodes=NODES, gaps=True):
    runs = st.tuples(st.integers(0, len(nodes) - 1), st.integers(1, 4))
    spans = runs.map(lambda run: tuple(nodes[run[0] : sum(run)]))
    if gaps:
        spans |= st.sets(st.sampled_from(nodes), min_size=1, max_size=3).map(sorted).map(tuple)
    annotations = [
        Annotation(f"e{draw(st.integers(1, 4))}", span, draw(st.sampled_from(span)), 1)
        for span in draw(st.lists(spans, unique=True, max_size=10))
    ]
    return replace(BLANK, annotations=annotations)


def entities(document, with_heads=True):
    grouped = {}
    for entity, nodes, head, *_ in document.annotations:
        grouped.setdefault(entity, set()).add((nodes, with_heads and head))
    return set(map(frozenset, grouped.values()))


def metrics(key, response, *settings):
    return compute_scores([PreparedKey(key, Settings(*settings), Log()).score(response).counts])


@given(documents(), documents(), matches, st.booleans(), st.randoms())
def test_order_and_ids_change_nothing(key, response, match, singletons, random):
    renamed = [one._replace(entity=one.entity[::-1]) for one in response.annotations]
    random.shuffle(renamed)
    before = metrics(key, response, match, singletons)
    after = metrics(key, replace(response, annotations=renamed), match, singletons)
    for name in before:
        assert after[name] == pytest.approx(before[name]), name


@given(documents(), documents())
def test_swapping_files_swaps_recall_and_precision(key, response):
    one, other = (
        metrics(*pair, "exact", True, "linear") for pair in ((key, response), (response, key))
    )
    for name in one.keys() - {"zero"}:
        assert one[name].recall == pytest.approx(other[name].precision), name


def written_by(writer, *arguments):
    try:
        return writer.write(*arguments)
    except InputError as error:
        assert "cross" in str(error) or "overlap" in str(error)
        reject()


@given(documents())
def test_conllu_written_then_read_is_unchanged(document):
    text = written_by(conllu_writer, CHUNK, document)
    assert entities(parse(text)) == entities(document)


@given(documents(nodes=range(len(BLANK.forms)), gaps=False))
def test_conll2012_written_then_read_is_unchanged(document):
    text = written_by(conll2012, document, "d")
    (again,) = FORMATS["conll-2012"].read(InputFile(text.splitlines(True), "test.conll", Log()))
    assert entities(again, with_heads=False) == entities(document, with_heads=False)


def diagnosis(key, response, match="head", singletons=True):
    scored = PreparedKey(key, Settings(match, singletons), Log())
    return ErrorAnalysis(scored.align(response, scored.heads_of(response)), singletons)


@given(documents(), documents(), matches, st.booleans())
def test_repairing_every_error_is_perfect_and_none_changes_nothing(
    key, response, match, singletons
):
    found = diagnosis(key, response, match, singletons)
    for counts in found.counts_if_repaired(ERROR_TYPES).values():
        assert counts[::2] == pytest.approx(counts[1::2])
    untouched = compute_scores([found.counts_if_repaired(())])["conll"]
    assert untouched == pytest.approx(metrics(key, response, match, singletons)["conll"])


@pytest.mark.parametrize(
    ("response", "error"),
    [
        ("a=(1--1) b=(1--1) c=(1--1) d=(2--1) e=(2--1 f=2) g", "wrong span"),
        ("a=(1--1) b=(1--1) c d=(2--1) e=(2--1) f g", "missing mention"),
        ("a=(1--1) b=(1--1) c=(1--1) d=(2--1) e=(2--1) f=(2--1) g", "extra mention"),
        ("a=(1--1) b=(1--1) c=(1--1) d e f g", "missing entity"),
        ("a=(1--1) b=(1--1) c=(1--1) d=(2--1) e=(2--1) f=(3--1) g=(3--1)", "extra entity"),
        ("a=(1--1) b=(1--1) c=(3--1) d=(2--1) e=(2--1) f g", "divided entity"),
        ("a=(1--1) b=(1--1) c=(1--1) d=(1--1) e=(1--1) f g", "conflated entities"),
    ],
)
def test_each_error_type_alone(response, error):
    key = parse(conllu_text("a=(1--1) b=(1--1) c=(1--1) d=(2--1) e=(2--1) f g"))
    found = diagnosis(key, parse(conllu_text(response)), "exact")
    assert [one.type for one in found.errors()] == [error]
    assert compute_scores([found.counts_if_repaired([error])])["conll"].f1 == 1
    assert compute_scores([found.counts_if_repaired(set(ERROR_TYPES) - {error})])["conll"].f1 < 1


def test_conllu_refuses_parts_that_would_be_read_as_another_mentions():
    outer, inner = Annotation("e1", (0, 6), 0, 1), Annotation("e1", (2, 4), 2, 1)
    with pytest.raises(InputError, match="parts of two mentions of 'e1' cross"):
        conllu_writer.write(CHUNK, replace(BLANK, annotations=[outer, inner]))
