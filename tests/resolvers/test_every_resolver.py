"""What every discovered resolver must do."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
import scorer
from harness.plugins.discovery import self_contained
from tests.support import SAMPLE, run, tree_text

pytestmark = pytest.mark.parametrize("name", self_contained())


def entities(text, name):
    return [document["entities"] for document in harness.resolve(text, name)]


def test_output_is_valid_and_ignores_the_hash_seed(name, write):
    outputs = {
        format: {
            run("resolve", SAMPLE, "--resolver", name, "--format", format, env=env).stdout
            for env in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
        }
        for format in ("conllu", "jsonl")
    }
    for format, (text,) in outputs.items():
        result = scorer.score(SAMPLE, write(f"out.{format}", text), singletons=True, strict=True)
        assert result.metrics["mention"].recall > 0.8


def test_gold_annotation_changes_nothing(name, sample_text):
    bare = re.sub(r"Entity=[^|\n]*", "Note=none", sample_text)
    bare = re.sub(r"# (meta::|global).*\n", "", bare)
    assert bare != sample_text
    assert entities(bare, name) == entities(sample_text, name)


def test_with_gold_mentions_all_and_only_those_are_output(name):
    (system,) = harness.compare(name, mentions="gold", singletons=True, match="exact").systems
    assert system.result.metrics["mention"].f1 == 1


@pytest.mark.parametrize("column", [2, 3, 4, 5])
def test_a_missing_column_is_survived(name, column, sample_text):
    pattern = rf"(?m)^((?:[^\t\n]*\t){{{column}}})[^\t\n]*"
    assert len(entities(re.sub(pattern, r"\1_", sample_text), name)) == 5


FORMS = (
    'it It he her they I you we that these who Ada Berg Oslo city boat " as is not 1999 [ itself'
)
TAGS = "PRON REL NOUN NOUNS PROPN VERB ADJ NUM DET PUNCT ADP"
RELATIONS = (
    "root nsubj obj obl nmod nmod:poss appos conj cop det compound flat acl acl:relcl advcl "
    "csubj expl xcomp ccomp parataxis case vocative nummod punct"
)


@st.composite
def sentences(draw):
    """Any graph at all: cycles, several roots or none."""
    size = draw(st.integers(1, 8))
    form, tag, relation = (st.sampled_from(text.split()) for text in (FORMS, TAGS, RELATIONS))
    words = (map(draw, (form, tag, st.integers(0, size), relation)) for _ in range(size))
    return " ".join("/".join(map(str, word)) for word in words)


@pytest.mark.filterwarnings("ignore:.*cycle", "ignore:.*more cycles")
@settings(max_examples=200)
@given(drawn=st.lists(sentences(), min_size=1, max_size=3))
def test_broken_trees_are_survived(name, drawn):
    everything = (
        "sieve:relaxed=on,strict_c=on,relaxed_head=on,cataphora=on,it_clause=on,it_event=on"
    )
    text = tree_text("Ada/PROPN/0/root", *drawn)
    (found,) = entities(text, everything if name == "sieve" else name)
    assert found
