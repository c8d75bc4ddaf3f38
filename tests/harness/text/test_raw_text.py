import sys

import pytest

import harness
from scorer import InputError
from tests.support import SAMPLE, assert_refused, real_data, run

CLEAN = 'Mary Berg opened the café. "I can\'t stay," she said.\n\nThe café was empty'
SAVED = "\ufeffMary Berg opened the\r\ncafe\u0301. “I can’t stay,” she\r\nsaid.\r\n"
SAVED += "\r\nThe café was empty\r\n"


@pytest.fixture
def model():
    return real_data("models/en-ewt.udpipe")


def spans(document):
    return [[(one["start"], one["end"]) for one in entity] for entity in document["entities"]]


def test_typography_changes_no_entity_and_offsets_index_the_text(write, model):
    (clean,) = harness.resolve(CLEAN, parser=model)
    (saved,) = harness.resolve(write("story.txt", SAVED), parser=model)
    assert spans(saved) == spans(clean)
    assert saved["text"] == SAVED
    texts = [[SAVED[one["start_char"] : one["end_char"]] for one in e] for e in saved["entities"]]
    assert texts == [["Mary Berg", "I", "she"], ["the\r\ncafe\u0301", "The café"]]


def test_text_is_explained_in_one_command(write, model):
    assert (
        "pronoun → [Mary Berg]" in run("explain", write("a.txt", SAVED), "--parser", model).stdout
    )


def test_only_blank_lines_break_paragraphs(write, model):
    text = run("resolve", write("story.txt", SAVED), "--parser", model).stdout
    assert (text.count("# newpar"), text.count("# sent_id")) == (2, 3)


def test_compare_parses_the_gold_words_again(model):
    gold, parsed = (harness.compare("sieve", parser=parser) for parser in (None, model))
    assert parsed.systems[0].result.metrics["conll"].f1 > 0.4
    assert parsed.systems[0].result.metrics != gold.systems[0].result.metrics
    assert "|parser:" in parsed.signature


def test_a_missing_parser_or_model_gets_the_remedy(write):
    story = write("story.txt", CLEAN)
    assert_refused(run("resolve", story, "--parser", "absent.udpipe"), "absent.udpipe", "models")
    assert_refused(run("resolve", story, "--parser", SAMPLE), "not a UDPipe 1 model")


def test_a_missing_extra_gets_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "ufal", None)
    with pytest.raises(InputError, match=r"pip install ufal\.udpipe"):
        list(harness.resolve(CLEAN, parser="any.udpipe"))
