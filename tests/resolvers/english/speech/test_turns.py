"""Finding quoted speech and its tags."""

import pytest

from resolvers.english.speech.layout import Layout
from resolvers.english.speech.turns import turns_of

from ..stories import does, says, story


def turns(*paragraphs):
    document = story(*paragraphs)
    return [
        (
            [" ".join(document.forms[start:end]) for start, end, _ in turn.pieces],
            turn.tag and turn.tag.text(document),
        )
        for turn in turns_of(Layout(document))
    ]


@pytest.mark.parametrize("marks", ["“”", "‘’", '""', "''", "«»", ("``", "''")])
def test_any_style_of_marks(marks):
    found = turns(says("Mrs. Lund", marks=marks), says(marks=marks))
    assert found == [(["I know you ,"], "said Mrs. Lund"), (["I know you ."], None)]


def test_a_speech_runs_on_over_paragraphs():
    assert turns(says(marks="“"), says("Ada")) == [(["I know you .", "I know you ,"], "said Ada")]


def test_a_tag_at_the_end_of_a_long_speech_is_not_believed():
    ((pieces, tag),) = turns(*[says(marks="“")] * 3, says("Ada"))
    assert (len(pieces), tag) == (4, None)


def test_a_title_in_marks_and_an_apostrophe_are_no_speech():
    title = "Ada/PROPN/2/nsubj read/VERB/0/root “/PUNCT/4/punct Ice/PROPN/2/obj ”/PUNCT/4/punct"
    owners = "the/DET/2/det boys/NOUNS/4/nmod:poss '/PART/2/case boat/NOUN/0/root"
    assert turns(title, owners, owners) == []


def test_reported_speech_after_a_quotation_is_not_its_tag():
    question = "“/PUNCT/2/punct Come/VERB/4/parataxis ?/PUNCT/2/punct ”/PUNCT/2/punct"
    text = f"{question} I/PRON/6/nsubj said/VERB/0/root/say".replace("/4/para", "/6/para")
    assert turns(text) == [(["Come ?"], "I said")]
    assert turns(f"{text} I/PRON/8/nsubj would/AUX/6/ccomp") == [(["Come ?"], None)]


def test_labels_make_a_transcript_only_if_they_recur():
    def line(name):
        return f"{name}/PROPN/0/root :/PUNCT/1/punct I/PRON/4/nsubj agree/VERB/1/parataxis"

    assert turns(line("Note"), does("Ada"), line("Source")) == []
    found = turns(line("ADA"), line("BO"), line("ADA"))
    assert found == [(["I agree"], "ADA"), (["I agree"], "BO"), (["I agree"], "ADA")]
