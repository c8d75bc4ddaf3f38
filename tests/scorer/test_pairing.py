import pytest

from scorer import Document, InputError, Mention
from scorer.pairing import EmptyNodes, check_words, pair_documents
from scorer.problems import Log

from ..support import conllu_text, parse


def paired(key_ids, other_ids):
    sides = ([Document(name, ["w"]) for name in ids] for ids in (key_ids, other_ids))
    return [other.id for _, other in pair_documents(*sides)]


def test_documents_pair_by_id_in_the_keys_order():
    assert paired(["a", "b_0", "c"], ["c", "b", "a_0"]) == ["a_0", "b", "c"]


def test_documents_pair_by_position_if_a_first_one_has_no_id():
    assert paired(["a", "b"], [None, "b"]) == paired([None, None], [None, "b"]) == [None, "b"]


@pytest.mark.parametrize(
    ("key_ids", "other_ids", "cause"),
    [
        ("ab", "a", "document 'b' of the key .* is missing"),
        ("ab", "ac", "The next id here is 'c'"),
        ("a", "ab", r"\(number 2\) is not in the key"),
        ([None], "ab", r"\(number 2\) is not in the key"),
        ([None, None], "a", "document number 2 of the key"),
        ("ab", [None, "c"], "pair by position"),
    ],
)
def test_an_unpaired_document_is_named(key_ids, other_ids, cause):
    with pytest.raises(InputError, match=cause):
        paired(key_ids, other_ids)


@pytest.mark.parametrize(
    ("words", "cause"),
    [("axc", "Word 2 is 'x' here and 'b'"), ("ab", "Word 3 is nothing"), ("xb", "Word 1 is 'x'")],
)
def test_the_first_differing_word_is_named(words, cause):
    with pytest.raises(InputError, match=cause):
        check_words(Document("d", list("abc")), Document("d", list(words)), Log())


def test_only_the_empty_nodes_between_a_spans_words_are_added():
    document = parse(conllu_text("a #1:x b #2:x c #3:x d"))
    first, _, _ = document.empty_nodes
    assert EmptyNodes(document).add_to(Mention((0, 1, 3), 0)).nodes == (0, first, 1, 3)
