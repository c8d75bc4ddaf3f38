from random import Random

import pytest

from resolvers.english import lexicon
from resolvers.english.features import FEMALE, MALE
from resolvers.english.gender_swap import with_genders_swapped
from scorer import Document, Mention
from scorer.document import MultiwordToken
from tests.support import parse, tree_text


def swapped(text, *entities):
    document = Document.from_words([text.split()])
    mentions = [[Mention.span(start, end, end - 1) for start, end in spans] for spans in entities]
    return with_genders_swapped(document, mentions, Random(0)).forms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He gave her the oar himself .", "She gave him the oar herself ."),
        ("Her brother took his boat , and HERS", "His sister took her boat , and HIS"),
        ("The boat is his . I saw her", "The boat is hers . I saw him"),
        ("Miss Berg will miss Mr. Lund", "Mr Berg will miss Mrs. Lund"),
    ],
)
def test_pronouns_nouns_and_titles(text, expected):
    assert swapped(text) == expected.split()


def test_a_person_is_renamed_throughout_and_a_place_is_not():
    text = "Mary Berg and Robert left Victoria . Mary said she liked him"
    forms = swapped(text, [(0, 2), (7, 8), (9, 10)], [(3, 4), (11, 12)], [(5, 6)])
    assert [lexicon.first_name(forms[at]) for at in (0, 3)] == [MALE, FEMALE]
    assert (forms[1], forms[5], forms[7]) == ("Berg", "Victoria", forms[0])


def test_a_tree_decides_what_her_is_and_its_rows_follow():
    text = tree_text("She/PRON/2/nsubj gave/VERB/0/root her/PRON/2/iobj boats/NOUNS/2/obj")
    document = parse(text.replace("she\tPRON\t_\t_", "she\tPRON\t_\tCase=Nom|Gender=Fem"))
    copy = with_genders_swapped(document, [], Random(0))
    assert [word.form for word in copy.words] == copy.forms == ["He", "gave", "him", "boats"]
    assert (copy.words[0].feats["Gender"], copy.words[2].lemma) == ("Masc", "he")
    assert copy.tree == document.tree


def test_a_contraction_follows_its_words():
    document = Document(
        None, ["He", "'s", "in"], multiword_tokens=[MultiwordToken(0, 2, "He's", True)]
    )
    assert with_genders_swapped(document, [], Random(0)).text == "She's in"
